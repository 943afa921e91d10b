import ast
import enum
from pathlib import Path

import pytest

import d3dfootprint as fp


@pytest.mark.parametrize("module", [fp.enums, fp.d3d9.enums])
def test_the_enum_stubs_list_the_real_members(module):
    stubs = ast.parse(Path(module.__file__).with_suffix(".pyi").read_text(encoding="utf-8"))
    listed = {
        node.name: {line.targets[0].id: line.value.value for line in node.body}
        for node in stubs.body
        if isinstance(node, ast.ClassDef)
    }
    enums = {name: each for name, each in vars(module).items() if isinstance(each, enum.EnumMeta)}
    assert listed == {name: dict(each.__members__) for name, each in enums.items() if len(each)}
