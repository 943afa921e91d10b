"""Makes descriptors from arguments or from a table."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import numpy.typing as npt

from . import _core
from ._inputs.batch import Batch, thread_count
from ._inputs.binding import Binding
from ._inputs.columns import read_cells
from ._inputs.descs import DESCS, FIELDS, DescBinding, field_of
from ._inputs.schema import Column, Schema
from .dtypes import RESOURCE_DESC1, DescsLike, Records, Values, field_names
from .enums import Dimension
from .errors import OnInvalid, bad_rows_error, should_raise

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._inputs.keywords import ArrayKeywords, Keywords, ReplaceKeywords

# A table must have these columns, but a constructor can fill in the ones that it does not take.
_REQUIRED_DEFAULTS = {"height": 1, "format": 0, "mip_levels": 1}
# numpy copies plain bytes many times faster than it copies fields.
_DESC_BYTES = np.dtype(f"V{RESOURCE_DESC1.itemsize}")


def as_descs(table: DescsLike, *, on_invalid: OnInvalid = "raise") -> Records:
    """Convert a table to an array of descriptors.

    Every calculation also takes such a table directly. This does not check Direct3D's rules.
    A row is bad here only if a field cannot hold its value, such as a negative width.

    Parameters
    ----------
    table
        A structured array, a mapping of columns, a list of rows, a pandas or Polars dataframe, an
        Arrow table or a `Catalog`. Columns are found by name, never by position.
    on_invalid
        What to do with a bad row. "raise" raises InvalidDescriptorError. "zero" gives it a
        descriptor of all zeros, which is invalid.

    Returns
    -------
    numpy.ndarray
        RESOURCE_DESC1 rows. An array that already has that dtype is not copied.

    Raises
    ------
    InvalidDescriptorError
        If a field cannot hold its value.
    ValueError
        If a required column is missing, or a row could describe two different resources. This is
        raised whatever `on_invalid` is. docs/columns.md lists the columns and those cases.
    TypeError
        If `table` has no named columns.

    Examples
    --------
    >>> descs = fp.as_descs({"Width": [64], "Height": [32], "Format": ["bc1_unorm"], "Mips": [0]})
    >>> descs["width"].tolist(), fp.Format.names(descs["format"]).tolist()
    ([64], ['BC1_UNORM'])
    """
    raises = should_raise(on_invalid)
    if type(table) is np.ndarray and table.dtype == RESOURCE_DESC1:
        return table
    batch = Batch(table, None, None)
    descs, fits = batch.copy()
    if raises and np.count_nonzero(fits) < fits.size:
        raise bad_rows_error(fits, batch.cells.problems)
    return descs


def buffer(width: Values, **fields: Unpack[Keywords]) -> Records:
    """Make descriptors of buffers.

    Parameters
    ----------
    width
        The size in bytes.
    **fields
        Other fields of RESOURCE_DESC1, such as `flags` or `alignment`.

    Returns
    -------
    numpy.ndarray
        RESOURCE_DESC1 rows, in the shape that the arguments broadcast to.

    Raises
    ------
    TypeError
        If a keyword is not a field of this kind of resource.
    InvalidDescriptorError
        If a field cannot hold its value, such as a negative width or an unknown name. Direct3D's
        rules are not checked here; `validate` does that.
    ValueError
        If the arguments' shapes do not broadcast together.

    Examples
    --------
    >>> fp.buffer([256, 1024], flags="ALLOW_UNORDERED_ACCESS")[["width", "flags"]].tolist()
    [(256, 4), (1024, 4)]
    """
    return _make(Dimension.BUFFER, fields, width=width)


def texture1d(width: Values, format: Values, **fields: Unpack[ArrayKeywords]) -> Records:
    """Make descriptors of 1D textures.

    Parameters
    ----------
    width
        The width in texels.
    format
        A `Format`, or its name or number.
    **fields
        `array_size` and other fields, with the same defaults as in `texture2d`.

    Returns
    -------
    numpy.ndarray
        RESOURCE_DESC1 rows, in the shape that the arguments broadcast to.

    Raises
    ------
    TypeError
        If a keyword is not a field of this kind of resource.
    InvalidDescriptorError
        If a field cannot hold its value, such as a negative width or an unknown name. Direct3D's
        rules are not checked here; `validate` does that.
    ValueError
        If the arguments' shapes do not broadcast together.

    Examples
    --------
    >>> fp.texture1d(256, "R8_UNORM", array_size=4)[["width", "depth_or_array_size"]].item()
    (256, 4)
    """
    return _make(Dimension.TEXTURE1D, fields, width=width, format=format)


def texture2d(
    width: Values, height: Values, format: Values, **fields: Unpack[ArrayKeywords]
) -> Records:
    """Make descriptors of 2D textures.

    Each argument may be one value or an array. Arrays broadcast together, as in numpy.

    Parameters
    ----------
    width, height
        The size in texels.
    format
        A `Format`, or its name or number.
    **fields
        `array_size`, or other fields of RESOURCE_DESC1 such as `flags` and `sample_count`.
        `mip_levels` defaults to 0, which means the full chain, or to 1 if the texture cannot have
        mips.

    Returns
    -------
    numpy.ndarray
        RESOURCE_DESC1 rows, in the shape that the arguments broadcast to.

    Raises
    ------
    TypeError
        If a keyword is not a field of this kind of resource.
    InvalidDescriptorError
        If a field cannot hold its value, such as a negative width or an unknown name. Direct3D's
        rules are not checked here; `validate` does that.
    ValueError
        If the arguments' shapes do not broadcast together.

    Examples
    --------
    A multisampled texture cannot have mips, so its `mip_levels` is 1:

    >>> targets = fp.texture2d(512, 512, "RGBA8", sample_count=[1, 4], flags="ALLOW_RENDER_TARGET")
    >>> targets["mip_levels"]
    array([0, 1], dtype=uint16)
    """
    return _make(Dimension.TEXTURE2D, fields, width=width, height=height, format=format)


def texture3d(
    width: Values, height: Values, depth: Values, format: Values, **fields: Unpack[Keywords]
) -> Records:
    """Make descriptors of volume textures.

    Parameters
    ----------
    width, height, depth
        The size in texels.
    format
        A `Format`, or its name or number.
    **fields
        Other fields of RESOURCE_DESC1, with the same defaults as in `texture2d`.

    Returns
    -------
    numpy.ndarray
        RESOURCE_DESC1 rows, in the shape that the arguments broadcast to.

    Raises
    ------
    TypeError
        If a keyword is not a field of this kind of resource.
    InvalidDescriptorError
        If a field cannot hold its value, such as a negative width or an unknown name. Direct3D's
        rules are not checked here; `validate` does that.
    ValueError
        If the arguments' shapes do not broadcast together.

    Examples
    --------
    >>> int(fp.texture3d(64, 64, 16, "R8_UNORM")["depth_or_array_size"])
    16
    """
    return _make(
        Dimension.TEXTURE3D, fields, width=width, height=height, depth=depth, format=format
    )


def _make(dimension: Dimension, fields: Mapping[str, object], **sizes: Values) -> Records:
    """Make descriptors from a constructor's own arguments (`sizes`) and its other keywords."""
    arguments = {"dimension": dimension, **_REQUIRED_DEFAULTS, **sizes}
    keywords = []
    for name, value in fields.items():
        field = _keyword_field(dimension, name, sizes)
        keywords.append(Column(name, field, value))
        if field not in sizes:
            arguments.pop(field, None)
    columns = [Column(field, field, value) for field, value in arguments.items()]
    binding = DescBinding(columns + keywords)
    binding.raise_if_unclear()
    descs, fits = Batch(binding, None, None).copy(default_mips="mip_levels" in arguments)
    if np.count_nonzero(fits) < fits.size:
        raise bad_rows_error(fits, binding.problems)
    if "depth" in sizes:
        _require_depth(sizes["depth"], descs.shape)
    return descs


def _keyword_field(dimension: Dimension, name: str, sizes: Mapping[str, Values]) -> str:
    """Find the field that a constructor's keyword stands for, or raise TypeError."""
    not_taken = ("dimension", "array_size" if dimension == Dimension.TEXTURE3D else "depth")
    field = field_of(name)
    if field is None or field in not_taken:
        known = ", ".join(each for each in FIELDS if each not in not_taken and each not in sizes)
        raise TypeError(f"a {dimension.name} has no field {name!r}; it takes {known}")
    return field


def _require_depth(depth: Values, shape: tuple[int, ...]) -> None:
    """Refuse a blank depth. Only in a table does it have a default."""
    if isinstance(depth, int):
        return
    is_blank = np.broadcast_to(read_cells(FIELDS["depth"], depth).blanks, shape)
    if is_blank.any():
        raise bad_rows_error(~is_blank, lambda _: ["depth is missing"])


def replace(descs: DescsLike, where: Values = None, **fields: Unpack[ReplaceKeywords]) -> Records:
    """Copy descriptors and change some fields. The result is not checked for validity.

    Parameters
    ----------
    descs
        The descriptors: an array such as `texture2d` returns, or any table that `as_descs` takes.
    where
        An array that is True for each row to change. By default, all rows change.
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
        If a field is unknown or given twice, or `where` is not an array of booleans.
    InvalidDescriptorError
        If a field cannot hold its value.
    ValueError
        If the shapes of the arguments do not broadcast together.

    Examples
    --------
    >>> descs = fp.texture2d([30, 30], 30, "R8G8B8A8_UNORM")
    >>> fp.replace(descs, where=[True, False], format="BC7_UNORM")["width"].tolist()
    [32, 30]
    """
    old = as_descs(descs)
    is_chosen = np.asarray(True if where is None else where)
    if is_chosen.dtype != np.bool_ and is_chosen.size:
        raise TypeError(
            f"where must be a mask of True and False, but its dtype is {is_chosen.dtype}"
        )
    is_chosen = is_chosen.astype(np.bool_, copy=False)  # an empty list has another dtype
    changes = _bind_changes(fields)
    values, is_bad = changes.read()  # before broadcasting, so that one value is read only once
    changes.broadcast_with({"descs": old.shape, "where": is_chosen.shape})
    shape = changes.shape
    if np.count_nonzero(is_bad):
        is_bad = np.broadcast_to(is_bad & is_chosen, shape)
        if is_bad.any():
            raise bad_rows_error(~is_bad, changes.problems)
    places = [
        (offset, DESCS.offsets[field], RESOURCE_DESC1[field].itemsize)
        for field, offset in changes.schema.offsets.items()
    ]
    new = np.empty(shape, RESOURCE_DESC1)
    _core.replace_fields(
        _one_or_each(old.view(_DESC_BYTES), shape),
        _one_or_each(is_chosen, shape),
        _one_or_each(values, shape),
        places,
        new,
        thread_count(None),
    )
    return new


def _bind_changes(keywords: Mapping[str, object]) -> Binding:
    """Bind the keywords of `replace` to a record that has only their fields."""
    fields = [record_field(name) for name in keywords]
    for field in fields:
        if fields.count(field) > 1:
            raise TypeError(f"{field} is given twice")
    changes = Binding(_schema_of(*fields))
    for name, field in zip(keywords, fields, strict=True):
        changes.add(name, field, keywords[name])
    return changes


def _one_or_each(array: npt.NDArray[Any], shape: tuple[int, ...]) -> npt.NDArray[Any]:
    """Give a contiguous array with either one item for all the rows, or an item for each."""
    if array.size != 1 and array.shape != shape:
        array = np.broadcast_to(array, shape)
    return np.ascontiguousarray(array)


@functools.lru_cache
def _schema_of(*fields: str) -> Schema:
    """Make a schema of only some fields, which is quicker to read than whole descriptors."""
    dtype = np.dtype([(name, RESOURCE_DESC1[name]) for name in fields], align=True)
    return Schema(dtype, *(FIELDS[name] for name in fields))


def record_field(name: str) -> str:
    """Find the field of RESOURCE_DESC1 that a keyword such as `mips` stands for."""
    field = field_of(name)
    if field in ("depth", "array_size"):
        return "depth_or_array_size"
    known = field_names(RESOURCE_DESC1)
    if field is None or field not in known:
        raise TypeError(f"a descriptor has no field {name!r}; it has {', '.join(known)}")
    return field


def format_info(format: Values) -> Records:
    """Look up facts about formats.

    Parameters
    ----------
    format
        A `Format`, its name or its number, or an array of them.

    Returns
    -------
    numpy.ndarray
        A row for each format. `bits` is the size of a texel, or of a block in a BC format, or of a
        luma sample in a planar video format. It is 0 for a number that is not a format.
        `unit_width` and `unit_height` give the group of texels that is stored together, such as 4x4
        for BC or 2x2 for NV12. The other fields are `planes` (how many), `block_compressed`,
        `video` and `has_mips` (whether the format supports mips).

    Raises
    ------
    InvalidDescriptorError
        If a name is unknown, or a number is negative or too large.

    Examples
    --------
    >>> int(fp.format_info("BC1_UNORM")["bits"])
    64
    """
    binding = Binding(_schema_of("format"))
    binding.add("format", "format", format)
    formats = binding.records()["format"]
    return np.asarray(_core.FORMAT_ROWS.take(formats, mode="clip"))
