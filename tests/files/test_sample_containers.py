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
