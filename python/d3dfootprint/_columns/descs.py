"""How a table's columns become Direct3D 12 descriptors."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .._names import Named
from ..dtypes import RESOURCE_DESC, RESOURCE_DESC1, field_names, has_summary
from ..enums import Dimension, Format, Layout, ResourceFlags
from .fields import BLANK, Field
from .schema import Binding, Column, Schema, any_of, disagreement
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
# What `msaa` reads as where it says that there are several samples, but not how many.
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

# The dimensions that cannot do without each field. A blank dimension is a 2D texture.
_IMAGES = [BLANK, Dimension.TEXTURE2D, Dimension.TEXTURE3D]
_TEXTURES = [*_IMAGES, Dimension.TEXTURE1D]
_NEEDED_BY = {"height": _IMAGES, "format": _TEXTURES, "mip_levels": _TEXTURES}
REQUIRED = ("width", *_NEEDED_BY)
REQUIRED_ADVICE = ": textures need width, height, format and mip_levels (0 for the full chain)"
# A buffer can have no other values, so a blank cell for one of these leaves nothing to guess.
_BUFFER_VALUES = {"format": Format.UNKNOWN, "layout": Layout.ROW_MAJOR, "sample_quality": 0}
_BUFFER_VALUES |= dict.fromkeys(["height", "mip_levels", "sample_count", "msaa"], 1)
_BUFFER_VALUES |= dict.fromkeys(["depth", "array_size", _THIRD_SIDE], 1)
# The fields that give the same thing as each.
_RIVALS = {_THIRD_SIDE: ["depth", "array_size"], "sample_count": ["msaa"], "msaa": ["sample_count"]}
_RIVALS |= {"depth": [_THIRD_SIDE], "array_size": [_THIRD_SIDE]}


def is_own_output(titles: Sequence[Any]) -> bool:
    """Whether a table has whole descriptors and their results, as the analyze command writes."""
    return has_summary(titles) and set(field_names(RESOURCE_DESC)).issubset(titles)


def match_descs(named: NamedColumns) -> list[Column]:
    """In our own output the descriptor is complete, and any other column is only carried along."""
    if is_own_output([title for title, _ in named]):
        fields = field_names(RESOURCE_DESC1)
        return [Column(title, title if title in fields else None, cells) for title, cells in named]
    return DESCS.match(named)


class DescBinding(Binding):
    """`values` are the user's, for fields that the table lacks or leaves blank."""

    def __init__(self, columns: Sequence[Column], values: Mapping[str, int] | None = None) -> None:
        super().__init__(DESCS, columns)
        values = values or {}
        #: The fields whose value in `values` some row took.
        self.used_values = {"dimension"} if self._use_value("dimension", values) else set()
        self._fill_by_dimension(values)
        self.used_values |= {field for field in values if self._use_value(field, values)}
        self._fold_msaa()
        self._fold_third_side()
        self.require("width")
        for field, dimensions in _NEEDED_BY.items():
            if field not in self:
                self.require(field, self._has_dimension(dimensions))
        #: The fields in which blank cells took the default.
        self.defaulted = self.fill_defaults(REQUIRED)

    def _has_dimension(self, dimensions: Sequence[int]) -> Any:
        numbers = self.numbers("dimension")
        return any_of(numbers == each for each in dimensions)

    def _fill_by_dimension(self, values: Mapping[str, int]) -> None:
        for field, value in _BUFFER_VALUES.items():
            if (field in self or field in values) and not self.is_whole(field):
                fixed = [Dimension.BUFFER] + [Dimension.TEXTURE1D] * (field == "height")
                self.fill(field, value, self._has_dimension(fixed))

    def _use_value(self, field: str, values: Mapping[str, int]) -> bool:
        """A value never overrides a cell that gives the same thing under another field's name."""
        if field not in values:
            return False
        is_open = ~any_of(~self.blanks(rival) for rival in _RIVALS.get(field, []))
        return self.fill(field, values[field], is_open)

    def _fold_msaa(self) -> None:
        """Engines write 0 or "off" for a single sample."""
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

    def _fold_third_side(self) -> None:
        """Makes depth_or_array_size of depth, array_size, faces and is_cube."""
        given = [name for name in ("depth", "array_size", "faces", "is_cube") if name in self]
        if "depth" in self and not self.is_whole("dimension"):
            self.doubt(
                self.blanks("dimension") & (self.numbers("depth") > 1),
                "depth is above 1, but with no dimension it could be a volume's or an array's; "
                "add a dimension column, or name it array_size",
            )
        if not given:
            return
        if given in (["depth"], ["array_size"]) and _THIRD_SIDE not in self:
            self.rename(given[0], _THIRD_SIDE)
            return
        title = self.title_of("array_size" if "array_size" in self else "depth")
        layers, total = self._take_layers(), self.take(_THIRD_SIDE)
        faces, is_flag_alone = self._take_faces()
        has_layers, has_total = layers != BLANK, total != BLANK
        slices = np.where(has_layers, layers.clip(0), 1) * faces
        self.doubt(
            ~has_total & is_flag_alone & (layers > 0) & (layers % _CUBE_FACES == 0),
            f"column {title!r} of a cube map is a multiple of 6, so it could count cubes or faces; "
            "name it depth_or_array_size if it counts faces, or add a faces column of 6",
        )
        self.doubt(
            has_total & has_layers & (total != layers) & (total != slices),
            disagreement(self.title_of(_THIRD_SIDE), title),
        )
        self.doubt(
            has_total & (total % faces.clip(1) != 0),
            f"{_THIRD_SIDE} counts every face, but is no multiple of the number of faces; "
            "name it array_size if it counts cubes",
        )
        self.refuse(
            ~has_total & (slices > _MAX_SLICES),
            f"the layers and faces make more than the {_MAX_SLICES} slices that a descriptor holds",
        )
        self.set(
            _THIRD_SIDE, np.select([has_total, has_layers | (faces != 1)], [total, slices], BLANK)
        )

    def _take_layers(self) -> Any:
        """A volume takes its depth, and all else its array size. The other must be 1 or agree."""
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
        """Each layer's faces, and where only a cube flag says so. A buffer's are a mesh's."""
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
