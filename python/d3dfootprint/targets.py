"""Which build of the kernel does the work. Every one gives the same results."""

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
    """The targets that this processor can run, fastest first."""
    return _core.TARGETS


def active_target() -> str:
    """The target in use: the fastest, unless D3DFOOTPRINT_TARGET or `use_target` names another."""
    return _core.TARGETS[target_index.get()]


@contextlib.contextmanager
def use_target(name: str) -> Iterator[None]:
    """Forces a target for the calls that this thread makes within a `with` block."""
    token = target_index.set(_index_of(name, "the target"))
    try:
        yield
    finally:
        target_index.reset(token)
