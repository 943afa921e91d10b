"""How a table's columns become Direct3D 12 descriptors."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..dtypes import RESOURCE_DESC1
from ..enums import Dimension, Format, Layout, ResourceFlags
from .binding import Binding, any_of
from .cells import Mask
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
_ON_WORDS = ["true", "yes", "y", "on", "enabled"]
_OFF_WORDS = ["false", "no", "n", "off", "disabled"]
_SWITCH_WORDS = dict.fromkeys(_ON_WORDS, 1) | dict.fromkeys(_OFF_WORDS, 0)
# An `msaa` cell such as "yes" says that there are several samples, but not how many.
_SEVERAL_SAMPLES = 2**32 - 1
_MSAA_FORMS = [
    "{}x",
    "x{}",
    "msaa{}x",
    "msaa_{}x",
    "msaa {}x",
    "{}x msaa",
    "{}_samples",
    "d3dmultisample_{}_samples",
]


def _msaa_words() -> dict[str, int]:
    """Map what an `msaa` cell may say to the number of samples."""
    words = dict.fromkeys(_ON_WORDS, _SEVERAL_SAMPLES)
    words |= dict.fromkeys([*_OFF_WORDS, "none", "d3dmultisample_none"], 1)
    for samples in (1, 2, 4, 8, 16, 32):
        for form in _MSAA_FORMS:
            words[form.format(samples)] = samples
    return words


def _counts_of(*nouns: str) -> list[str]:
    """List the titles that a count of each of these things may have."""
    titles = []
    for noun in nouns:
        titles += [f"{noun}s", f"{noun}_count", f"{noun}s_count"]
        titles += [f"num_{noun}s", f"n_{noun}s", f"number_of_{noun}s"]
    return titles


def _flags_of(*nouns: str) -> list[str]:
    """List the titles that a flag for each of these things may have."""
    titles = []
    for noun in nouns:
        titles += [noun, f"is_{noun}", f"b_{noun}", f"b_is_{noun}"]
    return titles


_OTHER_TITLES = {
    "dimension": ["resource_dimension"],
    "mip_levels": [*_counts_of("mip", "mip_level"), "mipmap_count"],
    "format": ["dxgi_format"],
    "flags": ["resource_flags"],
    SLICES: ["depth_or_array", "depth_array_size"],
    "depth": ["volume_depth", "size_z"],
    "array_size": [
        *_counts_of("layer", "array_layer", "slice", "array_slice", "array_element"),
        "array_length",
        "array_count",
        "depth_or_array_layers",
    ],
    "faces": _counts_of("face", "cube_face"),
    "is_cube": _flags_of(
        "cube", "cubemap", "cube_texture", "cube_flag", "cube_array", "cubemap_array"
    ),
    "sample_count": [*_counts_of("sample"), "SampleDesc.Count"],
    "msaa": [
        *_counts_of("msaa_sample"),
        "msaa_count",
        "msaa_level",
        "msaa_mode",
        "is_msaa",
        "anti_aliasing",
        "multisample",
        "multisample_count",
        "multisample_type",
        "multisampled",
        "msSamp",
    ],
    "sample_quality": ["SampleDesc.Quality", "msaa_quality"],
    "mip_region_width": ["SamplerFeedbackMipRegion.Width"],
    "mip_region_height": ["SamplerFeedbackMipRegion.Height"],
    "mip_region_depth": ["SamplerFeedbackMipRegion.Depth"],
}

DESCS = Schema(
    RESOURCE_DESC1,
    *(Field(name, RESOURCE_DESC1[name], names) for name, names in ENUM_FIELDS.items()),
    Field("depth", np.dtype("u2")),
    Field("array_size", np.dtype("u2")),
    Field("faces", np.dtype("u4")),
    Field("is_cube", np.dtype("?"), words=_SWITCH_WORDS),
    Field("msaa", np.dtype("u4"), words=_msaa_words()),
    defaults={
        "dimension": Dimension.TEXTURE2D,
        "height": 1,
        SLICES: 1,
        "mip_levels": 1,
        "sample_count": 1,
    },
    other_titles=_OTHER_TITLES,
    structs={"SampleDesc": "sample_count", "SamplerFeedbackMipRegion": "mip_region_width"},
)
FIELDS = DESCS.fields
field_of = DESCS.field_of

# The dimensions that need each field. A blank dimension means a 2D texture.
_WITH_HEIGHT = [BLANK, Dimension.TEXTURE2D, Dimension.TEXTURE3D]
_TEXTURES = [*_WITH_HEIGHT, Dimension.TEXTURE1D]
_NEEDED_BY = {"height": _WITH_HEIGHT, "format": _TEXTURES, "mip_levels": _TEXTURES}
_REQUIRED = {"width", *_NEEDED_BY}
_RECORD_FIELDS = set(DESCS.offsets)
_ADVICE = ": textures need width, height, format and mip_levels (0 for the full chain)"
# These are the only values that a buffer may have, so filling them in is not a guess.
_BUFFER_VALUES = {
    "format": Format.UNKNOWN,
    "layout": Layout.ROW_MAJOR,
    "height": 1,
    "mip_levels": 1,
    "sample_count": 1,
    "sample_quality": 0,
    "msaa": 1,
    "depth": 1,
    "array_size": 1,
    SLICES: 1,
}
#: The optional fields that multiply a resource's size.
MULTIPLIERS = {SLICES, "depth", "array_size", "faces", "is_cube", "sample_count", "msaa"}
# For each field, the other fields that can give the same value.
_ALTERNATIVES = {
    SLICES: ["depth", "array_size"],
    "depth": [SLICES],
    "array_size": [SLICES],
    "sample_count": ["msaa"],
    "msaa": ["sample_count"],
}


def match_descs(named: NamedColumns) -> list[Column]:
    """Pair columns with fields. In the output of `analyze`, only exact field names match."""
    if not needs_no_other_columns(named):
        return DESCS.match(named)
    columns = []
    for title, cells in named:
        field = title if title in _RECORD_FIELDS else None
        columns.append(Column(title, field, cells))
    return columns


class DescBinding(Binding):
    """Binds columns to descriptors. `values` fills the fields that are absent or blank."""

    def __init__(self, columns: Sequence[Column], values: Mapping[str, int] = {}) -> None:
        super().__init__(DESCS, columns)
        #: The fields whose value in `values` was used by at least one row.
        self.used_values: set[str] = set()
        #: The fields in which blank cells took the default.
        self.defaulted: list[str] = []
        fields = {column.field for column in columns}
        has_only_record_fields = _REQUIRED <= fields <= _RECORD_FIELDS
        if values or not has_only_record_fields or self.fields_with_blanks():
            self._complete(values)
        if "layout" in self.singles:  # without a column, the core would choose each layout
            self.make_column("layout")

    def _complete(self, values: Mapping[str, int]) -> None:
        """Fill in and combine columns, until each is a field of the record with no blanks."""
        self.refuse_structs_given_as_text()
        if "dimension" in values:  # first, as the next steps depend on it
            self._use_value("dimension", values["dimension"])
        for field in [*self.fields_with_blanks(), *values]:
            self._fill_where_only_one_value_is_valid(field)
        is_d3d11_cube = add_cube_marks(self)
        for field, value in values.items():
            self._use_value(field, value)
        self._combine_msaa()
        combine_slices(self, is_d3d11_cube)
        self._require_columns()
        self.defaulted = self.fill_defaults(_REQUIRED)

    def _fill_where_only_one_value_is_valid(self, field: str) -> None:
        """Fill a buffer's blank cells, and a 1D texture's blank height."""
        if field not in _BUFFER_VALUES:
            return
        dimensions = [Dimension.BUFFER]
        if field == "height":
            dimensions.append(Dimension.TEXTURE1D)
        self.fill(field, _BUFFER_VALUES[field], self.is_among("dimension", dimensions))

    def _use_value(self, field: str, value: int) -> None:
        """Fill in the user's value, except in rows where another column already gives it."""
        is_given = any_of(~self.blanks(other) for other in _ALTERNATIVES.get(field, []))
        was_used = self.fill(field, value, ~is_given)
        if was_used:
            self.used_values.add(field)

    def _combine_msaa(self) -> None:
        """Turn msaa into sample_count. Engines write 0 or "off" for a single sample."""
        if "msaa" not in self:
            return
        samples = self.pop("msaa")
        has_no_count = samples == _SEVERAL_SAMPLES
        self.refuse(
            has_no_count & (self["sample_count"] <= 1),
            f"column {self.title_of('msaa')!r} does not say how many samples there are; "
            "give the number there, or in sample_count",
        )
        samples = np.select([has_no_count, samples == 0], [BLANK, 1], samples)
        self.merge("sample_count", samples, self.title_of("msaa"))

    def _require_columns(self) -> None:
        needs: dict[str, Mask] = {"width": np.True_}
        for field, dimensions in _NEEDED_BY.items():
            if field not in self:
                needs[field] = self.is_among("dimension", dimensions)
        self.require(needs, _ADVICE)
