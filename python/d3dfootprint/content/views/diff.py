"""What `diff` says."""

import collections
import itertools
import posixpath
from collections.abc import Iterator
from typing import Any

import pyarrow.compute as pc

from ..arrow_columns import total
from ..words import CHANGE_KINDS, MEASURES, Json, bytes_text, counted, signed_bytes
from . import caveats, lists, verdicts
from .blocks import Block, Blocks, Table, Text

_MOVES_SAMPLED = 1000


def diff_view(diff: Json, top: int, causes: list[Any], is_brief: bool) -> list[Block]:
    """Return the whole diff, or the form for a comment."""
    changes = list(_changes(diff, top))
    body = [*_old_and_new(diff), *(_changed_folders(diff, top) if changes else ()), *changes]
    body += _unsized(diff, top)
    body += lists.faults(diff["invalid"], diff["new_faults"]["invalid"], "Newly invalid", top)
    body += lists.problems(
        diff["problems"], "Newly unreadable", top, [x[0] for x in causes] * is_brief
    )
    sentences = [*verdicts.growth_limits(diff), *verdicts.budgets(diff)]
    if is_brief and not diff["limits"]:
        growth = f"{signed_bytes(diff['growth_bytes'])} on {diff['device']['gpu']}"
        sentences.append(Text(f"In all, the {MEASURES['heap']} changed by {growth}."))
    sentences += _moves(diff["moved"])
    why = verdicts.causes(causes, is_change=True)
    return verdicts.with_verdict(diff, diff["new_faults"], body, is_brief, sentences, why)


def _old_and_new(diff: Json) -> Blocks:
    old, new = diff["old"], diff["new"]
    rows = caveats.byte_changes(old, new)
    rows.append(caveats.count_change("Resources", old["counted"], new["counted"]))
    if any(left_out := [side["left_out"] + side["unreadable"] for side in (old, new)]):
        rows.append(caveats.count_change("Could not be sized", *left_out))
    yield Table(["", "Before", "After", "Change"], rows, "<>>>")
    yield from caveats.models(new["heap_bytes_by_gpu"])
    yield from caveats.msaa(diff["unmeasured"])
    old_faults = sum(new[kind] - count for kind, count in diff["new_faults"].items())
    yield from caveats.count_lines({"Already invalid or unreadable before": old_faults})
    yield from caveats.images(new["source_images"])
    yield from caveats.assumed(diff["assume"])


def _moves(moved: Any) -> Iterator[Text]:
    """Give all the moves one line, which names the change of folder that explains the most."""
    if count := len(moved):
        sample = lists.tuples(moved.take(list(range(0, count, count // _MOVES_SAMPLED + 1))))
        old, new = collections.Counter(itertools.starmap(_changed_starts, sample)).most_common(1)[
            0
        ][0]
        renamed = pc.utf8_replace_slice(moved["old_name"], 0, len(old), new)
        is_alike = pc.and_(pc.starts_with(moved["old_name"], old), pc.equal(renamed, moved["name"]))
        if (alike := total(is_alike)) == 1:
            ((old, new),) = lists.tuples(moved.filter(is_alike))
        elsewhere = f", and {count - alike:,} elsewhere" * (count > alike)
        text = f"{counted(alike, 'resource')} only moved or renamed{elsewhere}."
        yield Text(text, subject=f"{old or './'} -> {new or './'}")


def _changed_starts(old: str, new: str) -> tuple[str, str]:
    """Drop the last steps that two paths share."""
    shared = posixpath.commonprefix([f"/{old}"[::-1], f"/{new}"[::-1]]).rpartition("/")[0]
    return old[: len(old) - len(shared)], new[: len(new) - len(shared)]


def _changed_folders(diff: Json, top: int) -> Blocks:
    folders = diff["by"]["folder"]
    if (count := total(pc.not_equal(folders["growth_bytes"], 0))) > 1:
        measure = MEASURES[diff["measure"]] + verdicts.on_gpus(
            [diff["device"]["gpu"]], diff["measure"]
        )
        yield Text(f"By folder: the {measure}", "heading")
        rows = [
            [key, bytes_text(old_bytes), bytes_text(new_bytes), signed_bytes(growth_bytes)]
            for key, old_bytes, new_bytes, growth_bytes in lists.tuples(folders[: min(top, count)])
        ]
        yield Table(["Folder", "Before", "After", "Change"], rows, "n>>>")
        yield from lists.more(count, top)


def _changes(diff: Json, top: int) -> Blocks:
    title = "Change (est.)" if "heap" in diff["measure"] else "Change"
    headings = {"changed": f"Changed, with the same GPU memory on {diff['device']['gpu']}"}
    for kind in CHANGE_KINDS:
        changed = diff[kind]
        if len(diff["moved"]) and kind in ("added", "removed"):
            moved = diff["moved"]["name" if kind == "added" else "old_name"]
            changed = changed[: 0 if len(moved) == len(changed) else None]
            if len(changed):
                changed = changed.filter(
                    pc.invert(pc.is_in(changed["name"], moved.combine_chunks()))
                )
        if len(changed):
            growth = signed_bytes(total(changed["measured_growth_bytes"]))
            heading = headings.get(kind, kind.capitalize())
            yield Text(f"{heading}: {counted(len(changed), 'resource')}, {growth}", "heading")
            rows = [
                [row["name"], row["reason"], signed_bytes(row["measured_growth_bytes"])]
                for row in changed[:top].to_pylist()
            ]
            yield Table(["Name", "What" if kind in CHANGE_KINDS[:2] else "Why", title], rows, "n<>")
            yield from lists.more(len(changed), top)


def _unsized(diff: Json, top: int) -> Blocks:
    if count := len(unsized := diff["unsized"]):
        heading = "Not counted as savings, because they may only have become unreadable"
        yield Text(f"{heading}: {counted(count, 'resource')}", "heading")
        rows = [[name, bytes_text(old_bytes)] for name, old_bytes in lists.tuples(unsized[:top])]
        yield Table(["Name", "Before (est.)"], rows, "n>")
        yield from lists.more(count, top)
