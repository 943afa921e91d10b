"""Dumps and tables of Direct3D 9 that are easy to misread."""

import pytest

import d3dfootprint as fp
from outside import ROOT


def test_pointers_in_brackets_read_as_those_after_an_ampersand(tmp_path):
    path = ROOT / "tests/files/faults/dumps/pointers-in-brackets.txt"
    (tmp_path / "usual.txt").write_text(path.read_text().replace("[", "&").replace("]", ""))
    report = fp.d3d9.read_dump(path)
    assert (report["totals"]["locks"], report["by_rule"]) == (1, {"never-marked-dirty": 1})
    assert report == fp.d3d9.read_dump(tmp_path / "usual.txt")


@pytest.mark.parametrize("heights", [{}, {"height": [None, None, None]}])
def test_a_direct3d_9_texture_needs_its_height(heights):
    table = {"type": ["TEXTURE", "CUBETEXTURE", "INDEXBUFFER"], "width": 64, "pool": "MANAGED"}
    table |= {"format": ["DXT1", "DXT1", "INDEX16"]} | heights
    with pytest.raises(fp.InvalidDescriptorError, match="height is missing") as caught:
        fp.d3d9.analyze_locks(table, fp.d3d9.locks())
    assert caught.value.indices.tolist() == [0]
