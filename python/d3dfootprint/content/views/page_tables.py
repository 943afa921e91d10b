"""The data of the web page's sortable tables, which page.js draws."""

from collections.abc import Sequence
from typing import TypedDict

import pyarrow as pa

from ..arrow_columns import to_arrow
from ..json_forms import BrokenRuleJson
from ..problem_lines import ProblemLike
from ..view_data import MAX_PAGE_ROWS, ReportData
from ..words import BYTE_TITLES

_MAX_NAMES_PER_RULE = 10
# The columns whose title is not just their name.
_TITLES = BYTE_TITLES | {
    "key": "Group",
    "saved_at_4kb_bytes": "Saved at 4KB (est.)",
    "mip_levels": "Mips",
    "saved_as_bc_bytes": "Saved as BC (est.)",
}
# The columns whose text may break anywhere. Others keep their words whole.
_NAME_COLUMNS = ("name", "names", "key")


class PageTable(TypedDict):
    """One table. Each list but `rows` has an item for each column."""

    heading: str
    keys: list[str]
    titles: list[str]
    isBytes: list[bool]
    #: The CSS class of the column's cells.
    classes: list[str]
    rows: list[tuple[object, ...]]


def page_tables(report: ReportData, resources: pa.Table) -> list[PageTable]:
    """Return the tables that have any rows, in the page's order."""
    tables = [
        _page_table("Invalid resources, by rule", _rules_table(report.invalid)),
        _page_table("Unreadable", _problems_table(report.problems)),
    ]
    for name, groups in report.by.items():
        tables.append(_page_table(f"By {name}", groups))
    heading = "Resources"
    if len(resources) < report.resources["counted"]:
        heading = f"The {len(resources):,} largest resources"
    tables.append(_page_table(heading, resources))
    return [table for table in tables if table["rows"]]


def _page_table(heading: str, table: pa.Table) -> PageTable:
    if len(table) > MAX_PAGE_ROWS:
        heading += f": the first {MAX_PAGE_ROWS:,}"
        table = table[:MAX_PAGE_ROWS]
    keys = table.column_names
    columns = [column.to_pylist() for column in table.columns]
    return PageTable(
        heading=heading,
        keys=keys,
        titles=[_TITLES.get(key, key.replace("_", " ").capitalize()) for key in keys],
        isBytes=[key.endswith("_bytes") for key in keys],
        classes=["name" if key in _NAME_COLUMNS else key for key in keys],
        rows=list(zip(*columns, strict=True)),
    )


def _rules_table(rules: Sequence[BrokenRuleJson]) -> pa.Table:
    return pa.table(
        {
            "rule": to_arrow([rule["rule"] for rule in rules]),
            "fix": to_arrow([str(rule["fix"]) for rule in rules]),
            "resources": to_arrow([rule["resources"] for rule in rules]),
            "left_out": to_arrow([rule["left_out"] for rule in rules]),
            "names": to_arrow([_first_names(rule) for rule in rules]),
        }
    )


def _first_names(rule: BrokenRuleJson) -> str:
    """Return the first resources that break a rule, one on each line."""
    lines = rule["names"][:_MAX_NAMES_PER_RULE]
    if rule["resources"] > _MAX_NAMES_PER_RULE:
        lines.append(f"and {rule['resources'] - _MAX_NAMES_PER_RULE:,} more")
    return "\n".join(lines)


def _problems_table(problems: Sequence[ProblemLike]) -> pa.Table:
    return pa.table(
        {
            "name": to_arrow([problem.name for problem in problems]),
            "message": to_arrow([str(problem.message) for problem in problems]),
            "count": to_arrow([problem.count for problem in problems]),
        }
    )
