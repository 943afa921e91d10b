"""Writing a stream of Arrow tables, all of one schema, in the format that an extension names."""

import functools
import json
from collections.abc import Callable, Iterable
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from .._memory import require_memory
from .arrow_columns import as_text
from .formulas import escape_formulas

Writer = Callable[[Iterable[Any], BinaryIO], None]

# A .npy file may take this much, and so many times the bytes of its cells on top.
_MIN_NPY_LIMIT_BYTES, _MAX_NPY_GROWTH = 32 << 20, 32


def _is_number(kind: Any) -> bool:
    return bool(
        pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind)
    )


def write_delimited(tables: Iterable[Any], file: BinaryIO, delimiter: str = ",") -> None:
    def inert(column: Any) -> Any:
        if _is_number(column.type):
            return column
        text = escape_formulas(as_text(column))
        # A terminal would obey control codes.
        return pc.replace_substring_regex(text, r"\p{Cc}", "?") if file.isatty() else text

    for index, table in enumerate(tables):
        names = inert(pa.array(table.column_names)).to_pylist()
        options = pyarrow.csv.WriteOptions(include_header=index == 0, delimiter=delimiter)
        text = pa.BufferOutputStream()
        pyarrow.csv.write_csv(pa.table(list(map(inert, table.columns)), names), text, options)
        file.write(text.getvalue())


def write_parquet(tables: Iterable[Any], file: BinaryIO) -> None:
    import pyarrow.parquet

    remaining = iter(tables)
    first = next(remaining)
    with pyarrow.parquet.ParquetWriter(file, first.schema) as writer:
        writer.write_table(first)
        for table in remaining:
            writer.write_table(table)
            writer.add_key_value_metadata(table.schema.metadata or {})


def _json_lines(tables: Iterable[Any]) -> Iterable[bytes]:
    def finite(column: Any) -> Any:
        is_float = pa.types.is_floating(column.type)
        return pc.if_else(pc.is_finite(column), column, None) if is_float else column

    for table in tables:
        for row in pa.table(list(map(finite, table.columns)), table.column_names).to_pylist():
            yield json.dumps(row, ensure_ascii=False, default=str).encode()


def write_json_lines(tables: Iterable[Any], file: BinaryIO) -> None:
    file.writelines(line + b"\n" for line in _json_lines(tables))


def write_json(tables: Iterable[Any], file: BinaryIO) -> None:
    file.write(b"[")
    file.writelines((b",\n" if at else b"\n") + line for at, line in enumerate(_json_lines(tables)))
    file.write(b"\n]\n")


def write_npy(tables: Iterable[Any], file: BinaryIO) -> None:
    """Every text is padded to its column's longest, so one long text could fill a disk."""
    table = pa.concat_tables(tables)
    columns, dtypes = {}, dict[str, np.dtype[Any]]()
    for name, column in zip(table.column_names, table.columns, strict=True):
        if _is_number(column.type) and not column.null_count:
            columns[name], dtypes[name] = column, np.dtype(column.type.to_pandas_dtype())
        else:
            columns[name] = as_text(column).fill_null("")
            dtypes[name] = np.dtype(f"U{pc.max(pc.utf8_length(columns[name])).as_py() or 1}")
    record = np.dtype(list(dtypes.items()))
    size_bytes = len(table) * record.itemsize
    if size_bytes > _MIN_NPY_LIMIT_BYTES + _MAX_NPY_GROWTH * table.nbytes:
        longest = max(dtypes, key=lambda name: dtypes[name].itemsize)
        raise ValueError(
            f"a .npy file would take {size_bytes} bytes, as it pads every cell of {longest!r} to "
            f"the longest, of {dtypes[longest].itemsize // 4} characters; write .parquet or .csv"
        )
    require_memory(size_bytes, "the .npy file", "write .parquet or .csv, which are streamed")
    records = np.empty(len(table), record)
    for name, column in columns.items():
        records[name] = column.to_numpy()
    np.save(file, records, allow_pickle=False)


WRITERS: dict[str, Writer] = {
    ".csv": write_delimited,
    ".tsv": functools.partial(write_delimited, delimiter="\t"),
    ".parquet": write_parquet,
    ".json": write_json,
    ".jsonl": write_json_lines,
    ".npy": write_npy,
}
