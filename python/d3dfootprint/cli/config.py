"""`--config`: the keywords of `report` and `diff`, from a TOML file."""

import difflib
import re
import sys
from pathlib import Path
from typing import Any

from .values import DEVICE_FIELDS, READING

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_LISTS = ("budget", "max_growth", "assume", "by", "fail_on", "gpu", "exclude", "rows")
_TABLES = ("columns", "values")
_SINGLES = dict.fromkeys(["measure", "html", "encoding", "record", "transcode_target"], str)
_SINGLES |= dict.fromkeys(["max_size", "depth", "top", "threads"], int)  # type: ignore[arg-type]
_KEYS = sorted({*_LISTS, *_TABLES, *_SINGLES, *DEVICE_FIELDS})


def with_config(
    path: str | None, given: dict[str, Any], ignored: tuple[str, ...]
) -> dict[str, Any]:
    """Add a file's keywords to the command line's, which extend a list or replace a value."""
    if path is None:
        return given
    try:
        config = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8, as TOML must be") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ValueError(f"{path} is not TOML: {error}") from None
    keywords = dict(given)
    for spelling, value in config.items():
        if (key := READING.get(spelling, spelling)) not in _KEYS:
            known = ", ".join(difflib.get_close_matches(key, _KEYS, 1, 0.8) or _KEYS)
            raise ValueError(f"{path} has the unknown key {key!r}; use {known}")
        if key == "budget" and isinstance(value, dict) and "max_growth" in value:
            raise ValueError(f"in {path}, max_growth is inside the table budget; put it above that")
        if key in ignored:
            continue
        if key in _LISTS:
            keywords[key] = _texts(key, value, path) + keywords.get(key, [])
        elif key in _TABLES:
            pairs = (text.partition("=")[::2] for text in _texts(key, value, path))
            keywords[key] = dict(pairs) | keywords.get(key, {})
        elif key in _SINGLES and type(value) is not _SINGLES[key]:
            kind = "text in quotes" if _SINGLES[key] is str else "a whole number"
            raise ValueError(f"in {path}, {key} is {value!r}, but must be {kind}")
        else:
            keywords.setdefault(key, value)
    return keywords


def _texts(key: str, value: Any, path: str) -> list[str]:
    """Write a value, a list or a table as the command line would have it."""
    if isinstance(value, dict) and key == "assume":
        return [f"{glob}:{','.join(_texts('values', each, path))}" for glob, each in value.items()]
    if isinstance(value, dict) and key in ("budget", *_TABLES):
        return [
            f"{name}={text}"
            for name, each in value.items()
            for text in _texts(f"{key}.{name}", each, path)
        ]
    for each in (items := value if isinstance(value, list) else [value]):
        if type(each) not in (str, int):
            hint = "; put quotes around a key that has a dot" * isinstance(each, dict)
            raise ValueError(
                f"in {path}, {key} has {each!r}, but takes text or a whole number{hint}"
            )
        if re.search("[\b\t\n\f\r]", str(each)):
            raise ValueError(f"in {path}, {key} has {each!r}; write a path with forward slashes")
    return list(map(str, items))
