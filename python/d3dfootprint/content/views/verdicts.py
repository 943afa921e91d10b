"""Whether a result passed, and where that goes in a terminal and in a comment."""

from collections.abc import Callable, Sequence

from ..json_forms import FaultCountsJson, NotReadJson
from ..view_data import Cause
from ..words import Failure, counted
from . import caveats
from .blocks import Block, Table, Text

# With the verdict, five causes and the blank lines, these make the 15 lines above a comment's fold.
_SENTENCES_ABOVE_FOLD = 4


def verdict_sentence(
    failures: Sequence[Failure],
    counts: FaultCountsJson,
    unmet_limits: Sequence[str] = (),
    are_faults_new: bool = False,
) -> Text:
    """Say "Passed", or give a reason for each kind of failure."""
    if not failures:
        return Text("Passed.", "pass")
    newly = "newly " if are_faults_new else ""
    reasons = []
    if "invalid" in failures:
        reasons.append(counted(counts["invalid"], f"{newly}invalid resource"))
    if "unreadable" in failures:
        reasons.append(counted(counts["unreadable"], f"{newly}unreadable resource"))
    if "budget" in failures:
        reasons += unmet_limits
    return Text(f"Failed: {'; '.join(reasons)}.", "fail")


def failed_limits_first(sentences: Sequence[Text], failures: Sequence[Failure]) -> list[Text]:
    """Sort the sentences about limits. If `fail_on` ignores a failed limit, say so."""
    failed = [sentence for sentence in sentences if sentence.tone == "fail"]
    others = [sentence for sentence in sentences if sentence.tone != "fail"]
    if "budget" not in failures:
        note = "This is ignored because of --fail-on."
        failed = [sentence._replace(text=f"{sentence.text} {note}") for sentence in failed]
    return failed + others


def ignored_faults(
    failures: Sequence[Failure], counts: FaultCountsJson, are_faults_new: bool = False
) -> list[Text]:
    """Return a sentence for each kind of fault that was found, but that `fail_on` ignores."""
    newly = "newly " if are_faults_new else ""
    sentences = []
    for kind in ("invalid", "unreadable"):
        if counts[kind] and kind not in failures:
            resources = counted(counts[kind], f"{newly}{kind} resource")
            verb = "is" if counts[kind] == 1 else "are"
            sentences.append(Text(f"{resources} {verb} ignored because of --fail-on."))
    return sentences


def causes_table(
    causes: Sequence[Cause], bytes_title: str, write_bytes: Callable[[int], str]
) -> Table | None:
    """List the resources to look at first, each with a reason and its bytes, if it has any."""
    if not causes:
        return None
    rows = []
    for cause in causes:
        size = "" if cause.size_bytes is None else write_bytes(cause.size_bytes)
        rows.append([cause.name, cause.why, size])
    return Table(["Look at", "Why", bytes_title], rows, "nn>")


def verdict_last(
    outcome: Text,
    body: Sequence[Block],
    sentences: Sequence[Text] = (),
    not_read: Sequence[NotReadJson] = (),
) -> list[Block]:
    """Arrange a view for a terminal, where the last lines are the ones that are seen."""
    return [*body, Text(""), *sentences, *caveats.not_read(not_read), outcome]


def verdict_first(
    outcome: Text,
    body: Sequence[Block],
    sentences: Sequence[Text] = (),
    not_read: Sequence[NotReadJson] = (),
    causes: Table | None = None,
) -> list[Block]:
    """Arrange a view for a comment: the verdict, a few sentences, the causes, the rest folded."""
    warnings: list[Text] = []
    details: list[Block] = list(body)
    if any(caveats.may_hold_textures(file_type) for file_type in not_read):
        warnings += caveats.not_read(not_read)
    else:
        details += caveats.not_read(not_read)
    shown_count = _SENTENCES_ABOVE_FOLD - len(warnings)
    blocks: list[Block] = [outcome]
    # Only the verdict is emphasized.
    blocks += [sentence._replace(tone="") for sentence in sentences[:shown_count]]
    blocks += warnings
    if causes is not None:
        blocks.append(causes)
    details = [*sentences[shown_count:], *details]
    if details:
        blocks += [Text("Details", "details"), *details]
    return blocks
