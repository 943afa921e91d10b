"""What each lock does on its own, and what each resource becomes in Direct3D 12."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .._core import d3d9 as native
from .._inputs.batch import thread_count
from ..dtypes import FINDING, RESOURCE_DESC1, DescsLike, Records, field_names
from ..errors import OnInvalid, bad_rows_error, should_raise
from .enums import Rule
from .records import LOCKS, RESOURCES, ParsedRecords

LOCK_RESULT = native.LOCK_RESULT
CONVERSION = native.CONVERSION
#: FINDING, with a numpy title on `rule` that marks these as Direct3D 9 rules. `to_table` looks for
#: the title, which survives copying and saving.
LOCK_FINDING = np.dtype(
    [
        (("d3d9.Rule", name) if name == "rule" else name, FINDING[name])
        for name in field_names(FINDING)
    ]
)


def analyze_locks(
    resources: DescsLike,
    locks: DescsLike,
    *,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> Records:
    """Compute what each lock returns, which bytes it touches, and whether it stalls.

    Each lock is analyzed by itself; use `replay` for a sequence of calls. A lock that Direct3D
    would refuse is not a bad row: its result has the failing `hresult`.

    Parameters
    ----------
    resources
        The resources, from `d3d9.resources` or as any table with those columns.
    locks
        The lock calls, from `d3d9.locks` or as any table with those columns.
    threads
        The maximum number of threads. The default is one for each core.
    on_invalid
        What to do with a bad row, meaning one that causes the InvalidDescriptorError below.
        "raise" raises that error. "zero" sets all its results, including `valid`, to 0 or False.

    Returns
    -------
    numpy.ndarray
        A LOCK_RESULT row for each lock, in the shape of `locks`. Its main fields are `hresult`,
        `keeps_contract` (the lock follows the documented rules), `offset`, `pitch` and `stalls`.
        docs/d3d9.md lists them all.

    Raises
    ------
    InvalidDescriptorError
        If a lock is a bad row: its resource does not exist or cannot be created, or its arguments
        make no sense for that resource, such as a rectangle in a buffer.
    TypeError, ValueError
        If an input is not a table, or lacks a required column.

    Examples
    --------
    >>> texture = d3d9.resources("TEXTURE", "DXT1", 64, 64, pool="MANAGED")
    >>> lock = d3d9.locks(left=4, top=4, right=8, bottom=8)
    >>> d3d9.analyze_locks(texture, lock)[["hresult", "pitch", "offset"]].item()
    (0, 128, 136)
    """
    raises = should_raise(on_invalid)
    created = RESOURCES.read(resources)
    calls = LOCKS.read(locks)
    results = np.empty(calls.records.shape, LOCK_RESULT)
    bad_count = native.analyze_locks(created.records, calls.records, thread_count(threads), results)
    if raises and bad_count:
        raise bad_rows_error(results["valid"], lambda row: lock_sentences(created, calls, row))
    return results


def validate_locks(
    resources: DescsLike, locks: DescsLike, *, threads: int | None = None
) -> Records:
    """List the rules that each lock breaks.

    An error means that the lock breaks Microsoft's documented rules. It may still succeed on
    Windows; the `hresult` of `analyze_locks` says whether it does.

    Parameters
    ----------
    resources
        The resources, from `d3d9.resources` or as any table with those columns.
    locks
        The lock calls, from `d3d9.locks` or as any table with those columns.
    threads
        The maximum number of threads. The default is one for each core.

    Returns
    -------
    numpy.ndarray
        A row for each broken rule, with `row` (the lock's index), `rule` (a `d3d9.Rule`) and
        `is_error` (false for a warning). It is empty if no rule is broken.

    Raises
    ------
    TypeError, ValueError
        If an input is not a table, or lacks a required column.

    Examples
    --------
    >>> buffer = d3d9.resources("VERTEXBUFFER", "VERTEXDATA", 4096)
    >>> findings = d3d9.validate_locks(buffer, d3d9.locks(flags=[0, "DISCARD"]))
    >>> findings["row"].tolist(), d3d9.Rule.names(findings["rule"]).tolist()
    ([1], ['DISCARD_NEEDS_DYNAMIC'])
    """
    findings = _findings(RESOURCES.read(resources), LOCKS.read(locks), threads)
    return np.frombuffer(findings.data, LOCK_FINDING)


def explain_locks(resources: DescsLike, locks: DescsLike) -> list[str]:
    """Say in words what is wrong with each lock.

    Parameters
    ----------
    resources
        The resources, from `d3d9.resources` or as any table with those columns.
    locks
        The lock calls, from `d3d9.locks` or as any table with those columns.

    Returns
    -------
    list of str
        A sentence for each rule that is broken. If there are several locks, each sentence
        starts with its lock's row number.

    Raises
    ------
    TypeError, ValueError
        If an input is not a table, or lacks a required column.

    Examples
    --------
    >>> d3d9.explain_locks(d3d9.resources("INDEXBUFFER", "INDEX16", 60), d3d9.locks(level=1))
    ['level is 1, but the last level is 0']
    """
    created = RESOURCES.read(resources)
    calls = LOCKS.read(locks)
    sentences = []
    for row in np.unique(_findings(created, calls, None)["row"]).tolist():
        prefix = "" if calls.records.size == 1 else f"row {row}: "
        sentences += [prefix + sentence for sentence in lock_sentences(created, calls, row)]
    return sentences


def to_d3d12(
    resources: DescsLike, *, threads: int | None = None, on_invalid: OnInvalid = "raise"
) -> Records:
    """Find the Direct3D 12 descriptor that replaces each resource in a port.

    Parameters
    ----------
    resources
        The resources, from `d3d9.resources` or as any table with those columns.
    threads
        The maximum number of threads. The default is one for each core.
    on_invalid
        What to do with a bad row, meaning one that causes the InvalidDescriptorError below.
        "raise" raises that error. "zero" gives it a descriptor of all zeros, which is invalid.

    Returns
    -------
    numpy.ndarray
        A valid RESOURCE_DESC1 for each resource, in the shape of `resources`. `conversions` says
        how the data must change to fit it.

    Raises
    ------
    InvalidDescriptorError
        If a resource cannot be created in Direct3D 9, or has no equivalent in Direct3D 12.
    TypeError, ValueError
        If an input is not a table, or lacks a required column.

    Examples
    --------
    >>> desc = d3d9.to_d3d12(d3d9.resources("CUBETEXTURE", "DXT5", 256, levels=0))
    >>> fp.Format(int(desc["format"])).name, desc[["depth_or_array_size", "mip_levels"]].item()
    ('BC3_UNORM', (6, 9))
    """
    return _convert(resources, threads, on_invalid).descs


def conversions(
    resources: DescsLike, *, threads: int | None = None, on_invalid: OnInvalid = "raise"
) -> Records:
    """Say how each resource's data must change to fit its descriptor from `to_d3d12`.

    Parameters
    ----------
    resources
        The resources, from `d3d9.resources` or as any table with those columns.
    threads
        The maximum number of threads. The default is one for each core.
    on_invalid
        What to do with a bad row, meaning one that causes the InvalidDescriptorError below.
        "raise" raises that error. "zero" sets all its results, including `valid`, to 0 or False.

    Returns
    -------
    numpy.ndarray
        A CONVERSION row for each resource, in the shape of `resources`. It has the DXGI `format`, a
        suggested `heap_type`, the `swizzle` that a view needs, `is_converted` (the bytes must be
        rewritten), `is_padded` (the size is rounded up to whole blocks), `is_split` (the data
        becomes separate planes) and `valid`.

    Raises
    ------
    InvalidDescriptorError
        If a resource cannot be created in Direct3D 9, or has no equivalent in Direct3D 12.
    TypeError, ValueError
        If an input is not a table, or lacks a required column.

    Examples
    --------
    The view must read red, green and blue from the red channel, and alpha from the green:

    >>> texture = d3d9.resources("TEXTURE", "A4L4", 8, 8)
    >>> d3d9.conversions(texture)[["swizzle", "is_converted"]].item()
    (b'rrrg', True)
    """
    return _convert(resources, threads, on_invalid).conversions


class _Converted(NamedTuple):
    descs: Records
    conversions: Records


def _convert(resources: DescsLike, threads: int | None, on_invalid: OnInvalid) -> _Converted:
    raises = should_raise(on_invalid)
    created = RESOURCES.read(resources)
    descs = np.empty(created.records.shape, RESOURCE_DESC1)
    changes = np.empty(created.records.shape, CONVERSION)
    bad_count = native.to_d3d12(created.records, thread_count(threads), descs, changes)
    if raises and bad_count:
        raise bad_rows_error(changes["valid"], lambda row: _why_not_converted(created, row))
    return _Converted(descs, changes)


def _why_not_converted(created: ParsedRecords, row: int) -> list[str]:
    reasons = resource_sentences(created, row)
    if reasons:
        return reasons
    return [native.explain_no_equivalent(created.at(row))]


def _findings(created: ParsedRecords, calls: ParsedRecords, threads: int | None) -> Records:
    findings = native.validate_locks(created.records, calls.records, thread_count(threads))
    rows = findings["row"]
    from_bad_cell = np.zeros(len(rows), np.bool_)
    if calls.has_bad_cell is not None:
        from_bad_cell |= calls.has_bad_cell[rows]
    if created.has_bad_cell is not None:
        indices = calls.records["resource"].reshape(-1)[rows]
        # The extra False is for the locks whose resource does not exist.
        from_bad_cell |= np.append(created.has_bad_cell, False).take(indices, mode="clip")
    # A row with a bad cell gets the one finding CELL_VALUE, instead of those that the core gave it.
    findings["rule"][from_bad_cell] = Rule.CELL_VALUE
    is_first_of_row = np.diff(rows, prepend=-1) != 0
    return findings.compress(~from_bad_cell | is_first_of_row)


def resource_sentences(created: ParsedRecords, index: int) -> list[str]:
    """Return the reasons why one resource cannot be created."""
    problems = created.problems(index)
    if problems:
        return problems
    return [sentence for _, sentence in native.explain_resource(created.at(index))]


def lock_sentences(created: ParsedRecords, calls: ParsedRecords, row: int) -> list[str]:
    """Return a sentence for each finding of one lock."""
    index = int(calls.at(row)["resource"][0])
    problems = calls.problems(row)
    if not problems and index < created.records.size:
        problems = created.problems(index)
    if problems:
        return ["; also, ".join(problems)]
    return [sentence for _, sentence in native.explain_lock(created.records, calls.at(row))]
