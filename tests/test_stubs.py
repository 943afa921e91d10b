import ast
import dataclasses
import os
import re
import subprocess
import sys

import pytest

import d3dfootprint as fp
from d3dfootprint._inputs.keywords import ArrayKeywords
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


def test_a_type_checker_refuses_what_would_fail(tmp_path):
    right = [f"fp.Device(gpu={gpu!r})" for gpu in fp.device.GPUS]
    right += [f"fp.replace(fp.buffer(1), {name}=1)" for name in fp.RESOURCE_DESC1.names]
    right += [f"fp.texture2d(8, 8, 28, {name}=1)" for name in ArrayKeywords.__optional_keys__]
    right += ["fp.mip_chains(fp.buffer([1]))[:1].starts", "fp.mip_chains(fp.buffer(1))[0].dtype"]
    wrong = ["fp.texture2d(8, 8, 28, mip_level=3)", "fp.Device(gpu='amd')"]
    wrong += ["fp.texture3d(8, 8, 8, 28, array_size=2)", "fp.replace(fp.buffer(1), wdth=1)"]
    program = "\n".join([*wrong, *right])
    exec("\n".join(right), {"fp": fp})
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", f"--cache-dir={os.devnull}"]
    command += ["-c", f"import d3dfootprint as fp; {program}"]
    options = {"cwd": tmp_path, "env": os.environ | {"MYPYPATH": str(SOURCES)}}
    printed = subprocess.run(command, capture_output=True, text=True, **options).stdout
    assert re.findall(r":(\d+): error", printed) == ["1", "2", "3", "4"], printed
