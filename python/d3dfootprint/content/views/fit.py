"""What `measured` says."""

from ..words import Json, counted, series
from . import lists, verdicts
from .blocks import Block, Blocks, Table, Text


def fit_view(fit: Json, is_brief: bool) -> list[Block]:
    """Rank the models of each group. The brief form lists only the best model's worst rows."""
    left_out = fit["resources"]["invalid"] + fit["resources"]["unreadable"]
    body: list[Block] = [
        Text(f"{counted(fit['resources']['compared'], 'row')} compared; {left_out:,} left out.")
    ]
    all_models = fit["models"]
    for group in dict.fromkeys(model["group"] for model in all_models):
        models = [model for model in all_models if model["group"] == group]
        if group is not None:
            body.append(Text(counted(models[0]["rows"], "row"), "heading", group or "(none)"))
        body += _ranking(models)
        for model in models[: 1 if is_brief else None]:
            if len(worst := model["worst"]):
                body.append(Text(f"Worst rows of {model['gpu']}", "heading"))
                body += lists.resources(
                    worst, measured_bytes="Measured", estimated_bytes="Estimate", error="Error"
                )
    body += lists.problems(fit["problems"], "Left out", lists.DEFAULT_ROWS)
    best = [x for x in body if isinstance(x, Text) and x.text.startswith("Best fit")]
    headline = best if is_brief and len(best) == 1 else []
    return verdicts.with_verdict(fit, fit["resources"], body, is_brief, headline)


def _ranking(models: list[Json]) -> Blocks:
    def share(model: Json, key: str) -> str:
        return f"{model[key]:,} ({model[key] / model['rows']:.0%})"

    rows = [
        [
            each["gpu"] + ("" if each["is_measured"] else " (unmeasured)"),
            share(each, "exact_rows"),
            share(each, "rows_within_10_percent"),
            f"{each['mean_error']:.1%}",
            f"{each['total_error']:+.1%}",
        ]
        for each in models
    ]
    yield Table(["Model", "Exact", "Within 10%", "Mean error", "Total"], rows, "<>>>>")
    best = [each["gpu"] for each in models if each["mean_error"] == models[0]["mean_error"]]
    yield Text(f"Best fit: {series(best)}.")
