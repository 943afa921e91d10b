"""Sorts a table file's columns into fields, the rows' names, and extra columns to keep."""

from typing import Any

from ...._inputs.api import Column, NamedColumns, match_descs, needs_no_other_columns, simplify
from ...arrow_columns import to_arrow
from ..found import UnreadableError
from ..options import ReadOptions

# A descriptor cannot record these, so they are kept as extra columns too.
_FIELDS_ALSO_CARRIED = ("is_cube", "faces")


def assign_roles(named: NamedColumns, options: ReadOptions) -> tuple[list[Column], dict[str, Any]]:
    """Pair each column with its field or with "name". Also give the extra columns to keep.

    A column that the user chose for a field replaces the one that would usually be used.
    """
    matched, titles = match_descs(named), [title for title, _ in named]
    simple = [simplify(title) for title, _, _ in matched]
    # The run that wrote our own output has already applied the user's choices.
    choices = {} if not options.columns or needs_no_other_columns(named) else options.columns
    listed = ", ".join(titles[:30])
    for title in choices.values():
        if simplify(title) not in simple:
            raise UnreadableError(f"there is no column {title!r}; the columns are {listed}")
    columns, carried, taken = list[Column](), dict[str, Any](), set(choices)
    for at, (title, field, cells) in enumerate(matched):
        if chosen := [role for role, each in choices.items() if simplify(each) == simple[at]]:
            columns += [(title, role, cells) for role in chosen]
            continue
        usual = options.role_of(title) if choices else field
        usual = "name" if simple[at] == "name" else usual
        role = None if usual in taken else usual
        taken |= {"name"} & {role}
        columns.append((title, role, cells))
        if role is None or role in _FIELDS_ALSO_CARRIED:
            key = (title if role == usual else f"input_{title}") or f"column_{at + 1}"
            carried[f"{key}_{at + 1}" if key in carried else key] = to_arrow(cells)
    widths = [simplify(title) for title, role, _ in columns if role == "width"]
    if len(set(widths)) < len(widths) and simple.count("name") > 1:
        raise UnreadableError("it has two tables side by side; put one under the other")
    if all(role in (None, "name") for _, role, _ in columns):
        raise UnreadableError(
            f"no column is named after a field, such as width; the columns are {listed}"
        )
    return columns, carried
