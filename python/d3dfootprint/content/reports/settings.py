"""The options that `report`, `diff`, `export` and `measured` share, checked before and after."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from ..messages import InputError
from ..words import Failure
from .assumptions import Assume, parse_assumptions
from .options import (
    Names,
    Option,
    ReadKeywords,
    failure_kinds,
    parse_measure,
    parse_positive_or_none,
    split_options,
)
from .reading import SourceSummary
from .sizing import Sizing

#: The keywords of `load` that also apply to a source that is in memory.
_IN_MEMORY_KEYWORDS = frozenset({"exclude", "threads"})


class Settings(NamedTuple):
    """How to read a source, how to size its resources, and what counts as failing."""

    read_keywords: ReadKeywords
    sizing: Sizing
    fail_on: list[Failure]

    def failures(
        self, *, invalid: int, unreadable: int, is_over_limit: bool = False
    ) -> list[Failure]:
        """Return the kinds of failure that happened, apart from those that `fail_on` ignores."""
        happened: dict[Failure, bool] = {
            "invalid": invalid > 0,
            "unreadable": unreadable > 0,
            "budget": is_over_limit,
        }
        return [kind for kind in self.fail_on if happened[kind]]


def parse_settings(
    options: Mapping[str, Option],
    default_gpus: Iterable[str],
    *,
    fail_on: Names,
    measure: str = "heap",
    assume: Assume = None,
    max_size: int | None = None,
) -> Settings:
    """Check and parse the shared keywords. `options` is a report's `**options`."""
    devices, read_keywords = split_options(options, default_gpus)
    sizing = Sizing(
        devices=devices,
        measure=parse_measure(measure),
        assumptions=parse_assumptions(assume),
        max_size=parse_positive_or_none("max_size", max_size),
    )
    return Settings(read_keywords, sizing, failure_kinds(fail_on))


def refuse_unused_options(
    settings: Settings, summaries: Sequence[SourceSummary], matched_globs: Collection[str] = ()
) -> None:
    """Raise ValueError for an option that had no effect, since the user expects it to have one.

    `matched_globs` are the globs of the assumptions that matched some resource.
    """
    _refuse_unused_read_keywords(settings.read_keywords, summaries)
    _refuse_unused_values(summaries)
    for assumption in settings.sizing.assumptions:
        glob = assumption.glob
        if glob in matched_globs:
            continue
        if not any(summary.problems_matching(glob) for summary in summaries):
            raise ValueError(f"the glob {glob!r} of an assumption matches no resource")


def _refuse_unused_read_keywords(
    read_keywords: ReadKeywords, summaries: Sequence[SourceSummary]
) -> None:
    if any(summary.paths for summary in summaries):
        return
    unused = read_keywords.keys() - _IN_MEMORY_KEYWORDS
    if unused:
        keyword = min(unused)
        raise InputError(
            f"{keyword} is for reading files, but the source is already in memory", (keyword,)
        )


def _refuse_unused_values(summaries: Sequence[SourceSummary]) -> None:
    """Refuse a field of the option `values` that none of the sources used."""
    unused = summaries[0].unused_values
    for summary in summaries[1:]:
        unused = [field for field in unused if field in summary.unused_values]
    if unused:
        raise InputError(
            f"the value set for {', '.join(unused)} changes nothing: it only fills a field that a "
            "table lacks or leaves blank; to override one, use assume",
            ("assume",),
        )
