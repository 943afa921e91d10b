"""Which rules descriptors break, and why they get their alignment."""

import numpy as np

from . import _core
from ._batch import Batch
from ._columns.cells import read_cells
from ._columns.fields import BAD, Field
from .descriptors import Values
from .device import Device
from .dtypes import DescsLike, Records
from .enums import HeapFlags, HeapType

_HEAP_FLAGS = Field("heap_flags", np.dtype("u4"), HeapFlags)
_HEAP_TYPE = Field("heap_type", np.dtype("u4"), HeapType)
_RESERVED = Field("reserved", np.dtype("?"))


def validate(
    descs: DescsLike,
    heap_flags: Values = None,
    heap_type: Values = None,
    reserved: Values = False,
    *,
    device: Device | None = None,
    threads: int | None = None,
) -> Records:
    """A FINDING row for each rule that each descriptor breaks, in order of `row` and then `rule`.

    The heap rules apply only where `heap_flags`, `heap_type` or `reserved` is given.
    These broadcast.

    >>> fp.Rule.names(validate(fp.texture2d(30, 30, "BC1_UNORM", mip_levels=9))["rule"]).tolist()
    ['MIP_LEVELS_BEYOND_CHAIN', 'BC_SIZE_MULTIPLE']
    """
    batch = Batch(descs, device, threads)
    placements = _placements(batch, heap_flags, heap_type, reserved)
    return _core.validate(batch.call, placements)


def explain(
    desc: DescsLike,
    heap_flags: Values = None,
    heap_type: Values = None,
    reserved: Values = False,
    *,
    device: Device | None = None,
    threads: int | None = None,
) -> list[str]:
    """A sentence for each finding of `validate`: the value given, the limit and the way out.

    Given several descriptors, it starts each sentence with its row.

    >>> explain(fp.buffer(256, mip_levels=0))
    ["mip_levels is 0, but a buffer's must be 1"]
    """
    batch = Batch(desc, device, threads)
    placements = _placements(batch, heap_flags, heap_type, reserved)
    rows = np.unique(_core.validate(batch.call, placements)["row"]).tolist()
    prefix = "" if batch.size == 1 else "row {}: "
    return [
        prefix.format(row) + sentence
        for row in rows
        for _, sentence in batch.sentences(row, placements[row % len(placements), ...])
    ]


def explain_alignment(desc: DescsLike, *, device: Device | None = None) -> str:
    """Why one valid descriptor is, or is not, eligible for the small alignment.

    >>> explain_alignment(fp.texture2d(64, 64, "R8G8B8A8_UNORM"))
    'eligible for 4KB alignment: 64x64 covers 4 tiles of 32x32 texels, and 16 are allowed'
    """
    batch = Batch(desc, device, None)
    if batch.size != 1:
        raise ValueError(f"explain_alignment takes one descriptor, but got {batch.size}")
    if any(is_error for is_error, _ in batch.sentences(0)):
        raise batch.error(np.zeros(1, np.bool_))
    return _core.explain_alignment(batch.desc(0), batch.device)


def _placements(batch: Batch, heap_flags: Values, heap_type: Values, reserved: Values) -> Records:
    arguments = (
        read_cells(_HEAP_FLAGS, 0 if heap_flags is None else heap_flags),
        read_cells(_HEAP_TYPE, 0 if heap_type is None else heap_type),
        read_cells(_RESERVED, reserved),
    )
    for cells in arguments:
        if len(bad := np.flatnonzero(cells.numbers() == BAD)):
            raise ValueError(cells.problem(int(bad[0])))
    flags, types, is_reserved = np.broadcast_arrays(*batch.broadcast_with(*arguments))
    all_flags = int(np.bitwise_or.reduce(flags))
    for each_type in [None] if heap_type is None else np.unique(types).tolist():
        if fault := _core.explain_bad_heap(all_flags, each_type):
            raise ValueError(fault)
    placements = np.zeros(len(flags), _core.PLACEMENT)
    placements["heap_flags"], placements["has_heap_flags"] = flags, heap_flags is not None
    placements["heap_type"], placements["reserved"] = types, is_reserved
    return placements
