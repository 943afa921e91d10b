"""Which rules descriptors break, and why they get their alignment."""

from __future__ import annotations

import functools
from typing import NoReturn

import numpy as np
import numpy.typing as npt

from . import _core
from ._inputs.batch import Batch
from ._inputs.binding import Binding
from ._inputs.fields import Field
from ._inputs.schema import Schema
from .device import Device
from .dtypes import DescsLike, Records, Values
from .enums import HeapFlags, HeapType

_PLACEMENT = Schema(
    _core.PLACEMENT,
    Field("heap_flags", np.dtype("u4"), HeapFlags),
    Field("heap_type", np.dtype("u4"), HeapType),
    defaults={"heap_flags": 0, "heap_type": 0},
)


def validate(
    descs: DescsLike,
    heap_flags: Values = None,
    heap_type: Values = None,
    reserved: Values = False,
    *,
    device: Device | None = None,
    threads: int | None = None,
) -> Records:
    """List the rules that each descriptor breaks.

    The rules about heaps apply only if you give `heap_flags`, `heap_type` or `reserved`. Those
    three broadcast with the descriptors.

    Parameters
    ----------
    descs
        The descriptors: an array such as `texture2d` returns, or any table that `as_descs` takes.
    heap_flags
        The `HeapFlags` of the heap that holds the resource. By default, they are not checked.
    heap_type
        The `HeapType` of that heap. By default, it is not checked.
    reserved
        Whether the resource is created as a reserved (tiled) resource.
    device
        The adapter's capabilities. The default is `Device()`, which is feature level 12_0.
    threads
        The maximum number of threads. The default is one for each core.

    Returns
    -------
    numpy.ndarray
        A FINDING row for each broken rule, with `row` (the descriptor's index), `rule` (a `Rule`)
        and `is_error` (false for a warning). They are sorted by `row` and then by `rule`. The array
        is empty if no rule is broken.

    Raises
    ------
    ValueError
        If a heap flag or heap type is unknown, or `reserved` is not True or False.

    Examples
    --------
    >>> findings = fp.validate(fp.texture2d(30, 30, "BC1_UNORM", mip_levels=9))
    >>> fp.Rule.names(findings["rule"]).tolist()
    ['MIP_LEVELS_BEYOND_CHAIN', 'BC_SIZE_MULTIPLE']
    >>> fp.validate(fp.texture2d(8, 8, "R8_UNORM"), heap_type=["DEFAULT", "UPLOAD"])["row"]
    array([1])
    """
    batch = Batch(descs, device, threads)
    placements = _placements(batch, heap_flags, heap_type, reserved)
    findings = _core.validate(batch.call, placements)
    if findings is None:
        _raise_for_heap(heap_flags, heap_type, reserved)
    return findings


def explain(
    desc: DescsLike,
    heap_flags: Values = None,
    heap_type: Values = None,
    reserved: Values = False,
    *,
    device: Device | None = None,
    threads: int | None = None,
) -> list[str]:
    """Describe in words each rule that a descriptor breaks.

    Parameters
    ----------
    desc
        One descriptor or several, in any form that `as_descs` takes.
    heap_flags
        The `HeapFlags` of the heap that holds the resource. By default, they are not checked.
    heap_type
        The `HeapType` of that heap. By default, it is not checked.
    reserved
        Whether the resource is created as a reserved (tiled) resource.
    device
        The adapter's capabilities. The default is `Device()`, which is feature level 12_0.
    threads
        The maximum number of threads. The default is one for each core.

    Returns
    -------
    list of str
        A sentence for each broken rule, with the value given, the limit and how to fix it. If
        there are several descriptors, each sentence starts with its row number.

    Raises
    ------
    ValueError
        If a heap flag or heap type is unknown, or `reserved` is not True or False.

    Examples
    --------
    >>> fp.explain(fp.buffer(256, mip_levels=0))
    ['mip_levels is 0, but must be 1 for a buffer']
    """
    batch = Batch(desc, device, threads)
    placements = _placements(batch, heap_flags, heap_type, reserved)
    findings = _core.explain(batch.call, placements)
    if findings is None:
        _raise_for_heap(heap_flags, heap_type, reserved)
    # The core has no sentence for a row with a bad cell.
    bad_rows = [row for row, sentence in findings if sentence is None]
    cell_reasons = {}
    if bad_rows:
        cell_reasons = dict(zip(bad_rows, batch.cells.reasons(bad_rows), strict=True))
    sentences = []
    for row, sentence in findings:
        if sentence is None:
            sentence = cell_reasons[row]
        if batch.size != 1:
            sentence = f"row {row}: {sentence}"
        sentences.append(sentence)
    return sentences


def explain_alignment(desc: DescsLike, *, device: Device | None = None) -> str:
    """Say why a resource is, or is not, eligible for the small placement alignment.

    The small alignment is 4KB in place of 64KB, or for MSAA, 64KB in place of 4MB.

    Parameters
    ----------
    desc
        One descriptor, in any form that `as_descs` takes.
    device
        The adapter's capabilities. The default is `Device()`, which is feature level 12_0.

    Returns
    -------
    str
        One sentence.

    Raises
    ------
    InvalidDescriptorError
        If the descriptor is invalid.
    ValueError
        If there is not exactly one descriptor.

    Examples
    --------
    >>> fp.explain_alignment(fp.texture2d(64, 64, "R8G8B8A8_UNORM"))
    'eligible for 4KB alignment: 64x64 covers 4 tiles of 32x32 texels, and up to 16 are allowed'
    """
    batch = Batch(desc, device, None)
    if batch.size != 1:
        raise ValueError(f"explain_alignment takes one descriptor, but got {batch.size}")
    sentence = _core.explain_alignment(batch.call)
    if sentence is None:
        raise batch.error(np.zeros(1, np.bool_))
    return sentence


def _placements(batch: Batch, flags: Values, heap_type: Values, reserved: Values) -> _core.Table:
    """Bind the heap arguments, and check the single values. The core checks each row's own."""
    table = batch.bind(_PLACEMENT, flags, heap_type, flags is not None, reserved)
    singles = batch.arguments.singles
    _check_heap(singles.get("heap_flags", 0), singles.get("heap_type"))
    if batch.size == 0:  # with no rows, the core would check nothing
        _check_heap_arguments(flags, heap_type, reserved)
    return table


def _raise_for_heap(flags: Values, heap_type: Values, reserved: Values) -> NoReturn:
    """Say why the core refused the heap arguments."""
    _check_heap_arguments(flags, heap_type, reserved)
    raise AssertionError("the core refused heap arguments that are good")


def _check_heap_arguments(flags: Values, heap_type: Values, reserved: Values) -> None:
    """Raise ValueError for the first heap argument that is bad."""
    all_flags = 0
    if flags is not None:
        all_flags = int(np.bitwise_or.reduce(_heap_numbers("heap_flags", flags), axis=None))
    heap_types = [None]
    if heap_type is not None:
        heap_types = np.unique(_heap_numbers("heap_type", heap_type)).tolist()
    _heap_numbers("reserved", reserved)
    for each_type in heap_types:
        _check_heap(all_flags, each_type)


@functools.lru_cache
def _check_heap(flags: int, heap_type: int | None) -> None:
    fault = _core.explain_bad_heap(flags, heap_type)
    if fault:
        raise ValueError(fault)


def _heap_numbers(field: str, column: Values) -> npt.NDArray[np.uint32]:
    """Read one heap argument by itself. Raise ValueError for its first bad cell."""
    binding = Binding(_PLACEMENT)
    binding.add(field, field, column)
    placements, is_bad = binding.read()
    if is_bad.any():
        raise ValueError(binding.problems(int(is_bad.argmax()))[0])
    return placements[field]
