"""The lists that several views share: resources, broken rules and problems."""

from collections.abc import Container, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from ..arrow_columns import ArrowColumn, total
from ..json_forms import BrokenRuleJson, HeapResourceJson, NotReadJson, ResourceJson
from ..problem_lines import ProblemLike, problem_lines
from ..view_data import json_rows
from ..words import BYTE_TITLES, bytes_text, counted
from . import caveats
from .blocks import Block, Blocks, MoreRows, Table, Text

#: The length of a list in a view that has no `top` option.
DEFAULT_ROWS = 10
#: Each check passes over every folder, so checking a whole long list would take quadratic time.
_MOST_FOLDERS_CHECKED = 100


class _CatalogRow(ResourceJson):
    mip_levels: int


def catalog_view(
    first_rows: pa.Table,
    resource_count: int,
    found_problems: Sequence[ProblemLike],
    not_read: Sequence[NotReadJson],
) -> list[Block]:
    """Show the first of a catalog's resources, and its problems."""
    summary = f"{counted(resource_count, 'resource')}, {counted(len(found_problems), 'problem')}."
    rows = [
        [*resource_cells(row), str(row["mip_levels"])] for row in json_rows(first_rows, _CatalogRow)
    ]
    return [
        Text(summary),
        *caveats.not_read(not_read),
        *resources(rows, "Mips"),
        *more(resource_count, len(rows)),
        *problems(found_problems, "Problems", DEFAULT_ROWS),
    ]


def resource_cells(resource: ResourceJson) -> list[str]:
    """Return the cells that start each row of `resources`."""
    return [resource["name"], resource["size"], resource["format"]]


def resources(rows: list[list[str]], *figure_titles: str) -> Blocks:
    """Yield a table, unless it is empty. A row has `resource_cells`, and then the figures."""
    if rows:
        kinds = "n><" + ">" * len(figure_titles)
        yield Table(["Name", "Size", "Format", *figure_titles], rows, kinds)


def resources_with_heap(table: pa.Table) -> Blocks:
    """List resources with their heap bytes."""
    rows = [
        [*resource_cells(row), bytes_text(row["heap_bytes"])]
        for row in json_rows(table, HeapResourceJson)
    ]
    return resources(rows, BYTE_TITLES["heap_bytes"])


def invalid_resources(
    rules: Sequence[BrokenRuleJson], invalid_count: int, title: str, top: int
) -> Blocks:
    """List each broken rule, with its fix and the first `top` resources that break it."""
    if rules:
        yield Text(f"{title}: {counted(invalid_count, 'resource')}", "heading")
    for rule in rules:
        effect = "counted"
        if rule["left_out"]:
            effect = f"{rule['left_out']:,} not in the totals"
        yield Text(f"{rule['rule']}: {counted(rule['resources'], 'resource')}, {effect}", "fail")
        first_name, *other_names = rule["names"][:top]
        yield Text(rule["fix"], subject=first_name)
        if other_names:
            yield Table(["Also"], [[name] for name in other_names], "n")
        yield from more(rule["resources"], 1 + len(other_names))


def problems(
    found: Sequence[ProblemLike], title: str, top: int, already_shown: Container[str] = ()
) -> Blocks:
    """List every unsupported type of file, and the first `top` other problems."""
    lines = problem_lines(found)
    unsupported = [line for line in lines.unsupported_types if line.names not in already_shown]
    others = [line for line in lines.others if line.names not in already_shown]
    if not unsupported and not others:
        return
    resource_count = sum(problem.count for problem in found)
    yield Text(f"{title}: {counted(resource_count, 'resource')}", "heading")
    rows = [[line.names, line.cause] for line in unsupported + others[:top]]
    yield Table(["Name", "Cause"], rows, "nn")
    yield from more(len(others), top)


def subfolders_note(shown_folders: Sequence[str], all_folders: ArrowColumn) -> Blocks:
    """Warn that a folder's row is not the whole folder, if that is so of one of the first rows."""
    for folder in shown_folders[:_MOST_FOLDERS_CHECKED]:
        if total(pc.starts_with(all_folders, f"{folder}/")):
            yield Text("A folder's row leaves out its subfolders, which are totalled separately.")
            return


def more(row_count: int, shown_count: int) -> Blocks:
    """Say how many rows a list leaves out, if any."""
    if row_count > shown_count:
        yield MoreRows(f"and {row_count - shown_count:,} more")
