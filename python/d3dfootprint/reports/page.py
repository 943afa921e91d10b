"""The report as one self-contained HTML page."""

import collections
import html
from typing import Any

import jinja2
import markupsafe
import plotly.graph_objects as go
import plotly.offline

from . import wording
from .inventory import Inventory
from .memory import BYTES, largest_first, size_text
from .wording import Json, bytes_text, counted

MAX_TABLE_ROWS = 250_000
# The treemap stays quick by drawing only the largest; the rest are merged, folder by folder.
_MAX_LEAVES, _MAX_FOLDERS, _MAX_DEPTH = 2000, 1000, 12
_WASTE_BARS = 12
_LAYOUT = {"template": "none", "font": {"family": "system-ui, sans-serif"}}


def render_page(report: Json, inventory: Inventory, title: str) -> str:
    resources = largest_first(inventory.resources, "heap_bytes", MAX_TABLE_ROWS).to_pylist()
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("d3dfootprint", "reports"), autoescape=True
    )
    return environment.get_template("page.html").render(
        title=title,
        report=report,
        wording=wording,
        plotly=markupsafe.Markup(plotly.offline.get_plotlyjs()),
        treemap=_embedded(_treemap(resources[:_MAX_LEAVES], report), "treemap"),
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


def _path_of(name: str) -> tuple[str, ...]:
    return tuple(step for step in name.replace("\\", "/").split("/") if step not in ("", "."))


def _treemap(leaves: list[Json], report: Json) -> Any:
    folder_bytes = collections.Counter[tuple[str, ...]]({(): 0})
    folder_counts = collections.Counter[tuple[str, ...]]()
    for group in report["by"]["folder"]:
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
    for leaf in leaves:
        path = _path_of(leaf["name"])
        add("".join(path[-1:]), holder(path[:-1][:_MAX_DEPTH]), leaf["heap_bytes"], 1)
    for path in folders:
        if rest_counts[path] > 0:
            add(counted(rest_counts[path], "other"), path, rest_bytes[path], rest_counts[path])

    labels, parents, sizes = zip(*nodes, strict=True)
    treemap = go.Treemap(
        ids=list(map(str, range(len(nodes)))),
        labels=list(map(_label, labels)),
        parents=parents,
        values=sizes,
        text=list(map(bytes_text, sizes)),
        branchvalues="total",
        maxdepth=4,
        hovertemplate="%{label}<br>%{text} estimated, %{percentRoot:.1%} of all<extra></extra>",
    )
    colours = ["#3d7ea6", "#d9903d", "#5a9e6f", "#b5626b", "#8672ad", "#8c8c6e", "#4aa5a5"]
    margin = dict.fromkeys("ltrb", 0) | {"t": 24}
    return go.Figure(
        treemap, _LAYOUT | {"height": 440, "margin": margin, "treemapcolorway": colours}
    )


def _waste_chart(report: Json) -> Any:
    def padding(group: Json) -> int:
        return int(max(0, group["heap_bytes"] - group["texel_bytes"]))

    groups = sorted(report["by"]["folder"], key=padding, reverse=True)[:_WASTE_BARS]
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
    "small_tile_count": "Small tiles",
}


def _tables(report: Json, resources: list[Json]) -> list[Json]:
    """What page.js shows."""

    def table(heading: str, rows: list[Json], *keys: str) -> Json:
        return {
            "heading": heading,
            "titles": [_TITLES.get(key, key.replace("_", " ").capitalize()) for key in keys],
            "isBytes": [key.endswith("_bytes") for key in keys],
            "rows": [[row[key] for key in keys] for row in rows],
        }

    sums = (*BYTES, "saved_at_4kb_bytes")
    for resource in resources:
        resource["size"] = size_text(resource)
    is_cut = len(resources) < report["resources"]["counted"]
    heading = f"The {len(resources):,} largest resources" if is_cut else "Resources"
    misses = [resource for resource in resources if resource["is_near_miss"]]
    invalid = [rule | {"names": ", ".join(rule["names"][:20])} for rule in report["invalid"]]
    tables = [
        table(
            "Invalid resources, by rule", invalid, "rule", "resources", "left_out", "fix", "names"
        ),
        table("Unreadable", report["problems"], "name", "message", "count"),
        *(
            table(f"By {name}", rows, "key", "resources", *sums)
            for name, rows in report["by"].items()
        ),
        table(heading, resources, "name", "size", "mip_levels", "format", *sums),
        table(
            wording.near_misses(report)[:-1], misses, "name", "size", "format", "small_tile_count"
        ),
    ]
    return [each for each in tables if each["rows"]]
