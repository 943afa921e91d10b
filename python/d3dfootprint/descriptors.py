"""Making descriptors, from arguments or from a table."""

from typing import Any

import numpy as np
import numpy.typing as npt

from . import _core
from ._batch import Batch, is_native
from ._columns.cells import read_cells
from ._columns.descs import FIELDS, field_of
from ._columns.fields import BAD
from .dtypes import RESOURCE_DESC1, DescsLike, Records, field_names
from .enums import Dimension
from .errors import OnInvalid, bad_rows_error, should_raise

#: A number, a name or an enum member, or any array or column of them.
Values = Any


def as_descs(table: DescsLike, *, on_invalid: OnInvalid = "raise") -> Records:
    """Any structured array, mapping of columns, dataframe or Arrow table, as RESOURCE_DESC1.

    Validity is not judged. A row is bad only if a cell does not fit its field; with
    `on_invalid="zero"` such a row is all zeros, which no calculation accepts. A missing column, or
    columns that leave a row open to two readings, raise ValueError in either case.

    >>> as_descs({"Width": [64], "Height": [32], "Format": ["bc1_unorm"], "Mips": [0]})["format"]
    array([71], dtype=uint32)
    """
    raises = should_raise(on_invalid)
    if is_native(table) and table.dtype == RESOURCE_DESC1:
        return np.asarray(table)
    batch = Batch(table, None, None)
    descs, fits = batch.copy()
    if raises and not fits.all():
        raise bad_rows_error(fits, batch.cell_problems)
    return descs


def buffer(width: Values, **fields: Values) -> Records:
    """Buffers of `width` bytes. Other fields of RESOURCE_DESC1 go by keyword."""
    return _make(Dimension.BUFFER, fields, width=width)


def texture1d(width: Values, format: Values, **fields: Values) -> Records:
    """1D textures. `array_size` and other fields go by keyword, as in `texture2d`."""
    return _make(Dimension.TEXTURE1D, fields, width=width, format=format)


def texture2d(width: Values, height: Values, format: Values, **fields: Values) -> Records:
    """2D textures. Arguments broadcast; `array_size` and other fields go by keyword.

    `mip_levels` defaults to 0, the full chain, or to 1 where mips are not allowed.

    >>> texture2d(512, 512, "R8G8B8A8_UNORM", sample_count=[1, 4], flags=1)["mip_levels"]
    array([0, 1], dtype=uint16)
    """
    return _make(Dimension.TEXTURE2D, fields, width=width, height=height, format=format)


def texture3d(
    width: Values, height: Values, depth: Values, format: Values, **fields: Values
) -> Records:
    """Volume textures. Other fields go by keyword, as in `texture2d`."""
    return _make(
        Dimension.TEXTURE3D, fields, width=width, height=height, depth=depth, format=format
    )


def _make(dimension: Dimension, fields: dict[str, Values], **sizes: Values) -> Records:
    barred = {"dimension", "array_size" if dimension == Dimension.TEXTURE3D else "depth"}
    for name in fields:
        if field_of(name) is None or field_of(name) in barred:
            known = ", ".join(field for field in FIELDS if field not in barred | sizes.keys())
            raise TypeError(f"a {dimension.name} has no field {name!r}; it takes {known}")
    has_mips = any(field_of(name) == "mip_levels" for name in fields)
    columns = {"dimension": dimension, **sizes, **fields}
    descs = as_descs(columns if has_mips else columns | {"mip_levels": 1})
    if not has_mips:
        _core.set_default_mips(descs)
    return descs


def replace(descs: DescsLike, where: Any = None, **fields: Values) -> Records:
    """A copy of the descriptors with some fields changed. Validity is not judged.

    Parameters
    ----------
    descs
        Anything that `as_descs` takes.
    where
        A mask of the rows to change. The default is all of them.
    **fields
        The new values, as numbers or names. They broadcast with `descs` and `where`. Giving a 2D
        or 3D texture a BC format rounds its width and height up to whole blocks.

    Returns
    -------
    numpy.ndarray
        RESOURCE_DESC1 rows.

    Raises
    ------
    TypeError
        If a field is unknown or given twice, or `where` is not of booleans.
    InvalidDescriptorError
        If a value does not fit its field.

    Examples
    --------
    >>> descs = texture2d([30, 30], 30, "R8G8B8A8_UNORM")
    >>> replace(descs, where=[True, False], format="BC7_UNORM")["width"].tolist()
    [32, 30]
    """
    old, mask = as_descs(descs), np.asarray(True if where is None else where)
    if mask.dtype != np.bool_ and mask.size:
        raise TypeError(f"where must be a mask of True and False, but has {mask.dtype}")
    columns = {}
    for name, values in fields.items():
        if (field := record_field(name)) in columns:
            raise TypeError(f"{field} is given twice")
        columns[field] = read_cells(FIELDS[field], values)
    shapes = {"descs": old.shape, "where": mask.shape} | {n: c.shape for n, c in columns.items()}
    try:
        shape = np.broadcast_shapes(*shapes.values())
    except ValueError:
        raise ValueError(f"the shapes do not broadcast: {shapes}") from None
    # As plain bytes, which numpy copies many times faster than fields.
    new: Records = np.broadcast_to(old.view(f"V{old.itemsize}"), shape).copy().view(old.dtype)
    mask = mask.astype(np.bool_)
    for field, cells in columns.items():
        numbers = cells.numbers()
        if (is_bad := np.broadcast_to((numbers == BAD) & mask, shape)).any():
            problem = cells.broadcast_to(shape).problem
            raise bad_rows_error(~is_bad, lambda row: [problem(row) or ""])  # noqa: B023
        np.copyto(new[field], numbers, "unsafe", mask)
    if "format" in columns:
        info = _core.FORMAT_ROWS.take(columns["format"].numbers(), mode="clip")
        is_rounded = mask & info["block_compressed"] & (new["dimension"] >= Dimension.TEXTURE2D)
        for side in ("width", "height"):
            texels, block_texels = new[side], info[f"unit_{side}"].clip(1).astype(new[side].dtype)
            padding = (block_texels - texels % block_texels) % block_texels
            fits = texels <= np.iinfo(texels.dtype).max - padding
            np.add(texels, padding, out=texels, where=is_rounded & fits)
    return new


def record_field(name: str) -> str:
    """The field of RESOURCE_DESC1 that a keyword such as `mips` stands for."""
    field, known = field_of(name), field_names(RESOURCE_DESC1)
    field = "depth_or_array_size" if field in ("depth", "array_size") else field
    if field is None or field not in known:
        raise TypeError(f"a descriptor has no field {name!r}; it has {', '.join(known)}")
    return field


def format_info(format: Values) -> Records:
    """Facts about formats: `bits` (per texel, or per block for BC; 0 if the number is no format),
    `unit_width`, `unit_height`, `planes`, `block_compressed`, `video` and `has_mips`.

    >>> int(format_info("BC1_UNORM")["bits"])
    64
    """
    cells = read_cells(FIELDS["format"], format)
    numbers: npt.NDArray[np.int64] = cells.numbers()
    if (numbers == BAD).any():
        raise bad_rows_error(np.asarray(numbers != BAD), lambda row: [cells.problem(row) or ""])
    return np.asarray(_core.FORMAT_ROWS.take(numbers, mode="clip"))
