"""Decides what each column of a table file is: a field, the rows' names, or an extra to keep."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping

from ...._inputs.api import Column, NamedColumns, match_descs, needs_no_other_columns, simplify
from ...arrow_columns import AnyArray, to_arrow
from ..found import UnreadableError
from ..options import ReadOptions

HOW_TO_SUPPLY_A_FIELD = (
    "choose the columns that hold the missing fields, or set values for all rows"
)
SUPPLYING_OPTIONS = ("columns", "values")

# A descriptor cannot record these, so they are kept as extra columns too.
_FIELDS_KEPT_AS_EXTRAS = ("is_cube", "faces")
_MOST_TITLES_SHOWN = 30


@dataclasses.dataclass
class ColumnRoles:
    """A table's columns by role. A role is a field, or "name"."""

    #: Every column, with its role as its `field`. That is None if it has no role.
    columns: list[Column] = dataclasses.field(default_factory=list)
    #: The columns to keep beside the descriptors, under titles that are all different.
    extra_columns: dict[str, AnyArray] = dataclasses.field(default_factory=dict)
    name_title: str = "name"
    #: The rows' names, or None if no column has them.
    name_cells: Iterable[object] | None = None

    def add(self, title: str, role: str | None, cells: Iterable[object]) -> None:
        """Give a column a role."""
        self.columns.append(Column(title, role, cells))
        if role == "name" and self.name_cells is None:
            self.name_title = title
            self.name_cells = cells

    def keep_as_extra(self, title: str, column_number: int, cells: Iterable[object]) -> None:
        """Keep a column. If its title is blank or in use, the column's number is added to it."""
        if not title:
            title = f"column_{column_number}"
        if title in self.extra_columns:
            title = f"{title}_{column_number}"
        self.extra_columns[title] = to_arrow(cells)


def assign_roles(named: NamedColumns, options: ReadOptions) -> ColumnRoles:
    """Give each column its role, or raise UnreadableError if the columns make no sense.

    A column that the user chose for a role replaces the one that would usually have it. That one
    is then kept as an extra column, with a title such as `input_width`.
    """
    matched = match_descs(named)
    simple_titles = [simplify(column.title) for column in matched]
    chosen_titles = _titles_chosen_by_user(named, options)
    for title in chosen_titles.values():
        if simplify(title) not in simple_titles:
            message = f"there is no column {title!r}; the columns are {_listed(named)}"
            raise UnreadableError(message, options=("columns",))

    roles = ColumnRoles()
    filled_roles = set(chosen_titles)
    for index, column in enumerate(matched):
        title = column.title
        cells = column.cells
        simple_title = simple_titles[index]
        chosen_roles = [
            role for role, chosen in chosen_titles.items() if simplify(chosen) == simple_title
        ]
        if chosen_roles:
            for chosen_role in chosen_roles:
                roles.add(title, chosen_role, cells)
            continue

        if simple_title == "name":
            role: str | None = "name"
        elif chosen_titles:
            role = options.role_of(title)
        else:
            role = column.field

        if role in filled_roles:
            roles.add(title, None, cells)
            roles.keep_as_extra(f"input_{title}", index + 1, cells)
            continue
        roles.add(title, role, cells)
        if role == "name":  # several columns may give one field, but only one gives the names
            filled_roles.add(role)
        elif role is None or role in _FIELDS_KEPT_AS_EXTRAS:
            roles.keep_as_extra(title, index + 1, cells)

    if simple_titles.count("name") > 1 and _repeats_width_title(roles.columns):
        raise UnreadableError("it has two tables side by side; put one under the other")
    if all(column.field in (None, "name") for column in roles.columns):
        raise UnreadableError(
            f"no column is named after a field, such as width; the columns are {_listed(named)}; "
            "choose the columns that hold the fields",
            options=("columns",),
        )
    return roles


def _titles_chosen_by_user(named: NamedColumns, options: ReadOptions) -> Mapping[str, str]:
    """Return the `columns` option, unless `analyze` wrote the table and so has applied it."""
    if options.columns and needs_no_other_columns(named):
        return {}
    return options.columns


def _repeats_width_title(columns: list[Column]) -> bool:
    titles = [simplify(column.title) for column in columns if column.field == "width"]
    return len(set(titles)) < len(titles)


def _listed(named: NamedColumns) -> str:
    return ", ".join(title for title, _ in named[:_MOST_TITLES_SHOWN])
