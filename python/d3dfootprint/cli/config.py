"""`--config`: the keywords of `report` and `diff`, from a TOML file."""

import re
import sys
from collections.abc import Container
from pathlib import Path

from d3dfootprint.reports import KEYWORD_OF_OPTION, parse_assignments

from .keywords import DEVICE_FIELDS, Keywords, check_device_fields

# The keys, by the kind of value that each takes.
_LIST_KEYS = ("budget", "max_growth", "assume", "by", "fail_on", "gpu", "exclude", "rows")
_MAPPING_KEYS = ("columns", "values")
_TEXT_KEYS = ("measure", "html", "encoding", "record", "transcode_target")
_NUMBER_KEYS = ("max_size", "depth", "top", "threads")
_ALL_KEYS = sorted({*_LIST_KEYS, *_MAPPING_KEYS, *_TEXT_KEYS, *_NUMBER_KEYS, *DEVICE_FIELDS})

# What TOML makes of the backslashes in a Windows path such as "Content\test\new".
_ESCAPED_CHARACTER = re.compile("[\b\t\n\f\r]")


def with_config(path: str | None, given: Keywords, ignored_keys: Container[str]) -> Keywords:
    """Add a file's keywords to the command line's, which extend a list or replace a value."""
    if path is None:
        return given
    keywords = dict(given)
    settings = _read_toml(path)
    if _is_empty(settings):
        raise ValueError(f'{path} sets nothing; give it a limit, such as budget = "2GiB"')
    for spelling, value in settings.items():
        key = _known_key(spelling, path)
        if key == "budget" and isinstance(value, dict) and "max_growth" in value:
            raise ValueError(f"in {path}, max_growth is inside the table budget; put it above that")
        if key in ignored_keys:
            continue
        if key in _LIST_KEYS:
            keywords[key] = _as_arguments(key, value, path) + keywords.get(key, [])
        elif key in _MAPPING_KEYS:
            keywords[key] = _as_mapping(key, value, path) | keywords.get(key, {})
        else:
            _check_single_value(key, value, path)
            keywords.setdefault(key, value)
    check_device_fields(keywords)
    return keywords


def _read_toml(path: str) -> dict[str, object]:
    # A run with no config file need not wait for this import.
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    try:
        return tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8, as TOML must be") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ValueError(f"{path} is not TOML: {error}") from None


def _is_empty(value: object) -> bool:
    """Say whether a value has nothing in it but empty tables, lists and texts."""
    if isinstance(value, dict):
        return all(_is_empty(entry) for entry in value.values())
    if isinstance(value, list):
        return all(_is_empty(item) for item in value)
    return value == ""


def _known_key(spelling: str, path: str) -> str:
    """Return the keyword that a key means, or raise an error that suggests the nearest."""
    key = KEYWORD_OF_OPTION.get(spelling, spelling)
    if key in _ALL_KEYS:
        return key
    import difflib  # slow to import, and only this error needs it

    nearest = difflib.get_close_matches(key, _ALL_KEYS, n=1, cutoff=0.8)
    choices = nearest if nearest else _ALL_KEYS
    raise ValueError(f"{path} has the unknown key {key!r}; use {', '.join(choices)}")


def _check_single_value(key: str, value: object, path: str) -> None:
    if key in _TEXT_KEYS and not isinstance(value, str):
        raise ValueError(f"in {path}, {key} is {value!r}, but must be text in quotes")
    if key in _NUMBER_KEYS and not _is_whole_number(value):
        raise ValueError(f"in {path}, {key} is {value!r}, but must be a whole number")


def _as_mapping(key: str, value: object, path: str) -> dict[str, str]:
    """Read a table, or a list of texts such as "width=SizeX"."""
    arguments = _as_arguments(key, value, path)
    try:
        return parse_assignments(arguments)
    except ValueError as error:
        raise ValueError(f"in {path}, under {key}, {error}") from None


def _as_arguments(key: str, value: object, path: str) -> list[str]:
    """Write a value, a list or a table as the values of a repeated option."""
    if isinstance(value, dict) and key == "assume":
        return [_assumption(glob, fields, path) for glob, fields in value.items()]
    if isinstance(value, dict) and key in ("budget", *_MAPPING_KEYS):
        arguments = []
        for name, entry in value.items():
            texts = _as_arguments(f"{key}.{name}", entry, path)
            arguments += [f"{name}={text}" for text in texts]
        return arguments
    if isinstance(value, list):
        return [_as_text(key, item, path) for item in value]
    return [_as_text(key, value, path)]


def _assumption(glob: str, fields: object, path: str) -> str:
    """Return text such as "ui:format=BC7_UNORM,mips=0"."""
    assignments = _as_arguments("values", fields, path)
    return f"{glob}:{','.join(assignments)}"


def _as_text(key: str, item: object, path: str) -> str:
    start = f"in {path}, {key} has {item!r}"
    if not isinstance(item, str) and not _is_whole_number(item):
        message = f"{start}, but takes text or a whole number"
        if isinstance(item, dict):  # TOML reads `a.png = 1` as a table named a
            message += "; put quotes around a key that has a dot"
        raise ValueError(message)
    if _ESCAPED_CHARACTER.search(str(item)):
        raise ValueError(f"{start}; write a path with forward slashes")
    return str(item)


def _is_whole_number(value: object) -> bool:
    return isinstance(value, int) and not isinstance(value, bool)
