"""The descriptors and options of one call, in the form that the core takes."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable
from typing import TypeGuard

import numpy as np

from .. import _core
from .._system.cgroups import quota_threads
from ..device import DEFAULT_DEVICE, Device
from ..dtypes import RESOURCE_DESC, RESOURCE_DESC1, DescsLike, Records, Values
from ..errors import InvalidDescriptorError, bad_rows_error
from ..targets import target_index
from .binding import Binding
from .cells import Bools
from .descs import DESCS, DescBinding, match_descs
from .schema import Schema
from .tables import named_columns

_NO_COLUMNS = Binding(DESCS)
_MOST_THREADS = 2**16


def thread_count(threads: int | None) -> int:
    """Check a `threads` argument, and return it for the core, where 0 means every processor."""
    if threads is None:
        return quota_threads()
    if not isinstance(threads, (int, numbers.Integral)) or threads < 1:
        raise ValueError(f"threads is {threads!r}, but must be at least 1, or None for all cores")
    return min(int(threads), _MOST_THREADS)


def is_native(descs: object) -> TypeGuard[Records]:
    """Say whether this is a plain array of Direct3D's own structs, which the core reads as is."""
    return type(descs) is np.ndarray and descs.dtype in (RESOURCE_DESC1, RESOURCE_DESC)


def _rows_of(descs: DescsLike | Binding) -> Records | Binding:
    """Give the descriptors as native records if they are that already, and otherwise as columns."""
    if isinstance(descs, Binding):
        return descs
    if hasattr(type(descs), "_descriptor_rows"):  # a Catalog, whose module imports this one
        descs = descs._descriptor_rows()  # type: ignore[union-attr]
    if isinstance(descs, (list, tuple)) and not descs:
        return np.empty(0, RESOURCE_DESC1)
    if isinstance(descs, (np.void, np.memmap, np.recarray)):
        descs = np.asarray(descs)
    if is_native(descs):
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
        if self.rows.ndim < 2:
            return self.rows
        # If this has to copy, numpy copies plain bytes many times faster than it copies fields.
        return self.rows.view(f"V{self.rows.itemsize}").reshape(-1)

    def bind(self, schema: Schema, *values: Values) -> _core.Table:
        """Bind a calculation's other arguments, such as a box, and broadcast with them.

        `values` has one for each of the schema's fields, in order.
        """
        arguments = Binding(schema)
        for name, value in zip(schema.fields, values):  # noqa: B905
            if value is not None or name not in schema.optional:
                arguments.add(name, name, value)
        arguments.require_same_axes_as(self.cells)
        arguments.broadcast_with({"descs": self.shape})
        self.arguments = arguments
        if arguments.shape != self.shape:
            self._broadcast_to(arguments.shape)
        return arguments.native()

    def _broadcast_to(self, shape: tuple[int, ...]) -> None:
        if isinstance(self.rows, Binding):
            self.rows.broadcast_with({"arguments": shape})
        else:
            self.rows = np.broadcast_to(self.rows, shape)
        self.shape = shape
        self.size = math.prod(shape)
        self.call = (self._source(), *self.call[1:])

    def may_share_memory(self, array: Records) -> bool:
        if isinstance(self.rows, Binding):
            return self.rows.may_share_memory(array)
        return np.may_share_memory(array, self.rows)

    def copy(self, default_mips: bool = False) -> tuple[Records, Bools]:
        """Return every row as RESOURCE_DESC1, and a mask of the rows whose cells all fit.

        `default_mips` gives each row the full chain, or one mip if it cannot have more.
        """
        descs = np.empty(self.shape, RESOURCE_DESC1)
        fits = np.empty(self.shape, np.bool_)
        _core.copy_descs(self.call, descs, fits, default_mips)
        return descs, fits

    def error(
        self, valid: Bools, refusal: Callable[[int], list[str]] = lambda _: []
    ) -> InvalidDescriptorError:
        """Make the error for bad rows. `refusal` says why a valid descriptor has no answer."""

        def reasons(row: int) -> list[str]:
            """Give the first of these that says anything, since it may cause the later ones."""
            for explain in (self.cells.problems, self._broken_rules, self.arguments.problems):
                sentences = explain(row)
                if sentences:
                    return sentences
            return refusal(row)

        return bad_rows_error(valid, reasons)

    def _broken_rules(self, row: int) -> list[str]:
        return [sentence for is_error, sentence in _core.explain_row(self.call, row) if is_error]
