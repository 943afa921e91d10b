"""How well each GPU model fits sizes from a real driver: `measured`."""

import dataclasses
from typing import Any

import numpy as np
import pyarrow as pa

from .._columns.cells import read_cells
from .._columns.fields import Field
from .._columns.tables import simplify
from ..device import GPUS, Device
from ..files.arrow_columns import as_text
from ..files.catalog import Part, Problem
from ..validation import explain
from . import blocks, views
from .inventory import column_named, group_texts, sized
from .options import MEASURED_GPUS, Names, failure_kinds, positive, split_options
from .results import Result
from .sources import OnMessage, OnProgress, Source, require_used_options
from .tables import SHAPE, described, folder_keys, largest_first, text_keys
from .wording import Json

_COMPARED = ("allocation_bytes", "min_allocation_bytes")
_MEASURED_BYTES = Field("measured_bytes", np.dtype("u8"), highest=2**62)
_CLOSE = 0.1
_MAX_GROUPS, _MAX_EXPLAINED = 100, 200


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Fit(Result):
    """What `measured` gives. `to_table` of it has each row's measurement and estimates."""

    #: How many rows were `compared`, and how many are `invalid` on any device or `unreadable`.
    resources: Json
    #: One for each group and GPU, the best of a group first.
    models: list[Json]
    problems: list[Problem]
    _rows: Any

    def view(self, is_brief: bool = False) -> list[blocks.Block]:
        return views.fit_view(self, is_brief)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        others = [name for name in self._rows.column_names if name not in ("name", *SHAPE)]
        return described(self._rows, *others).__arrow_c_stream__(requested_schema)


def measured(
    source: Any,
    *,
    by: str | None = None,
    top: int = 5,
    fail_on: Names = None,
    on_message: OnMessage = None,
    on_progress: OnProgress = None,
    **options: Any,
) -> Fit:
    """How well each GPU model fits the sizes that a driver gave. It is the `measured` command.

    Parameters
    ----------
    source
        As for `report`, with a column `measured_bytes`. A column `compare_with` may say for each
        row whether that is its `allocation_bytes`, the default, or its `min_allocation_bytes`.
    by
        A column, such as the adapter's name, whose groups are fitted apart.
    top
        How many of each model's worst rows to list.
    fail_on, on_message, on_progress, **options
        As for `report`, but `gpu` defaults to every model.

    Returns
    -------
    Fit
        `.models` has the best fit first. A row that cannot be compared is among `.problems`.

    Raises
    ------
    ValueError, FileNotFoundError
        As for `report`, and if there is no column `measured_bytes`.

    Examples
    --------
    >>> table = {"dimension": ["BUFFER"], "width": [100], "measured_bytes": [65536]}
    >>> measured(table).models[0]["exact_rows"]
    1
    """
    devices, reading = split_options(options, GPUS)
    kinds, top, opened = failure_kinds(fail_on), positive("top", top), Source(source, reading)
    group = None if by is None else column_named(by, opened)
    tables, left_out = [], {"invalid": list[Problem](), "unreadable": list[Problem]()}
    for part in opened.parts(on_message, on_progress):
        if len(part.descs):
            tables.append(_compared(part, devices, group, left_out))
    require_used_options([opened], reading)
    problems = [*opened.tally.problems, *left_out["unreadable"], *left_out["invalid"]]
    if not any(map(len, tables)):
        raise ValueError(f"no row can be compared; {problems[0].name}: {problems[0].message}")
    rows = pa.concat_tables(tables)
    if group == "folder" and group not in opened.column_types:
        groups, positions = folder_keys(rows["name"], None)
        rows = rows.drop_columns("group").append_column("group", groups.take(positions))
    else:
        groups, positions = text_keys(rows["group"])
    if len(groups) > _MAX_GROUPS:
        raise ValueError(f"{by} has {len(groups)} values, but at most {_MAX_GROUPS} can be fitted")
    models = []
    for number, key in enumerate(groups.to_pylist()):
        members = rows.filter(positions == number)
        fits: list[Json] = [
            {"group": key if by else None} | _fit(members, each.gpu, top) for each in devices
        ]
        models += sorted(fits, key=lambda fit: (fit["mean_error"], -fit["exact_rows"]))
    counts = {kind: len(problems) for kind, problems in left_out.items()}
    counts["unreadable"] += opened.tally.unreadable
    return Fit(
        failures=[kind for kind in kinds if counts.get(kind)],
        resources={"compared": len(rows)} | counts,
        models=models,
        problems=problems,
        _rows=rows if by else rows.drop_columns("group"),
    )


def _compared(
    part: Part, devices: list[Device], group: str | None, left_out: dict[str, list[Problem]]
) -> Any:
    """The rows that can be compared. The others are added to `left_out`."""
    descs, columns = part.descs, {simplify(title): cells for title, cells in part.columns.items()}
    if "measuredbytes" not in columns:
        others = ", ".join(part.columns) or "none"
        raise ValueError(
            f"there is no column measured_bytes; besides the descriptor's there are {others}"
        )
    cells = read_cells(_MEASURED_BYTES, columns["measuredbytes"])
    measured_bytes = cells.numbers()
    texts = as_text(columns.get("comparewith", pa.nulls(len(descs)))).fill_null("")
    spellings, positions = text_keys(texts)
    known = {simplify(name): number for number, name in enumerate(_COMPARED)} | {"": 0}
    choices = np.array([known.get(simplify(each), -1) for each in spellings.to_pylist()])[positions]

    table = {"name": part.names} | {name: descs[name] for name in SHAPE}
    table["group"] = (
        group_texts(group, part, descs, devices[0]) if group else pa.repeat("", len(descs))
    )
    table["measured_bytes"] = measured_bytes
    for device in devices:
        summary = sized(descs, device, _COMPARED)[0]
        table[f"estimated_bytes_{device.gpu}"] = choices.choose(
            [summary[name] for name in _COMPARED], mode="clip"
        )
    is_compared = summary["valid"] & (measured_bytes > 0) & (choices >= 0)
    for row in np.flatnonzero(~is_compared).tolist():
        kind, cause = (
            "unreadable",
            f"compare_with must be {' or '.join(_COMPARED)}, not {texts[row]}",
        )
        if not summary["valid"][row]:
            kind, cause = "invalid", "the descriptor is invalid on any device"
            if len(left_out[kind]) < _MAX_EXPLAINED:
                cause = "; ".join(explain(descs[row], device=devices[0]))
        elif measured_bytes[row] <= 0:
            cause = cells.problem(row) or "measured_bytes is 0, which is no resource's size"
        left_out[kind].append(Problem(part.names[row].as_py(), cause))
    return pa.table(table).filter(is_compared)


def _fit(rows: Any, gpu: str, top: int) -> Json:
    real, estimated = rows["measured_bytes"].to_numpy(), rows[f"estimated_bytes_{gpu}"].to_numpy()
    errors = (estimated - real) / real
    for name, values in {
        "estimated_bytes": estimated,
        "error": errors,
        "miss": abs(errors),
    }.items():
        rows = rows.append_column(name, [values])
    worst = largest_first(rows.filter(estimated != real), "miss", top)
    return {
        "gpu": gpu,
        "is_measured": gpu in MEASURED_GPUS,
        "rows": len(rows),
        "exact_rows": int((estimated == real).sum()),
        "rows_within_10_percent": int((abs(errors) <= _CLOSE).sum()),
        "mean_error": float(abs(errors).mean()),
        "total_error": float(estimated.sum(dtype=float) / real.sum(dtype=float) - 1),
        "worst": described(worst, "measured_bytes", "estimated_bytes", "error"),
    }
