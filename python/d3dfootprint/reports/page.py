"""The report as one self-contained HTML page."""

from __future__ import annotations

import collections
import html
import re
from typing import TYPE_CHECKING, Any

import jinja2
import markupsafe
import plotly.graph_objects as go
import plotly.offline
import pyarrow as pa

from .._words import counted, printable
from . import blocks, views
from .inventory import BYTES
from .tables import described, largest_first
from .wording import Json, bytes_text

if TYPE_CHECKING:
    from .memory import Report

MAX_TABLE_ROWS = 250_000
# The treemap stays quick by drawing only the largest; the rest are merged, folder by folder.
_MAX_LEAVES, _MAX_FOLDERS, _MAX_DEPTH = 2000, 1000, 12
# A resource has a box of its own if it is this share of the total, or its folder has so few.
_LABELLED_SHARE, _FEW = 0.015, 4
# A folder with this share of the total has room for its size beside its name.
_WIDE_SHARE = 0.08
_LABEL_LINE_CHARACTERS = 16
_WASTE_BARS, _NAMES_PER_RULE = 12, 10
_LAYOUT = {"template": "none", "font": {"family": "system-ui, sans-serif"}}


def render_page(report: Report, rows: Any, title: str) -> str:
    largest = largest_first(rows, "heap_bytes", MAX_TABLE_ROWS)
    resources = described(largest, "mip_levels", *BYTES, "saved_as_bc_bytes")
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("d3dfootprint", "reports"), autoescape=True
    )
    return environment.get_template("page.html").render(
        title=printable(title),
        verdict=views.verdict(report, report.resources),
        totals=views.totals(report),
        summary=markupsafe.Markup(blocks.to_html(views.report_summary(report))),
        waste=markupsafe.Markup(blocks.to_html(views.waste(report))),
        plotly=markupsafe.Markup(plotly.offline.get_plotlyjs()),
        treemap=_embedded(_treemap(resources[:_MAX_LEAVES].to_pylist(), report), "treemap"),
        waste_chart=_embedded(_waste_chart(report), "waste-chart"),
        tables=_tables(report, resources),
    )


def _embedded(figure: Any, element_id: str) -> markupsafe.Markup:
    options = {"displayModeBar": False, "responsive": True}
    return markupsafe.Markup(
        figure.to_html(options, include_plotlyjs=False, full_html=False, div_id=element_id)
    )


def _label(text: str) -> str:
    """Plotly reads tags in a label."""
    return html.escape(text, quote=False)


def _wrapped_label(text: str) -> str:
    """In short lines, a long name fits a box that it would not fit on one."""
    lines = [""]
    for word in re.split(r"(?<=[-_/. ])", text):
        if lines[-1] and len(lines[-1] + word) > _LABEL_LINE_CHARACTERS:
            lines.append("")
        lines[-1] += word
    return "<br>".join(map(_label, lines))


def _path_of(name: str) -> tuple[str, ...]:
    return tuple(step for step in name.replace("\\", "/").split("/") if step not in ("", "."))


def _treemap(leaves: list[Json], report: Report) -> Any:
    folder_bytes = collections.Counter[tuple[str, ...]]({(): 0})
    folder_counts = collections.Counter[tuple[str, ...]]()
    for group in report.by["folder"].to_pylist():
        path = _path_of(group["key"])[:_MAX_DEPTH]
        for depth in range(len(path) + 1):
            folder_bytes[path[:depth]] += group["heap_bytes"]
            folder_counts[path[:depth]] += group["resources"]
    # A folder is never larger than its parent, so each one's parent comes before it.
    folders = sorted(folder_bytes, key=lambda path: (-folder_bytes[path], len(path)))[:_MAX_FOLDERS]
    # A folder that holds nothing but one other merges into it, or deep paths would hide everything.
    parents_of_one = {
        path[:-1] for path in folders[1:] if folder_counts[path] == folder_counts[path[:-1]]
    }
    folders = [path for path in folders if not path or path not in parents_of_one]
    index_of = {path: index for index, path in enumerate(folders)}

    def holder(path: tuple[str, ...]) -> tuple[str, ...]:
        return next(path[:depth] for depth in range(len(path), -1, -1) if path[:depth] in index_of)

    nodes = [("All", "", folder_bytes[()])]  # label, parent, bytes
    rest_bytes, rest_counts = folder_bytes.copy(), folder_counts.copy()

    def add(label: str, parent: tuple[str, ...], size_bytes: int, count: int) -> None:
        nodes.append((label, str(index_of[parent]), size_bytes))
        rest_bytes[parent] -= size_bytes
        rest_counts[parent] -= count

    for path in folders[1:]:
        parent = holder(path[:-1])
        add("/".join(path[len(parent) :]), parent, folder_bytes[path], folder_counts[path])
    small = collections.defaultdict[tuple[str, ...], list[tuple[str, int]]](list)
    for leaf in leaves:
        path, size_bytes = _path_of(leaf["name"]), leaf["heap_bytes"]
        parent, label = holder(path[:-1][:_MAX_DEPTH]), "".join(path[-1:])
        if size_bytes >= folder_bytes[()] * _LABELLED_SHARE or folder_counts[parent] <= _FEW:
            add(label, parent, size_bytes, 1)
        else:
            small[parent].append((label, size_bytes))
    # What has no room for a label goes into one box, which opens as a folder does.
    for path in folders:
        if count := rest_counts[path]:
            box = str(len(nodes))
            add(counted(count, "smaller resource"), path, rest_bytes[path], count)
            nodes += [(label, box, size_bytes) for label, size_bytes in small[path]]

    names, parents, sizes = zip(*nodes, strict=True)
    labels = list(map(_wrapped_label, names))
    texts = list(map(bytes_text, sizes))
    for index in range(len(folders)):  # an open folder has one line, and does not show its text
        labels[index] = _label(names[index])
        if sizes[index] >= sizes[0] * _WIDE_SHARE:
            labels[index], texts[index] = f"{labels[index]}: {texts[index]}", ""
    treemap = go.Treemap(
        ids=list(map(str, range(len(nodes)))),
        labels=labels,
        parents=parents,
        values=sizes,
        text=texts,
        branchvalues="total",
        maxdepth=3,
        hovertemplate="%{label} %{text}<br>estimated, %{percentRoot:.1%} of all<extra></extra>",
    )
    colours = ["#3d7ea6", "#d9903d", "#5a9e6f", "#b5626b", "#8672ad", "#8c8c6e", "#4aa5a5"]
    margin = dict.fromkeys("ltrb", 0) | {"t": 24}
    layout = {"height": 520, "margin": margin, "treemapcolorway": colours}
    # A label that would have to shrink to fit is hidden. Hovering, or opening its folder, shows it.
    return go.Figure(treemap, _LAYOUT | layout | {"uniformtext": {"minsize": 12, "mode": "hide"}})


def _waste_chart(report: Report) -> Any:
    def padding(group: Json) -> int:
        return int(max(0, group["heap_bytes"] - group["texel_bytes"]))

    groups = sorted(report.by["folder"].to_pylist(), key=padding, reverse=True)[:_WASTE_BARS]
    saved = [group["saved_at_4kb_bytes"] for group in groups]
    other = [max(0, padding(group) - group["saved_at_4kb_bytes"]) for group in groups]
    bars = [
        go.Bar(
            name=name,
            x=[size / 2**20 for size in sizes],
            y=[_label(group["key"]) for group in groups],
            orientation="h",
            marker_color=colour,
            hovertext=list(map(bytes_text, sizes)),
            hoverinfo="text+name",
        )
        for name, sizes, colour in (
            ("Saved by 4KB placement", saved, "#d9903d"),
            ("Other padding", other, "#b8c0c8"),
        )
    ]
    layout = {
        "barmode": "stack",
        "height": 110 + 26 * len(groups),
        "margin": {"l": 0, "t": 30, "r": 0, "b": 45},
        "legend": {"orientation": "h", "yanchor": "bottom", "y": 1, "traceorder": "normal"},
        "xaxis": {"title": {"text": "Estimated heap beyond the texels, MiB"}},
        "yaxis": {
            "type": "category",
            "autorange": "reversed",
            "automargin": True,
            "ticksuffix": " ",
        },
    }
    return go.Figure(bars, _LAYOUT | layout)


_TITLES = {
    "key": "Group",
    "texel_bytes": "Texels",
    "upload_bytes": "Upload",
    "heap_bytes": "Heap (est.)",
    "saved_at_4kb_bytes": "Saved at 4KB (est.)",
    "mip_levels": "Mips",
    "saved_as_bc_bytes": "Saved as BC (est.)",
}
# The columns whose text may break anywhere. Others keep their words whole.
_NAME_KEYS = ("name", "names", "key")


def _tables(report: Report, resources: Any) -> list[Json]:
    """What page.js shows."""

    def table(heading: str, rows: Any) -> Json:
        if len(rows) > MAX_TABLE_ROWS:
            heading, rows = f"{heading}: the first {MAX_TABLE_ROWS:,}", rows[:MAX_TABLE_ROWS]
        keys = rows.column_names
        return {
            "heading": heading,
            "titles": [_TITLES.get(key, key.replace("_", " ").capitalize()) for key in keys],
            "isBytes": [key.endswith("_bytes") for key in keys],
            "classes": ["name" if key in _NAME_KEYS else key for key in keys],
            "rows": list(zip(*(column.to_pylist() for column in rows.columns), strict=True)),
        }

    def names(rule: Json) -> str:
        more = rule["resources"] - _NAMES_PER_RULE
        return "\n".join(rule["names"][:_NAMES_PER_RULE] + [f"and {more:,} more"] * (more > 0))

    is_cut = len(resources) < report.resources["counted"]
    invalid = [rule | {"names": names(rule)} for rule in report.invalid]
    tables = [
        table("Invalid resources, by rule", pa.Table.from_pylist(invalid)),
        table("Unreadable", pa.Table.from_pylist(list(map(vars, report.problems)))),
        *(table(f"By {name}", groups) for name, groups in report.by.items()),
        table(f"The {len(resources):,} largest resources" if is_cut else "Resources", resources),
    ]
    return [each for each in tables if each["rows"]]
