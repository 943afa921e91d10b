"""Finds cube maps in columns that are not fields, such as `type` and `MiscFlags`."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..enums import Dimension
from .binding import Binding, any_of
from .cells import Bools, read_cells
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
_D3D11_RESOURCE_MISC_TEXTURECUBE = 0x4
# Text that names a cube reads as this number, which is no type's code and no set of flags.
_NAMES_A_CUBE = -(2**62) - 8


class _TypeOrFlags(Field):
    def number(self, cell: Any) -> int:
        """Combine every number in a cell such as `0x4 | 0x1`. No cell is bad."""
        if isinstance(cell, Mapping):  # as the column `type.name` would be read
            cell = {simplify(key): each for key, each in cell.items()}.get("name")
        text = cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)
        bits = 0
        for word in re.findall(r"[\w.]+", text):
            bits |= (parse_integer(word) or 0) % 2**32
        return _NAMES_A_CUBE if _CUBE_TYPE.search(simplify(text)) else bits


_CELLS = _TypeOrFlags("type", np.dtype("i8"))


def may_mark_cubes(title: object) -> bool:
    return _is_misc_flags(title) or bool(_TYPE_TITLE.fullmatch(bare_title(title)))


def _is_misc_flags(title: object) -> bool:
    return bare_title(title).endswith(("miscflags", "miscflag"))


def is_cube_mark(title: object, cell: Any) -> bool:
    """Say whether one cell, in a column that is not a field, marks a cube map."""
    return may_mark_cubes(title) and bool(_marks_cube(title, _CELLS.number(cell)))


def _marks_cube(title: object, bits: Any) -> Any:
    flag = _D3D11_RESOURCE_MISC_TEXTURECUBE if _is_misc_flags(title) else 0
    return (bits == _NAMES_A_CUBE) | ((bits & flag) != 0)


def add_cube_marks(table: Binding) -> Bools:
    """Add what other columns say to is_cube. Give the rows that MiscFlags marks as cubes."""
    d3d11_marks = []
    for title, field, cells in table.columns:
        if field is None and may_mark_cubes(title):
            # Each item of a list is one cell, even if it is a tuple such as an image's shape.
            is_list = isinstance(cells, list | tuple) and len(table.shape) < 2
            bits = read_cells(_CELLS, np.fromiter(cells, object) if is_list else cells).numbers
            is_cube = _marks_cube(title, bits)
            if is_cube.any() and not needs_no_other_columns([(t, c) for t, _, c in table.columns]):
                is_marked = is_cube & table.is_among("dimension", [BLANK, Dimension.TEXTURE2D])
                table.add(title, "is_cube", np.where(is_marked, 1.0, np.nan))
                if _is_misc_flags(title):
                    d3d11_marks.append(is_cube)
    return any_of(d3d11_marks)
