"""What `diff` says."""

import pyarrow as pa
import pyarrow.compute as pc

from ..arrow_columns import total
from ..json_forms import ChangeJson, FolderChangeJson, UnsizedJson
from ..view_data import DiffData, rows_of
from ..words import MEASURES, bytes_text, counted, signed_bytes
from . import caveats, limits, lists, verdicts
from .blocks import Block, Blocks, Table, Text
from .moves import moves_sentence
from .totals import before_and_after, byte_change_rows, count_change_row


def diff_view(diff: DiffData, is_brief: bool) -> list[Block]:
    """Return the whole diff, or the form for a comment."""
    gpu_count = len(diff.new["heap_bytes_by_gpu"])
    unmet = limits.unmet_limits(diff.budgets, diff.limit, diff.measure, gpu_count)
    outcome = verdicts.verdict(diff.failures, diff.new_faults, unmet, are_faults_new=True)
    sentences = _sentences(diff, is_brief)
    if not is_brief:
        body = list(_body(diff, already_shown=[]))
        return verdicts.verdict_last(outcome, body, sentences, diff.not_read)

    body = list(_body(diff, already_shown=[cause.name for cause in diff.causes]))
    causes = verdicts.causes_table(diff.causes, "Change", signed_bytes)
    return verdicts.verdict_first(outcome, body, sentences, diff.not_read, causes)


def _sentences(diff: DiffData, is_brief: bool) -> list[Text]:
    """Return the sentences that go beside the verdict: the limits, and what moved."""
    sentences = [limits.growth_sentence(limit, diff.measure) for limit in diff.limits]
    sentences += [limits.budget_sentence(budget, diff.measure) for budget in diff.budgets]
    sentences = verdicts.failed_limits_first(sentences, diff.failures)
    if is_brief and not diff.limits:
        growth = f"{signed_bytes(diff.growth_bytes)} on {diff.device.gpu}"
        sentences.append(Text(f"In all, the {MEASURES['heap']} changed by {growth}."))
    if len(diff.moved):
        sentences.append(moves_sentence(diff.moved))
    return sentences


def _body(diff: DiffData, already_shown: list[str]) -> Blocks:
    """Yield the totals and the lists. Problems that are `already_shown` are omitted."""
    yield from _old_and_new_totals(diff)
    changes = list(_changes(diff))
    if changes:
        yield from _changed_folders(diff)
        yield from changes
    yield from _unsized(diff.unsized, diff.top)
    yield from lists.broken_rules(
        diff.invalid, diff.new_faults["invalid"], "Newly invalid", diff.top
    )
    yield from lists.problems(diff.problems, "Newly unreadable", diff.top, already_shown)


def _old_and_new_totals(diff: DiffData) -> Blocks:
    old = diff.old
    new = diff.new
    rows = byte_change_rows(old, new, diff.measure)
    rows.append(count_change_row("Resources", old["counted"], new["counted"]))
    old_left_out = old["left_out"] + old["unreadable"]
    new_left_out = new["left_out"] + new["unreadable"]
    if old_left_out or new_left_out:
        rows.append(count_change_row("Could not be sized", old_left_out, new_left_out))
    yield before_and_after(rows)

    yield from caveats.uncertain_models(new["heap_bytes_by_gpu"])
    yield from caveats.multisampled(diff.unmeasured)
    fault_count = new["invalid"] + new["unreadable"]
    new_fault_count = diff.new_faults["invalid"] + diff.new_faults["unreadable"]
    yield from caveats.count_line(
        "Already invalid or unreadable before", fault_count - new_fault_count
    )
    yield from caveats.source_images(new["source_images"])
    yield from caveats.assumptions(diff.assume, diff.measure)


def _changed_folders(diff: DiffData) -> Blocks:
    """List the folders that changed most, if more than one changed."""
    changed_count = total(pc.not_equal(diff.by_folder["growth_bytes"], pa.scalar(0)))
    if changed_count <= 1:
        return
    measure = MEASURES[diff.measure] + limits.on_gpus([diff.device.gpu], diff.measure)
    yield Text(f"By folder: the {measure}", "heading")
    shown = diff.by_folder[: min(diff.top, changed_count)]
    rows = [
        [
            folder["key"],
            bytes_text(folder["old_bytes"]),
            bytes_text(folder["new_bytes"]),
            signed_bytes(folder["growth_bytes"]),
        ]
        for folder in rows_of(shown, FolderChangeJson)
    ]
    yield Table(["Folder", "Before", "After", "Change"], rows, "n>>>")
    yield from lists.more(changed_count, diff.top)


def _changes(diff: DiffData) -> Blocks:
    """Yield a list for each kind of change. A resource that only moved is in none of them."""
    added = _without_moved(diff.added, diff.moved, "name")
    removed = _without_moved(diff.removed, diff.moved, "old_name")
    yield from _change_list(diff, added, "Added", "What")
    yield from _change_list(diff, removed, "Removed", "What")
    yield from _change_list(diff, diff.grew, "Grew", "Why")
    yield from _change_list(diff, diff.shrank, "Shrank", "Why")
    heading = f"Changed, with the same GPU memory on {diff.device.gpu}"
    yield from _change_list(diff, diff.changed, heading, "Why")


def _without_moved(changes: pa.Table, moved: pa.Table, name_column: str) -> pa.Table:
    """Drop the changes whose names are in a column of `moved`."""
    if not len(moved):
        return changes
    if len(moved) == len(changes):  # everything moved, so skip the search
        return changes[:0]
    is_moved = pc.is_in(changes["name"], moved[name_column].combine_chunks())
    return changes.filter(pc.invert(is_moved))


def _change_list(diff: DiffData, changes: pa.Table, heading: str, reason_title: str) -> Blocks:
    if not len(changes):
        return
    growth = signed_bytes(total(changes["measured_growth_bytes"]))
    yield Text(f"{heading}: {counted(len(changes), 'resource')}, {growth}", "heading")
    rows = [
        [change["name"], change["reason"], signed_bytes(change["measured_growth_bytes"])]
        for change in rows_of(changes[: diff.top], ChangeJson)
    ]
    growth_title = "Change (est.)" if limits.is_estimate(diff.measure) else "Change"
    yield Table(["Name", reason_title, growth_title], rows, "n<>")
    yield from lists.more(len(changes), diff.top)


def _unsized(unsized: pa.Table, top: int) -> Blocks:
    if not len(unsized):
        return
    heading = "Not counted as savings, because they may only have become unreadable"
    yield Text(f"{heading}: {counted(len(unsized), 'resource')}", "heading")
    rows = [
        [resource["name"], bytes_text(resource["old_heap_bytes"])]
        for resource in rows_of(unsized[:top], UnsizedJson)
    ]
    yield Table(["Name", "Before (est.)"], rows, "n>")
    yield from lists.more(len(unsized), top)
