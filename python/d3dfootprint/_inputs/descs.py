"""How a table's columns become Direct3D 12 descriptors."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ..dtypes import RESOURCE_DESC1
from ..enums import Dimension, Format, Layout, ResourceFlags
from .binding import Binding, any_of
from .cubes import add_cube_marks
from .fields import BLANK, Field
from .names import Named
from .own_output import needs_no_other_columns
from .schema import Column, Schema
from .slices import SLICES, combine_slices
from .tables import NamedColumns

ENUM_FIELDS: dict[str, type[Named]] = {
    "dimension": Dimension,
    "format": Format,
    "layout": Layout,
    "flags": ResourceFlags,
}
_SWITCH_WORDS = dict.fromkeys(["true", "yes", "y", "on", "enabled"], 1)
_SWITCH_WORDS |= dict.fromkeys(["false", "no", "n", "off", "disabled"], 0)
# An `msaa` cell such as "yes" says that there are several samples, but not how many.
_SEVERAL_SAMPLES = 2**32 - 1
_MSAA_FORMS = ["{}x", "x{}", "msaa{}x", "msaa_{}x", "msaa {}x", "{}x msaa", "{}_samples"]
_MSAA_FORMS += ["d3dmultisample_{}_samples"]
_MSAA_WORDS = {word: _SEVERAL_SAMPLES if is_on else 1 for word, is_on in _SWITCH_WORDS.items()}
_MSAA_WORDS |= {"none": 1, "d3dmultisample_none": 1} | {
    form.format(2**n): 2**n for form in _MSAA_FORMS for n in range(6)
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
    SLICES: ["depth_or_array", "depth_array_size"],
    "depth": ["volume_depth", "size_z"],
    "array_size": [*_counts_of("layer", "array_layer", "slice", "array_slice", "array_element"),
                   "array_length", "array_count", "depth_or_array_layers"],
    "faces": _counts_of("face", "cube_face"),
    "is_cube": [start + noun for start in ("", "is", "b", "bIs")
                for noun in ("cube", "cubemap", "cube_texture", "cube_flag",
                             "cube_array", "cubemap_array")],
    "sample_count": [*_counts_of("sample"), "SampleDesc.Count"],
    "msaa": [*_counts_of("msaa_sample"), "msaa_count", "msaa_level", "msaa_mode", "is_msaa",
             "anti_aliasing", "multisample", "multisample_count", "multisample_type",
             "multisampled", "msSamp"],
    "sample_quality": ["SampleDesc.Quality", "msaa_quality"],
    **{f"mip_region_{side}": [f"SamplerFeedbackMipRegion.{side}"]
       for side in ("width", "height", "depth")},
}
# fmt: on

DESCS = Schema(
    RESOURCE_DESC1,
    *(Field(name, RESOURCE_DESC1[name], names) for name, names in ENUM_FIELDS.items()),
    Field("depth", np.dtype("u2")),
    Field("array_size", np.dtype("u2")),
    Field("faces", np.dtype("u4")),
    Field("is_cube", np.dtype("?"), words=_SWITCH_WORDS),
    Field("msaa", np.dtype("u4"), words=_MSAA_WORDS),
    defaults={"dimension": Dimension.TEXTURE2D}
    | dict.fromkeys(["height", SLICES, "mip_levels", "sample_count"], 1),
    other_titles=_OTHER_TITLES,
    structs={"SampleDesc": "sample_count", "SamplerFeedbackMipRegion": "mip_region_width"},
)
FIELDS, field_of = DESCS.fields, DESCS.field_of

# The dimensions that need each field. A blank dimension means a 2D texture.
_IMAGES = [BLANK, Dimension.TEXTURE2D, Dimension.TEXTURE3D]
_TEXTURES = [*_IMAGES, Dimension.TEXTURE1D]
_NEEDED_BY = {"height": _IMAGES, "format": _TEXTURES, "mip_levels": _TEXTURES}
REQUIRED, _RECORD_FIELDS = {"width", *_NEEDED_BY}, set(DESCS.offsets)
_ADVICE = ": textures need width, height, format and mip_levels (0 for the full chain)"
# These are the only values that a buffer may have, so filling them in is not a guess.
_BUFFER_VALUES = {"format": Format.UNKNOWN, "layout": Layout.ROW_MAJOR, "sample_quality": 0}
_BUFFER_VALUES |= dict.fromkeys(["height", "mip_levels", "sample_count", "msaa"], 1)
_BUFFER_VALUES |= dict.fromkeys(["depth", "array_size", SLICES], 1)
#: The optional fields that multiply a resource's size.
MULTIPLIERS = {SLICES, "depth", "array_size", "faces", "is_cube", "sample_count", "msaa"}
# For each field, the other fields that can give the same value.
_RIVALS = {SLICES: ["depth", "array_size"], "sample_count": ["msaa"], "msaa": ["sample_count"]}
_RIVALS |= {"depth": [SLICES], "array_size": [SLICES]}


def match_descs(named: NamedColumns) -> list[Column]:
    """Pair columns with fields. In the output of `analyze`, only exact field names match."""
    if needs_no_other_columns(named):
        return [Column(t, t if t in DESCS.offsets else None, cells) for t, cells in named]
    return DESCS.match(named)


class DescBinding(Binding):
    """Binds columns to descriptors. `values` fills the fields that are absent or blank."""

    def __init__(self, columns: Sequence[Column], values: Mapping[str, int] | None = None) -> None:
        super().__init__(DESCS, columns)
        #: The fields whose value in `values` was used by at least one row.
        self.used_values: set[str] = set()
        #: The fields in which blank cells took the default.
        self.defaulted: list[str] = []
        fields = {field for _, field, _ in columns}
        if values or self.with_blanks() or not REQUIRED <= fields <= _RECORD_FIELDS:
            self._complete(values or {})
        if "layout" in self.singles:  # without a column, the core would choose each layout
            self.make_column("layout")

    def _complete(self, values: Mapping[str, int]) -> None:
        """Fill in and combine columns, until each is a field of the record with no blanks."""
        self.doubt_closed_structs()
        self._use_values(values, ["dimension"])
        for field in filter(_BUFFER_VALUES.__contains__, [*self.with_blanks(), *values]):
            fixed = [Dimension.BUFFER] + [Dimension.TEXTURE1D] * (field == "height")
            self.fill(field, _BUFFER_VALUES[field], self.is_among("dimension", fixed))
        is_d3d11_cube = add_cube_marks(self)
        self._use_values(values, values)
        self._combine_msaa()
        combine_slices(self, is_d3d11_cube)
        needs = {
            f: self.is_among("dimension", each) for f, each in _NEEDED_BY.items() if f not in self
        }
        self.require({"width": True} | needs, _ADVICE)
        self.defaulted = self.fill_defaults(REQUIRED)

    def _use_values(self, values: Mapping[str, int], fields: Iterable[str]) -> None:
        """Fill in the user's values, except in rows where another column already gives them."""
        for field in filter(values.__contains__, fields):
            is_open = ~any_of(~self.blanks(rival) for rival in _RIVALS.get(field, []))
            if self.fill(field, values[field], is_open):
                self.used_values.add(field)

    def _combine_msaa(self) -> None:
        """Turn msaa into sample_count. Engines write 0 or "off" for a single sample."""
        if "msaa" not in self:
            return
        samples = self.pop("msaa")
        is_vague = samples == _SEVERAL_SAMPLES
        self.refuse(
            is_vague & (self["sample_count"] <= 1),
            f"column {self.title_of('msaa')!r} does not say how many samples there are; "
            "give the number there, or in sample_count",
        )
        samples = np.select([is_vague, samples == 0], [BLANK, 1], samples)
        self.merge("sample_count", samples, self.title_of("msaa"))
