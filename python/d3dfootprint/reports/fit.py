"""How well each GPU model fits sizes from a real driver: `measured`."""

from __future__ import annotations

# ruff: noqa: RUF009 (`arrow_field` is a descriptor, not a default value)
import dataclasses

import numpy as np

from .._columns.cells import read_cells
from .._columns.fields import Field
from .._columns.tables import simplify
from ..device import GPUS, Device
from ..files.arrow_columns import as_text
from ..files.catalog import Part, Problem
from ..validation import explain
from .blocks import Block
from .groups import column_named, group_texts
from .inventory import sized
from .options import MEASURED_GPUS, Names, Option, failure_kinds, positive, split_options
from .results import Result, arrow_field
from .sources import OnMessage, OnProgress, Source, SourceLike, require_used_options
from .tables import (
    SHAPE,
    Columns,
    ColumnsBuilder,
    described,
    folder_keys,
    ranking,
    text_keys,
    total,
)
from .texts import Indices
from .views.fit import fit_view
from .wording import Json

_COMPARED = ("allocation_bytes", "min_allocation_bytes")
_MEASURED_BYTES = Field("measured_bytes", np.dtype("u8"), highest=2**62)
_CLOSE = 0.1
_MAX_GROUPS, _MAX_EXPLAINED = 100, 200


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fit(Result):
    """The result of `measured`. `to_table` turns it into each row's measurement and estimates.

    Attributes
    ----------
    failures : list of str
        Which of "invalid" and "unreadable" made the call fail.
    resources : dict
        How many rows were `compared`, how many are `invalid` on any device, and how many are
        `unreadable`.
    models : list of dict
        The errors of each GPU's model on each group of rows. A group's best model comes first.
    problems : list of Problem
        The rows that could not be compared.

    Examples
    --------
    >>> table = {"dimension": ["BUFFER"], "width": [100], "measured_bytes": [65536]}
    >>> fp.measured(table).resources
    {'compared': 1, 'invalid': 0, 'unreadable': 0}
    """

    resources: Json
    models: list[Json] = arrow_field()
    problems: list[Problem]
    _rows: Columns

    def _view(self, is_brief: bool) -> list[Block]:
        return fit_view(self, is_brief)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Export each row's measurement and estimates."""
        others = [name for name in self._rows.columns if name not in ("name", *SHAPE)]
        return described(self._rows, *others).to_arrow().__arrow_c_stream__(requested_schema)


def measured(
    source: SourceLike,
    *,
    by: str | None = None,
    top: int = 5,
    fail_on: Names = None,
    on_message: OnMessage = None,
    on_progress: OnProgress = None,
    **options: Option,
) -> Fit:
    """Compare each GPU model with the sizes that a driver gave, as the `measured` command does.

    Parameters
    ----------
    source
        As for `report`, with a column `measured_bytes`. An optional column `compare_with` says
        which estimate to compare each row with: "allocation_bytes", the default, or
        "min_allocation_bytes".
    by
        A column, such as the adapter's name. Each of its values is fitted separately.
    top
        How many of each model's worst rows to list.
    fail_on
        Which of "invalid" and "unreadable" make `passed` false. The default is both.
    on_message, on_progress
        As for `report`.
    **options
        As for `report`, but `gpu` defaults to every model.

    Returns
    -------
    Fit
        `.models` has the best fit first. A row that cannot be compared is in `.problems`.

    Raises
    ------
    ValueError, TypeError, FileNotFoundError
        As for `report`. ValueError also if there is no column `measured_bytes`.

    Examples
    --------
    >>> table = {"dimension": ["BUFFER"], "width": [100], "measured_bytes": [65536]}
    >>> fp.measured(table).models[0]["exact_rows"]
    1
    """
    devices, reading = split_options(options, GPUS)
    kinds, top, opened = failure_kinds(fail_on), positive("top", top), Source(source, reading)
    group = None if by is None else column_named(by, opened)
    table, left_out = ColumnsBuilder(), {"invalid": list[Problem](), "unreadable": list[Problem]()}
    for part in opened.parts(on_message, on_progress):
        if len(part.descs):
            table.add(_compared(part.as_arrow(), devices, group, left_out).columns)
    require_used_options([opened], reading)
    problems = [*opened.tally.problems, *left_out["unreadable"], *left_out["invalid"]]
    if not table.row_count:
        raise ValueError(f"no row can be compared; {problems[0].name}: {problems[0].message}")
    rows = table.finish()
    positions: Indices
    if group is None:
        groups, positions = np.array([None]), np.zeros(len(rows), np.intp)
    elif group == "folder" and group not in opened.column_types:
        groups, positions = folder_keys(rows["name"], None)
        del rows.columns["group"]
        rows |= {"group": groups.take(positions)}
    else:
        groups, positions = text_keys(rows["group"])
    if len(groups) > _MAX_GROUPS:
        raise ValueError(f"{by} has {len(groups)} values, but at most {_MAX_GROUPS} can be fitted")
    models = []
    for number, key in enumerate(groups.tolist()):
        members = rows.take(np.flatnonzero(positions == number)) if len(groups) > 1 else rows
        fits: list[Json] = [{"group": key} | _fit(members, each.gpu, top) for each in devices]
        models += sorted(fits, key=lambda fit: (fit["mean_error"], -fit["exact_rows"]))
    counts = {kind: len(problems) for kind, problems in left_out.items()}
    counts["unreadable"] += opened.tally.unreadable
    return Fit(
        failures=[kind for kind in kinds if counts.get(kind)],
        resources={"compared": len(rows)} | counts,
        models=models,
        problems=problems,
        _rows=rows,
    )


def _compared(
    part: Part, devices: list[Device], group: str | None, left_out: dict[str, list[Problem]]
) -> Columns:
    """Return the rows that can be compared, and add the others to `left_out`."""
    descs, columns = part.descs, {simplify(title): cells for title, cells in part.columns.items()}
    if "measuredbytes" not in columns:
        others = ", ".join(part.columns) or "none"
        raise ValueError(
            f"there is no column measured_bytes; the columns that are not fields are {others}"
        )
    cells = read_cells(_MEASURED_BYTES, columns["measuredbytes"])
    measured_bytes = cells.numbers
    spellings = [""]
    positions: Indices = np.zeros(len(descs), np.intp)
    if "comparewith" in columns:
        distinct, positions = text_keys(as_text(columns["comparewith"]).fill_null(""))
        spellings = distinct.tolist()
    known = {simplify(name): number for number, name in enumerate(_COMPARED)} | {"": 0}
    choices = np.array([known.get(simplify(each), -1) for each in spellings])[positions]

    table = {"name": part.names} | {name: descs[name] for name in SHAPE}
    if group:
        table["group"] = group_texts(group, part, descs, devices[0])
    table["measured_bytes"] = measured_bytes
    for device in devices:
        summary = sized(descs, device, _COMPARED)[0]
        estimates = np.where(choices == 0, *(summary[name] for name in _COMPARED))
        table[f"estimated_bytes_{device.gpu}"] = estimates
    is_compared = summary["valid"] & (measured_bytes > 0) & (choices >= 0)
    bad_rows = np.flatnonzero(~is_compared)
    for row, name in zip(bad_rows.tolist(), part.names.take(bad_rows).tolist(), strict=True):
        kind = "unreadable"
        if not summary["valid"][row]:
            kind, cause = "invalid", "the descriptor is invalid on any device"
            if len(left_out[kind]) < _MAX_EXPLAINED:
                cause = "; ".join(explain(descs[row], device=devices[0]))
        elif measured_bytes[row] < 0:
            cause = cells.refusals([row])[0]
        elif measured_bytes[row] == 0:
            cause = "measured_bytes is 0, but must be above 0"
        else:
            given = spellings[positions[row]]
            cause = f"compare_with must be {' or '.join(_COMPARED)}, not {given}"
        left_out[kind].append(Problem(name, cause))
    return Columns(table).take(np.flatnonzero(is_compared))


def _fit(rows: Columns, gpu: str, top: int) -> Json:
    real, estimated = rows["measured_bytes"], rows[f"estimated_bytes_{gpu}"]
    errors = (estimated - real) / real
    misses, inexact_rows = abs(errors), np.flatnonzero(estimated != real)
    rows |= {"estimated_bytes": estimated, "error": errors}
    worst = rows.take(ranking(rows["name"], misses, top, inexact_rows))
    return {
        "gpu": gpu,
        "is_measured": gpu in MEASURED_GPUS,
        "rows": len(rows),
        "exact_rows": len(rows) - len(inexact_rows),
        "rows_within_10_percent": total(misses <= _CLOSE),
        "mean_error": float(misses.mean()),
        "total_error": float(estimated.sum(dtype=float) / real.sum(dtype=float) - 1),
        "worst": described(worst, "measured_bytes", "estimated_bytes", "error"),
    }
