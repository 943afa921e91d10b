"""Turning the fields of a structured array into contiguous columns, as Arrow needs them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from .. import _core
from .batch import thread_count


def contiguous(fields: Sequence[npt.NDArray[Any]]) -> list[npt.NDArray[Any]]:
    """Copy the numeric fields of one flat array in a single pass. Return the others unchanged."""
    columns = []
    copies = []
    for field in fields:
        if _is_numeric(field):
            column = np.empty_like(field)
            copies.append((field, column))
            columns.append(column)
        else:
            columns.append(field)
    if copies:
        _core.copy_columns(copies, len(fields[0]), thread_count(None))
    return columns


def _is_numeric(field: npt.NDArray[Any]) -> bool:
    return field.ndim == 1 and field.dtype.kind in "biuf" and field.itemsize <= 8
