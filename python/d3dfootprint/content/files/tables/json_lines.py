"""Parses JSON Lines with Arrow where it can, since that is much faster than Python.

Python parses the first block of lines, and we learn the keys and their types from it. Arrow then
parses each later block against exactly those. A block that has anything else, such as a new key or
a broken line, goes to Python too, which can say what is in each line.
"""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.json

from ...._inputs.api import flattened, named_columns
from ...arrow_columns import AnyArray, AnyChunkedArray, arrow_buffer
from .arrow_io import open_arrow_buffer
from .json_rows import JsonRowFinder
from .json_values import JsonFault, JsonObject
from .raw_rows import RawRows, RowNumbers

# Blocks grow while Arrow accepts them. If it rejects a large one, we retry with small ones, so
# that Python parses only the lines near the unusual one.
_SMALLEST_BLOCK_CHARACTERS = 1 << 15
_LARGEST_BLOCK_CHARACTERS = 1 << 22
_BYTES_PER_THREAD_TASK = 1 << 18
# Arrow gives every row every column, so it must not learn a key that few rows have.
_MOST_KEYS = 100
_SAMPLE_ROWS = 16
_ARROW_TYPES: dict[type, pa.DataType] = {
    int: pa.int64(),
    float: pa.float64(),
    str: pa.string(),
    bool: pa.bool_(),
}

_Objects = npt.NDArray[np.object_]


class JsonLinesParser:
    """Parses one file. Take all of `rows_left_to_python`, and then call `add_arrow_rows`."""

    def __init__(self, decoder: json.JSONDecoder, finder: JsonRowFinder) -> None:
        self._decoder = decoder
        self._finder = finder
        #: The keys and types that Arrow may accept.
        self._schema = pa.schema([])
        #: What Arrow has parsed: a table for each block, and the numbers of that block's lines.
        self._arrow_tables: list[pa.Table] = []
        self._arrow_numbers: list[RowNumbers] = []
        #: The titles of the columns in those tables.
        self.arrow_titles: set[str] = set()

    def rows_left_to_python(self, text: str) -> Iterator[tuple[int, object]]:
        """Parse the whole text. Yield a line number and a row for each that Arrow cannot parse.

        The rows that Arrow does parse are kept for `add_arrow_rows`.
        """
        start = 0
        line_number = 1
        block_characters = _SMALLEST_BLOCK_CHARACTERS
        python_blocks_in_a_row = 0
        while start < len(text):
            end = _end_of_line(text, start + block_characters)
            block = text[start:end].removesuffix("\n")
            # While Arrow keeps rejecting blocks, ask it less often: after 1, 2, 4, 8 and so on.
            asks_arrow = _is_zero_or_power_of_two(python_blocks_in_a_row)
            table = self._parse_with_arrow(block) if asks_arrow else None

            if table is not None:
                self._keep(table, line_number)
                line_number += len(table)
                python_blocks_in_a_row = 0
                block_characters = min(2 * block_characters, _LARGEST_BLOCK_CHARACTERS)
            elif block_characters > _SMALLEST_BLOCK_CHARACTERS:
                block_characters = _SMALLEST_BLOCK_CHARACTERS
                continue
            else:
                lines = block.split("\n")
                yield from self._parse_with_python(lines, line_number, learns_keys=asks_arrow)
                line_number += len(lines)
                python_blocks_in_a_row += 1
            start = end

    def add_arrow_rows(self, python_rows: RawRows) -> RawRows:
        """Merge the rows that Arrow parsed with those that Python did, in the order of the file."""
        if not self._arrow_tables:
            return python_rows
        table = pa.concat_tables(self._arrow_tables, promote_options="default")
        arrow_columns = dict(named_columns(table))
        blanks = pa.chunked_array([pa.nulls(len(table))])

        # Arrow's keys were learnt from Python's rows, so those have every column.
        columns = [
            (title, _concatenate(cells, arrow_columns.get(title, blanks)))
            for title, cells in python_rows.columns
        ]
        numbers = np.concatenate([python_rows.numbers, *self._arrow_numbers])
        if (numbers[1:] < numbers[:-1]).any():
            order = np.argsort(numbers, kind="stable")
            columns = [(title, cells.take(order)) for title, cells in columns]
            numbers = numbers[order]
        return RawRows(columns, numbers, python_rows.malformed)

    def _parse_with_arrow(self, block: str) -> pa.Table | None:
        """Return a row for each line, or None unless each is one object that fits the schema."""
        if not self._schema or not block.startswith("{") or block.endswith("\n"):
            return None
        buffer = arrow_buffer(block)
        codes = np.frombuffer(memoryview(buffer), np.uint8)
        later_line_starts = np.flatnonzero(codes == ord("\n")) + 1
        if (codes[later_line_starts] != ord("{")).any():
            return None
        try:
            table = pyarrow.json.read_json(
                open_arrow_buffer(buffer),
                pyarrow.json.ReadOptions(block_size=_BYTES_PER_THREAD_TASK),
                pyarrow.json.ParseOptions(self._schema, unexpected_field_behavior="error"),
            )
        except pa.ArrowException:
            return None
        line_count = 1 + len(later_line_starts)
        return table if len(table) == line_count else None

    def _keep(self, table: pa.Table, first_number: int) -> None:
        numbers = np.arange(first_number, first_number + len(table), dtype=np.int64)
        self._arrow_tables.append(table)
        self._arrow_numbers.append(numbers)
        self.arrow_titles.update(title for title, _ in named_columns(table))

    def _parse_with_python(
        self, lines: list[str], first_number: int, learns_keys: bool
    ) -> Iterator[tuple[int, object]]:
        values = {
            number: self._decode(line)
            for number, line in enumerate(lines, first_number)
            if line.strip()
        }
        if learns_keys:
            self._learn_keys([value for value in values.values() if isinstance(value, dict)])
        for number, value in values.items():
            for row in self._finder.find_rows(value):
                yield number, row

    def _decode(self, line: str) -> object:
        try:
            return self._decoder.decode(line)
        except json.JSONDecodeError as error:
            return JsonFault(f"it is not JSON: {error.msg}")
        except ValueError as error:  # such as a repeated key
            return JsonFault(str(error))

    def _learn_keys(self, objects: list[JsonObject]) -> None:
        """Add the keys of some of the objects to the schema, if Arrow can safely read them."""
        sample = objects[:: 1 + len(objects) // _SAMPLE_ROWS]
        keys: set[str] = set()
        for row in sample:
            keys.update(flattened(row))
        if not sample or len(keys) > _MOST_KEYS:
            return
        # Arrow raises for a key with mixed types, and the finder for a resource inside a row.
        with contextlib.suppress(pa.ArrowException, OverflowError, ValueError):
            schema = pa.unify_schemas([self._schema, _infer_schema(sample)])
            if self._each_line_is_one_row(schema):
                self._schema = schema

    def _each_line_is_one_row(self, schema: pa.Schema) -> bool:
        """Say whether any line that fits the schema is exactly one row, and has no fault.

        Arrow takes each line for a row, and would miss a list of resources inside one.
        """
        example = {field.name: _example_value(field.type) for field in schema}
        flat_example = flattened(example)
        return len(flat_example) <= _MOST_KEYS and self._finder.find_rows(example) == [flat_example]


def _is_zero_or_power_of_two(count: int) -> bool:
    return count.bit_count() <= 1


def _end_of_line(text: str, position: int) -> int:
    """Return the position just after the next line break, or else the end of the text."""
    line_break = text.find("\n", position)
    return len(text) if line_break < 0 else line_break + 1


def _infer_schema(objects: list[JsonObject]) -> pa.Schema:
    # The stubs wrongly require a mask, and do not know that objects give a struct.
    struct: pa.StructType = pa.infer_type(objects)  # type: ignore[call-arg, assignment]
    return pa.schema(struct)


def _example_value(kind: pa.DataType) -> object:
    """Make a JSON value with every key that an Arrow type allows."""
    if isinstance(kind, pa.StructType):
        return {field.name: _example_value(field.type) for field in kind}
    if isinstance(kind, pa.ListType):
        return [_example_value(kind.value_type)]
    return 0


def _concatenate(python_cells: _Objects, arrow_cells: AnyChunkedArray) -> AnyArray | _Objects:
    """Join two columns, as an Arrow array if they have one type, or else as Python objects."""
    kind = _shared_type(python_cells, arrow_cells)
    if kind is not None:
        with contextlib.suppress(OverflowError, UnicodeError):
            return pa.concat_arrays([pa.array(python_cells, kind), *arrow_cells.cast(kind).chunks])
    converted = np.fromiter(arrow_cells.to_pylist(), object, len(arrow_cells))
    return np.concatenate([python_cells, converted])


def _shared_type(python_cells: _Objects, arrow_cells: AnyChunkedArray) -> pa.DataType | None:
    """Return the Arrow type of all the cells that are not null, if they have just one."""
    python_types = set(map(type, python_cells)) - {type(None)}
    kinds = {_ARROW_TYPES.get(python_type) for python_type in python_types}
    if arrow_cells.type != pa.null():
        kinds.add(arrow_cells.type)
    return kinds.pop() if len(kinds) == 1 else None
