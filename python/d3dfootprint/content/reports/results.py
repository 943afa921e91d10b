"""What the results of `report`, `diff`, `export`, `measured` and `describe` have in common."""

import abc
import dataclasses
from typing import Any

from ..files.found import Problem
from ..views import blocks, comment
from ..words import Json

#: This rises when a key is removed or changes its meaning.
JSON_VERSION = 1


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result(abc.ABC):
    """The base of every result. Each field is a key of the JSON form."""

    #: Which of "invalid", "unreadable" and "budget" made the call fail.
    failures: list[str]

    @property
    def passed(self) -> bool:
        """The verdict. It is true when the command's exit status would be 0."""
        return not self.failures

    def __bool__(self) -> bool:
        """Return the verdict, since otherwise `assert report(...)` would pass any budget."""
        return self.passed

    @abc.abstractmethod
    def _view(self, is_brief: bool) -> list[blocks.Block]: ...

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

    def to_dict(self) -> Json:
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
        return {"version": JSON_VERSION, "passed": self.passed} | dict(_with_lists(self._data()))

    def _data(self) -> Json:
        """Return the fields as a view takes them: like the JSON form, but with Arrow tables."""
        fields = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        if device := fields.get("device"):
            fields["device"] = {x.name: getattr(device, x.name) for x in dataclasses.fields(device)}
        if "problems" in fields:
            fields["problems"] = list(map(Problem._json, fields["problems"]))
        return fields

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
        verdict = self.view(is_brief=True)[0]
        return blocks.to_html([verdict, *(block for block in self.view() if block != verdict)])

    def __repr__(self) -> str:
        """Return the kind of result and its verdict."""
        return f"<{type(self).__name__}: {blocks.first_line(self.view(is_brief=True))}>"


def _with_lists(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_lists(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_with_lists, value))
    return value.to_pylist() if hasattr(value, "to_pylist") else value
