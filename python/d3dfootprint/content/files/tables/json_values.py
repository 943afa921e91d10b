"""Types and simple tests for parsed JSON."""

import collections
from collections.abc import Iterable
from typing import NamedTuple

from ..found import UnreadableError

JsonObject = dict[str, object]
JsonList = list[object]
#: A value that holds other values.
Container = JsonObject | JsonList

_CONTAINER_TYPES = {dict, list}


class JsonFault(NamedTuple):
    """Takes the place of a row, to report something in the file that cannot be read as one."""

    reason: str
    #: The name by which the user can exclude it. Without one, it is named after its row number.
    name: str = ""
    #: The keywords of `load` that the reason suggests.
    options: tuple[str, ...] = ()


def dict_without_repeats(pairs: list[tuple[str, object]]) -> JsonObject:
    """Make a dict, but refuse a repeated key instead of silently keeping its last value."""
    result = dict(pairs)
    if len(result) < len(pairs):
        key_counts = collections.Counter(key for key, _ in pairs)
        repeated_key, _ = key_counts.most_common(1)[0]
        raise UnreadableError(f"an object has the key {repeated_key!r} more than once")
    return result


def any_container(values: Iterable[object]) -> bool:
    """Say whether any of the values is a list or an object."""
    return not _CONTAINER_TYPES.isdisjoint(map(type, values))


def is_flat(container: Container) -> bool:
    """Say whether a list or an object holds no further list or object."""
    values = container.values() if isinstance(container, dict) else container
    return _CONTAINER_TYPES.isdisjoint(map(type, values))


def all_objects(values: Iterable[object]) -> bool:
    """Say whether there are values, and all are objects."""
    return set(map(type, values)) == {dict}
