"""The lists that several views share: resources, broken rules and problems."""

from collections.abc import Container
from typing import Any

from ..words import Json, bytes_text, counted, is_unreadable_kind
from . import caveats
from .blocks import Block, Blocks, Table, Text

#: The length of a list in a view that has no `top` option.
DEFAULT_ROWS = 10


def catalog_view(first: Any, count: int, found: list[Json], not_read: list[Json]) -> list[Block]:
    """Show the first of a catalog's `count` resources, and its problems."""
    return [
        Text(f"{counted(count, 'resource')}, {counted(len(found), 'problem')}."),
        *caveats.not_read(not_read),
        *resources(first, mip_levels="Mips"),
        *more(count, len(first)),
        *problems(found, "Problems", DEFAULT_ROWS),
    ]


def tuples(table: Any) -> list[tuple[Any, ...]]:
    """Return an Arrow table's rows."""
    return list(zip(*(column.to_pylist() for column in table.columns), strict=True))


def resources(table: Any, **titles: str) -> Blocks:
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
        left_out = f"{rule['left_out']:,} not in the totals" if rule["left_out"] else "counted"
        yield Text(f"{rule['rule']}: {counted(rule['resources'], 'resource')}, {left_out}", "fail")
        yield Text(rule["fix"], subject=rule["names"][0])
        if others := rule["names"][1:top]:
            yield Table(["Also"], [[name] for name in others], "n")
        yield from more(rule["resources"], 1 + len(others))


def problem_lines(found: list[Json]) -> tuple[list[list[str]], list[list[str]]]:
    """Return a name and a cause for each kind of unreadable file, and for each other problem."""
    kinds, others = dict[str, list[str]](), []
    for each in found:
        if is_unreadable_kind(each["message"]):
            kinds.setdefault(each["message"], []).append(each["name"])
        else:
            others.append([each["name"], each["message"]])
    by_kind = [
        [first + (f" and {len(rest):,} more" if rest else ""), cause]
        for cause, (first, *rest) in kinds.items()
    ]
    return by_kind, others


def problems(found: list[Json], title: str, top: int, shown: Container[str] = ()) -> Blocks:
    """List the first problems with their causes, apart from those that are `shown` already."""
    by_kind, others = ([x for x in lines if x[0] not in shown] for lines in problem_lines(found))
    if by_kind or others:
        yield Text(f"{title}: {counted(sum(x['count'] for x in found), 'resource')}", "heading")
        yield Table(["Name", "Cause"], by_kind + others[:top], "nn")
        yield from more(len(others), top)


def more(count: int, shown: int) -> Blocks:
    """Say how many rows a list leaves out."""
    if count > shown:
        yield Text(f"and {count - shown:,} more")
