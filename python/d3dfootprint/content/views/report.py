"""What `report` says."""

from typing import NamedTuple

import pyarrow as pa

from ..arrow_columns import total
from ..json_forms import BytesByGpu, GroupJson, MaxSizeJson, ReportCountsJson
from ..view_data import ReportData, json_rows
from ..words import (
    BYTE_TITLES,
    MEASURE_TITLES,
    MEASURES,
    Measure,
    bytes_text,
    counted,
    measures_in_order,
)
from . import caveats, limits, lists, verdicts
from .blocks import Block, Blocks, Table, Text
from .totals import gpus_by_value
from .waste import savings


class Total(NamedTuple):
    """One of the figures at the top of a report."""

    kind: str
    amount: str
    meaning: str


def report_view(report: ReportData, is_brief: bool) -> list[Block]:
    """Return the whole report, or the form for a comment."""
    outcome = verdict(report)
    sentences = verdicts.failed_limits_first(budget_sentences(report), report.failures)
    sentences += verdicts.ignored_faults(report.failures, report.resources)
    if not is_brief:
        body = list(_body(report, already_shown=[]))
        return verdicts.verdict_last(outcome, body, sentences, report.not_read)

    if not report.budgets:
        gpu = report.device.gpu
        size = bytes_text(report.budgeted_bytes_by_gpu[gpu]) + limits.on_gpus([gpu], report.measure)
        sentences.append(Text(f"The {MEASURES[report.measure]} is {size}."))
    body = list(_body(report, already_shown=[cause.name for cause in report.causes]))
    causes = verdicts.causes_table(report.causes, MEASURE_TITLES[report.measure], bytes_text)
    return verdicts.verdict_first(outcome, body, sentences, report.not_read, causes)


def verdict(report: ReportData) -> Text:
    """Say whether the report passed, and if not, why."""
    gpu_count = len(report.totals["heap_bytes_by_gpu"])
    unmet = limits.unmet_limits(report.budgets, None, report.measure, gpu_count)
    return verdicts.verdict_sentence(report.failures, report.resources, unmet)


def budget_sentences(report: ReportData) -> list[Text]:
    """Return a sentence for each budget."""
    return [limits.budget_sentence(budget, report.measure) for budget in report.budgets]


def totals(report: ReportData) -> list[Total]:
    """Return each kind of total, starting with the one that budgets apply to."""
    rows = []
    for measure in measures_in_order(report.measure):
        if measure == "texels":
            meaning = "pixel data, with no padding"
            rows.append(_same_on_any_gpu(report, measure, report.totals["texel_bytes"], meaning))
        elif measure == "upload":
            meaning = "staging buffers, with padded rows"
            rows.append(_same_on_any_gpu(report, measure, report.totals["upload_bytes"], meaning))
        elif measure == "heap":
            rows += _on_each_gpu(report, measure, report.totals["heap_bytes_by_gpu"])
        else:
            rows += _on_each_gpu(report, measure, report.budgeted_bytes_by_gpu)
    return rows


def _same_on_any_gpu(report: ReportData, measure: Measure, size_bytes: int, meaning: str) -> Total:
    if report.assume:
        meaning += ", if your assumptions hold"
    elif report.source_images["assumed"]:
        meaning += ", if source images stay uncompressed"
    else:
        meaning = f"exact: {meaning}"
    return Total(MEASURE_TITLES[measure], bytes_text(size_bytes), meaning)


def _on_each_gpu(report: ReportData, measure: Measure, bytes_by_gpu: BytesByGpu) -> list[Total]:
    """Return a total for each distinct figure."""
    exactness = "an estimate" if report.totals["heap_is_estimate"] else "exact"
    amounts = {gpu: bytes_text(size_bytes) for gpu, size_bytes in bytes_by_gpu.items()}
    return [
        Total(MEASURE_TITLES[measure], amount, f"{exactness} on {gpu_names}")
        for amount, gpu_names in gpus_by_value(amounts).items()
    ]


def what_is_counted(report: ReportData) -> Blocks:
    """Say what the totals hold, what they leave out, and what they assume."""
    counts = report.resources
    yield _counts_sentence(counts)
    yield from caveats.uncertain_models(report.totals["heap_bytes_by_gpu"])
    yield from caveats.count_line(
        "Invalid, but counted because some GPUs allow them", counts["invalid"] - counts["left_out"]
    )
    yield from caveats.count_line(
        "Basis Universal textures, sized as their transcode target", counts["transcoded"]
    )
    yield from caveats.count_line(
        "Not in the upload size, because Direct3D cannot copy them from a buffer in one piece",
        counts["without_footprint"],
    )
    yield from caveats.multisampled(report.unmeasured)
    yield from caveats.source_images(report.source_images)
    yield from caveats.assumptions(report.assume, report.measure)
    if report.max_size is not None:
        yield from _dropped_mips(report.max_size)


def _body(report: ReportData, already_shown: list[str]) -> Blocks:
    """Yield all but the verdict and the budgets. Problems that are `already_shown` are omitted."""
    yield Table(["", "", ""], [tuple(row) for row in totals(report)], "<><")
    yield from what_is_counted(report)
    for name, groups in report.by.items():
        was_asked_for = name not in ("folder", "format")
        if was_asked_for or len(groups) > 1:
            yield from _totals_by(name, groups, report.top)
    yield from _section("Largest", lists.resources_with_heap(report.largest))
    yield from _section("Waste", savings(report))
    yield from lists.invalid_resources(
        report.invalid, report.resources["invalid"], "Invalid", report.top
    )
    yield from lists.problems(report.problems, "Unreadable", report.top, already_shown)


def _section(heading: str, blocks: Blocks) -> Blocks:
    """Put a heading above some blocks, unless there are none."""
    content = list(blocks)
    if content:
        yield Text(heading, "heading")
        yield from content


def _counts_sentence(counts: ReportCountsJson) -> Text:
    start = f"{counted(counts['counted'], 'resource')} counted"
    unreadable = counts["unreadable"]
    invalid = counts["left_out"]
    if not unreadable and not invalid:
        return Text(f"{start}.")
    return Text(
        f"{start}; {unreadable + invalid:,} left out "
        f"({unreadable:,} unreadable, {invalid:,} invalid on any device)."
    )


def _dropped_mips(effect: MaxSizeJson) -> Blocks:
    limit = f"{effect['max_size']} texels"
    yield Text(
        f"These figures leave out the mips above {limit} a side. "
        f"With all mips the GPU memory is an estimated {bytes_text(effect['uncapped_heap_bytes'])}."
    )
    yield from caveats.still_larger(effect, limit)


def _totals_by(name: str, groups: pa.Table, top: int) -> Blocks:
    """List the `top` largest groups, and one row for all the others."""
    if len(groups) <= top + 1:  # a row for the others would save no room
        shown = json_rows(groups, GroupJson)
    else:
        shown = [*json_rows(groups[:top], GroupJson), _as_one_group(groups[top:])]
    yield Text(f"By {name}", "heading")
    if name == "folder":
        yield from lists.subfolders_note([group["key"] for group in shown], groups["key"])
    titles = ["", "Resources", *BYTE_TITLES.values()]
    yield Table(titles, [_group_cells(group) for group in shown], "n>>>>")


def _as_one_group(groups: pa.Table) -> GroupJson:
    return GroupJson(
        key=f"({len(groups):,} others)",
        resources=total(groups["resources"]),
        texel_bytes=total(groups["texel_bytes"]),
        upload_bytes=total(groups["upload_bytes"]),
        heap_bytes=total(groups["heap_bytes"]),
        saved_at_4kb_bytes=total(groups["saved_at_4kb_bytes"]),
    )


def _group_cells(group: GroupJson) -> list[str]:
    return [
        group["key"] if group["key"] else "(none)",
        f"{group['resources']:,}",
        bytes_text(group["heap_bytes"]),
        bytes_text(group["texel_bytes"]),
        bytes_text(group["upload_bytes"]),
    ]
