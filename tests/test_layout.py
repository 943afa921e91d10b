"""Imports point one way, even those inside functions and those only for types."""

import ast
import graphlib
import importlib.util
import subprocess
import sys
from pathlib import Path

import d3dfootprint as fp

PACKAGE = Path(fp.__file__).parent
FILES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def imports_of(module):
    path = FILES[module]
    package = module if path.stem == "__init__" else module.rpartition(".")[0]
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                inner = f"{base}.{alias.name}"
                yield inner if inner in FILES or alias.name == "_core" else base
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


IMPORTS = {module: set(imports_of(module)) & FILES.keys() for module in FILES}


def inside(*packages):
    prefixes = tuple(f"d3dfootprint.{package}." for package in packages)
    modules = {module for module in FILES if f"{module}.".startswith(prefixes)}
    assert modules, packages
    return modules


def imports_between(users, used):
    return {(user, module) for user in users for module in IMPORTS[user] & used}


GATE = inside("content", "reports", "cli", "__main__")


def test_there_is_no_import_circle():
    assert len(list(graphlib.TopologicalSorter(IMPORTS).static_order())) == len(FILES) > 50


def test_the_calculator_imports_nothing_from_the_gate():
    calculator = FILES.keys() - GATE - {"d3dfootprint"}
    assert imports_between(GATE, calculator)
    assert not imports_between(calculator, GATE)


def test_the_gate_has_one_way_into_the_calculators_inputs():
    used = {module for _, module in imports_between(GATE, inside("_inputs"))}
    assert used == {"d3dfootprint._inputs.api", "d3dfootprint._inputs.arrow_cells"}


def test_no_layer_of_the_gate_imports_one_above_it():
    assert imports_between(inside("content.reports"), inside("content.files"))
    assert not imports_between(inside("content.files"), inside("content.reports"))
    assert not imports_between(inside("content.views"), inside("content.reports", "content.files"))
    assert not imports_between(inside("content", "reports"), inside("cli"))


def test_only_a_module_that_defines_a_result_imports_a_view():
    results = [fp.Catalog, fp.Description, fp.Diff, fp.Export, fp.Fit, fp.Report]
    allowed = {kind.__module__ for result in results for kind in result.__mro__}
    others = inside("content") - inside("content.views") - allowed
    assert not imports_between(others, inside("content.views"))


def test_the_commands_use_only_the_public_api():
    assert not imports_between(inside("cli"), inside("content", "_inputs", "_system"))


def test_a_calculation_does_not_wait_for_arrow_to_load():
    program = "import sys, d3dfootprint as fp; fp.analyze(fp.buffer(1)); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "numpy" in modules
    assert "pyarrow" not in modules
