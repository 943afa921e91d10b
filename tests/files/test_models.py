"""The images that glTF models use."""

import base64
import os
import tracemalloc

import pytest

import d3dfootprint as fp
from container_files import DDS, PNG, WEBP, glb, gltf, shapes, zipped
from d3dfootprint.content.files import model_uris
from outside import SHARED, needs_shared
from texture_files import make_tree, saved_image

F = fp.Format
GREY = saved_image("L", "PNG", (32, 32))


@needs_shared
def test_real_models():
    catalog = fp.load(SHARED / "models")
    sizes = sorted(catalog.descs[["width", "height"]].tolist())
    assert sizes == [(256, 256), *[(400, 300)] * 3, (1024, 1024), (2048, 2048)]
    assert (catalog.problems, "CesiumMilkTruck.glb/0" in catalog.names) == ([], True)


def test_names_samplers_and_unused_images(tmp_path):
    images = [("skin", PNG), ("twin", PNG), ("twin", PNG), (None, DDS), ("unused", PNG)]
    textures = [{"source": 0, "sampler": 0}, {"source": 0}, {"source": 1, "sampler": 0}]
    textures += [{"source": 2, "sampler": 1}, {"source": 3}, {}]
    samplers = [{"minFilter": 9729}, {"minFilter": 9987}]
    make_tree(tmp_path, {"a.vrm": glb(images, textures, samplers=samplers)})
    expected = {"a.vrm/skin": (32, 6), "a.vrm/1": (32, 1), "a.vrm/2": (32, 6), "a.vrm/3": (8, 1)}
    assert shapes(tmp_path) == expected
    assert any("no texture uses" in note for note in fp.load(tmp_path).notes)


@pytest.mark.parametrize("is_zipped", [False, True])
def test_an_image_beside_models_counts_once_and_its_fallback_not_at_all(is_zipped, tmp_path):
    images = [{"uri": "../tex/old%20rock.png"}, {"uri": "../tex/rock.webp"}, {"uri": "../tex/flat"}]
    textures = [{"source": 0, "extensions": {"EXT_texture_webp": {"source": 1}}}]
    model = gltf(images, [*textures, {"source": 2, "sampler": 0}], samplers=[{"minFilter": 9728}])
    files = {"a/one.gltf": model, "a/two.gltf": model, "tex/old rock.png": PNG}
    files |= {"tex/rock.webp": WEBP, "tex/flat": PNG}
    make_tree(tmp_path, {"x.zip": zipped(files)} if is_zipped else files)
    start = "x.zip/" * is_zipped
    assert shapes(tmp_path) == {f"{start}tex/rock.webp": (16, 5), f"{start}tex/flat": (32, 1)}
    assert list(shapes(tmp_path, exclude="*.webp")) == [f"{start}tex/flat"]
    assert fp.report(tmp_path, budget="two.gltf=1GiB").budgets[0]["resources"] == 2
    if not is_zipped:
        assert shapes(tmp_path / "a") == {"../tex/rock.webp": (16, 5), "../tex/flat": (32, 1)}
        assert len(shapes(tmp_path / "a/one.gltf", tmp_path / "tex")) == 2


@pytest.mark.parametrize("is_zipped", [False, True])
def test_an_image_in_a_buffer_or_a_data_uri(is_zipped, tmp_path):
    def data_uri(data):
        return "data:application/octet-stream;base64," + base64.b64encode(data).decode()

    views = [{"buffer": at, "byteOffset": 4, "byteLength": len(PNG)} for at in range(2)]
    buffers = [{"uri": "a.bin"}, {"uri": data_uri(b"mesh" + PNG)}]
    images = [{"bufferView": 0}, {"bufferView": 1}, {"uri": data_uri(DDS)}]
    files = {"a.gltf": gltf(images, bufferViews=views, buffers=buffers), "a.bin": b"mesh" + PNG}
    make_tree(tmp_path, {"x.zip": zipped(files)} if is_zipped else files)
    assert list(shapes(tmp_path, exclude="*.bin").values()) == [(32, 6), (32, 6), (8, 1)]


@pytest.mark.parametrize(
    ("uri", "cause"),
    [
        ("gone.png", "'gone.png' is missing"),
        ("a%00.png", "is missing"),
        ("https://example.invalid/a.png", "never fetched"),
        ("%5C%5Cexample.invalid/a.png", "never fetched"),
        ("C:/a.png", "never fetched"),
        ("data:image/png;base64,A", "damaged"),
    ],
)
def test_an_image_that_cannot_be_reached_is_a_problem(uri, cause, tmp_path):
    make_tree(tmp_path, {"a.gltf": gltf([{"uri": uri}]), "b.dds": DDS})
    assert cause in shapes(tmp_path)["a.gltf/0"]
    assert not fp.report(tmp_path, budget="1GiB", fail_on="budget")
    assert fp.report(tmp_path, budget="1GiB", exclude="a.gltf")


@pytest.mark.parametrize(
    ("glob", "names"),
    [
        ("a.gltf/skin", ["../tex/far.png", "a.gltf/2"]),
        ("a.gltf", ["skin.png"]),
        ("{}/tex", ["a.gltf/2", "skin.png"]),
        ("skin.png", ["../tex/far.png", "a.gltf/2"]),
    ],
)
def test_a_glob_excludes_the_same_from_a_folder_and_its_baseline(glob, names, tmp_path):
    inside = {"uri": "data:image/png;base64," + base64.b64encode(PNG).decode()}
    model = gltf([{"uri": "skin.png", "name": "skin"}, {"uri": "../tex/far.png"}, inside])
    make_tree(tmp_path, {"in/a.gltf": model, "in/skin.png": PNG, "tex/far.png": PNG})
    fp.export(tmp_path / "in", output=tmp_path / "old.parquet")
    for source in ("in", "old.parquet"):
        if source == "in" or "{" not in glob:  # a baseline alone does not know its folder
            assert sorted(shapes(tmp_path / source, exclude=glob.format(tmp_path))) == names
    compared = fp.diff(tmp_path / "old.parquet", tmp_path / "in", exclude=glob.format(tmp_path))
    assert len(compared.added) == len(compared.removed) == 0


def test_the_same_bytes_of_a_buffer_are_one_image(tmp_path):
    views, buffers = [{"buffer": 0, "byteLength": len(PNG)}], [{"uri": "shared.bin"}]
    model = gltf([{"bufferView": 0}] * 2, bufferViews=views, buffers=buffers)
    make_tree(tmp_path, {"a.gltf": model, "b.gltf": model, "shared.bin": PNG})
    assert shapes(tmp_path) == {"a.gltf/0": (32, 6)}
    assert shapes(tmp_path, exclude="a.gltf/*") == {"b.gltf/0": (32, 6)}
    assert fp.report(tmp_path, budget="b.gltf=1GiB").budgets[0]["resources"] == 1


def test_an_images_name_is_only_a_name(tmp_path):
    make_tree(tmp_path, {"a.glb": glb([("1", PNG), (None, PNG), ("old.ktx", PNG)])})
    assert shapes(tmp_path) == dict.fromkeys(["a.glb/0", "a.glb/1", "a.glb/old.ktx"], (32, 6))


def test_an_index_never_takes_another_images_name(tmp_path):
    make_tree(tmp_path, {"a.glb": glb([("1", PNG), (None, PNG), ("0", PNG)])})
    assert list(shapes(tmp_path)) == ["a.glb/0", "a.glb/1", "a.glb/2"]


@pytest.mark.parametrize(
    ("material", "format"),
    [
        ({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}, F.R8G8B8A8_UNORM),
        ({"emissiveTexture": {"index": 0.0}, "normalTexture": {"index": 0}}, F.R8G8B8A8_UNORM),
        (
            {"extensions": {"KHR_materials_sheen": {"sheenColorTexture": {"index": 0}}}},
            F.R8G8B8A8_UNORM,
        ),
        *[
            ({"extensions": {"VRMC_materials_mtoon": {slot: {"index": 0}}}}, F.R8G8B8A8_UNORM)
            for slot in ("shadeMultiplyTexture", "matcapTexture", "rimMultiplyTexture")
        ],
        ({"extras": {"before": {"baseColorTexture": {"index": 0}}}}, F.R8_UNORM),
        ({"occlusionTexture": {"index": 0}, "emissiveTexture": {"index": 1}}, F.R8_UNORM),
        ({"emissiveTexture": "not a slot", "extras": [None, {"index": []}]}, F.R8_UNORM),
    ],
)
def test_a_grey_image_in_an_srgb_slot_takes_four_channels(material, format, tmp_path):
    files = {"a.glb": glb([("inside", GREY)], materials=[material]), "beside.png": GREY}
    files["b.gltf"] = gltf([{"uri": "beside.png"}], materials=[material])
    make_tree(tmp_path, files)
    assert fp.load(tmp_path).descs["format"].tolist() == [format, format]


@pytest.mark.parametrize(
    "slot", ["_MainTex", "_ShadeTexture", "_EmissionMap", "_SphereAdd", "_RimTexture"]
)
def test_a_grey_image_in_a_colour_slot_of_vrm_0_takes_four_channels(slot, tmp_path):
    extensions = {"VRM": {"materialProperties": [{"textureProperties": {slot: 0, "_BumpMap": 1}}]}}
    make_tree(tmp_path, {"a.vrm": glb([("colour", GREY), ("bumps", GREY)], extensions=extensions)})
    assert fp.load(tmp_path).descs["format"].tolist() == [F.R8G8B8A8_UNORM, F.R8_UNORM]


def test_a_tga_is_known_by_its_media_type(tmp_path):
    tga = saved_image("RGB", "TGA", (16, 16))
    text = base64.b64encode(tga).decode()
    images = [
        {"uri": f"data:;base64,{text}", "mimeType": "image/x-tga"},
        {"uri": f"DATA:image/tga;BASE64,{text}"},
        {"uri": "skin", "mimeType": "image/x-targa"},
    ]
    make_tree(tmp_path, {"a.gltf": gltf(images), "skin": tga})
    assert shapes(tmp_path) == dict.fromkeys(["a.gltf/0", "a.gltf/1", "skin"], (16, 5))


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize(
    ("uri", "wanted", "other"),
    [
        ("e\u0301.png", "e\u0301.png", "E\u0301.png"),
        ("\u00e9.png", "e\u0301.png", "E\u0301.png"),
        ("gone/../a.png", "a.png", "b.png"),
        ("TEX/a.png", "tex/a.png", "Tex/b.png"),
    ],
)
def test_a_uri_leads_to_the_same_file_in_a_folder_and_a_zip(
    uri, wanted, other, is_zipped, tmp_path
):
    make_tree(tmp_path, {"case": b"x"})
    if (tmp_path / "CASE").exists() and not is_zipped:
        pytest.skip("needs a file system that tells letter case apart")
    model = gltf([{"uri": uri}], [{"source": 0, "sampler": 0}], samplers=[{"minFilter": 9728}])
    files = {"m.gltf": model, wanted: PNG, other: WEBP}
    make_tree(tmp_path, {"x.zip": zipped(files)} if is_zipped else files)
    assert set(shapes(tmp_path).values()) == {(32, 1), (16, 5)}


def test_a_later_models_use_changes_an_image_outside_the_folder(tmp_path):
    images = [{"uri": "../grey.png"}]
    linear = gltf(images, [{"source": 0, "sampler": 0}], samplers=[{"minFilter": 9729}])
    srgb = gltf(images, materials=[{"emissiveTexture": {"index": 0}}])
    make_tree(tmp_path, {"in/a.gltf": linear, "in/b.gltf": srgb})
    make_tree(tmp_path, {"grey.png": saved_image("I;16", "PNG", (32, 32))})
    catalog = fp.load(tmp_path / "in")
    assert catalog.descs[["format", "mip_levels"]].tolist() == [(F.R16G16B16A16_UNORM, 6)]
    assert catalog.columns["other_names"].tolist() == ["a.gltf/0|b.gltf/0"]


@pytest.mark.parametrize(
    ("materials", "properties", "names"),
    [
        ([], [], ["a.vrm/skin"]),
        ([{"emissiveTexture": {"index": 1}}], [], ["a.vrm/skin", "a.vrm/face"]),
        ([], [{"textureProperties": {"_MainTex": 1}}], ["a.vrm/skin", "a.vrm/face"]),
    ],
)
def test_a_thumbnail_counts_only_if_it_is_drawn(materials, properties, names, tmp_path):
    extensions = {"VRM": {"meta": {"texture": 1}, "materialProperties": properties}}
    model = glb([("skin", PNG), ("face", PNG)], materials=materials, extensions=extensions)
    make_tree(tmp_path, {"a.vrm": model})
    assert list(shapes(tmp_path)) == names


def test_every_whole_number_may_be_written_as_a_float(tmp_path):
    model = gltf(
        [{"bufferView": 0.0}],
        [{"source": 0.0, "sampler": 0.0}],
        samplers=[{"minFilter": 9728.0}],
        bufferViews=[{"buffer": 0.0, "byteOffset": 4.0, "byteLength": float(len(PNG))}],
        buffers=[{"uri": "a.bin"}],
    )
    make_tree(tmp_path, {"a.gltf": model, "a.bin": b"mesh" + PNG})
    make_tree(tmp_path, {"b.gltf": gltf([{"uri": "a.png"}], [{"source": 0.5}])})
    assert shapes(tmp_path) == {
        "a.gltf/0": (32, 1),
        "b.gltf": "the model refers to images[0.5], which it does not have",
    }


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize("uri", ["../TEX/caf%C3%A9.png", "..\\tex\\CAFE\u0301.PNG"])
def test_letter_case_and_the_form_of_accents_need_not_match(uri, is_zipped, tmp_path):
    files = {"in/a.gltf": gltf([{"uri": uri}]), "Tex/Caf\u00e9.png": PNG}
    make_tree(tmp_path, {"x.zip": zipped(files)} if is_zipped else files)
    assert list(shapes(tmp_path).values()) == [(32, 6)]


def test_the_exact_case_wins_and_a_choice_between_others_is_a_problem(tmp_path):
    textures = [{"source": 0, "sampler": 0}, {"source": 1}]
    model = gltf([{"uri": "a.png"}, {"uri": "A.PNG"}], textures, samplers=[{"minFilter": 9728}])
    make_tree(tmp_path, {"x.zip": zipped({"m.gltf": model, "A.png": PNG, "a.png": PNG})})
    found = shapes(tmp_path)
    assert "2 others differ from it only in letter case" in found.pop("x.zip/m.gltf/1")
    assert found == {"x.zip/A.png": (32, 6), "x.zip/a.png": (32, 1)}


def test_an_image_with_many_uses_is_looked_for_once(tmp_path, monkeypatch):
    looked_for = []

    def identity(path):
        looked_for.append(path)
        return os.path.realpath(path)

    monkeypatch.setattr(model_uris, "identity", identity)
    make_tree(tmp_path, {"a.gltf": gltf([{"uri": "a.png"}] * 20_000), "a.png": PNG})
    catalog = fp.load(tmp_path)
    assert catalog.names.tolist() == ["a.png"]
    assert catalog.columns["other_names"][0].count("|") == 19_999
    assert len(looked_for) == 3  # each of the folder's two files, and the URI


def test_embedded_bytes_are_not_kept_after_their_model_is_read(tmp_path):
    image = PNG + bytes(1 << 20)
    uri = "data:;base64," + base64.b64encode(image).decode()
    views = [{"buffer": 0, "byteLength": len(image)}]
    model = gltf([{"uri": uri}, {"bufferView": 0}], bufferViews=views, buffers=[{"uri": uri}])
    make_tree(tmp_path, {f"{number}.gltf": model for number in range(20)})
    fp.load(tmp_path / "0.gltf")  # so that imports are not measured
    tracemalloc.start()
    catalog = fp.load(tmp_path)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(catalog) == 40
    assert peak_bytes < 16 << 20
