import ast
import dataclasses

import pytest

import d3dfootprint as fp
from enum_stubs import MODULES, SOURCES, stub_path, stub_text


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.__name__)
def test_the_enum_stubs_are_current(module):
    written = stub_path(module).read_text(encoding="utf-8")
    assert written == stub_text(module), "run `python tests/support/enum_stubs.py`"


def stub_of_class(file_name, class_name):
    stub = ast.parse((SOURCES / "d3dfootprint" / file_name).read_text(encoding="utf-8"))
    (found,) = (node for node in stub.body if getattr(node, "name", None) == class_name)
    return found.body


def test_the_stub_of_device_lists_its_fields():
    lines = stub_of_class("device.pyi", "Device")
    listed = [line.target.id for line in lines if isinstance(line, ast.AnnAssign)]
    listed.remove("_")  # it marks where the keyword-only fields begin
    assert listed == [field.name for field in dataclasses.fields(fp.Device)]


def test_the_stub_of_the_d3d9_extension_lists_its_names():
    """stubtest checks the rest of _core.pyi, but cannot look into this submodule."""
    listed = {
        line.target.id if isinstance(line, ast.AnnAssign) else line.name
        for line in stub_of_class("_core.pyi", "d3d9")
        if not isinstance(line, ast.Expr)
    }
    assert listed == {name for name in vars(fp._core.d3d9) if not name.startswith("_")}
