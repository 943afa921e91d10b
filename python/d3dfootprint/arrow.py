"""Converting results to Arrow tables. pyarrow is imported only when a function needs it."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping, Sized
from typing import TYPE_CHECKING, Any, TypeGuard, cast, overload

import numpy as np
import numpy.typing as npt

from . import d3d9
from ._inputs.columns import has_own_number_type, is_arrow_column
from ._inputs.contiguous import contiguous
from ._inputs.descs import ENUM_FIELDS
from ._inputs.names import Named
from ._inputs.outputs import Fields, dtype_with
from ._inputs.own_output import is_own_output
from ._inputs.tables import named_columns
from ._system.libraries import require_pyarrow
from .analysis import AllocationInfo, analyze_columns
from .device import Device
from .dtypes import FINDING, SUMMARY, ArrowStream, DescsLike, Records, field_names
from .enums import Format, HeapType, Rule
from .errors import OnInvalid
from .ragged import Ragged

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from ._inputs.arrow_cells import AnyArray, ArrowColumn


def to_table(x: object) -> pa.Table:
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
    require_pyarrow("to_table")
    import pyarrow as pa

    if isinstance(x, Ragged):
        return _ragged_table(x)
    if isinstance(x, AllocationInfo):
        is_exact = np.full(len(x.valid), x.is_exact)
        arrays = [pa.array(x.offsets), pa.array(is_exact), pa.array(x.valid)]
        return pa.table(arrays, names=["offset", "offset_is_exact", "valid"])
    if isinstance(x, np.ndarray | np.void) and x.dtype.names:
        return _records_table(np.asarray(x).reshape(-1))
    if _is_stream(x):
        return pa.table(x)
    raise TypeError(
        f"to_table cannot convert {type(x).__name__}; it takes a Catalog, a structured array, "
        "a Ragged, an AllocationInfo, a Report, a Diff or a Fit"
    )


def _is_stream(table: object) -> TypeGuard[ArrowStream]:
    return hasattr(table, "__arrow_c_stream__")


def _ragged_table(ragged: Ragged) -> pa.Table:
    import pyarrow as pa

    table = to_table(ragged.rows)
    counts = np.diff(ragged.starts)
    if ragged._row_kind:
        firsts = 0 if ragged._first_numbers is None else ragged._first_numbers
        numbers = np.repeat(firsts - ragged.starts[:-1], counts)
        numbers += np.arange(len(numbers))
        table = table.append_column(ragged._row_kind, pa.array(numbers))
    owners = np.repeat(np.arange(len(ragged)), counts)
    return table.add_column(0, "row", pa.array(owners))


def _records_table(records: Records) -> pa.Table:
    import pyarrow as pa

    enums = _enums_of(records.dtype)
    names, fields = zip(*named_columns(records), strict=True)
    columns: dict[str, AnyArray] = {}
    for name, cells in zip(names, contiguous(fields), strict=True):
        if name in enums and cells.dtype.kind in "iu":
            columns[name] = name_column(enums[name], cells).cast(pa.string())
        elif cells.dtype.kind == "u" and cells.max(initial=0) < 2**63:
            columns[name] = pa.array(cells.astype(np.int64))
        else:
            columns[name] = pa.array(cells)
    return pa.table(columns)


def _enums_of(dtype: np.dtype[Any]) -> dict[str, type[Named]]:
    """Find each field's enum. Direct3D 9 and 12 use some field names for different enums."""
    fields = dict(dtype.fields or {})

    def is_from(known: np.dtype[Any], own_field: str) -> bool:
        """Say whether `dtype` has the field that only `known` has, or is a selection from it."""
        if own_field in fields:
            return True
        has_only_known_fields = fields.items() <= dict(known.fields or {}).items()
        return has_only_known_fields and dtype.itemsize == known.itemsize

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
    enums: dict[str, type[Named]] = {**ENUM_FIELDS, "heap_type": HeapType}
    # If a rule could be of either Direct3D 9 or 12, leave its number rather than misname it.
    if fields.get("rule") == dict(FINDING.fields or {})["rule"]:
        enums["rule"] = Rule
    return enums


def name_column(names: type[Named], values: npt.NDArray[Any]) -> pa.DictionaryArray[Any, Any]:
    """Convert an enum's numbers to a dictionary-encoded Arrow column of their names."""
    import pyarrow as pa

    encoded = pa.array(values).dictionary_encode()
    texts = names.names(encoded.dictionary.to_numpy()).tolist()
    return pa.DictionaryArray.from_arrays(encoded.indices, pa.array(texts, pa.string()))


@overload
def analyze_arrow(  # type: ignore[overload-overlap]  # a RecordBatch is also a DescsLike
    batch: pa.RecordBatch,
    *,
    fields: Fields = None,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> pa.RecordBatch: ...


@overload
def analyze_arrow(
    batch: Iterator[DescsLike],
    *,
    fields: Fields = None,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> Iterator[pa.Table | pa.RecordBatch]: ...


@overload
def analyze_arrow(
    batch: DescsLike,
    *,
    fields: Fields = None,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> pa.Table: ...


def analyze_arrow(
    batch: DescsLike | Iterator[DescsLike],
    *,
    fields: Fields = None,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> pa.Table | pa.RecordBatch | Iterator[pa.Table | pa.RecordBatch]:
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
    require_pyarrow("analyze_arrow")
    names = field_names(dtype_with(fields, SUMMARY))

    def analyze_one(table: DescsLike) -> pa.Table | pa.RecordBatch:
        table = rereadable(table)
        results = analyze_columns(
            table, fields=names, device=device, threads=threads, on_invalid=on_invalid
        )
        shape = _shape_beside(table, results[names[0]].shape)
        flat_results = {name: _flat(cells, shape) for name, cells in results.items()}
        return _with_results(_as_arrow(table, shape), flat_results)

    if isinstance(batch, Iterator):
        return (analyze_one(table) for table in batch)
    return analyze_one(batch)


def rereadable(table: DescsLike) -> DescsLike:
    """Turn a stream, which can be read only once, into a table. Leave anything else as it is."""
    import pyarrow as pa

    if _is_stream(table) and not isinstance(table, Sized):
        return pa.table(table)
    return table


def beside(table: object, records: Records) -> tuple[pa.Table | pa.RecordBatch, Records]:
    """Return the table as Arrow and its records as a flat array, with the same number of rows."""
    shape = _shape_beside(table, records.shape)
    return _as_arrow(table, shape), _flat(records, shape)


def _shape_beside(table: object, descs_shape: tuple[int, ...]) -> tuple[int, ...]:
    """Give the shape of a whole table, from that of its descriptors.

    A mapping may describe one descriptor, and yet have a longer column of its own, such as a list
    of names. The one descriptor is then repeated for each row.
    """
    if math.prod(descs_shape) != 1 or not isinstance(table, Mapping):
        return descs_shape
    lengths = [len(cells) for cells in table.values() if _is_column(cells)]
    return (*descs_shape[:-1], max(lengths, default=1))


def _is_column(cells: object) -> TypeGuard[Sized]:
    is_scalar = isinstance(cells, str | bytes) or getattr(cells, "ndim", 1) == 0
    return isinstance(cells, Sized) and not is_scalar


def _flat(array: npt.NDArray[Any], shape: tuple[int, ...]) -> npt.NDArray[Any]:
    """Broadcast an array to a shape, and then make it one-dimensional."""
    if array.shape != shape:
        array = np.broadcast_to(array, shape).copy()
    return array.reshape(-1)


def _as_arrow(table: object, shape: tuple[int, ...]) -> pa.Table | pa.RecordBatch:
    """Convert any table to Arrow. A column of mixed types, as with a bad cell, becomes text."""
    import pyarrow as pa

    if isinstance(table, pa.RecordBatch):
        return table
    if hasattr(table, "iloc"):
        return pa.table(_with_mixed_columns_as_text(cast("pd.DataFrame", table)))
    if _is_stream(table):
        return pa.table(table)
    columns = named_columns(table)
    arrays = [_arrow_column(cells, shape) for _, cells in columns]
    return pa.table(arrays, names=[str(name) for name, _ in columns])


def _with_mixed_columns_as_text(frame: pd.DataFrame) -> pd.DataFrame:
    import pyarrow as pa

    from ._inputs.arrow_cells import to_arrow

    changed = frame.copy(deep=False)
    for name, cells in frame.items():
        if cells.dtype != object:
            continue
        values = cells.to_numpy(na_value=None)  # type: ignore[call-overload]  # the stubs lack None
        array = to_arrow(values)
        if pa.types.is_string(array.type):
            changed[name] = array.to_numpy(zero_copy_only=False)
    return changed


def _arrow_column(cells: object, shape: tuple[int, ...]) -> ArrowColumn:
    """Convert a column, keeping its type, and repeat its cells to fill the table's shape."""
    from ._inputs.arrow_cells import import_column, to_arrow

    if is_arrow_column(cells):
        return _repeated(import_column(cells), shape)
    if hasattr(type(cells), "isna"):  # Arrow knows pandas' types, and what it takes as missing
        return _repeated(to_arrow(cast("pd.Series[Any]", cells)), shape)
    if not has_own_number_type(cells):
        cells = np.asarray(cells, dtype=object)
    array = np.asanyarray(cells)
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    return to_arrow(_flat(array, shape))


def _repeated(column: ArrowColumn, shape: tuple[int, ...]) -> ArrowColumn:
    import pyarrow as pa

    if len(column) == math.prod(shape):
        return column
    if column.type == pa.string_view():  # Arrow cannot select rows from string views
        column = column.cast(pa.large_string())
    return column.take(_flat(np.arange(len(column)), shape))


def with_summary(table: pa.Table, summary: Records) -> pa.Table:
    """Append the flat result of `analyze` to a table, as `analyze_arrow` would."""
    import pyarrow as pa

    names = field_names(summary.dtype)
    columns = contiguous([summary[name] for name in names])
    return pa.table(_with_results(table, dict(zip(names, columns, strict=True))))


def _with_results(
    table: pa.Table | pa.RecordBatch, results: Mapping[str, npt.NDArray[Any]]
) -> pa.Table | pa.RecordBatch:
    """Append the fields of `analyze` to a table, replacing the results of an earlier run.

    Arrow shares the memory of each column of numbers. It must pack a column of bools into bits.
    """
    import pyarrow as pa

    clashes = [name for name in results if name in table.column_names]
    if is_own_output(table.column_names):
        table = table.drop_columns(clashes)
    elif clashes:
        table = table.rename_columns(_out_of_the_way(table.column_names, results))
    for name, cells in results.items():
        table = table.append_column(name, pa.array(cells))
    return table


def _out_of_the_way(names: list[str], result_names: Collection[str]) -> list[str]:
    """Put `input_` before each name that a result has, as often as it takes to be unique."""
    taken = {*names, *result_names}
    new_names = []
    for name in names:
        new_name = name
        if name in result_names:
            while new_name in taken:
                new_name = f"input_{new_name}"
        new_names.append(new_name)
    return new_names
