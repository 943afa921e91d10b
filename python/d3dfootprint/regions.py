"""The calculations on parts of resources: boxes, and the copies that an upload is cut into."""

from collections.abc import Callable
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _core
from ._batch import Batch
from ._columns.cells import read_cells
from ._columns.fields import LARGEST, Field
from .descriptors import Values
from .device import Device
from .dtypes import REGION_FOOTPRINT, TILE, UPLOAD_REQUEST, DescsLike, Records
from .errors import InvalidDescriptorError, OnInvalid, bad_rows_error, should_raise
from .ragged import Ragged, allocate_rows, empty_plan

_BOX_FIELDS = [
    Field(name, _core.BOX[name])
    for name in ("subresource", "left", "top", "front", "right", "bottom", "back")
]
_MAX_BYTES = Field("max_bytes", np.dtype("u8"), highest=LARGEST)


def region_footprints(
    descs: DescsLike,
    subresource: Values = 0,
    left: Values = 0,
    top: Values = 0,
    front: Values = 0,
    right: Values = None,
    bottom: Values = None,
    back: Values = None,
    *,
    unrestricted_pitch: bool = False,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> Records:
    """The staging footprint of each box, for a CopyTextureRegion of only that part.

    Parameters
    ----------
    descs
        Anything that `as_descs` takes. It broadcasts with the next seven arguments.
    subresource
        Its index, with the mip fastest, then the array slice, then the plane.
    left, top, front, right, bottom, back
        The box, in the subresource's texels or a buffer's bytes. The ends are exclusive, and
        None is the mip's edge.
    unrestricted_pitch
        Whether rows go without their padding to 256 bytes.
    device, threads, on_invalid
        As for `analyze`.

    Returns
    -------
    numpy.ndarray
        A REGION_FOOTPRINT row for each box, in the broadcast shape: the fields of a footprint,
        `total_bytes` and `valid`.

    Raises
    ------
    InvalidDescriptorError
        If a resource is invalid or has no footprint, or a box is empty, out of bounds, off a block
        boundary, or part of a depth-stencil or multisampled subresource.

    Examples
    --------
    >>> atlas = fp.texture2d(1024, 1024, "BC7_UNORM")
    >>> box = region_footprints(atlas, left=64, top=32, right=164, bottom=48)
    >>> box[["row_pitch", "num_rows", "total_bytes"]].item()
    (512, 4, 1936)
    """
    raises = should_raise(on_invalid)
    batch = Batch(descs, device, threads)
    boxes = _Boxes(batch, subresource, left, top, front, right, bottom, back)
    rows = allocate_rows(batch.size, REGION_FOOTPRINT).reshape(batch.shape)
    call = (*batch.call, bool(unrestricted_pitch))
    if _core.region_footprints(call, boxes.table, rows) and raises:
        raise boxes.error(rows["valid"], _core.explain_no_region_footprint)
    return rows


def region_tiles(
    descs: DescsLike,
    subresource: Values = 0,
    left: Values = 0,
    top: Values = 0,
    front: Values = 0,
    right: Values = None,
    bottom: Values = None,
    back: Values = None,
    *,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> Ragged:
    """The 64KB tiles of a reserved resource that each box touches, for UpdateTileMappings.

    Parameters
    ----------
    descs, subresource, left, top, front, right, bottom, back
        As for `region_footprints`, but a box need not keep to blocks.
    device, threads, on_invalid
        As for `analyze`.

    Returns
    -------
    Ragged
        For each box, a TILE row for each tile, x fastest: `x`, `y` and `z` in the subresource,
        `tile` in the resource, and `is_packed`. A box in a packed mip gives all of its slice's
        tail, with `x` as the offset into it. A tail's tiles, and the numbers of all tiles after
        it, are estimates.

    Raises
    ------
    InvalidDescriptorError
        If a resource is invalid or has no tile shape, or a box is empty or out of bounds.

    Examples
    --------
    >>> terrain = fp.texture2d(1024, 1024, "R8G8B8A8_UNORM")
    >>> region_tiles(terrain, left=100, right=200, top=128, bottom=129)[0].tolist()
    [(0, 1, 0, 8, False), (1, 1, 0, 9, False)]
    """
    raises = should_raise(on_invalid)
    batch = Batch(descs, device, threads)
    boxes = _Boxes(batch, subresource, left, top, front, right, bottom, back)
    starts, valid = empty_plan(batch.size)
    bad_rows, found = _core.plan_region_tiles(batch.call, boxes.table, starts, valid)
    if bad_rows and raises:
        raise boxes.error(valid, _core.explain_no_region_tiles)
    rows = allocate_rows(int(starts[-1]), TILE)
    _core.fill_region_tiles(batch.call, found, starts, rows)
    return Ragged(rows, starts, valid)


def upload_requests(
    descs: DescsLike,
    max_bytes: Values,
    *,
    unrestricted_pitch: bool = False,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> Ragged:
    """Copies that each fit a staging buffer, and together cover every texel once.

    Whole subresources go together while they fit. One that is too large is cut by depth slices,
    and then by rows.

    Parameters
    ----------
    descs
        Anything that `as_descs` takes.
    max_bytes
        The size of the staging buffer. It broadcasts with the descriptors.
    unrestricted_pitch
        Whether rows and subresources go without their padding to 256 and 512 bytes.
    device, threads, on_invalid
        As for `analyze`.

    Returns
    -------
    Ragged
        An UPLOAD_REQUEST row for each copy. `top`, `bottom`, `front` and `back` are the part of a
        subresource that was cut, and otherwise the whole of `first_subresource`. The copy's data
        is the `total_bytes` from `offset` in what `pack` gives.

    Raises
    ------
    InvalidDescriptorError
        If a resource is invalid or has no footprint, or if one row, a buffer, or a depth-stencil
        or multisampled subresource is larger than `max_bytes`.

    Examples
    --------
    >>> requests = upload_requests(fp.texture2d(2048, 1024, "BC7_UNORM"), 1 << 20)[0]
    >>> requests[["first_subresource", "num_subresources", "top", "bottom"]].tolist()
    [(0, 1, 0, 512), (0, 1, 512, 1024), (1, 11, 0, 512)]
    """
    raises = should_raise(on_invalid)
    batch = Batch(descs, device, threads)
    cells = read_cells(_MAX_BYTES, max_bytes)
    (limits,) = batch.broadcast_with(cells)
    call = (*batch.call, bool(unrestricted_pitch))

    def refusal(row: int) -> list[str]:
        return batch.argument_problems(row, cells) or _core.explain_no_upload_requests(
            batch.desc(row), batch.device, int(limits[row % len(limits)]), call[-1]
        )

    starts, valid = empty_plan(batch.size)
    bad_rows, found = _core.plan_upload_requests(call, limits, starts, valid)
    if bad_rows and raises:
        raise batch.error(valid, refusal)
    rows = allocate_rows(int(starts[-1]), UPLOAD_REQUEST)
    _core.fill_upload_requests(call, limits, found, starts, rows)
    return Ragged(rows, starts, valid)


class _Boxes:
    """A box for each row of a batch, which is widened to suit. Columns are read in place."""

    def __init__(self, batch: Batch, *arguments: Values) -> None:
        self._batch, self._shared = batch, np.zeros((), _core.BOX)
        given = []
        for field, argument in zip(_BOX_FIELDS, arguments, strict=True):
            if argument is None and field.name in _core.TO_EDGES:
                self._shared["to_edges"] += _core.TO_EDGES[field.name]
            elif type(argument) is int and (number := field.number(argument)) >= 0:
                self._shared[field.name] = number
            else:
                given.append(read_cells(field, argument))
        batch.widen_for(*given)
        self._columns = [cells.broadcast_to(batch.shape) for cells in given]
        layout: Any = _core.BOX.fields
        columns = tuple((*layout[cells.field.name], cells.chunks) for cells in self._columns)
        self.table = _core.Table(batch.size, self._shared.tobytes(), columns)

    def error(
        self,
        valid: npt.NDArray[np.bool_],
        explain: Callable[[Records, _core.Device, Records], list[str]],
    ) -> InvalidDescriptorError:
        batch = self._batch

        def reasons(row: int) -> list[str]:
            if problems := batch.cell_problems(row) + batch.argument_problems(row, *self._columns):
                return problems
            box = self._shared.copy()
            for cells in self._columns:
                name, chunks = cells.field.name, (cells.chunk_of(row),)
                column = (_core.BOX[name], 0, chunks)
                one = _core.Table(1, box[name].tobytes(), (column,))
                one.read(box[name], np.empty((), np.bool_))
            return explain(batch.desc(row), batch.device, box)

        return bad_rows_error(valid, reasons)
