"""Writes a stream of Arrow tables, all with one schema, in the format that an extension names."""

import codecs
import functools
import io
import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..._system.memory import require_memory
from ..arrow_columns import as_text, python_values, text_array, text_bytes, to_json
from .tables.formulas import escape_formulas

Writer = Callable[[Iterable[Any], BinaryIO], None]

# A .npy file may take this many bytes, plus this many times the bytes of its cells.
_MIN_NPY_LIMIT_BYTES, _MAX_NPY_GROWTH = 32 << 20, 32
_MOVE_BYTES = 8 << 20
# Small enough that the text of a batch stays in the processor's cache while it is joined.
_JSON_BATCH_ROWS = 1 << 13


def _is_number(kind: Any) -> bool:
    return bool(
        pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind)
    )


def _delimited(tables: Iterable[Any], delimiter: str, is_terminal: bool) -> Iterator[bytes]:
    def inert(column: Any) -> Any:
        if _is_number(column.type):
            return column
        text = _map_texts(column, escape_formulas)
        # A terminal would obey control codes.
        return pc.replace_substring_regex(text, r"\p{Cc}", "?") if is_terminal else text

    for index, table in enumerate(tables):
        names = inert(pa.array(table.column_names)).to_pylist()
        options = pyarrow.csv.WriteOptions(include_header=index == 0, delimiter=delimiter)
        text = io.BytesIO()
        pyarrow.csv.write_csv(pa.table(list(map(inert, table.columns)), names), text, options)
        yield text.getvalue()


def _map_texts(column: Any, convert: Callable[[Any], Any]) -> Any:
    """Convert a column's text. For a dictionary, convert each distinct text only once."""
    array = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    if pa.types.is_dictionary(array.type):
        return convert(as_text(array.dictionary)).take(array.indices)
    return convert(as_text(array))


def write_csv_stream(tables: Iterable[Any], stream: BinaryIO) -> None:
    """Write CSV with no byte order mark, for a pipe or a terminal."""
    for text in _delimited(tables, ",", stream.isatty()):
        stream.write(text)


def write_delimited(tables: Iterable[Any], file: BinaryIO, delimiter: str = ",") -> None:
    """Write a new file. Excel reads text beyond ASCII correctly only after a byte order mark."""
    has_mark = False
    for text in _delimited(tables, delimiter, is_terminal=False):
        if not has_mark and not text.isascii():
            _prepend(codecs.BOM_UTF8, file)
            has_mark = True
        file.write(text)


def _prepend(start: bytes, file: BinaryIO) -> None:
    """Move what has been written so far along, from the end backwards, to make room."""
    file.flush()
    with open(file.name, "r+b") as same_file:
        for offset in reversed(range(0, file.tell(), _MOVE_BYTES)):
            same_file.seek(offset)
            block = same_file.read(min(_MOVE_BYTES, file.tell() - offset))
            same_file.seek(offset + len(start))
            same_file.write(block)
        same_file.seek(0)
        same_file.write(start)
    file.seek(0, io.SEEK_END)


def write_parquet(tables: Iterable[Any], file: BinaryIO) -> None:
    """Write the tables as one Parquet file."""
    import pyarrow.parquet

    remaining = iter(tables)
    first = next(remaining)
    with pyarrow.parquet.ParquetWriter(file, first.schema) as writer:
        writer.write_table(first)
        for table in remaining:
            writer.write_table(table)
            writer.add_key_value_metadata(table.schema.metadata or {})


def _json_strings(texts: Any) -> Any:
    quoted = pc.binary_join_element_wise('"', texts, '"', "")
    is_escaped = pc.match_substring_regex(texts, r'["\\\x00-\x1f]').fill_null(False)
    if not is_escaped.true_count:
        return quoted
    return pc.replace_with_mask(quoted, is_escaped, _dumped(texts.filter(is_escaped)))


def _dumped(column: Any) -> Any:
    return text_array(list(map(to_json, python_values(column))))


def _json_values(column: Any) -> Any:
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if pa.types.is_integer(kind) or pa.types.is_boolean(kind):
        return as_text(column)
    if pa.types.is_string(kind):
        return _map_texts(column, _json_strings)
    return _dumped(column)


def _json_objects(tables: Iterable[Any], before: str, after: str) -> Iterator[bytes]:
    """Yield the rows as JSON objects, a batch at a time, each between `before` and `after`."""
    for table in tables:
        keys = [json.dumps(name, ensure_ascii=False) for name in table.column_names]
        for batch in table.to_batches(_JSON_BATCH_ROWS):
            pieces = []
            for at, (key, column) in enumerate(zip(keys, batch.columns, strict=True)):
                pieces += [f", {key}: " if at else f"{before}{{{key}: ", _json_values(column)]
            nulls = pc.JoinOptions("replace", "null")
            yield text_bytes(pc.binary_join_element_wise(*pieces, f"}}{after}", "", options=nulls))


def write_json_lines(tables: Iterable[Any], file: BinaryIO) -> None:
    """Write each row as a JSON object on its own line."""
    file.writelines(_json_objects(tables, "", "\n"))


def write_json(tables: Iterable[Any], file: BinaryIO) -> None:
    """Write the rows as one JSON list of objects."""
    texts = filter(None, _json_objects(tables, ",\n", ""))
    file.write(b"[" + next(texts, b"").removeprefix(b","))
    file.writelines(texts)
    file.write(b"\n]\n")


def write_npy(tables: Iterable[Any], file: BinaryIO) -> None:
    """Write a structured array, unless padding every text to the longest would fill the disk."""
    table = pa.concat_tables(tables)
    columns, dtypes = {}, dict[str, np.dtype[Any]]()
    for name, column in zip(table.column_names, table.columns, strict=True):
        if _is_number(column.type) and not column.null_count:
            columns[name], dtypes[name] = column, np.asarray(column[:0]).dtype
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
        records[name] = np.asarray(column)
    np.save(file, records, allow_pickle=False)


WRITERS: dict[str, Writer] = {
    ".csv": write_delimited,
    ".tsv": functools.partial(write_delimited, delimiter="\t"),
    ".parquet": write_parquet,
    ".json": write_json,
    ".jsonl": write_json_lines,
    ".npy": write_npy,
}
