"""What `diff` says."""

import posixpath
from typing import NamedTuple, TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrow_columns import python_values, total
from ..json_forms import FolderChangeJson, UnsizedJson
from ..view_data import DiffData, OldExcess, PairedNames, Replacement, json_rows
from ..words import MEASURE_TITLES, MEASURES, Measure, bytes_text, counted, signed_bytes
from . import caveats, limits, lists, verdicts
from .blocks import Block, Blocks, Table, Text
from .moves import moves_sentence, renames_sentence
from .totals import before_and_after, byte_change_rows, count_change_row, gpu_change_rows


class _ListedChange(TypedDict):
    """What `ChangeJson` and `Replacement` have in common, besides a name."""

    reason: str
    measured_growth_bytes: int


class _Unpaired(NamedTuple):
    """The `ChangeJson` rows of the names that are in no pair."""

    added: pa.Table
    removed: pa.Table


def diff_view(diff: DiffData, is_brief: bool) -> list[Block]:
    """Return the whole diff, or the form for a comment."""
    gpu_count = len(diff.new["heap_bytes_by_gpu"])
    unmet = limits.unmet_limits(diff.budgets, diff.limit, diff.measure, gpu_count)
    outcome = verdicts.verdict_sentence(diff.failures, diff.new_faults, unmet, are_faults_new=True)
    unpaired = _Unpaired(
        added=_without_paired(diff.added, diff.pairs, "name"),
        removed=_without_paired(diff.removed, diff.pairs, "old_name"),
    )
    sentences = _sentences(diff, unpaired)
    if not is_brief:
        body = list(_body(diff, unpaired, already_shown=[]))
        return verdicts.verdict_last(outcome, body, sentences, diff.not_read)

    causes = diff.blame.causes
    body = list(_body(diff, unpaired, already_shown=[cause.name for cause in causes]))
    table = verdicts.causes_table(causes, "Change", signed_bytes)
    return verdicts.verdict_first(outcome, body, sentences, diff.not_read, table)


def _sentences(diff: DiffData, unpaired: _Unpaired) -> list[Text]:
    """Return the sentences that go beside the verdict, the most important first."""
    sentences = [limits.growth_sentence(limit, diff.measure) for limit in diff.limits]
    sentences += _budget_sentences(diff)
    sentences = verdicts.failed_limits_first(sentences, diff.failures)
    sentences += verdicts.ignored_faults(diff.failures, diff.new_faults, are_faults_new=True)
    if not diff.limits:
        growth = signed_bytes(total(diff.by_folder["growth_bytes"])) + _on_first_gpu(diff)
        if len(diff.unsized):
            growth += ", apart from what could not be sized"
        sentences.append(Text(f"In all, the {MEASURES[diff.measure]} changed by {growth}."))
    if len(diff.pairs.moved):
        sentences.append(moves_sentence(diff.pairs.moved))
    if len(diff.pairs.renamed):
        sentences.append(renames_sentence(diff.pairs.renamed))
    sentences += _gains_and_savings(diff, unpaired)
    return sentences


def _budget_sentences(diff: DiffData) -> list[Text]:
    """Return a sentence for each budget. Those that this change is not to blame for come last."""
    old_excess_globs = {excess.glob for excess in diff.blame.old_excesses}
    sentences = []
    old_excesses = []
    for budget in diff.budgets:
        sentence = limits.budget_sentence(budget, diff.measure)
        if budget["exceeded_on"] and budget["glob"] in old_excess_globs:
            text = f"The total was already over the budget, and did not grow. {sentence.text}"
            old_excesses.append(sentence._replace(text=text))
        else:
            sentences.append(sentence)
    return sentences + old_excesses


def _on_first_gpu(diff: DiffData) -> str:
    return limits.on_gpus([diff.device.gpu], diff.measure)


def _gains_and_savings(diff: DiffData, unpaired: _Unpaired) -> list[Text]:
    """Give both halves of a change that goes both ways, since the causes show only what grew."""
    tables = [*unpaired, diff.pairs.replaced, diff.grew, diff.shrank, diff.changed]
    growth = np.concatenate([table["measured_growth_bytes"].to_numpy() for table in tables])
    gains = growth[growth > 0]
    savings = -growth[growth < 0]
    if len(gains) == 0 or len(savings) == 0:
        return []
    text = (
        f"{counted(len(gains), 'resource')} added {bytes_text(int(gains.sum()))}, and "
        f"{len(savings):,} saved {bytes_text(int(savings.sum()))}{_on_first_gpu(diff)}."
    )
    return [Text(text)]


def _body(diff: DiffData, unpaired: _Unpaired, already_shown: list[str]) -> Blocks:
    """Yield the totals and the lists. Problems that are `already_shown` are omitted."""
    yield from _old_and_new_totals(diff)
    changes = list(_changes(diff, unpaired))
    if changes:
        yield from _changed_folders(diff)
        yield from changes
    for excess in diff.blame.old_excesses:
        yield from _largest_under_budget(excess, diff.measure)
    yield from _unsized(diff.unsized, diff.top)
    yield from lists.invalid_resources(
        diff.invalid, diff.new_faults["invalid"], "Newly invalid", diff.top
    )
    yield from lists.problems(diff.problems, "Newly unreadable", diff.top, already_shown)


def _largest_under_budget(excess: OldExcess, measure: Measure) -> Blocks:
    yield Text("Largest under the budget", "heading", excess.glob)
    rows = [[name, what, bytes_text(size_bytes)] for name, what, size_bytes in excess.largest]
    yield Table(["Name", "What", MEASURE_TITLES[measure]], rows, "n<>")


def _old_and_new_totals(diff: DiffData) -> Blocks:
    old = diff.old
    new = diff.new
    rows = []
    if diff.measure == "min-heap":
        title = f"{MEASURE_TITLES[diff.measure]} (est.)"
        rows += gpu_change_rows(title, diff.old_budgeted_bytes, diff.new_budgeted_bytes)
    rows += byte_change_rows(old, new, diff.measure)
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
    measure = MEASURES[diff.measure] + _on_first_gpu(diff)
    yield Text(f"By folder: the {measure}", "heading")
    shown = diff.by_folder[: min(diff.top, changed_count)]
    yield from lists.subfolders_note(python_values(shown["key"]), diff.by_folder["key"])
    rows = [
        [
            folder["key"],
            bytes_text(folder["old_bytes"]),
            bytes_text(folder["new_bytes"]),
            signed_bytes(folder["growth_bytes"]),
        ]
        for folder in json_rows(shown, FolderChangeJson)
    ]
    yield Table(["Folder", "Before", "After", "Change"], rows, "n>>>")
    yield from lists.more(changed_count, diff.top)


def _changes(diff: DiffData, unpaired: _Unpaired) -> Blocks:
    """Yield a list for each kind of change. A resource that only moved is in none of them."""
    yield from _change_list(diff, unpaired.added, "Added", "What")
    yield from _change_list(diff, unpaired.removed, "Removed", "What")
    yield from _change_list(diff, diff.pairs.replaced, "Replaced", "Why")
    yield from _change_list(diff, diff.grew, "Grew", "Why")
    yield from _change_list(diff, diff.shrank, "Shrank", "Why")
    heading = f"Changed, with the same GPU memory on {diff.device.gpu}"
    yield from _change_list(diff, diff.changed, heading, "Why")


def _without_paired(changes: pa.Table, pairs: PairedNames, name_column: str) -> pa.Table:
    """Drop the changes whose names are in a column of any of the tables of pairs."""
    paired_names = pa.concat_tables([table.select([name_column]) for table in pairs])[name_column]
    if not len(paired_names):
        return changes
    if len(paired_names) == len(changes):  # everything is paired, so skip the search
        return changes[:0]
    is_paired = pc.is_in(changes["name"], paired_names.combine_chunks())
    return changes.filter(pc.invert(is_paired))


def _change_list(diff: DiffData, changes: pa.Table, heading: str, reason_title: str) -> Blocks:
    if not len(changes):
        return
    growth = signed_bytes(total(changes["measured_growth_bytes"]))
    yield Text(f"{heading}: {counted(len(changes), 'resource')}, {growth}", "heading")
    shown = changes[: diff.top]
    rows = [
        [name, change["reason"], signed_bytes(change["measured_growth_bytes"])]
        for name, change in zip(_names_of(shown), json_rows(shown, _ListedChange), strict=True)
    ]
    growth_title = "Change (est.)" if limits.is_estimate(diff.measure) else "Change"
    yield Table(["Name", reason_title, growth_title], rows, "n<>")
    yield from lists.more(len(changes), diff.top)


def _names_of(changes: pa.Table) -> list[str]:
    """Return each name or, for a replacement, text such as "props/rock.tga -> rock.dds"."""
    if "old_name" not in changes.column_names:
        return python_values(changes["name"])
    return [
        f"{row['old_name']} -> {posixpath.basename(row['name'])}"
        for row in json_rows(changes, Replacement)
    ]


def _unsized(unsized: pa.Table, top: int) -> Blocks:
    if not len(unsized):
        return
    heading = "Not counted as savings, because they may only have become unreadable"
    yield Text(f"{heading}: {counted(len(unsized), 'resource')}", "heading")
    rows = [
        [resource["name"], bytes_text(resource["old_heap_bytes"])]
        for resource in json_rows(unsized[:top], UnsizedJson)
    ]
    yield Table(["Name", "Before (est.)"], rows, "n>")
    yield from lists.more(len(unsized), top)
