"""Converts an Arrow table to CSV text, to JSON text or to a structured array, ready to write."""

from __future__ import annotations

import io
import json
from collections.abc import Callable, Iterator, Sequence
from typing import cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ...._system.memory import require_memory
from ....dtypes import Records
from ...arrow_columns import (
    AnyArray,
    ArrowColumn,
    as_text,
    python_values,
    text_array,
    text_bytes,
    to_json,
)
from .formulas import escape_formulas

# Small enough that the text of a batch stays in the processor's cache while it is joined.
_JSON_BATCH_ROWS = 1 << 13
# A .npy file may take this many bytes, plus this many times the bytes of its cells.
_NPY_ALLOWANCE_BYTES = 32 << 20
_MAX_NPY_GROWTH = 32
_NPY_BYTES_PER_CHARACTER = 4


class CsvEncoder:
    """Encodes the tables of one CSV file. Only the first gets a header."""

    def __init__(self, delimiter: str, is_for_terminal: bool) -> None:
        self._delimiter = delimiter
        self._is_for_terminal = is_for_terminal
        self._needs_header = True

    def encode(self, table: pa.Table) -> bytes:
        """Return the table's rows as UTF-8."""
        titles = self._make_harmless(text_array(table.column_names)).to_pylist()
        columns: list[ArrowColumn] = []
        for column in table.columns:
            if _is_number_or_boolean(column.type):
                columns.append(column)
            else:
                columns.append(_convert_texts(column.combine_chunks(), self._make_harmless))

        options = pyarrow.csv.WriteOptions(
            include_header=self._needs_header, delimiter=self._delimiter
        )
        self._needs_header = False
        text = io.BytesIO()
        pyarrow.csv.write_csv(pa.table(columns, names=list(map(str, titles))), text, options)
        return text.getvalue()

    def _make_harmless(self, texts: pa.StringArray) -> pa.StringArray:
        """Stop a spreadsheet from running formulas, and a terminal from obeying control codes."""
        texts = escape_formulas(texts)
        if self._is_for_terminal:
            return pc.replace_substring_regex(texts, r"\p{Cc}", "?")
        return texts


def encode_json_objects(table: pa.Table, before: str, after: str) -> Iterator[bytes]:
    """Yield the rows as JSON objects, each between `before` and `after`, many rows at a time."""
    keys = [json.dumps(title, ensure_ascii=False) for title in table.column_names]
    for batch in table.to_batches(_JSON_BATCH_ROWS):
        if not len(batch):
            continue
        pieces: list[str | AnyArray] = []
        separator = before + "{"
        for key, column in zip(keys, batch.columns, strict=True):
            pieces.append(f"{separator}{key}: ")
            pieces.append(_json_values(column))
            separator = ", "
        pieces.append("}" + after)
        yield text_bytes(_join(pieces, pc.JoinOptions("replace", "null")))


def _json_values(column: AnyArray) -> AnyArray:
    """Give each cell as JSON text. Arrow does the common types, and Python the rest."""
    kind = column.type
    if isinstance(kind, pa.DictionaryType):
        kind = kind.value_type
    if pa.types.is_integer(kind) or pa.types.is_boolean(kind):
        return as_text(column)
    if pa.types.is_string(kind):
        return _convert_texts(column, _json_strings)
    return _json_values_by_python(column)


def _json_strings(texts: pa.StringArray) -> pa.StringArray:
    """Put quotes around each text. Python does the few that need escapes too."""
    quoted = _join(['"', texts, '"'])
    needs_escapes = pc.match_substring_regex(texts, r'["\\\x00-\x1f]')
    if not needs_escapes.true_count:
        return quoted
    escaped = _json_values_by_python(texts.filter(needs_escapes))
    result: pa.StringArray = pc.replace_with_mask(quoted, needs_escapes, escaped)
    return result


def _json_values_by_python(column: AnyArray) -> pa.StringArray:
    return text_array([to_json(value) for value in python_values(column)])


def _join(
    pieces: Sequence[str | AnyArray], options: pc.JoinOptions | None = None
) -> pa.StringArray:
    """Join the pieces in each row. The stubs do not know that a piece may be a plain string."""
    joined: pa.StringArray = pc.binary_join_element_wise(*pieces, "", options=options)  # type: ignore[call-overload]
    return joined


def to_structured_array(table: pa.Table) -> Records:
    """Convert a table, unless padding every text to the longest would make it far too large.

    numpy has no nulls, so a column of numbers that has any becomes text.
    """
    columns: dict[str, ArrowColumn] = {}
    dtypes: dict[str, np.dtype[np.generic]] = {}
    for title, column in zip(table.column_names, table.columns, strict=True):
        if _is_number_or_boolean(column.type) and not column.null_count:
            columns[title] = column
            dtypes[title] = np.asarray(column[:0]).dtype
        else:
            texts = _as_text_without_nulls(column.combine_chunks())
            most_characters = pc.max(pc.utf8_length(texts)).as_py() or 1
            columns[title] = texts
            dtypes[title] = np.dtype(f"U{most_characters}")

    record = np.dtype(list(dtypes.items()))
    size_bytes = len(table) * record.itemsize
    if size_bytes > _NPY_ALLOWANCE_BYTES + _MAX_NPY_GROWTH * table.nbytes:
        widest = max(dtypes, key=lambda title: dtypes[title].itemsize)
        characters = dtypes[widest].itemsize // _NPY_BYTES_PER_CHARACTER
        raise ValueError(
            f"a .npy file would take {size_bytes} bytes, as it pads every cell of {widest!r} to "
            f"the longest, of {characters} characters; write .parquet or .csv"
        )
    require_memory(size_bytes, "the .npy file", "write .parquet or .csv, which are streamed")

    records = np.empty(len(table), record)
    for title, cells in columns.items():
        records[title] = np.asarray(cells)
    return records


def _as_text_without_nulls(column: AnyArray) -> pa.StringArray:
    return cast(pa.StringArray, as_text(column).fill_null(""))  # the stubs lose the array's class


def _is_number_or_boolean(kind: pa.DataType) -> bool:
    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind)


def _convert_texts(
    column: AnyArray, convert: Callable[[pa.StringArray], pa.StringArray]
) -> pa.StringArray:
    """Make a column text, and convert that. A dictionary's distinct texts are converted once."""
    if isinstance(column, pa.DictionaryArray):
        return convert(as_text(column.dictionary)).take(column.indices)
    return convert(as_text(column))
