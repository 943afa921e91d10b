"""The lists that several views share: resources, broken rules and problems."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..._words import counted
from ..blocks import Block, Blocks, Table, Text
from ..tables import SHAPE, Columns, described
from ..wording import Json, bytes_text

if TYPE_CHECKING:
    from ...files.catalog import Catalog, Problem

#: The length of a list in a comment, and in a view that has no `top` option.
BRIEF_ROWS, DEFAULT_ROWS = 5, 10


def catalog_view(catalog: Catalog) -> list[Block]:
    """Show a catalog's first resources and problems."""
    head = catalog[:DEFAULT_ROWS]
    fields = {name: head.descs[name] for name in (*SHAPE, "mip_levels")}
    first = described(Columns({"name": head.names} | fields), "mip_levels")
    return [
        Text(f"{counted(len(catalog), 'resource')}, {counted(len(catalog.problems), 'problem')}."),
        *resources(first, mip_levels="Mips"),
        *more(len(catalog), DEFAULT_ROWS),
        *problems(catalog.problems, "Problems", DEFAULT_ROWS),
    ]


def resources(table: Columns, **titles: str) -> Blocks:
    """List names, sizes and formats. Each keyword adds a column, and gives its title."""

    def cell(key: str, value: Any) -> str:
        if key in ("measured_bytes", "estimated_bytes"):
            return f"{value:,}"
        if key == "error":
            return f"{value:+.1%}"
        return bytes_text(value) if key.endswith("_bytes") else str(value)

    rows = [
        [row["name"], row["size"], row["format"], *(cell(key, row[key]) for key in titles)]
        for row in table.to_pylist()
    ]
    if rows:
        yield Table(["Name", "Size", "Format", *titles.values()], rows, "n><" + ">" * len(titles))


def faults(rules: list[Json], count: int, title: str, top: int) -> Blocks:
    """List each broken rule with its fix. `count` is the number of invalid resources."""
    if rules:
        yield Text(f"{title}: {counted(count, 'resource')}", "heading")
    for rule in rules:
        left_out = f"{rule['left_out']:,} left out of the totals" if rule["left_out"] else "counted"
        yield Text(f"{rule['rule']}: {counted(rule['resources'], 'resource')}, {left_out}", "fail")
        yield Text(rule["fix"], subject=rule["names"][0])
        if others := rule["names"][1:top]:
            yield Table(["Also"], [[name] for name in others], "n")
        yield from more(rule["resources"], 1 + len(others))


def problems(found: Sequence[Problem], title: str, top: int) -> Blocks:
    """List the first problems with their causes."""
    if found:
        yield Text(f"{title}: {counted(sum(each.count for each in found), 'resource')}", "heading")
        yield Table(["Name", "Cause"], [[each.name, each.message] for each in found[:top]], "nn")
        yield from more(len(found), top)


def more(count: int, shown: int) -> Blocks:
    """Say how many rows a list leaves out."""
    if count > shown:
        yield Text(f"and {count - shown:,} more")
