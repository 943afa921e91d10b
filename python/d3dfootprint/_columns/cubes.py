"""Finds cube maps in columns that are not fields, such as `type` and `MiscFlags`."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from .._names import parse_integer
from ..dtypes import is_own_output
from .cells import Bools, read_cells
from .fields import Field
from .schema import Column, bare_title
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


def cube_marks(columns: Sequence[Column], table_ndim: int) -> Iterator[tuple[Any, Bools, bool]]:
    """For each column that marks cubes, yield its title, a mask, and whether it is MiscFlags."""
    for title, field, cells in columns:
        is_d3d11 = bare_title(title) in ("miscflags", "miscflag")
        if field is None and (is_d3d11 or _TYPE_TITLE.fullmatch(bare_title(title))):
            # Each item of a list is one cell, even if it is a tuple such as an image's shape.
            is_list = isinstance(cells, list | tuple) and table_ndim < 2
            bits = read_cells(_CELLS, np.fromiter(cells, object) if is_list else cells).numbers()
            is_cube = bits & (_NAMES_A_CUBE | is_d3d11 * _D3D11_RESOURCE_MISC_TEXTURECUBE) != 0
            if is_cube.any() and not is_own_output([column.title for column in columns]):
                yield title, is_cube, is_d3d11
