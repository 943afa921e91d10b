"""How well each GPU model fits sizes from a real driver: `measured`."""

from __future__ import annotations

import dataclasses
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..._inputs.api import Field, read_cells, simplify
from ...device import GPUS, Device
from ...validation import explain
from ..arrow_columns import as_text
from ..described import SHAPE, described
from ..files.found import Problem, Rows
from ..view_data import FitData
from ..views.blocks import Block
from ..views.fit import fit_view
from ..words import MEASURED_GPUS, Json
from .groups import column_named, group_texts
from .options import Names, Option, failure_kinds, positive, split_options
from .queries import folder_keys, keys_of, ranked
from .results import Result
from .sizing import sized
from .sources import OnMessage, OnProgress, Source, SourceLike, require_used_options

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
    models: list[Json]
    problems: list[Problem]
    _rows: Any

    def _view(self, is_brief: bool) -> list[Block]:
        data = FitData(
            failures=self.failures,
            resources=self.resources,
            models=self.models,
            problems=self.problems,
        )
        return fit_view(data, is_brief)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Export each row's measurement and estimates."""
        others = [name for name in self._rows.column_names if name not in ("name", *SHAPE)]
        return described(self._rows, *others).__arrow_c_stream__(requested_schema)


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
    left_out = {"invalid": list[Problem](), "unreadable": list[Problem]()}
    parts = (part for part in opened.parts(on_message, on_progress) if len(part.descs))
    batches = [_compared(part, devices, group, left_out) for part in parts]
    require_used_options([opened], reading)
    problems = [*opened.tally.problems, *left_out["unreadable"], *left_out["invalid"]]
    if not any(map(len, batches)):
        raise ValueError(f"no row can be compared; {problems[0].name}: {problems[0].message}")
    rows, groups = pa.Table.from_batches(batches), [None]
    if group is not None:
        is_by_path = group == "folder" and group not in opened.column_types
        keys = folder_keys(rows["name"], None) if is_by_path else keys_of(rows["group"])
        rows = rows.set_column(rows.column_names.index("group"), "group", keys.cast(pa.string()))
        groups = keys.dictionary.to_pylist()
    if len(groups) > _MAX_GROUPS:
        raise ValueError(f"{by} has {len(groups)} values, but at most {_MAX_GROUPS} can be fitted")
    models = []
    for key in groups:
        members = rows if key is None else rows.filter(pc.equal(rows["group"], key))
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
    part: Rows, devices: list[Device], group: str | None, left_out: dict[str, list[Problem]]
) -> Any:
    """Return the rows that can be compared, and add the others to `left_out`."""
    descs, columns = part.descs, {simplify(title): cells for title, cells in part.inputs.items()}
    if "measuredbytes" not in columns:
        others = ", ".join(part.inputs) or "none"
        raise ValueError(
            f"there is no column measured_bytes; the columns that are not fields are {others}"
        )
    cells = read_cells(_MEASURED_BYTES, columns["measuredbytes"])
    measured_bytes = cells.numbers
    compare_with = as_text(columns.get("comparewith", pa.nulls(len(descs))))
    encoded = compare_with.fill_null("").dictionary_encode()
    spellings, positions = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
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
    for row, name in zip(bad_rows.tolist(), part.names.take(bad_rows).to_pylist(), strict=True):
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
    return pa.record_batch(table).filter(is_compared)


def _fit(rows: Any, gpu: str, top: int) -> Json:
    real, estimated = (rows[x].to_numpy() for x in ("measured_bytes", f"estimated_bytes_{gpu}"))
    errors = (estimated - real) / real
    misses, is_inexact = abs(errors), estimated != real
    rows = rows.append_column("estimated_bytes", [estimated]).append_column("error", [errors])
    worst = ranked(rows, pa.array(misses), top, pa.array(is_inexact))
    return {
        "gpu": gpu,
        "is_measured": gpu in MEASURED_GPUS,
        "rows": len(rows),
        "exact_rows": len(rows) - int(is_inexact.sum()),
        "rows_within_10_percent": int((misses <= _CLOSE).sum()),
        "mean_error": float(misses.mean()),
        "total_error": float(estimated.sum(dtype=float) / real.sum(dtype=float) - 1),
        "worst": described(worst, "measured_bytes", "estimated_bytes", "error"),
    }
