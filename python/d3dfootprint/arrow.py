"""Converting results to Arrow tables. pyarrow is imported only when a function needs it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from . import d3d9
from ._inputs.contiguous import contiguous
from ._inputs.descs import ENUM_FIELDS
from ._inputs.names import Named
from ._inputs.outputs import Fields, dtype_with
from ._inputs.own_output import is_own_output
from ._inputs.tables import named_columns
from .analysis import AllocationInfo, analyze
from .device import Device
from .dtypes import FINDING, SUMMARY, Records, field_names
from .enums import Format, HeapType, Rule
from .errors import OnInvalid
from .ragged import Ragged


def to_table(x: Any) -> Any:
    """Convert a catalog, descriptors or a result to a flat Arrow table for people to read.

    Parameters
    ----------
    x
        A `Catalog`, a structured array of any shape, a `Ragged`, an `AllocationInfo`, or the
        result of `report`, `diff` or `measured`.

    Returns
    -------
    pyarrow.Table
        Enums appear as names. Unsigned numbers become int64, so that arithmetic on them is safe.
        For a `Ragged`, the column `row` says which descriptor each row belongs to, and `mip` or
        `subresource` which part of it.

    Raises
    ------
    TypeError
        If `x` is not one of those, and is not already a table.

    Examples
    --------
    >>> fp.to_table(fp.texture2d(8, 8, "BC7_UNORM")).select(["width", "format"]).to_pylist()
    [{'width': 8, 'format': 'BC7_UNORM'}]
    >>> fp.to_table(fp.mip_chains(fp.texture2d([2, 1], 1, "R8_UNORM")))["row"].to_pylist()
    [0, 0, 1]
    """
    import pyarrow as pa

    if isinstance(x, Ragged):
        table, counts = to_table(x.rows), np.diff(x.starts)
        if x._row_kind:
            firsts = 0 if x._first_numbers is None else x._first_numbers
            numbers = np.repeat(firsts - x.starts[:-1], counts)
            numbers += np.arange(len(numbers))
            table = table.append_column(x._row_kind, pa.array(numbers))
        return table.add_column(0, "row", pa.array(np.repeat(np.arange(len(x)), counts)))
    if isinstance(x, AllocationInfo):
        is_exact = np.full(len(x.valid), x.is_exact)
        return pa.table({"offset": x.offsets, "offset_is_exact": is_exact, "valid": x.valid})
    if not isinstance(x, np.ndarray | np.void) or not x.dtype.names:
        if hasattr(x, "__arrow_c_stream__"):
            return pa.table(x)
        raise TypeError(
            f"to_table cannot convert {type(x).__name__}; it takes a Catalog, a structured array, "
            "a Ragged, an AllocationInfo, a Report, a Diff or a Fit"
        )
    enums = _enums_of(x.dtype)
    columns = {}
    names, fields = zip(*named_columns(np.asarray(x).reshape(-1)), strict=True)
    for name, cells in zip(names, contiguous(fields), strict=True):
        if name in enums and cells.dtype.kind in "iu":
            columns[name] = name_column(enums[name], cells).cast(pa.string())
        else:
            is_widened = cells.dtype.kind == "u" and cells.max(initial=0) < 2**63
            columns[name] = pa.array(cells.astype(np.int64) if is_widened else cells)
    return pa.table(columns)


def _enums_of(dtype: np.dtype[Any]) -> dict[str, type[Named]]:
    """Find each field's enum. Direct3D 9 and 12 use some field names for different enums."""
    fields = dict(dtype.fields or {})

    def is_from(known: np.dtype[Any], own_field: str) -> bool:
        """Say whether `dtype` has the field that only `known` has, or is a selection from it."""
        is_selection = fields.items() <= dict(known.fields or {}).items()
        return own_field in fields or (is_selection and dtype.itemsize == known.itemsize)

    if is_from(d3d9.RESOURCE, "pool"):
        return {"type": d3d9.Type, "format": d3d9.Format, "usage": d3d9.Usage, "pool": d3d9.Pool}
    if is_from(d3d9.LOCK, "has_region") or is_from(d3d9.EVENT, "has_region"):
        return {"kind": d3d9.Event, "flags": d3d9.LockFlags}
    if is_from(d3d9.LOCK_RESULT, "hresult"):
        return {
            "hresult": d3d9.HResult,
            "effective_flags": d3d9.LockFlags,
            "staging_format": Format,
        }
    if "d3d9.Rule" in fields or "other" in fields:
        return {"rule": d3d9.Rule}
    # If a rule could be of either Direct3D 9 or 12, leave its number rather than misname it.
    rule = {"rule": Rule} if fields.get("rule") == dict(FINDING.fields or {})["rule"] else {}
    return {**ENUM_FIELDS, "heap_type": HeapType, **rule}


def name_column(names: type[Named], values: Any) -> Any:
    """Convert an enum's numbers to a dictionary-encoded Arrow column of their names."""
    import pyarrow as pa

    encoded = pa.array(values).dictionary_encode()
    texts = names.names(encoded.dictionary.to_numpy()).tolist()
    return pa.DictionaryArray.from_arrays(encoded.indices, pa.array(texts, pa.string()))


def analyze_arrow(
    batch: Any,
    *,
    fields: Fields = None,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> Any:
    """Run `analyze` on a table, and return the table with the results as extra columns.

    Parameters
    ----------
    batch
        A table of descriptors in any form that `as_descs` takes, or an iterator of such tables.
    fields
        The names of the results to add, in order. The default is all of them.
    device
        The adapter's capabilities. The default is `Device()`, which is feature level 12_0.
    threads
        The maximum number of threads. The default is one for each core.
    on_invalid
        What to do with a bad row, meaning one that causes the InvalidDescriptorError below.
        "raise" raises that error. "zero" sets all its results, including `valid`, to 0 or False.

    Returns
    -------
    pyarrow.RecordBatch, pyarrow.Table or iterator
        A RecordBatch if you passed one, and otherwise a Table. If you passed an iterator, you get
        an iterator of those, which is what Spark's `mapInArrow` expects. If the table already has
        the results of `analyze`, they are replaced. A column of your own that has the name of a
        result, such as `valid`, is renamed with `input_` in front.

    Raises
    ------
    InvalidDescriptorError
        If a descriptor is invalid, or has a value that its field cannot hold.

    Examples
    --------
    >>> fp.analyze_arrow({"dimension": ["BUFFER"], "width": [10]})["allocation_bytes"].to_pylist()
    [65536]
    """
    import pyarrow as pa

    fields = field_names(dtype_with(fields, SUMMARY))
    options: dict[str, Any] = {"device": device, "threads": threads, "on_invalid": on_invalid}
    if isinstance(batch, Iterator):
        return (analyze_arrow(each, fields=fields, **options) for each in batch)
    if hasattr(batch, "__arrow_c_stream__") and not hasattr(batch, "__len__"):
        batch = pa.table(batch)  # a stream can be read only once
    summary = analyze(batch, fields=fields, **options)
    return with_summary(*beside(batch, summary))


def beside(table: Any, records: Records) -> tuple[Any, Records]:
    """Return the table as Arrow and its records as a flat array, with the same number of rows.

    A mapping may describe one descriptor, and yet have a longer column of its own, such as a list
    of names. The one record is then repeated for each row.
    """
    shape = records.shape
    if records.size == 1 and isinstance(table, Mapping):
        lengths = (len(cells) for cells in table.values() if _is_column(cells))
        shape = (*shape[:-1], max(lengths, default=1))
        records = np.broadcast_to(records, shape).copy()
    return _as_arrow(table, shape), records.reshape(-1)


def _is_column(cells: Any) -> bool:
    is_scalar = isinstance(cells, str | bytes) or getattr(cells, "ndim", 1) == 0
    return hasattr(cells, "__len__") and not is_scalar


def _as_arrow(table: Any, shape: tuple[int, ...]) -> Any:
    """Convert any table to Arrow. A column of mixed types, as with a bad cell, becomes text."""
    import pyarrow as pa

    from ._inputs.arrow_cells import to_arrow

    if hasattr(table, "iloc"):
        objects = ((name, cells) for name, cells in table.items() if cells.dtype == object)
        texts = {name: to_arrow(cells.to_numpy(na_value=None)) for name, cells in objects}
        table = table.copy(deep=False)
        for name, cells in texts.items():
            if pa.types.is_string(cells.type):
                table[name] = cells.to_numpy(zero_copy_only=False)
    if hasattr(table, "iloc") or hasattr(table, "__arrow_c_stream__"):
        return table if isinstance(table, pa.RecordBatch) else pa.table(table)

    def flat(cells: Any) -> Any:
        if hasattr(cells, "__arrow_c_stream__") or hasattr(cells, "__arrow_c_array__"):
            return cells
        array = cells if isinstance(cells, np.ndarray) else np.asarray(cells, dtype=object)
        return to_arrow(
            array
            if array.shape == shape and array.ndim == 1
            else np.broadcast_to(array, shape).reshape(-1)
        )

    columns = named_columns(table)
    return pa.table([flat(cells) for _, cells in columns], [str(name) for name, _ in columns])


def with_summary(table: Any, summary: Records) -> Any:
    """Append the fields of `analyze` to a table, replacing the results of an earlier run.

    If a column of the user's own has the name of a result, it is renamed with the prefix `input_`.
    """
    import pyarrow as pa

    results = field_names(summary.dtype)
    if is_own_output(table.column_names):
        table = table.drop_columns([name for name in results if name in table.column_names])
    elif set(results) & set(table.column_names):
        taken, names = {*results, *table.column_names}, []
        for name in table.column_names:
            is_in_the_way = name in results
            while is_in_the_way and name in taken:
                name = f"input_{name}"
            names.append(name)
        table = table.rename_columns(names)
    for name, cells in zip(results, contiguous([summary[name] for name in results]), strict=True):
        table = table.append_column(name, pa.array(cells))
    return table
