"""`Device`: what follows the feature level, and what the user has set."""

import ast
import dataclasses
import pickle
from pathlib import Path

import pytest

import d3dfootprint as fp


def test_replace_follows_the_new_level():
    assert dataclasses.replace(fp.Device("12_2"), feature_level="11_0") == fp.Device("11_0")


@pytest.mark.parametrize("tier", [3, 4])  # 3 is also what 12_2 has by default
def test_a_field_that_was_set_survives_replace_and_pickling(tier):
    device = pickle.loads(pickle.dumps(fp.Device("12_2", tiled_tier=tier)))
    assert dataclasses.replace(device, feature_level="11_0") == fp.Device("11_0", tiled_tier=tier)
    changed = dataclasses.replace(fp.Device("12_2"), tiled_tier=tier)
    assert dataclasses.replace(changed, feature_level="11_0").tiled_tier == tier


def test_an_unknown_gpu_is_named_with_the_choices():
    with pytest.raises(ValueError, match=r"gpu is 'voodoo'.*nvidia, amd-rdna2"):
        fp.Device(gpu="voodoo")


def test_the_stub_lists_the_cores_fields():
    stub = ast.parse(Path(fp.device.__file__).with_suffix(".pyi").read_text(encoding="utf-8"))
    (device,) = (node for node in stub.body if getattr(node, "name", "") == "Device")
    names = [node.target.id for node in device.body if isinstance(node, ast.AnnAssign)]
    assert [name for name in names if name != "_"] == [
        field.name for field in dataclasses.fields(fp.Device)
    ]
