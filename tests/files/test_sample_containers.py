"""The images inside sample models and archives."""

from pathlib import Path

import pytest

import d3dfootprint as fp

F = fp.Format
SAMPLES = Path(__file__).parent / "faults"

RGBA8 = F.R8G8B8A8_UNORM


@pytest.mark.parametrize(
    ("file", "shapes"),
    {
        "models/crate.glb": {"/color": (512, 512, 10, RGBA8), "/normal": (256, 128, 9, RGBA8)},
        "models/inline.gltf": {"/0": (256, 256, 9, RGBA8)},
        "models/with-fallback.glb": {"/1": (64, 64, 1, F.BC1_UNORM)},
        "models/grey-base-colour.glb": {"/0": (1024, 1024, 11, RGBA8)},
        "models/thumbnail.vrm": {"/skin": (256, 256, 9, RGBA8)},
        "archives/grey-psd.zip": {"/a.psd": (256, 256, 9, RGBA8)},
        "archives/layers.zip": {"/layers.psd": (4096, 4096, 13, RGBA8)},
        "archives/flat-bzip2.zip": {"/flat.dds": (8192, 8192, 1, RGBA8)},
        "archives/utf8-names.zip": {"/\u6728.png": (256, 256, 9, RGBA8)},
        "archives/decomposed-names.zip": {"/\u00e9.png": (256, 256, 9, RGBA8)},
        "archives/deflate64.zip": {"/textures/rock.dds": (512, 384, 10, F.BC3_UNORM)},
        "archives/slashes-differ.zip": {"/textures/rock.dds": (64, 32, 7, F.BC3_UNORM)},
        "archives/props.zip": {
            "/props/leaf.png": (128, 128, 8, RGBA8),
            "/props/rock.dds": (256, 256, 1, F.BC1_UNORM),
        },
    }.items(),
)
def test_each_image_inside_is_counted(file, shapes):
    path = SAMPLES / file
    catalog = fp.load(path)
    found = catalog.descs[["width", "height", "mip_levels", "format"]].tolist()
    assert catalog.problems == []
    assert dict(zip(catalog.names, found, strict=True)) == {
        path.name + inner: shape for inner, shape in shapes.items()
    }


@pytest.mark.parametrize(
    ("folder", "name"), [("letter-case", "Rock.png"), ("float-index", "a.png")]
)
def test_a_model_finds_the_image_beside_it(folder, name):
    for path in (SAMPLES / "models" / folder, SAMPLES / "models" / folder / "m.gltf"):
        catalog = fp.load(path)
        assert catalog.problems == []
        assert [found.lower() for found in catalog.names] == [name.lower()]
        assert catalog.columns["other_names"].tolist() == ["m.gltf/0"]
