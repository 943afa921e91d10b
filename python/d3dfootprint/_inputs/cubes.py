"""Finds cube maps and volumes in columns that are not fields, such as `type` and `MiscFlags`."""

import re
from collections.abc import Mapping

import numpy as np

from ..enums import Dimension
from .binding import Binding, any_of
from .cells import Mask, Numbers
from .columns import read_cells
from .fields import BLANK, Field
from .names import parse_integer
from .own_output import needs_no_other_columns
from .schema import bare_title
from .tables import simplify

# These match simplified text. A word such as "texture" tells a cube map from an "IceCube".
_TYPE_TITLE = re.compile(
    "(tex|texture|resource|image|asset|view|srv)?"
    "(type|class|kind|shape|target|dim|dimension|createflags|creationflags)(name)?"
)
_CUBE_TYPE = re.compile(
    "^cube|(?<!non)cube(map|array|tex|rendertarget|compatible)"
    "|(tex|texture|target|dim|dimension|type|shape|view|sampler|image|sky|env)cube"
)
_VOLUME_TYPE = re.compile(
    "^(3d|volume)$|(tex|texture|image|dim|dimension|type|view)(3d|volume)|(3d|volume)(tex|render)"
)
_D3D11_RESOURCE_MISC_TEXTURECUBE = 0x4
# Text that names a cube or a volume reads as one of these, which no type or set of flags has.
_NAMES_A_CUBE = -(2**62) - 8
_NAMES_A_VOLUME = -(2**62) - 16


class _TypeOrFlags(Field):
    def number(self, cell: object) -> int:
        """Combine every number in a cell such as `0x4 | 0x1`. No cell is bad."""
        if isinstance(cell, Mapping):  # as the column `type.name` would be read
            members = {simplify(key): member for key, member in cell.items()}
            cell = members.get("name")
        text = cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)
        if _CUBE_TYPE.search(simplify(text)):
            return _NAMES_A_CUBE
        if _VOLUME_TYPE.search(simplify(text)):
            return _NAMES_A_VOLUME
        bits = 0
        for word in re.findall(r"[\w.]+", text):
            number = parse_integer(word)
            if number is not None:
                bits |= number % 2**32
        return bits


_TYPE_OR_FLAGS = _TypeOrFlags("type", np.dtype("i8"))


def may_mark_cubes(title: object) -> bool:
    """Say whether a column with this title, though not a field, could say that a row is a cube."""
    return _is_misc_flags(title) or bool(_TYPE_TITLE.fullmatch(bare_title(title)))


def _is_misc_flags(title: object) -> bool:
    return bare_title(title).endswith(("miscflags", "miscflag"))


def is_cube_mark(title: object, cell: object) -> bool:
    """Say whether one cell, in a column that is not a field, marks a cube map."""
    return may_mark_cubes(title) and bool(_marks_cube(title, _TYPE_OR_FLAGS.number(cell)))


def _marks_cube(title: object, numbers: Numbers | int) -> Mask | bool:
    is_cube = numbers == _NAMES_A_CUBE
    if _is_misc_flags(title):
        is_cube |= (numbers & _D3D11_RESOURCE_MISC_TEXTURECUBE) != 0
    return is_cube


def add_cube_marks(table: Binding) -> Mask:
    """Add what other columns say to is_cube. Give the rows that MiscFlags marks as cubes."""
    d3d11_marks = []
    for column in table.columns:
        if column.field is not None or not may_mark_cubes(column.title):
            continue
        title = column.title
        cells = column.cells
        if isinstance(cells, list | tuple) and len(table.shape) < 2:
            # Each item of a list is one cell, even if it is a tuple such as an image's shape.
            cells = np.fromiter(cells, object)
        numbers = read_cells(_TYPE_OR_FLAGS, cells).numbers
        _refuse_volumes_without_dimension(table, title, np.asarray(numbers == _NAMES_A_VOLUME))
        is_cube = np.asarray(_marks_cube(title, numbers))
        if not is_cube.any() or _has_whole_descs(table):
            continue
        is_marked = is_cube & table.is_among("dimension", [BLANK, Dimension.TEXTURE2D])
        table.add(title, "is_cube", np.where(is_marked, 1.0, np.nan))  # NaN is a blank cell
        if _is_misc_flags(title):
            d3d11_marks.append(is_cube)
    return any_of(d3d11_marks)


def _refuse_volumes_without_dimension(table: Binding, title: object, is_volume: Mask) -> None:
    """Such a row would otherwise take the default, and be sized as a 2D texture."""
    if is_volume.any():
        table.refuse_as_ambiguous(
            is_volume & table.is_among("dimension", [BLANK]),
            f"column {title!r} says that the row is a volume, but there is no dimension; "
            "add a dimension column",
        )


def _has_whole_descs(table: Binding) -> bool:
    return needs_no_other_columns([(column.title, column.cells) for column in table.columns])
