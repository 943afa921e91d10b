"""The JSON forms of the results, and their parts, as types. docs/cli.md is the users' reference.

A texture's heap bytes and saved bytes are estimates. They are for the first GPU, unless the key
ends in `by_gpu`. A resource that is "left out" could not be sized, so no total includes it.
"""

from typing import TypedDict

#: A number of bytes for the name of each chosen GPU.
BytesByGpu = dict[str, int]
#: The value of each field of `Device`.
DeviceJson = dict[str, str | int | bool]


# What was read


class ProblemJson(TypedDict):
    """A file, a folder or a row that could not be read."""

    name: str
    message: str
    #: How many files or rows it covers.
    count: int


class NotReadJson(TypedDict):
    """The files with one extension that we do not read."""

    extension: str
    files: int
    file_bytes: int


class SkippedImagesJson(TypedDict):
    """The source images that are not counted, because a DDS or KTX2 file is beside each."""

    skipped: int


class SourceImagesJson(TypedDict):
    """How many source images are counted as `assumed` textures, and how many are `skipped`."""

    assumed: int
    skipped: int


class CountsJson(TypedDict):
    """How many resources one source has."""

    #: Those in the totals. That includes the invalid ones that some device allows.
    counted: int
    invalid: int
    #: Those that are invalid on any device.
    left_out: int
    unreadable: int


class BrokenRuleJson(TypedDict):
    """A rule, and the resources that break it."""

    rule: str
    #: What is wrong with the first of `names`, and how to fix it.
    fix: str
    resources: int
    left_out: int
    #: The first 1,000.
    names: list[str]


# Totals and what-ifs


class TotalsJson(TypedDict):
    """The bytes of all the resources that are counted."""

    texel_bytes: int
    upload_bytes: int
    heap_bytes: int
    heap_is_estimate: bool
    heap_bytes_by_gpu: BytesByGpu


class SizeCapJson(TotalsJson):
    """The totals that a report would have with one value of the option `max_size`."""

    max_size: int


class UnmeasuredJson(TypedDict):
    """The parts of the estimate that no real driver has confirmed."""

    gpus: list[str]
    msaa_resources: int


class StillLargerJson(TypedDict):
    """The textures that a `max_size` could not shrink enough."""

    still_larger: int
    #: Those of them that have no mips to drop.
    without_mips: int


class MaxSizeJson(StillLargerJson):
    """What the option `max_size` changed."""

    max_size: int
    uncapped_heap_bytes: int


class AssumedTotalsJson(TotalsJson):
    """The totals without, or with, the what-ifs."""

    left_out: int


class AssumeJson(StillLargerJson):
    """What the option `assume` changed."""

    #: How many resources an assumption matched.
    resources: int
    before: AssumedTotalsJson
    after: AssumedTotalsJson


# Limits. Their bytes are of the kind that `measure` chooses.


class LimitVerdictJson(TypedDict):
    """Whether a budget or a growth limit is met."""

    #: How many resources under the limit could not be sized.
    left_out: int
    #: True if it is exceeded on some GPU, or if anything is left out.
    exceeded: bool
    exceeded_on: list[str]


class BudgetJson(LimitVerdictJson):
    """One budget, and how much of it is used."""

    #: None for a budget on everything.
    glob: str | None
    budget_bytes: int
    resources: int
    #: The largest of `used_bytes_by_gpu`.
    used_bytes: int
    used_bytes_by_gpu: BytesByGpu


class BudgetSummaryJson(TypedDict):
    """All the budgets at once."""

    #: The smallest budget that has no glob.
    budget_bytes: int | None
    #: True if any budget is.
    exceeded: bool


class GrowthLimitJson(LimitVerdictJson):
    """One growth limit, and the growth that was found."""

    allowed_bytes: int
    allowed_bytes_by_gpu: BytesByGpu
    growth_bytes_by_gpu: BytesByGpu


# Rows of the long lists. A result holds each list as an Arrow table with these columns.


class ResourceJson(TypedDict):
    """What every list of resources starts with."""

    name: str
    #: Such as "512x512[6]".
    size: str
    format: str


class SizedResourceJson(ResourceJson):
    """A resource with all its sizes."""

    mip_levels: int
    texel_bytes: int
    upload_bytes: int
    heap_bytes: int
    heap_is_estimate: bool
    saved_at_4kb_bytes: int
    small_tile_count: int


class HeapResourceJson(ResourceJson):
    """A resource with its heap bytes."""

    heap_bytes: int


class UncompressedTextureJson(HeapResourceJson):
    """A large texture that a BC format would shrink."""

    bc_format: str
    #: Its size with the sides rounded up to multiples of 4, as a BC format needs.
    bc_size: str
    saved_as_bc_bytes: int


class MeasuredResourceJson(ResourceJson):
    """A resource whose estimate differs from the size that a driver gave it."""

    measured_bytes: int
    estimated_bytes: int
    #: A fraction of the measurement. It is positive when the estimate is too high.
    error: float


class GroupJson(TypedDict):
    """The totals of one folder, one format, or one value of a `by` column."""

    key: str
    resources: int
    texel_bytes: int
    upload_bytes: int
    heap_bytes: int
    saved_at_4kb_bytes: int


class FolderSavingJson(TypedDict):
    """What 4KB alignment would save in one folder."""

    key: str
    saved_at_4kb_bytes: int


class FolderChangeJson(TypedDict):
    """How one folder changed, in the bytes that `measure` chooses."""

    key: str
    old_bytes: int
    new_bytes: int
    growth_bytes: int


class ChangeJson(TypedDict):
    """How the resources with one name changed."""

    name: str
    #: None if that side has no resource of this name.
    old_heap_bytes: int | None
    new_heap_bytes: int | None
    growth_bytes: int
    #: The growth in the bytes that `measure` chooses.
    measured_growth_bytes: int
    reason: str


class MoveJson(TypedDict):
    """A resource that was only moved or renamed."""

    old_name: str
    name: str


class UnsizedJson(TypedDict):
    """A name that seems gone or smaller, but may only have become unreadable or invalid."""

    name: str
    old_heap_bytes: int


# The results


class ResultJson(TypedDict):
    """What every result starts with."""

    version: int
    passed: bool
    #: Which of "invalid", "unreadable" and "budget" made it fail.
    failures: list[str]


class ReportCountsJson(CountsJson):
    """How many resources a report has."""

    #: Basis Universal textures, which are sized as their transcode target.
    transcoded: int
    #: Those that are counted, but have no upload size.
    without_footprint: int


class UncompressedJson(TypedDict):
    """What BC formats would save."""

    textures: int
    saved_bytes: int
    largest: list[UncompressedTextureJson]


class WithoutMipsJson(TypedDict):
    """The large textures that have no mips."""

    textures: int
    heap_bytes: int
    largest: list[HeapResourceJson]


class WasteJson(TypedDict):
    """The memory that a team could get back."""

    uncompressed: UncompressedJson
    without_mips: WithoutMipsJson
    #: What 4KB alignment would save, on how many `textures`, and where.
    saved_at_4kb_bytes: int
    textures: int
    by_folder: list[FolderSavingJson]
    largest: list[SizedResourceJson]
    #: How many textures are a little too large for 4KB alignment, and the `nearest` of them.
    near_misses: int
    nearest: list[SizedResourceJson]
    #: What 64KB alignment of small MSAA textures would save.
    saved_msaa_bytes: int


class ReportJson(ResultJson):
    """`report --json`."""

    device: DeviceJson
    measure: str
    resources: ReportCountsJson
    excluded: int
    source_images: SourceImagesJson
    totals: TotalsJson
    unmeasured: UnmeasuredJson
    budget: BudgetSummaryJson | None
    budgets: list[BudgetJson]
    max_size: MaxSizeJson | None
    assume: AssumeJson | None
    by: dict[str, list[GroupJson]]
    largest: list[SizedResourceJson]
    waste: WasteJson
    size_caps: list[SizeCapJson]
    invalid: list[BrokenRuleJson]
    problems: list[ProblemJson]
    not_read: list[NotReadJson]
    notes: list[str]


class DiffSideJson(CountsJson, TotalsJson):
    """The counts and totals of the old or the new side."""

    excluded: int
    source_images: SourceImagesJson


class FaultCountsJson(TypedDict):
    """How many resources are invalid, and how many are unreadable."""

    invalid: int
    unreadable: int


class DiffJson(ResultJson):
    """`diff --json`."""

    device: DeviceJson
    measure: str
    old: DiffSideJson
    new: DiffSideJson
    unmeasured: UnmeasuredJson
    #: How much the heap grew.
    growth_bytes: int
    #: The tightest of `limits`.
    limit: GrowthLimitJson | None
    limits: list[GrowthLimitJson]
    budget: BudgetSummaryJson | None
    budgets: list[BudgetJson]
    assume: AssumeJson | None
    #: The only key is "folder".
    by: dict[str, list[FolderChangeJson]]
    unsized: list[UnsizedJson]
    added: list[ChangeJson]
    removed: list[ChangeJson]
    grew: list[ChangeJson]
    shrank: list[ChangeJson]
    #: The names whose heap bytes are the same, but whose other sizes are not.
    changed: list[ChangeJson]
    #: These are in `added` and `removed` too.
    moved: list[MoveJson]
    #: The faults that the old side did not have. `invalid` and `problems` list only these.
    new_faults: FaultCountsJson
    invalid: list[BrokenRuleJson]
    problems: list[ProblemJson]
    not_read: list[NotReadJson]
    notes: list[str]


class ExportCountsJson(FaultCountsJson):
    """How many resources `export` wrote, including the invalid ones."""

    written: int


class ExportJson(ResultJson):
    """The result of `export`."""

    device: DeviceJson
    resources: ExportCountsJson
    source_images: SkippedImagesJson
    unmeasured: UnmeasuredJson
    assume: AssumeJson | None
    problems: list[ProblemJson]
    not_read: list[NotReadJson]


class FitCountsJson(FaultCountsJson):
    """How many rows `measured` compared. The invalid and unreadable ones are not among them."""

    compared: int


class ModelErrorsJson(TypedDict):
    """How well one GPU's model fits one group of rows."""

    #: The value of the `by` column, or None without that option.
    group: str | None
    gpu: str
    #: Whether the model was fitted to sizes from real drivers.
    is_measured: bool
    rows: int
    exact_rows: int
    rows_within_10_percent: int
    mean_error: float
    total_error: float


class ModelJson(ModelErrorsJson):
    """A model's errors, and the rows that it fits worst."""

    worst: list[MeasuredResourceJson]


class FitJson(ResultJson):
    """`measured --json`."""

    resources: FitCountsJson
    models: list[ModelJson]
    problems: list[ProblemJson]


class SummaryJson(TypedDict):
    """The result of `analyze` for one resource. docs/api.md explains each field."""

    texel_bytes: int
    copyable_bytes: int
    allocation_bytes: int
    min_allocation_bytes: int
    tile_count: int
    resolved_alignment: int
    min_alignment: int
    small_tile_count: int
    subresource_count: int
    resolved_mip_levels: int
    standard_mips: int
    packed_mips: int
    tile_width: int
    tile_height: int
    tile_depth: int
    allocation_is_exact: bool
    tile_count_is_exact: bool
    has_footprint: bool
    valid: bool


class DescriptionJson(ResultJson):
    """The result of `describe`."""

    device: DeviceJson
    valid: bool
    #: None if the resource is invalid on any device.
    summary: SummaryJson | None
