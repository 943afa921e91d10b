"""Finds cube maps in columns that are not fields, such as `type` and `MiscFlags`."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..dtypes import is_own_output
from .cells import Bools, read_cells
from .fields import Field
from .schema import Column, bare_title

_TYPE_TITLE = re.compile(
    r"(tex|texture|resource|image|asset|view|srv)?"
    r"(type|class|kind|shape|target|dim|dimension|createflags|creationflags)"
)
_CUBE_TYPE = re.compile(
    r"(?i)cube(_?(map|array|texture|compatible|bit))*\s*(array\s*|map\s*)*($|\|)"
)
_D3D11_RESOURCE_MISC_TEXTURECUBE = 0x4
# Text that names a cube reads as this. No cell that is really a number is so large.
_NAMES_A_CUBE = 1 << 62


class _CubeText(Field):
    def number(self, cell: Any) -> int:
        text = cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)
        return _NAMES_A_CUBE if _CUBE_TYPE.search(text) else max(super().number(cell), 0)


_TEXT = _CubeText("type", np.dtype("i8"))


class CubeMarks(NamedTuple):
    title: Any
    is_cube: Bools
    #: Direct3D 11's ArraySize is 6 for one cube. Elsewhere, layers may count whole cubes.
    layers_count_faces: bool


def cube_marks(columns: Sequence[Column]) -> Iterator[CubeMarks]:
    """Yield each such column that marks some row as a cube. Its other cells are ignored."""
    for title, field, cells in columns:
        if field is not None:
            continue
        is_d3d11 = bare_title(title) in ("miscflags", "miscflag")
        if is_d3d11 or _TYPE_TITLE.fullmatch(bare_title(title)):
            numbers = read_cells(_TEXT, cells).numbers().clip(0)
            is_cube = numbers & (_NAMES_A_CUBE | is_d3d11 * _D3D11_RESOURCE_MISC_TEXTURECUBE) != 0
            if is_cube.any() and not is_own_output([column.title for column in columns]):
                yield CubeMarks(title, is_cube, is_d3d11)
