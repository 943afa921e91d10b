"""Writing a stream of Arrow tables, all of one schema, in the format that an extension names."""

import functools
import json
from collections.abc import Callable, Iterable
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from .arrow_columns import as_text
from .formulas import escape_formulas

Writer = Callable[[Iterable[Any], BinaryIO], None]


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
    def plain(column: Any) -> Any:
        if _is_number(column.type) and not column.null_count:
            return column.to_numpy()
        return as_text(column).fill_null("").to_numpy().astype(np.str_)

    table = pa.concat_tables(tables)
    columns = dict(zip(table.column_names, map(plain, table.columns), strict=True))
    records = np.empty(len(table), [(name, column.dtype) for name, column in columns.items()])
    for name, column in columns.items():
        records[name] = column
    np.save(file, records, allow_pickle=False)


WRITERS: dict[str, Writer] = {
    ".csv": write_delimited,
    ".tsv": functools.partial(write_delimited, delimiter="\t"),
    ".parquet": write_parquet,
    ".json": write_json,
    ".jsonl": write_json_lines,
    ".npy": write_npy,
}
