"""What each lock does on its own, and what each resource becomes in Direct3D 12."""

from typing import Any

import numpy as np

from .._batch import thread_count
from .._core import d3d9 as native
from ..dtypes import FINDING, RESOURCE_DESC1, Records, field_names
from ..errors import OnInvalid, bad_rows_error, should_raise
from .enums import Rule
from .records import LOCKS, RESOURCES, Rows

LOCK_RESULT = native.LOCK_RESULT
CONVERSION = native.CONVERSION
#: FINDING with a title on `rule`. It says whose rules these are, and survives copies and files.
LOCK_FINDING = np.dtype(
    [
        (("d3d9.Rule", name) if name == "rule" else name, FINDING[name])
        for name in field_names(FINDING)
    ]
)


def analyze_locks(
    resources: Any, locks: Any, *, threads: int | None = None, on_invalid: OnInvalid = "raise"
) -> Records:
    """A LOCK_RESULT row for each lock, in the shape of `locks`.

    A lock that fails is an answer. A bad row is a lock of a resource that cannot be created.

    >>> texture = d3d9.resources("TEXTURE", "DXT1", 64, 64, pool="MANAGED")
    >>> lock = d3d9.locks(left=4, top=4, right=8, bottom=8)
    >>> analyze_locks(texture, lock)[["hresult", "pitch", "offset"]].item()
    (0, 128, 136)
    """
    raises = should_raise(on_invalid)
    of, calls = RESOURCES.read(resources), LOCKS.read(locks)
    results = np.empty(calls.records.shape, LOCK_RESULT)
    if native.analyze_locks(of.records, calls.records, thread_count(threads), results) and raises:
        raise bad_rows_error(results["valid"], lambda row: lock_sentences(of, calls, row))
    return results


def validate_locks(resources: Any, locks: Any, *, threads: int | None = None) -> Records:
    """FINDING's fields for each rule that each lock breaks. An error breaks the contract."""
    findings = _findings(RESOURCES.read(resources), LOCKS.read(locks), threads)
    return np.frombuffer(findings.data, LOCK_FINDING)


def explain_locks(resources: Any, locks: Any) -> list[str]:
    """A sentence for each finding of `validate_locks`. With several locks, its row leads.

    >>> explain_locks(d3d9.resources("INDEXBUFFER", "INDEX16", 60), d3d9.locks(level=1))
    ['level is 1, but the last level is 0']
    """
    of, calls = RESOURCES.read(resources), LOCKS.read(locks)
    prefix = "" if calls.records.size == 1 else "row {}: "
    rows = np.unique(_findings(of, calls, None)["row"]).tolist()
    return [prefix.format(row) + text for row in rows for text in lock_sentences(of, calls, row)]


def to_d3d12(
    resources: Any, *, threads: int | None = None, on_invalid: OnInvalid = "raise"
) -> Records:
    """A valid RESOURCE_DESC1 for each resource. One with no equivalent is a bad row."""
    return _convert(resources, threads, on_invalid)[0]


def conversions(
    resources: Any, *, threads: int | None = None, on_invalid: OnInvalid = "raise"
) -> Records:
    """A CONVERSION row for each resource: what its texels need to fit the result of `to_d3d12`.

    >>> conversions(d3d9.resources("TEXTURE", "A4L4", 8, 8))[["swizzle", "is_converted"]].item()
    (b'rrrg', True)
    """
    return _convert(resources, threads, on_invalid)[1]


def _convert(resources: Any, threads: int | None, on_invalid: OnInvalid) -> tuple[Records, Records]:
    def reasons(row: int) -> list[str]:
        return resource_sentences(of, row) or [native.explain_no_equivalent(of.at(row))]

    raises, of = should_raise(on_invalid), RESOURCES.read(resources)
    descs, needs = (np.empty(of.records.shape, dtype) for dtype in (RESOURCE_DESC1, CONVERSION))
    if native.to_d3d12(of.records, thread_count(threads), descs, needs) and raises:
        raise bad_rows_error(needs["valid"], reasons)
    return descs, needs


def _findings(of: Rows, calls: Rows, threads: int | None) -> Records:
    findings = native.validate_locks(of.records, calls.records, thread_count(threads))
    rows = findings["row"]
    from_bad_cell = np.zeros(len(rows), np.bool_)
    if calls.has_bad_cell is not None:
        from_bad_cell |= calls.has_bad_cell[rows]
    if of.has_bad_cell is not None:
        indices = calls.records["resource"].reshape(-1)[rows]
        from_bad_cell |= np.append(of.has_bad_cell, False).take(indices, mode="clip")
    # Such a row has that one finding, in place of whatever the core made of it.
    findings["rule"][from_bad_cell] = Rule.CELL_VALUE
    return findings.compress(~from_bad_cell | (np.diff(rows, prepend=-1) != 0))


def resource_sentences(of: Rows, index: int) -> list[str]:
    return of.problems(index) or [text for _, text in native.explain_resource(of.at(index))]


def lock_sentences(of: Rows, calls: Rows, row: int) -> list[str]:
    index = int(calls.at(row)["resource"][0])
    problems = calls.problems(row) or (of.problems(index) if index < of.records.size else [])
    if problems:
        return ["; also, ".join(problems)]
    return [text for _, text in native.explain_lock(of.records, calls.at(row))]
