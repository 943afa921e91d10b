"""The report as one self-contained HTML page."""

import html
from typing import Any

import jinja2
import markupsafe
import plotly.io
import plotly.offline
import pyarrow as pa

from ..arrow_columns import to_arrow, total
from ..words import BYTE_TITLES, Json, bytes_text, printable
from . import blocks, caveats, lists
from . import report as views
from .verdicts import budgets, verdict

MAX_TABLE_ROWS = 250_000
_WASTE_BARS, _NAMES_PER_RULE = 12, 10
_LAYOUT = {"font": {"family": "system-ui, sans-serif"}}


def render_page(report: Json, resources: Any, title: str) -> str:
    """Return the page. `resources` is a table of the largest, in order."""
    folders = report["by"]["folder"].to_pylist()
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("d3dfootprint.content", "views"), autoescape=True
    )
    return environment.get_template("page.html").render(
        title=printable(title),
        verdict=verdict(report, report["resources"]),
        not_read=list(caveats.not_read(report["not_read"])),
        totals=views.totals(report),
        summary=markupsafe.Markup(blocks.to_html([*views.basis(report), *budgets(report)])),
        waste=markupsafe.Markup(blocks.to_html(views.waste(report))),
        plotly=markupsafe.Markup(plotly.offline.get_plotlyjs()),
        unlisted={
            "count": report["resources"]["counted"] - len(resources),
            "bytes": report["totals"]["heap_bytes"] - total(resources["heap_bytes"]),
        },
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
            ("Saved by 4KB alignment", saved, "#d9903d"),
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
            "keys": keys,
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
