"""What `diff` says."""

import pyarrow.compute as pc

from .._arrow_columns import total
from .._words import CHANGE_KINDS, MEASURES, Json, bytes_text, counted, signed_bytes
from . import caveats, lists, verdicts
from .blocks import Block, Blocks, Table, Text


def diff_view(diff: Json, top: int, is_brief: bool) -> list[Block]:
    """Return the whole diff, or the brief form for a comment."""
    top = min(top, lists.BRIEF_ROWS) if is_brief else top
    limits = [*verdicts.growth_limits(diff), *verdicts.budgets(diff)]
    body = [*limits, *_old_and_new(diff)] if is_brief else [*_old_and_new(diff), *limits]
    body += [*_changed_folders(diff, top), *_changes(diff, top), *_unsized(diff, top)]
    body += lists.faults(diff["invalid"], diff["new_faults"]["invalid"], "Newly invalid", top)
    body += lists.problems(diff["problems"], "Newly unreadable", top)
    return verdicts.with_verdict(diff, diff["new_faults"], body, is_brief)


def _old_and_new(diff: Json) -> Blocks:
    old, new = diff["old"], diff["new"]
    left_out = (side["left_out"] + side["unreadable"] for side in (old, new))
    rows = caveats.byte_changes(old, new)
    rows.append(caveats.count_change("Counted", old["counted"], new["counted"]))
    rows.append(caveats.count_change("Left out", *left_out))
    yield Table(["", "Old", "New", "Change"], rows, "<>>>")
    doubtful = ("nvidia", *diff["unmeasured"]["gpus"])
    yield from caveats.models(gpu for gpu in new["heap_bytes_by_gpu"] if gpu in doubtful)
    yield from caveats.msaa(diff["unmeasured"])
    old_faults = sum(new[kind] - count for kind, count in diff["new_faults"].items())
    yield from caveats.count_lines({"Already invalid or unreadable in OLD": old_faults})
    yield from caveats.images(new["source_images"])
    yield from caveats.assumed(diff["assume"])


def _changed_folders(diff: Json, top: int) -> Blocks:
    folders = diff["by"]["folder"]
    if count := total(pc.not_equal(folders["growth_bytes"], 0)):
        measure = MEASURES[diff["measure"]] + verdicts.on_gpus(
            [diff["device"]["gpu"]], diff["measure"]
        )
        yield Text(f"By folder: the {measure}", "heading")
        rows = [
            [key, bytes_text(old_bytes), bytes_text(new_bytes), signed_bytes(growth_bytes)]
            for key, old_bytes, new_bytes, growth_bytes in lists.tuples(folders[: min(top, count)])
        ]
        yield Table(["Folder", "Old", "New", "Change"], rows, "n>>>")
        yield from lists.more(count, top)


def _changes(diff: Json, top: int) -> Blocks:
    title = "Change (est.)" if "heap" in diff["measure"] else "Change"
    headings = {"changed": f"Changed, with the same heap on {diff['device']['gpu']}"}
    for kind in CHANGE_KINDS:
        if len(changed := diff[kind]):
            growth = signed_bytes(total(changed["measured_growth_bytes"]))
            heading = headings.get(kind, kind.capitalize())
            yield Text(f"{heading}: {counted(len(changed), 'name')}, {growth}", "heading")
            rows = [
                [row["name"], row["reason"], signed_bytes(row["measured_growth_bytes"])]
                for row in changed[:top].to_pylist()
            ]
            yield Table(["Name", "What" if kind in CHANGE_KINDS[:2] else "Why", title], rows, "n<>")
            yield from lists.more(len(changed), top)


def _unsized(diff: Json, top: int) -> Blocks:
    if count := len(unsized := diff["unsized"]):
        heading = "Not counted as savings, because NEW may only have failed to size them"
        yield Text(f"{heading}: {counted(count, 'name')}", "heading")
        rows = [[name, bytes_text(old_bytes)] for name, old_bytes in lists.tuples(unsized[:top])]
        yield Table(["Name", "Old (est.)"], rows, "n>")
        yield from lists.more(count, top)
