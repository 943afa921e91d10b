"""The report as one self-contained HTML page."""

import collections
import html
import re
from typing import Any

import jinja2
import markupsafe
import plotly.io
import plotly.offline
import pyarrow as pa

from .._arrow_columns import to_arrow
from .._words import BYTE_TITLES, Json, bytes_text, counted, printable
from . import blocks, caveats, lists
from . import report as views
from .verdicts import verdict

MAX_TABLE_ROWS = 250_000
# To stay quick, the treemap draws only the largest resources. It merges the rest by folder.
_MAX_LEAVES, _MAX_FOLDERS, _MAX_DEPTH = 2000, 1000, 12
# A resource gets its own box if it has this share of the total, or its folder has this few.
_LABELLED_SHARE, _FEW = 0.015, 4
# A folder with this share of the total has room for its size beside its name.
_WIDE_SHARE = 0.08
_LABEL_LINE_CHARACTERS = 16
_WASTE_BARS, _NAMES_PER_RULE = 12, 10
_LAYOUT = {"font": {"family": "system-ui, sans-serif"}}


def render_page(report: Json, resources: Any, title: str) -> str:
    """Return the page. `resources` is a table of the largest, in order."""
    folders = report["by"]["folder"].to_pylist()
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("d3dfootprint", "views"), autoescape=True
    )
    return environment.get_template("page.html").render(
        title=printable(title),
        verdict=verdict(report, report["resources"]),
        not_read=list(caveats.not_read(report["not_read"])),
        totals=views.totals(report),
        summary=markupsafe.Markup(blocks.to_html(views.summary(report))),
        waste=markupsafe.Markup(blocks.to_html(views.waste(report))),
        plotly=markupsafe.Markup(plotly.offline.get_plotlyjs()),
        treemap=_embedded(_treemap(resources[:_MAX_LEAVES].to_pylist(), folders), "treemap"),
        waste_chart=_embedded(_waste_chart(folders), "waste-chart"),
        tables=_tables(report, resources),
    )


def _embedded(figure: Json, element_id: str) -> markupsafe.Markup:
    """Figures are plain dicts, because Plotly's own classes are slow to load and to check."""
    options = {"displayModeBar": False, "responsive": True}
    return markupsafe.Markup(
        plotly.io.to_html(
            figure,
            options,
            include_plotlyjs=False,
            full_html=False,
            validate=False,
            div_id=element_id,
        )
    )


def _label(text: str) -> str:
    """Escape text, because Plotly reads HTML tags in a label."""
    return html.escape(text, quote=False)


def _wrapped_label(text: str) -> str:
    """Break a long name into short lines, so that it fits its box."""
    lines = [""]
    for word in re.split(r"(?<=[-_/. ])", text):
        if lines[-1] and len(lines[-1] + word) > _LABEL_LINE_CHARACTERS:
            lines.append("")
        lines[-1] += word
    return "<br>".join(map(_label, lines))


def _path_of(name: str) -> tuple[str, ...]:
    return tuple(step for step in name.replace("\\", "/").split("/") if step not in ("", "."))


def _treemap(leaves: list[Json], groups: list[Json]) -> Json:
    folder_bytes = collections.Counter[tuple[str, ...]]({(): 0})
    folder_counts = collections.Counter[tuple[str, ...]]()
    for group in groups:
        path = _path_of(group["key"])[:_MAX_DEPTH]
        for depth in range(len(path) + 1):
            folder_bytes[path[:depth]] += group["heap_bytes"]
            folder_counts[path[:depth]] += group["resources"]
    # A folder is never larger than its parent, so each one's parent comes before it.
    folders = sorted(folder_bytes, key=lambda path: (-folder_bytes[path], len(path)))[:_MAX_FOLDERS]
    # A folder that holds only one subfolder is merged with it, or deep paths would fill the map.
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
    # Resources too small for a label share one box, which opens like a folder.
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
    treemap = dict(
        type="treemap",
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
    layout["uniformtext"] = {"minsize": 12, "mode": "hide"}
    return {"data": [treemap], "layout": _LAYOUT | layout}


def _waste_chart(folders: list[Json]) -> Json:
    def padding(group: Json) -> int:
        return int(max(0, group["heap_bytes"] - group["texel_bytes"]))

    groups = sorted(folders, key=padding, reverse=True)[:_WASTE_BARS]
    saved = [group["saved_at_4kb_bytes"] for group in groups]
    other = [max(0, padding(group) - group["saved_at_4kb_bytes"]) for group in groups]
    bars = [
        dict(
            type="bar",
            name=name,
            x=[size / 2**20 for size in sizes],
            y=[_label(group["key"]) for group in groups],
            orientation="h",
            marker={"color": colour},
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
    return {"data": bars, "layout": _LAYOUT | layout}


_TITLES = BYTE_TITLES | {
    "key": "Group",
    "saved_at_4kb_bytes": "Saved at 4KB (est.)",
    "mip_levels": "Mips",
    "saved_as_bc_bytes": "Saved as BC (est.)",
}
# The columns whose text may break anywhere. Others keep their words whole.
_NAME_KEYS = ("name", "names", "key")


def _tables(report: Json, resources: Any) -> list[Json]:
    """Return the tables that page.js shows."""

    def table(heading: str, rows: Any) -> Json:
        if len(rows) > MAX_TABLE_ROWS:
            heading, rows = f"{heading}: the first {MAX_TABLE_ROWS:,}", rows[:MAX_TABLE_ROWS]
        keys = rows.column_names
        return {
            "heading": heading,
            "titles": [_TITLES.get(key, key.replace("_", " ").capitalize()) for key in keys],
            "isBytes": [key.endswith("_bytes") for key in keys],
            "classes": ["name" if key in _NAME_KEYS else key for key in keys],
            "rows": lists.tuples(rows),
        }

    def from_dicts(rows: list[Json], *keys: str) -> Any:
        return pa.table({key: to_arrow([row[key] for row in rows]) for key in keys})

    def names(rule: Json) -> str:
        more = rule["resources"] - _NAMES_PER_RULE
        return "\n".join(rule["names"][:_NAMES_PER_RULE] + [f"and {more:,} more"] * (more > 0))

    is_cut = len(resources) < report["resources"]["counted"]
    invalid = [rule | {"names": names(rule)} for rule in report["invalid"]]
    tables = [
        table(
            "Invalid resources, by rule",
            from_dicts(invalid, "rule", "fix", "resources", "left_out", "names"),
        ),
        table("Unreadable", from_dicts(report["problems"], "name", "message", "count")),
        *(table(f"By {name}", groups) for name, groups in report["by"].items()),
        table(f"The {len(resources):,} largest resources" if is_cut else "Resources", resources),
    ]
    return [each for each in tables if each["rows"]]
