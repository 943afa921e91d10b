"""What each result says, as blocks. A brief view, for a comment, has the verdict first."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from .._words import counted
from ..device import DEFAULT_DEVICE
from .blocks import Block, Table, Text
from .options import MEASURES, gpu_basis
from .tables import SHAPE, described, total
from .wording import CHANGE_KINDS, MSAA_NOTE, Json, bytes_text, series, signed_bytes

if TYPE_CHECKING:
    from ..files.catalog import Catalog, Problem
    from .changes import Diff
    from .exports import Export
    from .fit import Fit
    from .memory import Report
    from .results import Result

Blocks = Iterator[Block]

_BYTE_TITLES = {"texel_bytes": "Texels", "upload_bytes": "Upload", "heap_bytes": "Heap (est.)"}
_BRIEF_ROWS, _CATALOG_ROWS = 5, 10


def report_view(report: Report, top: int, is_brief: bool) -> list[Block]:
    if is_brief:
        top = min(top, _BRIEF_ROWS)
        body = [*_budgets(report), Table(["", "Total", ""], totals(report), "<><"), *_basis(report)]
        body += _groups("folder", report.by["folder"], top)
    else:
        body = [Table(["", "", ""], totals(report), "<><"), *report_summary(report)]
        for name, groups in report.by.items():
            body += _groups(name, groups, top)
        body += [Text("Largest", "heading"), *_resources(report.largest, heap_bytes="Heap (est.)")]
        body += [Text("Waste", "heading"), *waste(report)]
    body += _faults(report.invalid, report.resources["invalid"], "Invalid", top)
    body += _problems(report.problems, "Unreadable", top)
    return _with_verdict(verdict(report, report.resources), body, is_brief)


def diff_view(diff: Diff, top: int, is_brief: bool) -> list[Block]:
    top = min(top, _BRIEF_ROWS) if is_brief else top
    limits = [*_growth_limit(diff), *_budgets(diff)]
    body = [*limits, *_old_and_new(diff)] if is_brief else [*_old_and_new(diff), *limits]
    body += [*_changed_folders(diff, top), *_changes(diff, top)]
    body += _faults(diff.invalid, diff.new_faults["invalid"], "Newly invalid", top)
    body += _problems(diff.problems, "Newly unreadable", top)
    return _with_verdict(verdict(diff, diff.new_faults, "newly "), body, is_brief)


def export_view(export: Export) -> list[Block]:
    body = [*_images(export.source_images), *_assumed(export.assume)]
    if export.device.gpu != DEFAULT_DEVICE.gpu:  # a plain run in a pipeline stays silent
        body += [*_models(export.unmeasured["gpus"]), *_msaa(export.unmeasured)]
    if invalid := export.resources["invalid"]:
        body.append(
            Text(f"{counted(invalid, 'invalid resource')} written with valid false and sizes of 0.")
        )
    return [verdict(export, export.resources), *body]


def fit_view(fit: Fit, is_brief: bool) -> list[Block]:
    left_out = fit.resources["invalid"] + fit.resources["unreadable"]
    body: list[Block] = [
        Text(f"{counted(fit.resources['compared'], 'row')} compared; {left_out:,} left out.")
    ]
    for group in dict.fromkeys(model["group"] for model in fit.models):
        models = [model for model in fit.models if model["group"] == group]
        if group is not None:
            body.append(Text(counted(models[0]["rows"], "row"), "heading", group or "(none)"))
        rows = [
            [
                each["gpu"] + ("" if each["is_measured"] else " (unmeasured)"),
                *(
                    _share(each[key], each["rows"])
                    for key in ("exact_rows", "rows_within_10_percent")
                ),
                f"{each['mean_error']:.1%}",
                f"{each['total_error']:+.1%}",
            ]
            for each in models
        ]
        body.append(Table(["Model", "Exact", "Within 10%", "Mean error", "Total"], rows, "<>>>>"))
        best = [m["gpu"] for m in models if m["mean_error"] == models[0]["mean_error"]]
        body.append(Text(f"Best fit: {series(best)}."))
        for model in models[: 1 if is_brief else None]:
            if len(worst := model["worst"]):
                body.append(Text(f"Worst rows of {model['gpu']}", "heading"))
                body += _resources(
                    worst, measured_bytes="Measured", estimated_bytes="Estimate", error="Error"
                )
    body += _problems(fit.problems, "Left out", _CATALOG_ROWS)
    return _with_verdict(verdict(fit, fit.resources), body, is_brief)


def catalog_view(catalog: Catalog) -> list[Block]:
    part = catalog[:_CATALOG_ROWS]._part()
    first = pa.table(
        {"name": part.names} | {name: part.descs[name] for name in (*SHAPE, "mip_levels")}
    )
    return [
        Text(f"{counted(len(catalog), 'resource')}, {counted(len(catalog.problems), 'problem')}."),
        *_resources(described(first, "mip_levels"), mip_levels="Mips"),
        *_more(len(catalog), _CATALOG_ROWS),
        *_problems(catalog.problems, "Problems", _CATALOG_ROWS),
    ]


def verdict(result: Result, counts: Mapping[str, int], newly: str = "") -> Text:
    if result.passed:
        return Text("Passed.", "pass")
    faults = [kind for kind in result.failures if kind != "budget"]
    reasons = [counted(counts[kind], f"{newly}{kind} resource") for kind in faults]
    if "budget" in result.failures:
        reasons += _unmet_limits(vars(result))
    return Text(f"Failed: {'; '.join(reasons)}.", "fail")


def _unmet_limits(fields: Json) -> Iterator[str]:
    def not_met(subject: str, limits: list[Json]) -> str:
        gpus = dict.fromkeys(gpu for each in limits for gpu in each["exceeded_on"])
        return f"{subject} not met{_on(list(gpus), fields['measure'])}"

    if (limit := fields.get("limit")) and limit["exceeded"]:
        yield not_met("the growth limit is", [limit])
    budgets = fields["budgets"]
    if failed := [each for each in budgets if each["exceeded"]]:
        some = f"{len(failed)} of {len(budgets)} budgets {'is' if len(failed) == 1 else 'are'}"
        yield not_met("the budget is" if len(budgets) == 1 else some, failed)


def _with_verdict(verdict: Text, body: list[Block], is_brief: bool) -> list[Block]:
    """In a terminal the last line is the one that is seen."""
    if is_brief:
        return [verdict, *body]
    return [*body, Text(""), verdict] if verdict.tone == "fail" else body


def totals(report: Report) -> list[tuple[str, str, str]]:
    """Each kind of bytes, its amount and what it means."""
    sums = report.totals
    exactness = "an estimate" if sums["heap_is_estimate"] else "exact"
    basis = "partly assumed" if report.source_images["assumed"] or report.assume else "exact"
    heap = f"{exactness}: GPU memory on {report.device.gpu}, with alignment"
    return [
        ("Texels", bytes_text(sums["texel_bytes"]), f"{basis}: the pixels alone"),
        ("Upload", bytes_text(sums["upload_bytes"]), f"{basis}: staging buffers, with padded rows"),
        ("Heap", bytes_text(sums["heap_bytes"]), heap),
    ]


def report_summary(report: Report) -> list[Block]:
    return [*_basis(report), *_budgets(report)]


def _basis(report: Report) -> Blocks:
    """What the totals do and do not hold."""
    counts, capping = report.resources, report.max_size
    rows = [
        [gpu, bytes_text(size), gpu_basis(gpu)]
        for gpu, size in report.totals["heap_bytes_by_gpu"].items()
    ]
    yield Table(["GPU", "Heap (est.)", "Model"], rows, "<><")
    left_out = counts["left_out"] + counts["unreadable"]
    text = f"{counted(counts['counted'], 'resource')} counted; {left_out:,} left out"
    causes = f" ({counts['unreadable']:,} unreadable, {counts['left_out']:,} invalid on any device)"
    yield Text(f"{text}{causes if left_out else ''}.")
    allowed = counts["invalid"] - counts["left_out"]
    yield from _counts(
        {
            "Counted although invalid, as a device option would allow them": allowed,
            "Basis Universal, sized as its transcode target": counts["transcoded"],
            "Not in the upload bytes, having no footprint": counts["without_footprint"],
        }
    )
    yield from _msaa(report.unmeasured)
    yield from _images(report.source_images)
    yield from _assumed(report.assume)
    if capping:
        yield Text(
            f"These figures are with top mips above {capping['max_size']} texels a side dropped. "
            f"With all mips the heap is an estimated {bytes_text(capping['uncapped_heap_bytes'])}."
        )
        yield from _unshrunk(capping, f"{capping['max_size']} texels")


def _counts(lines: Mapping[str, int]) -> Blocks:
    return (Text(f"{line}: {count:,}.") for line, count in lines.items() if count)


def _models(gpus: Sequence[str]) -> Blocks:
    return (Text(f"The model of {gpu} is {gpu_basis(gpu)}.") for gpu in gpus)


def _msaa(unmeasured: Json) -> Blocks:
    return _counts({f"Multisampled ({MSAA_NOTE})": unmeasured["msaa_resources"]})


def _images(counts: Json) -> Blocks:
    lines = {
        "assumed": "Source images, by default assumed to be uncompressed with a full mip chain",
        "skipped": "Source images not counted, as a DDS or KTX2 file is beside each",
    }
    return _counts({line: counts.get(key, 0) for key, line in lines.items()})


def _unshrunk(counts: Json, size: str) -> Blocks:
    flat, others = counts["without_mips"], counts["still_larger"] - counts["without_mips"]
    return _counts(
        {
            f"Still above {size}, as they have no mips to drop": flat,
            f"Still above {size}, for want of a valid smaller mip": others,
        }
    )


def _assumed(assume: Json | None) -> Blocks:
    if assume:
        yield Text(
            f"These figures are with assumptions about {counted(assume['resources'], 'resource')}."
        )
        before, after = assume["before"], assume["after"]
        rows = _byte_changes(before, after)
        if before["left_out"] or after["left_out"]:
            rows.append(_count_change("Left out", before["left_out"], after["left_out"]))
        yield Table(["", "Before", "After", "Change"], rows, "<>>>")
        yield from _unshrunk(assume, "their assumed max_size")


def _byte_changes(old: Json, new: Json) -> list[list[str]]:
    pairs = {title: (old[key], new[key]) for key, title in _BYTE_TITLES.items()}
    if "heap_bytes_by_gpu" in new:
        del pairs["Heap (est.)"]
        for gpu, size in new["heap_bytes_by_gpu"].items():
            pairs[f"Heap (est.), {gpu}"] = old["heap_bytes_by_gpu"][gpu], size
    return [
        [title, bytes_text(a), bytes_text(b), signed_bytes(b - a)]
        for title, (a, b) in pairs.items()
    ]


def _count_change(title: str, old: int, new: int) -> list[str]:
    return [title, f"{old:,}", f"{new:,}", f"{new - old:+,}"]


def _on(gpus: Sequence[str], measure: str) -> str:
    return f" on {series(gpus)}" if gpus and "heap" in measure else ""


def _undercount(left_out: int) -> str:
    return (
        f"{counted(left_out, 'resource')} could not be sized, so the total is too low. "
        "Fix what is left out, or exclude it."
    )


def _budgets(result: Report | Diff) -> Blocks:
    subject = f"The {MEASURES[result.measure]}"
    for budget in sorted(result.budgets, key=lambda each: not each["exceeded"]):
        limit, used = budget["budget_bytes"], budget["used_bytes_by_gpu"]
        gpus_by_margin: dict[int, list[str]] = {}
        for gpu in budget["exceeded_on"] or [g for g in used if used[g] == budget["used_bytes"]]:
            gpus_by_margin.setdefault(abs(used[gpu] - limit), []).append(gpu)
        margins = ", ".join(
            f"by {bytes_text(margin)}{_on(gpus, result.measure)}"
            for margin, gpus in gpus_by_margin.items()
        )
        side = "over" if budget["exceeded"] else "within"
        text = f"{subject} is {side} the budget of {bytes_text(limit)}, {margins}."
        if budget["left_out"] and budget["exceeded_on"]:
            text += " Not everything is counted, so it may be further over."
        elif budget["left_out"]:
            text = f"The budget of {bytes_text(limit)} fails: {_undercount(budget['left_out'])}"
        yield Text(text, "fail" if budget["exceeded"] else "pass", budget["glob"])


def _growth_limit(diff: Diff) -> Blocks:
    if not (limit := diff.limit):
        return
    grown, allowed = limit["growth_bytes_by_gpu"], limit["allowed_bytes_by_gpu"]
    if limit["left_out"] and not limit["exceeded_on"]:
        size = bytes_text(limit["allowed_bytes"])
        yield Text(
            f"The growth limit of {size} fails: in NEW, {_undercount(limit['left_out'])}", "fail"
        )
        return
    closest = max(grown, key=lambda gpu: grown[gpu] - allowed[gpu])
    gpus_by_figures: dict[tuple[int, int], list[str]] = {}
    for gpu in limit["exceeded_on"] or [closest]:
        gpus_by_figures.setdefault((grown[gpu], allowed[gpu]), []).append(gpu)
    for (growth_bytes, allowed_bytes), gpus in gpus_by_figures.items():
        yield Text(
            f"The {MEASURES[diff.measure]} changed by {signed_bytes(growth_bytes)}"
            f"{_on(gpus, diff.measure)}, {'more than' if limit['exceeded'] else 'within'} the "
            f"{bytes_text(allowed_bytes)} of growth allowed.",
            "fail" if limit["exceeded"] else "pass",
        )


def _old_and_new(diff: Diff) -> Blocks:
    old, new = diff.old, diff.new
    rows = [*_byte_changes(old, new), _count_change("Counted", old["counted"], new["counted"])]
    rows.append(
        _count_change("Left out", *(side["left_out"] + side["unreadable"] for side in (old, new)))
    )
    yield Table(["", "Old", "New", "Change"], rows, "<>>>")
    doubtful = ("nvidia", *diff.unmeasured["gpus"])
    yield from _models([gpu for gpu in new["heap_bytes_by_gpu"] if gpu in doubtful])
    yield from _msaa(diff.unmeasured)
    old_faults = sum(new[kind] - count for kind, count in diff.new_faults.items())
    yield from _counts({"Invalid or unreadable, as they were in the baseline": old_faults})
    yield from _images(new["source_images"])
    yield from _assumed(diff.assume)


def _measure_words(diff: Diff) -> str:
    return f"{MEASURES[diff.measure]}{_on([diff.device.gpu], diff.measure)}"


def _changed_folders(diff: Diff, top: int) -> Blocks:
    folders = diff.by["folder"]
    if count := int((folders["growth_bytes"].to_numpy() != 0).sum()):
        yield Text(f"By folder: the {_measure_words(diff)}", "heading")
        rows = [
            [
                row["key"],
                bytes_text(row["old_bytes"]),
                bytes_text(row["new_bytes"]),
                signed_bytes(row["growth_bytes"]),
            ]
            for row in folders[: min(top, count)].to_pylist()
        ]
        yield Table(["Folder", "Old", "New", "Change"], rows, "n>>>")
        yield from _more(count, top)


def _changes(diff: Diff, top: int) -> Blocks:
    title = "Change (est.)" if "heap" in diff.measure else "Change"
    for kind in CHANGE_KINDS:
        if len(changed := getattr(diff, kind)):
            growth = signed_bytes(total(changed["measured_growth_bytes"]))
            name = (
                f"Changed, with the same heap on {diff.device.gpu}"
                if kind == "changed"
                else kind.capitalize()
            )
            yield Text(f"{name}: {counted(len(changed), 'name')}, {growth}", "heading")
            rows = [
                [row["name"], row["reason"], signed_bytes(row["measured_growth_bytes"])]
                for row in changed[:top].to_pylist()
            ]
            yield Table(["Name", "What" if kind in CHANGE_KINDS[:2] else "Why", title], rows, "n<>")
            yield from _more(len(changed), top)
    if count := len(diff.unsized):
        yield Text(
            f"Perhaps among what is left out, so no saving: {counted(count, 'name')}", "heading"
        )
        rows = [
            [row["name"], bytes_text(row["old_heap_bytes"])]
            for row in diff.unsized[:top].to_pylist()
        ]
        yield Table(["Name", "Old (est.)"], rows, "n>")
        yield from _more(count, top)


def _groups(name: str, groups: Any, top: int) -> Blocks:
    shown = (groups if len(groups) <= top + 1 else groups[:top]).to_pylist()
    if len(rest := groups[len(shown) :]):
        sums = {key: total(rest[key]) for key in ("resources", *_BYTE_TITLES)}
        shown.append(sums | {"key": f"({len(rest):,} others)"})
    rows = [
        [
            row["key"] or "(none)",
            f"{row['resources']:,}",
            *(bytes_text(row[key]) for key in _BYTE_TITLES),
        ]
        for row in shown
    ]
    yield Text(f"By {name}", "heading")
    yield Table(["", "Resources", *_BYTE_TITLES.values()], rows, "n>>>>")


def _resources(resources: Any, **titles: str) -> Blocks:
    """The keywords are the columns to show besides the name, size and format."""

    def cell(key: str, value: Any) -> str:
        if key in ("measured_bytes", "estimated_bytes"):
            return f"{value:,}"
        if key == "error":
            return f"{value:+.1%}"
        return bytes_text(value) if key.endswith("_bytes") else str(value)

    rows = [
        [row["name"], row["size"], row["format"], *(cell(key, row[key]) for key in titles)]
        for row in resources.to_pylist()
    ]
    if rows:
        yield Table(["Name", "Size", "Format", *titles.values()], rows, "n><" + ">" * len(titles))


def waste(report: Report) -> Blocks:
    found = report.waste
    uncompressed, flat = found["uncompressed"], found["without_mips"]
    if count := uncompressed["textures"]:
        saved = bytes_text(uncompressed["saved_bytes"])
        textures = counted(count, "large uncompressed texture")
        yield Text(f"BC formats would save an estimated {saved} on {textures}.")
        yield from _resources(
            uncompressed["largest"], bc_format="As", saved_as_bc_bytes="Saved (est.)"
        )
        yield from _more(count, len(uncompressed["largest"]))
    if count := flat["textures"]:
        heap = bytes_text(flat["heap_bytes"])
        yield Text(f"With no mips to drop: {counted(count, 'large texture')}, an estimated {heap}.")
        yield from _resources(flat["largest"], heap_bytes="Heap (est.)")
        yield from _more(count, len(flat["largest"]))
    if count := found["textures"]:
        saved = bytes_text(found["saved_at_4kb_bytes"])
        yield Text(f"4KB placement would save an estimated {saved} on {counted(count, 'texture')}.")
        rows = [
            [row["key"], bytes_text(row["saved_at_4kb_bytes"])]
            for row in found["by_folder"].to_pylist()
        ]
        yield Table(["Folder", "Saved (est.)"], rows, "n>")
        yield from _more(
            int((report.by["folder"]["saved_at_4kb_bytes"].to_numpy() > 0).sum()), len(rows)
        )
    else:
        yield Text("4KB placement would save nothing.")
    if saved_bytes := found["saved_msaa_bytes"]:
        saved = bytes_text(saved_bytes)
        yield Text(f"64KB placement of small MSAA textures would save an estimated {saved}.")


def _faults(rules: list[Json], count: int, title: str, top: int) -> Blocks:
    if rules:
        yield Text(f"{title}: {counted(count, 'resource')}", "heading")
    for rule in rules:
        left_out = f"{rule['left_out']:,} left out of the totals" if rule["left_out"] else "counted"
        yield Text(f"{rule['rule']}: {counted(rule['resources'], 'resource')}, {left_out}", "fail")
        yield Text(rule["fix"], subject=rule["names"][0])
        if others := rule["names"][1:top]:
            yield Table(["Also"], [[name] for name in others], "n")
        yield from _more(rule["resources"], 1 + len(others))


def _problems(problems: Sequence[Problem], title: str, top: int) -> Blocks:
    if problems:
        yield Text(
            f"{title}: {counted(sum(each.count for each in problems), 'resource')}", "heading"
        )
        yield Table(["Name", "Cause"], [[each.name, each.message] for each in problems[:top]], "nn")
        yield from _more(len(problems), top)


def _more(count: int, shown: int) -> Blocks:
    if count > shown:
        yield Text(f"and {count - shown:,} more")


def _share(count: int, whole: int) -> str:
    return f"{count:,} ({count / whole:.0%})"
