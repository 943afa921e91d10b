"""Results as Arrow. pyarrow loads on first use."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ._columns.tables import named_columns
from .analysis import analyze
from .device import Device
from .dtypes import SUMMARY, Records, field_names, has_summary
from .errors import OnInvalid


def analyze_arrow(
    batch: Any,
    *,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> Any:
    """The input's columns with the fields of `analyze` appended.

    A record batch gives a record batch, and any other table an Arrow table. An iterator of them
    gives an iterator, as Spark's `mapInArrow` wants.

    >>> analyze_arrow({"dimension": ["BUFFER"], "width": [10]})["allocation_bytes"].to_pylist()
    [65536]
    """
    import pyarrow as pa

    if isinstance(batch, Iterator):
        options: dict[str, Any] = {"device": device, "threads": threads, "on_invalid": on_invalid}
        return (analyze_arrow(each, **options) for each in batch)
    if hasattr(batch, "__arrow_c_stream__") and not hasattr(batch, "__len__"):
        batch = pa.table(batch)  # a stream can be read only once
    summary = analyze(batch, device=device, threads=threads, on_invalid=on_invalid)
    return with_summary(_as_arrow(batch, summary.shape), summary.reshape(-1))


def _as_arrow(table: Any, shape: tuple[int, ...]) -> Any:
    """A column of mixed types, as one with a bad cell may be, becomes text."""
    import pyarrow as pa

    from .files.arrow_columns import to_arrow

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
    """An earlier run's results are replaced. Any other column in the way gets `input_` in front."""
    import pyarrow as pa

    results = field_names(SUMMARY)
    if has_summary(table.column_names):
        table = table.drop_columns([name for name in results if name in table.column_names])
    elif set(results) & set(table.column_names):
        taken, names = {*results, *table.column_names}, []
        for name in table.column_names:
            is_in_the_way = name in results
            while is_in_the_way and name in taken:
                name = f"input_{name}"
            names.append(name)
        table = table.rename_columns(names)
    for name in results:
        table = table.append_column(name, pa.array(summary[name]))
    return table
