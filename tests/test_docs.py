"""Runs the examples in the README, the docs and the docstrings."""

import doctest
import importlib
import os
import pkgutil
import re
import shlex
import shutil
import subprocess
import sysconfig

import pytest

import d3dfootprint as fp
from outside import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "examples/README.md"]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
# By default doctest is verbose whenever it finds -v among the process's arguments, which here are
# pytest's. Its chatter would then be captured as the output of the next command.
DOCTEST_OPTIONS = {"optionflags": LOOSELY, "verbose": False}


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_page(page, scratch, cli):
    text = page.read_text(encoding="utf-8")
    assert not doctest.testfile(str(page), False, encoding="utf-8", **DOCTEST_OPTIONS).failed
    for block in re.findall(r"(?s)```console\n(.*?)```", text):
        for command, expected in re.findall(r"(?m)^\$ d3dfootprint (.*)\n((?:[^$].*\n)*)", block):
            status, output, _ = cli(*shlex.split(command))
            assert status == 0
            assert doctest.OutputChecker().check_output(expected, output, LOOSELY), output
    for link in re.findall(r"\]\(([^)#]+)", text):
        assert (page.parent / link).exists()


def test_docstrings(scratch):
    attempted = 0
    for found in pkgutil.walk_packages(fp.__path__, "d3dfootprint."):
        if not found.name.endswith(("__main__", "_core")):
            names = {"fp": fp, "d3d9": fp.d3d9}
            module = importlib.import_module(found.name)
            result = doctest.testmod(module, extraglobs=names, **DOCTEST_OPTIONS)
            assert not result.failed, found.name
            attempted += result.attempted
    assert attempted > 20


def test_the_budget_check_gates_a_cmake_build(scratch):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])

    def builds(budget):
        cmake, options = shutil.which("cmake", path=path), {"env": os.environ | {"PATH": path}}
        configure = ["-S", "examples/budget_check", "-B", "build", "-GNinja"]
        subprocess.run([cmake, *configure, f"-DTEXTURE_BUDGET={budget}"], check=True, **options)
        return subprocess.run([cmake, "--build", "build"], **options).returncode == 0

    assert (builds("4MiB"), builds("1MiB")) == (True, False)
