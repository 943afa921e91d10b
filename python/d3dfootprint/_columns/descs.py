"""How a table's columns become Direct3D 12 descriptors."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .._names import Named
from ..dtypes import RESOURCE_DESC1, field_names, is_own_output
from ..enums import Dimension, Format, Layout, ResourceFlags
from .binding import Binding, any_of, disagreement
from .cells import Cells
from .cubes import cube_marks
from .fields import BLANK, Field
from .schema import Column, Schema
from .tables import NamedColumns

ENUM_FIELDS: dict[str, type[Named]] = {
    "dimension": Dimension,
    "format": Format,
    "layout": Layout,
    "flags": ResourceFlags,
}
_THIRD_SIDE = "depth_or_array_size"
_STRUCTS = {"SampleDesc": "sample_count", "SamplerFeedbackMipRegion": "mip_region_width"}
_CUBE_FACES, _MAX_SLICES = 6, 2**16 - 1
_SWITCH_WORDS = dict.fromkeys(["true", "yes", "y", "on"], 1)
_SWITCH_WORDS |= dict.fromkeys(["false", "no", "n", "off"], 0)
# An `msaa` cell such as "yes" says that there are several samples, but not how many.
_SEVERAL_SAMPLES = 2**32 - 1
_MSAA_WORDS = {word: _SEVERAL_SAMPLES if is_on else 1 for word, is_on in _SWITCH_WORDS.items()}
_MSAA_WORDS |= {"none": 1, "d3dmultisample_none": 1} | {
    form.format(2**n): 2**n
    for form in ("{}x", "x{}", "msaa{}x", "{}x msaa", "{}_samples", "d3dmultisample_{}_samples")
    for n in range(6)
}


def _counts_of(*nouns: str) -> list[str]:
    forms = ("{}s", "{}_count", "{}s_count", "num_{}s", "n_{}s", "number_of_{}s")
    return [form.format(noun) for noun in nouns for form in forms]


# fmt: off
_OTHER_TITLES = {
    "dimension": ["resource_dimension"],
    "mip_levels": [*_counts_of("mip", "mip_level"), "mipmap_count"],
    "format": ["dxgi_format"],
    "flags": ["resource_flags"],
    "depth": ["volume_depth", "size_z"],
    "array_size": [*_counts_of("layer", "array_layer", "slice", "array_slice", "array_element"),
                   "array_length", "array_count", "depth_or_array_layers"],
    "faces": _counts_of("face", "cube_face"),
    "is_cube": [start + noun for start in ("", "is", "b", "bIs")
                for noun in ("cube", "cubemap", "cube_texture", "cube_flag")],
    "sample_count": [*_counts_of("sample"), "SampleDesc.Count"],
    "msaa": [*_counts_of("msaa_sample"), "msaa_count", "msaa_level", "is_msaa", "anti_aliasing",
             "multisample", "multisample_count", "multisample_type", "multisampled", "msSamp"],
    "sample_quality": ["SampleDesc.Quality", "msaa_quality"],
    **{f"mip_region_{side}": [f"SamplerFeedbackMipRegion.{side}"]
       for side in ("width", "height", "depth")},
}
# fmt: on

DESCS = Schema(
    RESOURCE_DESC1,
    [
        *(Field(n, RESOURCE_DESC1[n], ENUM_FIELDS.get(n)) for n in field_names(RESOURCE_DESC1)),
        Field("depth", np.dtype("u2")),
        Field("array_size", np.dtype("u2")),
        Field("faces", np.dtype("u4")),
        Field("is_cube", np.dtype("?"), words=_SWITCH_WORDS),
        Field("msaa", np.dtype("u4"), words=_MSAA_WORDS),
    ],
    {"dimension": Dimension.TEXTURE2D, "height": 1, _THIRD_SIDE: 1}
    | {"mip_levels": 1, "sample_count": 1},
    _OTHER_TITLES,
    _STRUCTS,
)
FIELDS, field_of = DESCS.fields, DESCS.field_of

# The dimensions that need each field. A blank dimension means a 2D texture.
_IMAGES = [BLANK, Dimension.TEXTURE2D, Dimension.TEXTURE3D]
_TEXTURES = [*_IMAGES, Dimension.TEXTURE1D]
_NEEDED_BY = {"height": _IMAGES, "format": _TEXTURES, "mip_levels": _TEXTURES}
REQUIRED, _RECORD_FIELDS = {"width", *_NEEDED_BY}, set(DESCS.layout)
REQUIRED_ADVICE = ": textures need width, height, format and mip_levels (0 for the full chain)"
# These are the only values that a buffer may have, so filling them in is not a guess.
_BUFFER_VALUES = {"format": Format.UNKNOWN, "layout": Layout.ROW_MAJOR, "sample_quality": 0}
_BUFFER_VALUES |= dict.fromkeys(["height", "mip_levels", "sample_count", "msaa"], 1)
_BUFFER_VALUES |= dict.fromkeys(["depth", "array_size", _THIRD_SIDE], 1)
# For each field, the other fields that can give the same value.
_RIVALS = {_THIRD_SIDE: ["depth", "array_size"], "sample_count": ["msaa"], "msaa": ["sample_count"]}
_RIVALS |= {"depth": [_THIRD_SIDE], "array_size": [_THIRD_SIDE]}


def match_descs(named: NamedColumns) -> list[Column]:
    """Pair columns with fields. In the output of `analyze`, only exact field names match."""
    if is_own_output([title for title, _ in named]):
        return [Column(t, t if t in DESCS.layout else None, cells) for t, cells in named]
    return DESCS.match(named)


class DescBinding(Binding):
    """Binds columns to descriptors. `values` fills the fields that are absent or blank."""

    def __init__(self, columns: Sequence[Column], values: Mapping[str, int] | None = None) -> None:
        super().__init__(DESCS, columns)
        #: The fields whose value in `values` was used by at least one row.
        self.used_values: set[str] = set()
        #: The fields in which blank cells took the default.
        self.defaulted: list[str] = []
        fields = {column.field for column in columns}
        if values or self.with_blanks() or not REQUIRED <= fields <= _RECORD_FIELDS:
            self._complete(columns, values or {})

    def _complete(self, columns: Sequence[Column], values: Mapping[str, int]) -> None:
        """Fill in and combine columns, until each is a field of the record with no blanks."""
        if self._use_value("dimension", values):
            self.used_values.add("dimension")
        for field in [*self.with_blanks(), *values]:
            if field in _BUFFER_VALUES:
                fixed = [Dimension.BUFFER] + [Dimension.TEXTURE1D] * (field == "height")
                self.fill(field, _BUFFER_VALUES[field], self._has_dimension(fixed))
        is_d3d11_cube = self._add_cube_marks(columns)
        self.used_values.update(field for field in values if self._use_value(field, values))
        self._combine_msaa()
        self._combine_third_side(is_d3d11_cube)
        self.require("width")
        for field, dimensions in _NEEDED_BY.items():
            if field not in self:
                self.require(field, self._has_dimension(dimensions))
        self.defaulted = self.fill_defaults(REQUIRED)

    def _has_dimension(self, dimensions: Sequence[int]) -> Any:
        numbers = self.numbers("dimension")
        return any_of(numbers == each for each in dimensions)

    def _add_cube_marks(self, columns: Sequence[Column]) -> Any:
        """Add what other columns say to is_cube. Give the rows that MiscFlags marks as cubes."""
        d3d11_marks = []
        for title, is_cube, is_d3d11 in cube_marks(columns, len(self.shape)):
            marks = np.where(is_cube & self._has_dimension([BLANK, Dimension.TEXTURE2D]), 1, BLANK)
            self.add(title, Cells.of_numbers(FIELDS["is_cube"], marks))
            d3d11_marks += [is_cube] * is_d3d11
        return any_of(d3d11_marks)

    def _use_value(self, field: str, values: Mapping[str, int]) -> bool:
        """Fill in the user's value, except in rows where another column already gives it."""
        if field not in values:
            return False
        is_open = ~any_of(~self.blanks(rival) for rival in _RIVALS.get(field, []))
        return self.fill(field, values[field], is_open)

    def _combine_msaa(self) -> None:
        """Turn msaa into sample_count. Engines write 0 or "off" for a single sample."""
        if "msaa" not in self:
            return
        samples = self.take("msaa")
        is_vague = samples == _SEVERAL_SAMPLES
        self.refuse(
            is_vague & (self.numbers("sample_count") <= 1),
            f"column {self.title_of('msaa')!r} does not say how many samples there are; "
            "give the number there, or in sample_count",
        )
        samples = np.select([is_vague, samples == 0], [BLANK, 1], samples)
        self.merge("sample_count", samples, self.title_of("msaa"))

    def _combine_third_side(self, is_d3d11_cube: Any) -> None:
        """Work out depth_or_array_size from depth, array_size, faces and is_cube."""
        given = [name for name in ("depth", "array_size", "faces", "is_cube") if name in self]
        if not given:
            return
        if "depth" in self and self.blanks("dimension").any():
            self.doubt(
                self.blanks("dimension") & (self.numbers("depth") > 1),
                "depth is above 1 and there is no dimension, so the row could be a volume or an "
                "array; add a dimension column, or rename depth to array_size",
            )
        if given in (["depth"], ["array_size"]) and _THIRD_SIDE not in self:
            self.rename(given[0], _THIRD_SIDE)
            return
        title = self.title_of("array_size" if "array_size" in self else "depth")
        layers, total = self._take_layers(), self.take(_THIRD_SIDE)
        faces, is_flag_alone = self._take_faces()
        has_layers, has_total = layers != BLANK, total != BLANK
        may_count_faces = is_flag_alone & (layers > 0) & (layers % _CUBE_FACES == 0)
        # Direct3D 11's ArraySize is 6 for one cube.
        faces = np.where(may_count_faces & is_d3d11_cube, 1, faces)
        slices = np.where(has_layers, layers.clip(0), 1) * faces
        self.doubt(
            ~has_total & may_count_faces & ~is_d3d11_cube,
            f"column {title!r} of a cube map is a multiple of 6, so it could count cubes or faces; "
            "rename it to depth_or_array_size if it counts faces, or add a faces column of 6",
        )
        self.doubt(
            has_total & has_layers & (total != layers) & (total != slices),
            disagreement(self.title_of(_THIRD_SIDE), title),
        )
        self.doubt(
            has_total & (total % faces.clip(1) != 0),
            f"{_THIRD_SIDE} includes the faces, but is not a multiple of the face count; "
            "rename it to array_size if it counts cubes",
        )
        self.refuse(
            ~has_total & (slices > _MAX_SLICES),
            f"layers times faces is more than the {_MAX_SLICES} slices that a descriptor can hold",
        )
        self.set(
            _THIRD_SIDE, np.select([has_total, has_layers | (faces != 1)], [total, slices], BLANK)
        )

    def _take_layers(self) -> Any:
        """Use depth for a volume, and array_size otherwise. The other must be 1, or agree."""
        if "depth" not in self or "array_size" not in self:
            return self.take("depth" if "depth" in self else "array_size")
        depths, sizes = self.take("depth"), self.take("array_size")
        is_volume = self._has_dimension([Dimension.TEXTURE3D])
        used, unused = np.where(is_volume, depths, sizes), np.where(is_volume, sizes, depths)
        is_known = self._has_dimension([BLANK, *Dimension])
        self.doubt(
            is_known & (unused > 1) & (used != unused) & (used != BLANK),
            disagreement(self.title_of("depth"), self.title_of("array_size")),
        )
        return np.where((used == BLANK) & (unused > 1), unused, used)

    def _take_faces(self) -> tuple[Any, Any]:
        """Give the faces in each layer, and mark the rows where only a cube flag implies six.

        `faces` is ignored for a buffer, where it would be a mesh's triangle count.
        """
        if "faces" not in self and "is_cube" not in self:
            return np.array(1), np.array(False)
        is_cube, faces = self.take("is_cube") == 1, self.take("faces")
        has_faces = (faces >= 0) & ~self._has_dimension([Dimension.BUFFER])
        self.refuse(
            is_cube & has_faces & (faces != _CUBE_FACES),
            "the row is marked as a cube map, but does not have 6 faces",
        )
        faces = np.select([has_faces, is_cube], [faces, _CUBE_FACES], 1)
        self.refuse(
            (faces > 1) & ~self._has_dimension([BLANK, Dimension.TEXTURE2D]),
            "the row has the faces of a cube map, but its dimension is not TEXTURE2D",
        )
        return faces, is_cube & ~has_faces
