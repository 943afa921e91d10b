"""The report as one self-contained HTML page."""

import jinja2
import markupsafe
import plotly.offline
import pyarrow as pa

from ..arrow_columns import total
from ..json_forms import GroupJson
from ..view_data import ReportData, rows_of
from ..words import printable
from . import caveats
from .blocks import to_html
from .page_chart import padding_chart
from .page_tables import page_tables
from .report import budget_sentences, totals, verdict, what_is_counted
from .waste import savings


def render_page(report: ReportData, resources: pa.Table, title: str) -> str:
    """Return the page. `resources` is a table of the largest, in order."""
    loader = jinja2.PackageLoader("d3dfootprint.content", "views")
    template = jinja2.Environment(loader=loader, autoescape=True).get_template("page.html")
    summary = [*what_is_counted(report), *budget_sentences(report)]
    folders = rows_of(report.by["folder"], GroupJson)
    # The map accounts for the resources that are too many to list.
    unlisted = {
        "count": report.resources["counted"] - len(resources),
        "bytes": report.totals["heap_bytes"] - total(resources["heap_bytes"]),
    }
    return template.render(
        title=printable(title),
        verdict=verdict(report),
        not_read=list(caveats.not_read(report.not_read)),
        totals=totals(report),
        summary=markupsafe.Markup(to_html(summary)),
        waste=markupsafe.Markup(to_html(savings(report))),
        plotly=markupsafe.Markup(plotly.offline.get_plotlyjs()),
        unlisted=unlisted,
        waste_chart=markupsafe.Markup(padding_chart(folders)),
        tables=page_tables(report, resources),
    )
