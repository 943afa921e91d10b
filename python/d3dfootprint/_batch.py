"""One call's descriptors and options, as the core takes them."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _core
from ._columns.cells import Cells
from ._columns.descs import REQUIRED_ADVICE, DescBinding, match_descs
from ._columns.schema import Binding
from ._columns.tables import named_columns
from .device import DEFAULT_DEVICE, Device
from .dtypes import RESOURCE_DESC, RESOURCE_DESC1, DescsLike, Records
from .errors import InvalidDescriptorError, bad_rows_error
from .targets import target_index

_Call = tuple[Records | _core.Table, _core.Device, int, int]
ANYWHERE = np.zeros((), _core.PLACEMENT)


def thread_count(threads: int | None) -> int:
    """For the core, to which 0 means one thread for each processor."""
    if threads is None:
        return 0
    if not isinstance(threads, numbers.Integral) or threads < 1:
        raise ValueError(f"threads is {threads!r}, but must be at least 1, or None for all cores")
    return min(int(threads), 2**16)


def is_native(descs: DescsLike) -> bool:
    return type(descs) is np.ndarray and descs.dtype in (RESOURCE_DESC1, RESOURCE_DESC)


def _rows_of(descs: DescsLike) -> Records | Binding:
    if isinstance(descs, Binding):
        return descs
    if hasattr(type(descs), "_descriptor_rows"):  # a Catalog, whose module imports this one
        rows: Records = descs._descriptor_rows()
        return rows if is_native(rows) else _rows_of(rows)
    if isinstance(descs, list | tuple) and not descs:
        return np.empty(0, RESOURCE_DESC1)
    if isinstance(descs, np.void | np.memmap | np.recarray) and is_native(np.asarray(descs)):
        return np.asarray(descs)
    binding = DescBinding(match_descs(named_columns(descs)))
    binding.require_clear_columns(REQUIRED_ADVICE)
    return binding


class Batch:
    __slots__ = ("call", "device", "rows", "shape")

    def __init__(self, descs: DescsLike, device: Device | None, threads: int | None) -> None:
        if device is None:
            device = DEFAULT_DEVICE
        elif not isinstance(device, Device):
            raise TypeError(f'device is {device!r}, but must be a Device, such as Device("12_0")')
        self.rows: Records | Binding = descs if is_native(descs) else _rows_of(descs)
        self.shape: tuple[int, ...] = self.rows.shape
        self.device = device._native
        self.call = (self._source(), self.device, thread_count(threads), target_index.get())

    def call_on(self, source: Records | _core.Table) -> _Call:
        """This call's device, threads and target, for other descriptors."""
        return (source, *self.call[1:])

    def _source(self) -> Records | _core.Table:
        if isinstance(self.rows, Binding):
            return self.rows.native()
        return self.rows if self.rows.ndim < 2 else self.rows.reshape(-1)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def broadcast_with(self, *arguments: Cells) -> tuple[npt.NDArray[np.int64], ...]:
        """Widens the descriptors to suit the arguments. Gives each as one value, or one a row."""
        self.widen_for(*arguments)
        return tuple(
            (cells.broadcast_to(self.shape) if cells.shape else cells).numbers().reshape(-1)
            for cells in arguments
        )

    def widen_for(self, *arguments: Cells) -> None:
        shapes = [cells.shape for cells in arguments]
        try:
            shape = np.broadcast_shapes(self.shape, *shapes)
        except ValueError:
            given = ", ".join(f"{each.field.name} {each.shape}" for each in arguments if each.shape)
            raise ValueError(f"{given} cannot broadcast with descriptors {self.shape}") from None
        if shape != self.shape:
            if isinstance(self.rows, Binding):
                self.rows.broadcast_to(shape)
            else:
                self.rows = np.broadcast_to(self.rows, shape)
            self.shape = shape
            self.call = self.call_on(self._source())

    def argument_problems(self, row: int, *arguments: Cells) -> list[str]:
        found = (cells.broadcast_to(self.shape).problem(row) for cells in arguments)
        return [problem for problem in found if problem]

    def cell_problems(self, row: int) -> list[str]:
        return self.rows.problems(row) if isinstance(self.rows, Binding) else []

    def may_share_memory(self, array: Records) -> bool:
        if isinstance(self.rows, Binding):
            return self.rows.may_share_memory(array)
        return np.may_share_memory(array, self.rows)

    def copy(self) -> tuple[Records, npt.NDArray[np.bool_]]:
        """Every row as RESOURCE_DESC1, and whether all its cells fit."""
        descs, fits = np.empty(self.shape, RESOURCE_DESC1), np.empty(self.shape, np.bool_)
        _core.copy_descs(self.call, descs, fits)
        return descs, fits

    def desc(self, row: int) -> Records:
        """One row that has no bad cell, as RESOURCE_DESC1."""
        rows = self.rows
        one: Any = rows.native(row) if isinstance(rows, Binding) else rows.flat[row : row + 1]
        desc = np.empty((), RESOURCE_DESC1)
        _core.copy_descs(self.call_on(one), desc, np.empty((), np.bool_))
        return desc

    def sentences(self, row: int, placement: Records = ANYWHERE) -> list[tuple[bool, str]]:
        """A row's findings, each with whether it is an error."""
        if problems := self.cell_problems(row):
            return [(True, "; also, ".join(problems))]
        return _core.explain(self.desc(row), self.device, placement)

    def error(
        self, valid: npt.NDArray[np.bool_], refusal: Callable[[int], list[str]] = lambda _: []
    ) -> InvalidDescriptorError:
        """`refusal` says why a row whose descriptor is valid has no answer all the same."""

        def reasons(row: int) -> list[str]:
            return [text for is_error, text in self.sentences(row) if is_error] or refusal(row)

        return bad_rows_error(valid, reasons)

    def error_from(
        self, valid: npt.NDArray[np.bool_], explain: Callable[[Records, _core.Device], list[str]]
    ) -> InvalidDescriptorError:
        """For a calculation that judges descriptors in its own way, which `explain` words."""
        return bad_rows_error(
            valid, lambda row: self.cell_problems(row) or explain(self.desc(row), self.device)
        )
