"""How well each GPU model fits sizes from a real driver: `measured`."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from copy import deepcopy

import numpy as np
import pyarrow as pa

from ...device import GPUS
from ..arrow_columns import python_values
from ..described import SHAPE, described
from ..files.found import Problem
from ..json_forms import FitCountsJson, FitJson, MeasuredResourceJson, ModelJson
from ..view_data import FitData, ModelFit, json_rows
from ..views.blocks import Block
from ..views.fit import fit_view
from ..words import MEASURED_GPUS
from . import columns
from .groups import group_title, is_folder_of_name
from .listener import Listener, OnMessage, OnProgress
from .measurements import GROUP, MEASURED_BYTES, Measurements, estimated_bytes_on
from .options import Names, Option, parse_positive
from .queries import Groups, group_by, group_by_folder, ranked
from .reading import read_source
from .results import Result, arrow_stream, problems_json
from .settings import parse_settings, refuse_unused_options
from .sources import Source, SourceLike, open_source

_TEN_PERCENT = 0.1
_MAX_GROUPS = 100


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fit(Result[FitJson]):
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

    resources: FitCountsJson
    models: list[ModelFit]
    problems: list[Problem]
    #: The rows that were compared.
    _rows: pa.Table

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Export each row's measurement and estimates."""
        others = [name for name in self._rows.column_names if name not in (columns.NAME, *SHAPE)]
        return arrow_stream(described(self._rows, *others), requested_schema)

    def _view(self, is_brief: bool) -> list[Block]:
        data = FitData(
            failures=self.failures,
            resources=self.resources,
            models=self.models,
            problems=self.problems,
        )
        return fit_view(data, is_brief)

    def _json(self) -> FitJson:
        return {
            **self._verdict_json(),
            "resources": deepcopy(self.resources),
            "models": [_model_json(model) for model in self.models],
            "problems": problems_json(self.problems),
        }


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
    settings = parse_settings(options, GPUS, fail_on=fail_on)
    top = parse_positive("top", top)
    opened = open_source(source, settings.read_keywords)
    title = None if by is None else group_title(by, opened.column_types)

    measurements = Measurements(settings.sizing.devices, title)
    summary = read_source(opened, Listener(on_message, on_progress), measurements.add_part)
    refuse_unused_options(settings, [summary])
    problems = [*summary.problems, *measurements.unreadable, *measurements.invalid]
    if not measurements.tables:
        raise ValueError(f"no row can be compared; {problems[0].name}: {problems[0].message}")
    rows = pa.concat_tables(measurements.tables)

    gpus = settings.sizing.gpus
    if title is None:
        models = _models_best_first(rows, None, gpus, top)
    else:
        groups = _groups_of(rows, title, opened)
        rows = rows.set_column(rows.column_names.index(GROUP), GROUP, groups.key_of_each_row())
        models = []
        for group_id, key in enumerate(python_values(groups.keys)):
            members = rows.filter(groups.ids == group_id)
            models += _models_best_first(members, key, gpus, top)

    counts: FitCountsJson = {
        "compared": len(rows),
        "invalid": len(measurements.invalid),
        "unreadable": len(measurements.unreadable) + summary.unreadable_count,
    }
    return Fit(
        failures=settings.failures(invalid=counts["invalid"], unreadable=counts["unreadable"]),
        resources=counts,
        models=models,
        problems=problems,
        _rows=rows,
    )


def _groups_of(rows: pa.Table, title: str, source: Source) -> Groups:
    """Group the compared rows by the `by` column. Raise ValueError if there are too many groups."""
    if is_folder_of_name(title, source.column_types):
        groups = group_by_folder(rows[columns.NAME])
    else:
        groups = group_by(rows[GROUP])
    count = len(groups.keys)
    if count > _MAX_GROUPS:
        raise ValueError(f"{title} has {count} values, but at most {_MAX_GROUPS} can be fitted")
    return groups


def _models_best_first(
    rows: pa.Table, group: str | None, gpus: Sequence[str], top: int
) -> list[ModelFit]:
    """Compare each GPU's model with the rows of one group."""
    models = [_model_errors(rows, group, gpu, top) for gpu in gpus]
    return sorted(models, key=lambda model: (model["mean_error"], -model["exact_rows"]))


def _model_errors(rows: pa.Table, group: str | None, gpu: str, top: int) -> ModelFit:
    """Say how far one GPU's estimates are from the measurements, as fractions of those."""
    measured_bytes = rows[MEASURED_BYTES].to_numpy()
    estimated_bytes = rows[estimated_bytes_on(gpu)].to_numpy()
    errors = (estimated_bytes - measured_bytes) / measured_bytes
    absolute_errors = np.abs(errors)
    is_exact = estimated_bytes == measured_bytes
    total_error = estimated_bytes.sum(dtype=float) / measured_bytes.sum(dtype=float) - 1

    rows = rows.append_column("estimated_bytes", pa.array(estimated_bytes))
    rows = rows.append_column("error", pa.array(errors))
    worst = ranked(rows, pa.array(absolute_errors), top, where=pa.array(~is_exact))
    return {
        "group": group,
        "gpu": gpu,
        "is_measured": gpu in MEASURED_GPUS,
        "rows": len(rows),
        "exact_rows": int(np.count_nonzero(is_exact)),
        "rows_within_10_percent": int(np.count_nonzero(absolute_errors <= _TEN_PERCENT)),
        "mean_error": float(absolute_errors.mean()),
        "total_error": float(total_error),
        "worst": described(worst, MEASURED_BYTES, "estimated_bytes", "error"),
    }


def _model_json(model: ModelFit) -> ModelJson:
    return {
        "group": model["group"],
        "gpu": model["gpu"],
        "is_measured": model["is_measured"],
        "rows": model["rows"],
        "exact_rows": model["exact_rows"],
        "rows_within_10_percent": model["rows_within_10_percent"],
        "mean_error": model["mean_error"],
        "total_error": model["total_error"],
        "worst": json_rows(model["worst"], MeasuredResourceJson),
    }
