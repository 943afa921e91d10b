"""The report as one self-contained HTML page."""

import jinja2
import pyarrow as pa

from ..view_data import ReportData
from ..words import printable
from . import caveats
from .page_data import page_data
from .report import budget_sentences, totals, verdict, what_is_counted
from .waste import savings


def render_page(report: ReportData, resources: pa.Table, title: str) -> str:
    """Return the page. `resources` is a table of the largest, in order."""
    loader = jinja2.PackageLoader("d3dfootprint.content", "views")
    environment = jinja2.Environment(loader=loader, autoescape=True)
    environment.filters["printable"] = printable
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template("page.html").render(
        title=printable(title),
        verdict=verdict(report),
        budgets=budget_sentences(report),
        totals=totals(report),
        summary=[*what_is_counted(report), *caveats.not_read(report.not_read)],
        waste=list(savings(report)),
        data=page_data(report, resources),
    )
