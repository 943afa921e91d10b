"""The descriptors and options of one call, in the form that the core takes."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable
from typing import TypeGuard

import numpy as np
import numpy.typing as npt

from .. import _core
from .._system.cgroups import quota_threads
from ..device import DEFAULT_DEVICE, Device
from ..dtypes import RESOURCE_DESC, RESOURCE_DESC1, DescsLike, Records, Values
from ..errors import InvalidDescriptorError, bad_rows_error
from ..targets import target_index
from .binding import Binding
from .descs import DESCS, DescBinding, match_descs
from .schema import Column, Schema
from .tables import named_columns

_NO_COLUMNS = Binding(DESCS, [])


def thread_count(threads: int | None) -> int:
    """Check a `threads` argument, and return it for the core, where 0 means every processor."""
    if threads is None:
        return quota_threads()
    if not isinstance(threads, (int, numbers.Integral)) or threads < 1:
        raise ValueError(f"threads is {threads!r}, but must be at least 1, or None for all cores")
    return min(int(threads), 2**16)


def is_native(descs: object) -> TypeGuard[Records]:
    return type(descs) is np.ndarray and descs.dtype in (RESOURCE_DESC1, RESOURCE_DESC)


def _rows_of(descs: DescsLike | Binding) -> Records | Binding:
    if hasattr(type(descs), "_descriptor_rows"):  # a Catalog, whose module imports this one
        descs = descs._descriptor_rows()  # type: ignore[union-attr]
    if isinstance(descs, (list, tuple)) and not descs:
        return np.empty(0, RESOURCE_DESC1)
    if isinstance(descs, (np.void, np.memmap, np.recarray)) and is_native(np.asarray(descs)):
        descs = np.asarray(descs)
    if is_native(descs) or isinstance(descs, Binding):
        return descs
    binding = DescBinding(match_descs(named_columns(descs)))
    binding.raise_if_unclear()
    return binding


class Batch:
    """One call's descriptors and options. Each calculation in `_core` takes `call` first."""

    __slots__ = ("arguments", "call", "cells", "rows", "shape", "size")

    def __init__(
        self,
        descs: DescsLike | Binding,
        device: Device | None,
        threads: int | None,
        unrestricted_pitch: bool = False,
    ) -> None:
        if device is None:
            device = DEFAULT_DEVICE
        elif not isinstance(device, Device):
            raise TypeError(f'device is {device!r}, but must be a Device, such as Device("12_0")')
        self.rows: Records | Binding = descs if is_native(descs) else _rows_of(descs)
        self.shape: tuple[int, ...] = self.rows.shape
        self.size = math.prod(self.shape)
        #: What `bind` was given.
        self.arguments = _NO_COLUMNS
        #: Says why a row's cells are bad. Native records have no bad cells.
        self.cells = self.rows if isinstance(self.rows, Binding) else _NO_COLUMNS
        self.call: _core._Call = (
            self._source(),
            device._native,
            thread_count(threads),
            target_index.get(),
            bool(unrestricted_pitch),
        )

    def _source(self) -> Records | _core.Table:
        if isinstance(self.rows, Binding):
            return self.rows.native()
        return self.rows if self.rows.ndim < 2 else self.rows.reshape(-1)

    def bind(self, schema: Schema, *values: Values) -> _core.Table:
        """Bind a calculation's other arguments, such as a box, and broadcast with them.

        `values` has one for each of the schema's fields, in order.
        """
        given = [
            Column(name, name, value)
            for name, value in zip(schema.fields, values)  # noqa: B905
            if value is not None or name not in schema.optional
        ]
        binding = self.arguments = Binding(schema, given)
        binding.widen({"descs": self.shape})
        if (shape := binding.shape) != self.shape:
            if isinstance(self.rows, Binding):
                self.rows.widen({"arguments": shape})
            else:
                self.rows = np.broadcast_to(self.rows, shape)
            self.shape, self.size = shape, math.prod(shape)
            self.call = (self._source(), *self.call[1:])
        return binding.native()

    def may_share_memory(self, array: Records) -> bool:
        if isinstance(self.rows, Binding):
            return self.rows.may_share_memory(array)
        return np.may_share_memory(array, self.rows)

    def copy(self) -> tuple[Records, npt.NDArray[np.bool_]]:
        """Return every row as RESOURCE_DESC1, and a mask of the rows whose cells all fit."""
        descs, fits = np.empty(self.shape, RESOURCE_DESC1), np.empty(self.shape, np.bool_)
        _core.copy_descs(self.call, descs, fits)
        return descs, fits

    def error(
        self, valid: npt.NDArray[np.bool_], refusal: Callable[[int], list[str]] = lambda _: []
    ) -> InvalidDescriptorError:
        """Make the error for bad rows. `refusal` says why a valid descriptor has no answer."""

        def reasons(row: int) -> list[str]:
            if problems := self.cells.problems(row):
                return problems
            findings = _core.explain_row(self.call, row)
            errors = [sentence for is_error, sentence in findings if is_error]
            return errors or self.arguments.problems(row) or refusal(row)

        return bad_rows_error(valid, reasons)
