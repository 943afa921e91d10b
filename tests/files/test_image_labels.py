"""An excluded extension matches an image's name in a model only if the image is of that type."""

import base64
import json

import pytest

import d3dfootprint as fp
from texture_files import dx10_dds, make_tree, saved_image

PNG = saved_image("RGB", "PNG", (256, 256))


def model(label, uri):
    document = {"images": [{"uri": uri, "name": label}], "textures": [{"source": 0}]}
    return json.dumps(document).encode()


def data_uri(data):
    return "data:;base64," + base64.b64encode(data).decode()


@pytest.mark.parametrize("is_embedded", [False, True])
@pytest.mark.parametrize(
    ("label", "glob", "is_excluded"),
    [
        ("Body.psd", "*.psd", False),
        ("Body.PSD", "**/*.psd", False),
        ("Body.psd", "chars/*.ps[db]", False),
        ("Body_src.psd", "*_src.psd", False),
        ("Body.psd.001", "*.psd*", False),
        ("art.psd/Layer 1", "*.psd", False),
        ("Body.blend", "*.blend", False),
        ("Body.jpg", "*.jpg", False),
        ("Body.dds", "*.dds", False),
        ("Body.png", "*.png", True),
        ("Body.png", "B*.png", True),
        ("Body.psd", "Body.psd", True),
        ("Body.psd", "*/m.gltf/Body.psd", True),
        ("Body.psd", "Body.*", True),
        ("Body.psd", "*.gltf/*", True),
        ("Body.psd", "chars", True),
    ],
)
def test_a_folder_and_its_baseline_agree(label, glob, is_excluded, is_embedded, tmp_path):
    art = tmp_path / "art"
    make_tree(art, ["other.ktx2"])
    make_tree(art, {"chars/m.gltf": model(label, data_uri(PNG) if is_embedded else "skin.png")})
    if not is_embedded:
        make_tree(art, {"chars/skin.png": PNG})
    fp.export(art, tmp_path / "saved.csv")
    for source in (art, tmp_path / "saved.csv", fp.load(art)):
        assert fp.report(source, exclude=glob, budget="128KiB").passed == is_excluded


def test_a_texture_is_of_its_own_type(tmp_path):
    make_tree(tmp_path, {"m.gltf": model("a.dds", data_uri(dx10_dds(8, 8, "BC1_UNORM")))})
    assert len(fp.load(tmp_path, exclude="*.ktx2")) == 1
    assert len(fp.load(tmp_path, exclude="*.dds")) == 0


def test_a_missing_image_is_not_excluded_for_its_label(tmp_path):
    make_tree(tmp_path, {"m.gltf": model("Body.psd", "gone.png"), "a.png": PNG})
    for source in (tmp_path, fp.load(tmp_path)):
        assert not fp.report(source, exclude="*.psd")
        assert fp.report(source, exclude="Body.psd")


def test_budgets_and_assumptions_match_the_label(tmp_path):
    make_tree(tmp_path, {"m.gltf": model("Body.psd", "body.png"), "body.png": PNG})
    assert not fp.report(tmp_path, budget="*.psd=128KiB")
    assert fp.report(tmp_path, budget="128KiB", assume="*.psd:max_size=64")
