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


_VARIABLE = "D3DFOOTPRINT_TARGET"
_FIRST_INDEX = _index_of(os.environ.get(_VARIABLE) or _core.TARGETS[0], _VARIABLE)
target_index = contextvars.ContextVar("target_index", default=_FIRST_INDEX)


def available_targets() -> tuple[str, ...]:
    """List the builds of the calculations that this processor can run.

    Returns
    -------
    tuple of str
        Names such as "avx2" or "neon", fastest first.

    Examples
    --------
    >>> available_targets()[-2:]
    ('baseline', 'reference')
    """
    return _core.TARGETS


def active_target() -> str:
    """Name the build of the calculations that is in use.

    Returns
    -------
    str
        The fastest of `available_targets`, unless `use_target` or the environment variable
        D3DFOOTPRINT_TARGET has chosen another.

    Examples
    --------
    >>> active_target() in available_targets()
    True
    """
    return _core.TARGETS[target_index.get()]


@contextlib.contextmanager
def use_target(name: str) -> Iterator[None]:
    """Choose the build of the calculations for this thread, within a `with` block.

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
    >>> with use_target("reference"):
    ...     active_target()
    'reference'
    """
    token = target_index.set(_index_of(name, "the target"))
    try:
        yield
    finally:
        target_index.reset(token)
