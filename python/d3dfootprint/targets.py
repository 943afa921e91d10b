"""Choosing the instruction set that calculations use. All of them give the same results."""

import contextlib
import contextvars
import os
from collections.abc import Iterator

from . import _core


def _index_of(name: str, given_as: str) -> int:
    if name.lower() not in _core.TARGETS:
        raise ValueError(
            f"{given_as} is {name!r}, but this processor runs only {', '.join(_core.TARGETS)}"
        )
    return _core.TARGETS.index(name.lower())


def _default_index() -> int:
    """Take the target that the environment names, or else the fastest."""
    name = os.environ.get("D3DFOOTPRINT_TARGET")
    if not name:
        return 0
    return _index_of(name, "D3DFOOTPRINT_TARGET")


_DEFAULT_INDEX = _default_index()
target_index = contextvars.ContextVar("target_index", default=_DEFAULT_INDEX)


def available_targets() -> tuple[str, ...]:
    """List the instruction sets, or targets, that the calculations can use on this processor.

    Returns
    -------
    tuple of str
        Names such as "avx2" or "neon", fastest first. All of them give the same results.

    Examples
    --------
    >>> fp.available_targets()[-2:]
    ('baseline', 'reference')
    """
    return _core.TARGETS


def active_target() -> str:
    """Name the instruction set that the calculations are using.

    Returns
    -------
    str
        The fastest of `available_targets`, unless `use_target` or the environment variable
        D3DFOOTPRINT_TARGET has chosen another.

    Examples
    --------
    >>> fp.active_target() in fp.available_targets()
    True
    """
    return _core.TARGETS[target_index.get()]


@contextlib.contextmanager
def use_target(name: str) -> Iterator[None]:
    """Choose the instruction set for this thread's calculations, within a `with` block.

    Parameters
    ----------
    name
        One of `available_targets`.

    Yields
    ------
    None

    Raises
    ------
    ValueError
        If this processor cannot run that target.

    Examples
    --------
    >>> with fp.use_target("reference"):
    ...     fp.active_target()
    'reference'
    """
    token = target_index.set(_index_of(name, "the target"))
    try:
        yield
    finally:
        target_index.reset(token)
