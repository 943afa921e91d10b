"""A column such as `type` that names a volume must not leave the row a 2D texture."""

import pytest

import d3dfootprint as fp

TABLE = {"width": [64, 64], "height": 64, "format": "R8_UNORM", "mips": 0, "slices": 64}
VOLUMES = ["Texture3D", "3D", "Volume", "VolumeTexture", "D3D12_SRV_DIMENSION_TEXTURE3D"]


@pytest.mark.parametrize("title", ["Type", "class", "ViewDimension"])
@pytest.mark.parametrize("name", VOLUMES)
def test_a_volume_with_no_dimension_is_ambiguous(title, name):
    table = TABLE | {title: ["Texture2D", name]}
    with pytest.raises(ValueError, match="says that the row is a volume"):
        fp.analyze(table)
    sizes = fp.analyze(table | {"dimension": ["TEXTURE2D", "TEXTURE3D"]})
    assert sizes["texel_bytes"].tolist() == [349504, 299593]


@pytest.mark.parametrize("name", ["D3DRTYPE_TEXTURE", "PostProcessVolume", "3D art", "Direct3D"])
def test_other_words_are_not_volumes(name):
    assert fp.analyze(TABLE | {"type": name})["texel_bytes"].tolist() == [349504] * 2


def test_in_a_file_only_that_row_is_a_problem(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("name,width,height,format,mips,Type\na,8,8,28,1,Texture2D\nb,8,8,28,1,Volume\n")
    catalog = fp.load(path)
    assert catalog.names.tolist() == ["a"]
    assert [problem.name for problem in catalog.problems] == ["b"]
