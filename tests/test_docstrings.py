"""Every public function and method documents its parameters and its result, with an example."""

import inspect
import re

import pytest

import d3dfootprint as fp


def public_functions():
    found = {}
    for module in (fp, fp.d3d9):
        for name in module.__all__:
            value = getattr(module, name)
            members = [value]
            if inspect.isclass(value):
                members = [each for key, each in inspect.getmembers(value) if key[0] != "_"]
            for member in filter(inspect.isroutine, members):
                if (getattr(member, "__module__", None) or "").startswith("d3dfootprint."):
                    found[f"{member.__module__}.{member.__qualname__}"] = member
    return found


def sections(function):
    """The text under each numpydoc heading."""
    _, *parts = re.split(r"(?m)^(\w[\w ]*)\n-{3,}$", inspect.getdoc(function) or "")
    return dict(zip(parts[::2], parts[1::2], strict=True))


FUNCTIONS = public_functions()


def test_functions_and_methods_are_found():
    assert {fp.analyze, fp.report, fp.d3d9.to_d3d12, fp.Ragged.to_arrow} <= {*FUNCTIONS.values()}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_docstring_is_complete(name):
    found, signature = sections(FUNCTIONS[name]), inspect.signature(FUNCTIONS[name])
    described = found.get("Parameters", "") + found.get("Other Parameters", "")
    headings = re.findall(r"(?m)^[*\w][^:\n]*", described)
    listed = {word for heading in headings for word in re.findall(r"\w+", heading)}
    missing = [each for each in signature.parameters if each not in {*listed, "self"}]
    if signature.return_annotation not in (None, "None") and not {"Returns", "Yields"} & {*found}:
        missing.append("Returns")
    if ">>>" not in found.get("Examples", ""):
        missing.append("Examples")
    assert not missing
