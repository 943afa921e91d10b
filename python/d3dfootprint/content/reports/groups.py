"""The option `by`: the column that a name means, each row's value in it, and the totals."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from ..._inputs.api import enum_of, simplify
from ...arrow import name_column
from ...device import Device
from ...dtypes import RESOURCE_DESC1, SUMMARY, Records, field_names
from ...enums import Format
from ..arrow_columns import AnyArray, as_text, text_array, to_arrow
from ..files.found import Rows
from . import columns
from .queries import Groups, group_by, group_by_folder, ranked, sum_by_group
from .sizing import analyze_leniently


def group_title(given: str, source_titles: Collection[str]) -> str:
    """Find the source's column, the descriptor's field or the field of `analyze` that is meant."""
    titles = [*source_titles, *field_names(RESOURCE_DESC1), *field_names(SUMMARY), "folder"]
    if given in titles:
        return given
    for title in titles:
        if simplify(title) == simplify(given):
            return title
    usual_titles = dict.fromkeys(["folder", *source_titles])
    raise ValueError(
        f"cannot total by {given}: there is no such column; use {', '.join(usual_titles)}, a "
        "descriptor's field such as width, or a field of analyze such as min_alignment"
    )


def is_folder_of_name(title: str, source_titles: Collection[str]) -> bool:
    """Say whether a title means the folder in each name, rather than a column called "folder"."""
    return title == "folder" and title not in source_titles


def group_texts(title: str, part: Rows, descs: Records, device: Device) -> AnyArray:
    """Return each row's value in a `by` column as text, which is empty for a blank cell."""
    enum = enum_of(title)
    cells: AnyArray | Records
    if enum is not None:
        cells = name_column(enum, descs[title])
    elif title in part.inputs:
        cells = part.inputs[title]
    elif title in field_names(RESOURCE_DESC1):
        cells = descs[title]
    elif title in field_names(SUMMARY):
        cells = analyze_leniently(descs, device, [title]).summary[title]
    else:  # only another table has this column
        cells = pa.nulls(len(descs))
    return as_text(to_arrow(cells)).fill_null("")


def group_totals(rows: pa.Table, titles: Sequence[str], depth: int | None) -> dict[str, pa.Table]:
    """Total an inventory's rows by folder, by format, and by each of the `by` columns."""
    tables = {
        "folder": _totals(rows, group_by_folder(rows[columns.NAME], depth)),
        "format": _totals(rows, group_by(rows[columns.FORMAT], _format_names)),
    }
    for title in titles:
        tables[group_key(title)] = _totals(rows, group_by(rows[columns.group(title)]))
    return tables


def group_key(title: str) -> str:
    """Return a column's key in `Report.by`. One named "folder" must not replace the folders."""
    return "folder column" if title == "folder" else title


def _totals(rows: pa.Table, groups: Groups) -> pa.Table:
    """Return a `GroupJson` row for each group that has a sized resource, the largest first."""
    summed = {"resources": rows[columns.IS_SIZED]}
    for column in (*columns.BYTES, columns.SAVED_AT_4KB_BYTES):
        summed[column] = rows[column]
    totals = sum_by_group(groups, summed)
    has_resources = pc.greater(totals["resources"], pa.scalar(0))
    return ranked(totals, totals[columns.HEAP_BYTES], where=has_resources)


def _format_names(formats: AnyArray) -> AnyArray:
    return text_array(Format.names(formats.to_numpy()).tolist())
