"""Finds cube maps in columns that are not fields, such as `type` and `MiscFlags`."""

import re
from typing import Any

import numpy as np

from .._names import parse_integer
from ..dtypes import is_own_output
from ..enums import Dimension
from .binding import Binding, any_of
from .cells import Bools, read_cells
from .fields import BLANK, Field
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
# Text that names a cube reads as this bit. No cell that is really a number is so large.
_NAMES_A_CUBE = 1 << 62


class _TypeOrFlags(Field):
    def number(self, cell: Any) -> int:
        """Combine every number in a cell such as `0x4 | 0x1`. No cell is bad."""
        text = cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)
        bits = _NAMES_A_CUBE if _CUBE_TYPE.search(simplify(text)) else 0
        for word in re.findall(r"[\w.]+", text):
            bits |= (parse_integer(word) or 0) % 2**32
        return bits


_CELLS = _TypeOrFlags("type", np.dtype("i8"))


def add_cube_marks(table: Binding) -> Bools:
    """Add what other columns say to is_cube. Give the rows that MiscFlags marks as cubes."""
    d3d11_marks = []
    for title, field, cells in table.columns:
        is_d3d11 = bare_title(title) in ("miscflags", "miscflag")
        if field is None and (is_d3d11 or _TYPE_TITLE.fullmatch(bare_title(title))):
            # Each item of a list is one cell, even if it is a tuple such as an image's shape.
            is_list = isinstance(cells, list | tuple) and len(table.shape) < 2
            bits = read_cells(_CELLS, np.fromiter(cells, object) if is_list else cells).numbers
            marks = _NAMES_A_CUBE | is_d3d11 * _D3D11_RESOURCE_MISC_TEXTURECUBE
            is_cube = (bits & marks) != 0
            if is_cube.any() and not is_own_output([title for title, _, _ in table.columns]):
                is_marked = is_cube & table.is_among("dimension", [BLANK, Dimension.TEXTURE2D])
                table.add(title, "is_cube", np.where(is_marked, 1.0, np.nan))
                d3d11_marks += [is_cube] * is_d3d11
    return any_of(d3d11_marks)
