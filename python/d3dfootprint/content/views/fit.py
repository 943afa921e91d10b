"""What `measured` says."""

from ..json_forms import MeasuredResourceJson
from ..view_data import FitData, ModelFit, json_rows
from ..words import counted, series
from . import lists, verdicts
from .blocks import Block, Blocks, Table, Text


def fit_view(fit: FitData, is_brief: bool) -> list[Block]:
    """Rank the models of each group. The brief form lists only the best model's worst rows."""
    models_by_group: dict[str | None, list[ModelFit]] = {}
    for model in fit.models:
        models_by_group.setdefault(model["group"], []).append(model)

    compared = counted(fit.resources["compared"], "row")
    left_out_count = fit.resources["invalid"] + fit.resources["unreadable"]
    body: list[Block] = [Text(f"{compared} compared; {left_out_count:,} left out.")]
    for group, models in models_by_group.items():
        body += _group_section(group, models, is_brief)
    body += lists.problems(fit.problems, "Left out", lists.DEFAULT_ROWS)

    outcome = verdicts.verdict_sentence(fit.failures, fit.resources)
    sentences = verdicts.ignored_faults(fit.failures, fit.resources)
    if not is_brief:
        return verdicts.verdict_last(outcome, body, sentences)
    if len(models_by_group) == 1:
        sentences.append(_best_fit(list(fit.models)))
    return verdicts.verdict_first(outcome, body, sentences)


def _group_section(group: str | None, models: list[ModelFit], is_brief: bool) -> Blocks:
    if group is not None:
        subject = group if group else "(none)"
        yield Text(counted(models[0]["rows"], "row"), "heading", subject)
    titles = ["Model", "Exact", "Within 10%", "Mean error", "Total"]
    yield Table(titles, [_model_cells(model) for model in models], "<>>>>")
    yield _best_fit(models)
    detailed = models[:1] if is_brief else models
    for model in detailed:
        yield from _worst_rows(model)


def _model_cells(model: ModelFit) -> list[str]:
    name = model["gpu"]
    if not model["is_measured"]:
        name += " (unmeasured)"
    return [
        name,
        _with_percentage(model["exact_rows"], model["rows"]),
        _with_percentage(model["rows_within_10_percent"], model["rows"]),
        f"{model['mean_error']:.1%}",
        f"{model['total_error']:+.1%}",
    ]


def _with_percentage(count: int, out_of: int) -> str:
    return f"{count:,} ({count / out_of:.0%})"


def _best_fit(ranked_models: list[ModelFit]) -> Text:
    """Name the first model, and any that tie with it."""
    lowest_error = ranked_models[0]["mean_error"]
    best = [model["gpu"] for model in ranked_models if model["mean_error"] == lowest_error]
    return Text(f"Best fit: {series(best)}.")


def _worst_rows(model: ModelFit) -> Blocks:
    rows = [
        [
            *lists.resource_cells(row),
            f"{row['measured_bytes']:,}",
            f"{row['estimated_bytes']:,}",
            f"{row['error']:+.1%}",
        ]
        for row in json_rows(model["worst"], MeasuredResourceJson)
    ]
    if rows:
        yield Text(f"Worst rows of {model['gpu']}", "heading")
        yield from lists.resources(rows, "Measured", "Estimate", "Error")
