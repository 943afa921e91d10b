"""What the results of `report`, `diff`, `export` and `measured` have in common."""

import abc
import dataclasses
from typing import Any

import pyarrow as pa

from . import blocks
from .wording import Json

#: Rises when a key is removed or changes its meaning.
JSON_VERSION = 1


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Result(abc.ABC):
    """Each field is a key of the JSON form. Lists that can be long are Arrow tables."""

    #: Which of "invalid", "unreadable" and "budget" fail the call.
    failures: list[str]

    @property
    def passed(self) -> bool:
        """The verdict, which is the command's exit status."""
        return not self.failures

    def __bool__(self) -> bool:
        return self.passed  # or `assert report(...)` would pass any budget

    @abc.abstractmethod
    def view(self, is_brief: bool = False) -> list[blocks.Block]:
        """The sentences and tables that a terminal, a notebook or a comment shows."""

    def to_dict(self) -> Json:
        """What the command prints with `--json`."""
        fields = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        return {"version": JSON_VERSION, "passed": self.passed} | dict(_plain(fields))

    def to_markdown(self) -> str:
        """A short comment for a pull request, with the verdict first."""
        return blocks.to_markdown(self.view(is_brief=True))

    def _repr_html_(self) -> str:
        verdict = self.view(is_brief=True)[0]
        return blocks.to_html([verdict, *(block for block in self.view() if block != verdict)])

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {blocks.first_line(self.view(is_brief=True))}>"


def _plain(value: Any) -> Any:
    if isinstance(value, pa.Table):
        return value.to_pylist()
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    return list(map(_plain, value)) if isinstance(value, list) else value
