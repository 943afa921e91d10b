"""What a result hands to its view.

Short parts are as in the JSON forms. A long list is an Arrow table, whose comment names the JSON
form of its rows.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypedDict, TypeVar, cast

import pyarrow as pa

from ..device import Device
from ..dtypes import Records
from .json_forms import (
    AssumeJson,
    BrokenRuleJson,
    BudgetJson,
    BytesByGpu,
    DiffSideJson,
    ExportCountsJson,
    FaultCountsJson,
    FitCountsJson,
    GrowthLimitJson,
    MaxSizeJson,
    ModelErrorsJson,
    NotReadJson,
    ReportCountsJson,
    SizeCapJson,
    SkippedImagesJson,
    SourceImagesJson,
    SummaryJson,
    TotalsJson,
    UnmeasuredJson,
)
from .problem_lines import ProblemLike
from .words import Failure, Measure

#: The most causes that a comment lists.
CAUSES_SHOWN = 5
#: The most rows that a table of the web page has.
MAX_PAGE_ROWS = 250_000

_Row = TypeVar("_Row")


def json_rows(table: pa.Table, form: type[_Row]) -> list[_Row]:
    """Return a table's rows as dicts of a JSON form.

    mypy cannot see the columns of a table, so this raises KeyError if one of the form's is missing.
    """
    columns = table.select(list(form.__annotations__))
    return cast("list[_Row]", columns.to_pylist())


class Cause(NamedTuple):
    """A resource that a reviewer should look at first."""

    name: str
    why: str
    #: Its bytes, or in a diff its growth. None for one that is invalid or unreadable.
    size_bytes: int | None = None


class LargeResource(NamedTuple):
    """One of the largest resources under a budget."""

    name: str
    #: Such as "512x512 BC1_UNORM".
    description: str
    budgeted_bytes: int


class OldExcess(NamedTuple):
    """A budget that is exceeded, though the total under it did not grow."""

    #: None for a budget on everything.
    glob: str | None
    largest: Sequence[LargeResource]


class Blame(NamedTuple):
    """What a diff blames, and what it cannot blame on the change."""

    #: Each is a fault, or grew.
    causes: Sequence[Cause]
    old_excesses: Sequence[OldExcess]


class Replacement(TypedDict):
    """A file that took the place of one with another extension."""

    old_name: str
    name: str
    reason: str
    #: The growth in the bytes that `measure` chooses.
    measured_growth_bytes: int


class PairedNames(NamedTuple):
    """The removed and added names that a diff shows as pairs."""

    moved: pa.Table  # MoveJson, with the same file name
    renamed: pa.Table  # MoveJson, with another file name
    replaced: pa.Table  # Replacement


class SizeCap(NamedTuple):
    """What one value of the option `max_size` would give."""

    totals: SizeCapJson
    #: The total in the kind of bytes that `measure` chooses.
    budgeted_bytes_by_gpu: BytesByGpu


class Uncompressed(TypedDict):
    """As `UncompressedJson`."""

    textures: int
    saved_bytes: int
    largest: pa.Table  # UncompressedTextureJson


class WithoutMips(TypedDict):
    """As `WithoutMipsJson`."""

    textures: int
    heap_bytes: int
    largest: pa.Table  # HeapResourceJson


class Waste(TypedDict):
    """As `WasteJson`."""

    uncompressed: Uncompressed
    without_mips: WithoutMips
    saved_at_4kb_bytes: int
    textures: int
    by_folder: pa.Table  # FolderSavingJson
    largest: pa.Table  # SizedResourceJson
    near_misses: int
    nearest: pa.Table  # SizedResourceJson
    saved_msaa_bytes: int


class ModelFit(ModelErrorsJson):
    """As `ModelJson`."""

    worst: pa.Table  # MeasuredResourceJson


class ReportData(NamedTuple):
    """What the views of `report` show."""

    failures: Sequence[Failure]
    device: Device
    measure: Measure
    resources: ReportCountsJson
    source_images: SourceImagesJson
    totals: TotalsJson
    #: The total in the kind of bytes that `measure` chooses.
    budgeted_bytes_by_gpu: BytesByGpu
    unmeasured: UnmeasuredJson
    budgets: Sequence[BudgetJson]
    max_size: MaxSizeJson | None
    assume: AssumeJson | None
    by: Mapping[str, pa.Table]  # GroupJson
    largest: pa.Table  # SizedResourceJson
    waste: Waste
    #: The smallest cap comes first.
    size_caps: Sequence[SizeCap]
    invalid: Sequence[BrokenRuleJson]
    problems: Sequence[ProblemLike]
    not_read: Sequence[NotReadJson]
    #: How many rows each list shows.
    top: int
    causes: Sequence[Cause]


class DiffData(NamedTuple):
    """What the view of `diff` shows."""

    failures: Sequence[Failure]
    device: Device
    measure: Measure
    old: DiffSideJson
    new: DiffSideJson
    unmeasured: UnmeasuredJson
    #: The totals in the kind of bytes that `measure` chooses.
    old_budgeted_bytes: BytesByGpu
    new_budgeted_bytes: BytesByGpu
    limit: GrowthLimitJson | None
    limits: Sequence[GrowthLimitJson]
    budgets: Sequence[BudgetJson]
    assume: AssumeJson | None
    by_folder: pa.Table  # FolderChangeJson
    unsized: pa.Table  # UnsizedJson
    added: pa.Table  # ChangeJson, as are the next four
    removed: pa.Table
    grew: pa.Table
    shrank: pa.Table
    changed: pa.Table
    pairs: PairedNames
    new_faults: FaultCountsJson
    invalid: Sequence[BrokenRuleJson]
    problems: Sequence[ProblemLike]
    not_read: Sequence[NotReadJson]
    #: How many rows each list shows.
    top: int
    blame: Blame


class ExportData(NamedTuple):
    """What the view of `export` shows."""

    failures: Sequence[Failure]
    device: Device
    resources: ExportCountsJson
    source_images: SkippedImagesJson
    unmeasured: UnmeasuredJson
    assume: AssumeJson | None
    not_read: Sequence[NotReadJson]


class FitData(NamedTuple):
    """What the view of `measured` shows."""

    failures: Sequence[Failure]
    resources: FitCountsJson
    #: Within a group, the best model comes first.
    models: Sequence[ModelFit]
    problems: Sequence[ProblemLike]


class DescriptionData(NamedTuple):
    """What the view of `describe` shows."""

    desc: Records
    device: Device
    valid: bool
    #: None if the resource is invalid on any device.
    summary: SummaryJson | None
    #: The value of a catalog's column `pixels`, if the resource came from a file.
    pixels: str | None
