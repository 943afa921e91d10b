"""Results as Arrow. pyarrow loads on first use."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ._table import named_columns
from .analysis import analyze
from .device import Device
from .dtypes import SUMMARY, Records, field_names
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
    table = batch
    if hasattr(batch, "iloc") or hasattr(batch, "__arrow_c_stream__"):
        table = batch if isinstance(batch, pa.RecordBatch) else pa.table(batch)
    else:
        columns = named_columns(np.reshape(batch, -1) if isinstance(batch, np.ndarray) else batch)
        table = pa.table([cells for _, cells in columns], [str(name) for name, _ in columns])
    return with_summary(
        table, analyze(table, device=device, threads=threads, on_invalid=on_invalid)
    )


def with_summary(table: Any, summary: Records) -> Any:
    """An earlier run's results are replaced. Any other column in the way gets `input_` in front."""
    import pyarrow as pa

    results = field_names(SUMMARY)
    if set(results) <= set(table.column_names):
        table = table.drop_columns(list(results))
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
