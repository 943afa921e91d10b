"""What the results of `report`, `diff`, `export`, `measured` and `describe` have in common."""

import abc
import dataclasses
from collections.abc import Iterable
from typing import Generic, TypeVar

import pyarrow as pa

from ...device import Device
from ..files.found import Problem
from ..json_forms import BrokenRuleJson, DeviceJson, ProblemJson, ResultJson
from ..views import blocks, comment
from ..words import Failure

#: This rises when a key is removed or changes its meaning.
JSON_VERSION = 1

_JsonForm = TypeVar("_JsonForm", bound=ResultJson, covariant=True)


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result(abc.ABC, Generic[_JsonForm]):
    """The base of every result. Each public field is a key of the JSON form."""

    #: Which of "invalid", "unreadable" and "budget" made the call fail.
    failures: list[Failure]

    @property
    def passed(self) -> bool:
        """The verdict. It is true when the command's exit status would be 0."""
        return not self.failures

    def __bool__(self) -> bool:
        """Return the verdict, since otherwise `assert report(...)` would pass any budget."""
        return self.passed

    def view(self, is_brief: bool = False) -> list[blocks.Block]:
        """Return the sentences and tables that a terminal, a notebook or a comment shows.

        Parameters
        ----------
        is_brief
            Whether to put the verdict and its causes first, as a comment does.

        Returns
        -------
        list of Text and Table
            The blocks, in reading order.

        Examples
        --------
        >>> fp.report("examples/content").view(is_brief=True)[0]
        Text(text='Passed.', tone='pass', subject=None)
        """
        return self._view(is_brief)

    def to_dict(self) -> _JsonForm:
        """Return what the command prints with `--json`.

        Returns
        -------
        dict
            It holds only types that `json.dumps` accepts.

        Examples
        --------
        >>> fp.report("examples/content").to_dict()["resources"]["counted"]
        8
        """
        return self._json()

    def to_markdown(self) -> str:
        """Return a short comment for a pull request, with the verdict first.

        Returns
        -------
        str
            What the command prints with `--markdown`.

        Examples
        --------
        >>> fp.report("examples/content", budget="1MiB").to_markdown().splitlines()[0]
        '**Failed: the budget is not met.**'
        """
        return comment.to_markdown(self.view(is_brief=True))

    def _repr_html_(self) -> str:
        """Return what a notebook shows: the full view, with the verdict moved to the top."""
        verdict = self.view(is_brief=True)[0]
        others = [block for block in self.view() if block != verdict]
        return blocks.to_html([verdict, *others])

    def __repr__(self) -> str:
        """Return the kind of result and its verdict."""
        verdict = blocks.first_sentence(self.view(is_brief=True))
        return f"<{type(self).__name__}: {verdict}>"

    @abc.abstractmethod
    def _view(self, is_brief: bool) -> list[blocks.Block]:
        """Hand the result's data to its view."""

    @abc.abstractmethod
    def _json(self) -> _JsonForm:
        """Return the JSON form. It is a copy, so the caller may change it."""

    def _verdict_json(self) -> ResultJson:
        """Return the keys that every JSON form starts with."""
        return {"version": JSON_VERSION, "passed": self.passed, "failures": list(self.failures)}


def arrow_stream(table: pa.Table, requested_schema: object) -> object:
    """Export a table, for a result's own `__arrow_c_stream__`. The stubs give that no types."""
    return table.__arrow_c_stream__(requested_schema)  # type: ignore[no-untyped-call]


def device_json(device: Device) -> DeviceJson:
    """Return the value of each of a device's fields."""
    return dataclasses.asdict(device)


def problems_json(problems: Iterable[Problem]) -> list[ProblemJson]:
    """Return the JSON form of each problem."""
    return [
        {"name": problem.name, "message": problem.message, "count": problem.count}
        for problem in problems
    ]


def broken_rules_json(rules: Iterable[BrokenRuleJson]) -> list[BrokenRuleJson]:
    """Copy some broken rules, with each `fix` as a plain string rather than a `Message`."""
    return [{**rule, "fix": str(rule["fix"]), "names": list(rule["names"])} for rule in rules]
