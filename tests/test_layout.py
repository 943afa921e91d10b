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


def test_there_is_no_import_circle():
    assert len(list(graphlib.TopologicalSorter(IMPORTS).static_order())) == len(FILES) > 50


def test_no_layer_imports_one_above_it():
    def layer(module):
        return (module.replace(".content.", ".") + ".").split(".")[1]

    found = {(layer(module), layer(each)) for module in IMPORTS for each in IMPORTS[module]}
    assert ("reports", "files") in found
    assert not found & {("views", "reports"), ("views", "files"), ("files", "reports")}
    assert {user for user, used in found if used == "cli"} == {"cli", "__main__"}


def test_the_calculations_need_only_numpy():
    program = "import sys, d3dfootprint as fp; fp.analyze(fp.buffer(1)); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert ("numpy" in modules, "pyarrow" in modules) == (True, False)
