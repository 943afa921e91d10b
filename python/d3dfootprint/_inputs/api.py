"""The gate's way into `_inputs`, so that a file's table is read as a calculation's would be.

- To list a table's columns: `named_columns`, `columns_of_rows` and `flattened`.
- To learn what a title means: `simplify`, `field_of`, `match_descs`, `is_struct_title`,
  `may_mark_cubes`, `is_own_output` and `needs_no_other_columns`.
- To learn about a field: `require_field`, `enum_of` and `multiplies_size`.
- To read one cell: `field_value`, `whole_number`, `parse_integer`, `is_format_name` and
  `cell_multiplies_size`.
- To read whole columns: `read_descs` and `read_byte_counts`.
- To escape text that is not valid Unicode: `printable_name`.
- To call the core as the calculations do: `thread_count` and `contiguous`.
"""

import dataclasses
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ..dtypes import Records
from ..enums import Format
from .batch import Batch, thread_count
from .binding import Fault
from .cells import Bools, Numbers, RowNumbers, Sentences
from .columns import read_cells
from .contiguous import contiguous
from .cubes import is_cube_mark, may_mark_cubes
from .descs import DESCS, ENUM_FIELDS, MULTIPLIERS, DescBinding, field_of, match_descs
from .fields import BAD, BLANK, Field
from .names import Named, find_number, parse_integer
from .own_output import is_own_output, needs_no_other_columns
from .schema import Column
from .slices import CUBE_FACES
from .tables import NamedColumns, columns_of_rows, flattened, named_columns, simplify
from .text import printable_name

__all__ = [
    "ByteCounts",
    "Column",
    "NamedColumns",
    "TableDescs",
    "cell_multiplies_size",
    "columns_of_rows",
    "contiguous",
    "enum_of",
    "field_of",
    "field_value",
    "flattened",
    "is_format_name",
    "is_own_output",
    "is_struct_title",
    "match_descs",
    "may_mark_cubes",
    "multiplies_size",
    "named_columns",
    "needs_no_other_columns",
    "parse_integer",
    "printable_name",
    "read_byte_counts",
    "read_descs",
    "require_field",
    "simplify",
    "thread_count",
    "whole_number",
]

_MOST_BYTES = 2**62


def is_struct_title(title: object) -> bool:
    """Say whether a column such as `Desc` or `SampleDesc` holds several of its row's fields."""
    return DESCS.is_struct(title)


def require_field(title: str) -> str:
    """Give the field that a title stands for, or raise a ValueError that lists the fields."""
    field = field_of(title)
    if field is None:
        raise ValueError(f"there is no field {title!r}; the fields are {', '.join(DESCS.fields)}")
    return field


def enum_of(field: str) -> type[Named] | None:
    """Give the enum that names a field's values, such as Format, or None if it has none."""
    return ENUM_FIELDS.get(field)


def multiplies_size(field: str | None) -> bool:
    """Say whether a field is optional but multiplies a resource's size, as `array_size` does."""
    return field in MULTIPLIERS


def field_value(field: str, cell: object) -> int:
    """Give the number that a cell means for a field. Raise ValueError if it is bad or blank."""
    return _required_number(DESCS.fields[field], cell)


def whole_number(name: str, cell: object) -> int:
    """Read a cell as a number below 2**32, or raise a ValueError that calls it `name`."""
    return _required_number(Field(name, np.dtype("u4")), cell)


def _required_number(field: Field, cell: object) -> int:
    number = field.number(cell)
    if number in (BAD, BLANK):
        raise ValueError(field.refusal(cell))
    return number


def is_format_name(text: str) -> bool:
    """Say whether a text names a format other than UNKNOWN. A number is not a name."""
    return parse_integer(text) is None and bool(find_number(Format, text))


def cell_multiplies_size(title: str, field: str | None, cell: object) -> bool:
    """Say whether a cell would make a resource larger, as `"layers": 8` or `"type": "cube"` does.

    `field` is the field that `title` stands for, if any.
    """
    if field is None or not multiplies_size(field):
        if isinstance(cell, list):
            return False
        return is_cube_mark("type" if field == "dimension" else title, cell)
    number = DESCS.fields[field].number(cell)
    if field == "faces":  # a mesh has faces too, but rarely 6
        return number == CUBE_FACES
    if field == "is_cube":
        return number == 1
    return number > 1


@dataclasses.dataclass(frozen=True)
class TableDescs:
    """A table's rows as descriptors, and what became of the cells that were bad or blank."""

    #: One RESOURCE_DESC1 for each row. It is meaningful only where `fits` is set.
    descs: Records
    #: The rows whose cells all fit their fields. Their descriptors may still be invalid.
    fits: Bools
    #: If a field that some rows need has no column: those `rows`, and the `reason`.
    missing: Fault | None
    #: The descriptor's fields that no column or value gave, so that every row took the default.
    absent_fields: frozenset[str]
    #: The fields in which blank cells took the default.
    defaulted_fields: list[str]
    #: The fields whose entry in `values` was used by at least one row.
    used_values: frozenset[str]
    #: Takes the numbers of rows that do not fit, and gives a sentence for each that says why.
    reasons: Callable[[RowNumbers], Sentences]


def read_descs(
    columns: Sequence[Column], values: Mapping[str, int], threads: int | None
) -> TableDescs:
    """Turn a table's columns into descriptors. `values` fills the fields that are absent or blank.

    A bad row raises nothing: it is left out of `fits`.
    """
    binding = DescBinding(columns, values)
    descs, fits = Batch(binding, None, threads).copy()
    return TableDescs(
        descs=descs,
        fits=fits,
        missing=binding.missing,
        absent_fields=frozenset(field for field in DESCS.offsets if field not in binding),
        defaulted_fields=binding.defaulted,
        used_values=frozenset(binding.used_values),
        reasons=lambda rows: binding.reasons(rows, with_titles=True),
    )


@dataclasses.dataclass(frozen=True)
class ByteCounts:
    """A column of sizes in bytes."""

    #: Negative where the cell is bad or blank.
    numbers: Numbers
    #: Takes the number of such a row, and says what is wrong with its cell.
    reason: Callable[[int], str]


def read_byte_counts(name: str, cells: object) -> ByteCounts:
    """Read a column of sizes in bytes. `name` is what the reasons call it."""
    column = read_cells(Field(name, np.dtype("u8"), highest=_MOST_BYTES), cells)
    return ByteCounts(column.numbers, lambda row: str(column.refusals([row])[0]))
