"""Lets Arrow parse the blocks of a JSON Lines file in which every line is an ordinary row.

Python parses the first block, and we learn the keys and their types from it. Arrow then parses
each later block against exactly those. A block that has anything else, such as a new key or a
broken line, goes to Python too, which can say what is in each line.
"""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.json

from ...._inputs.api import flattened, named_columns
from ...arrow_columns import arrow_buffer
from .cells import Cells

# Blocks grow while Arrow accepts them. If it rejects a large one, we retry with small ones, so
# that Python parses only the lines near the unusual one.
_SMALLEST_BLOCK_CHARACTERS, _LARGEST_BLOCK_CHARACTERS = 1 << 15, 1 << 22
_BYTES_PER_THREAD_TASK = 1 << 18
# Arrow gives every row every column, so it must not learn a key that few rows have.
_MOST_KEYS = 100
_SAMPLE_ROWS = 16
_ARROW_TYPES = {int: pa.int64(), float: pa.float64(), str: pa.string(), bool: pa.bool_()}


class PlainLines:
    """Reads ordinary lines with Arrow. A line is ordinary if `rows_of` returns it unchanged."""

    def __init__(self, rows_of: Callable[[Any], list[Any]]) -> None:
        self._rows_of, self._schema = rows_of, pa.schema([])
        self._tables: list[Any] = []
        self._numbers: list[Any] = []
        #: The columns that Arrow reads. This grows as `read` goes through the file.
        self.titles: set[str] = set()

    def read(self, text: str, parse: Callable[[str], Any]) -> Iterator[tuple[int, Any]]:
        """Keep what Arrow can read, and yield the number and value of every other line."""
        start, number, size = 0, 1, _SMALLEST_BLOCK_CHARACTERS
        rejections = 0
        while start < len(text):
            end = text.find("\n", start + size) + 1 or len(text)
            block = text[start:end].removesuffix("\n")
            # While Arrow keeps rejecting blocks, ask it less and less often.
            is_tried = rejections.bit_count() <= 1
            if is_tried and (table := self._table_of(block)):
                rejections = 0
                line_count = len(table)
                self._tables.append(table)
                self.titles.update(title for title, _ in named_columns(table))
                self._numbers.append(np.arange(number, number + line_count))
                size = min(2 * size, _LARGEST_BLOCK_CHARACTERS)
            elif size > _SMALLEST_BLOCK_CHARACTERS:
                size = _SMALLEST_BLOCK_CHARACTERS
                continue
            else:
                line_count = block.count("\n") + 1
                lines = enumerate(block.split("\n"), number)
                values = {at: parse(line) for at, line in lines if line.strip()}
                rows = [value for value in values.values() if isinstance(value, dict)]
                self._learn(rows[:: 1 + len(rows) // _SAMPLE_ROWS] if is_tried else [])
                rejections += 1
                yield from values.items()
            start, number = end, number + line_count

    def _table_of(self, block: str) -> Any:
        if not self._schema or not block.startswith("{") or block.endswith("\n"):
            return None
        buffer = arrow_buffer(block)
        codes = np.frombuffer(buffer, np.uint8)
        later_lines = np.flatnonzero(codes == ord("\n")) + 1
        if (codes[later_lines] != ord("{")).any():
            return None
        reading = pyarrow.json.ReadOptions(block_size=_BYTES_PER_THREAD_TASK)
        parsing = pyarrow.json.ParseOptions(self._schema, unexpected_field_behavior="error")
        with contextlib.suppress(pa.ArrowException):
            table = pyarrow.json.read_json(pa.BufferReader(buffer), reading, parsing)
            return table if len(table) == 1 + len(later_lines) else None
        return None

    def _learn(self, rows: list[dict[str, Any]]) -> None:
        if not rows or len({key for row in rows for key in flattened(row)}) > _MOST_KEYS:
            return
        with contextlib.suppress(pa.ArrowException, OverflowError, ValueError):
            schema = pa.unify_schemas([self._schema, pa.schema(pa.infer_type(rows))])
            row = _example(pa.struct(schema))
            if len(flattened(row)) <= _MOST_KEYS and self._rows_of(row) == [flattened(row)]:
                self._schema = schema

    def added_to(self, others: Cells) -> Cells:
        """Merge Arrow's rows with those that Python parsed, in the order of the file."""
        if not self._tables:
            return others
        table = pa.concat_tables(self._tables, promote_options="default")
        numbers = np.concatenate([others.numbers, *self._numbers])
        is_in_order = bool((numbers[1:] >= numbers[:-1]).all())
        order = slice(None) if is_in_order else np.argsort(numbers, kind="stable")
        plain, columns = dict(named_columns(table)), []
        for title, cells in others.columns:
            joined = _joined(cells, plain.get(title, pa.chunked_array([pa.nulls(len(table))])))
            columns.append((title, joined if is_in_order else joined.take(order)))
        return Cells(columns, numbers[order], others.malformed)


def _example(kind: Any) -> Any:
    """Make a value of an Arrow type, with every key that the type allows."""
    if pa.types.is_struct(kind):
        return {field.name: _example(field.type) for field in kind}
    return [_example(kind.value_type)] if pa.types.is_list(kind) else 0


def _joined(objects: Any, column: Any) -> Any:
    """Append an Arrow column to an array of objects. Mixed types stay as Python objects."""
    kinds = {_ARROW_TYPES.get(kind) for kind in set(map(type, objects)) - {type(None)}}
    kinds |= {column.type} - {pa.null()}
    if len(kinds) == 1 and (kind := kinds.pop()):
        with contextlib.suppress(OverflowError, UnicodeError):
            return pa.concat_arrays([pa.array(objects, kind), *column.cast(kind).chunks])
    return np.concatenate([objects, np.fromiter(column.to_pylist(), object, len(column))])
