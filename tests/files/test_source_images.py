"""An image is skipped only if it can be the source of the texture beside it."""

import shlex
import zipfile

import pytest

import d3dfootprint as fp
from texture_files import dx10_dds, ktx2, make_tree, saved_image

POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 4096\n"


def png(width, height):
    return saved_image("L", "PNG", (width, height))


def dds(width, height, **options):
    return dx10_dds(width, height, "R8_UNORM", **options)


def outcomes(folder, files):
    make_tree(folder, files)
    catalog = fp.load(folder)
    return catalog.names.tolist(), [problem.name for problem in catalog.problems]


@pytest.mark.parametrize(
    ("image", "texture", "is_source"),
    [
        ((256, 128), (256, 128), True),
        ((256, 128), (128, 64), True),
        ((256, 128), (32, 16), True),
        ((256, 128), (16, 8), False),
        ((256, 128), (128, 128), False),
        ((256, 128), (128, 256), False),
        ((256, 128), (512, 256), False),
        ((256, 128), (260, 128), False),
        ((256, 128), (255, 128), False),
        ((250, 30), (250, 30), True),
        ((250, 30), (252, 32), True),
        ((250, 30), (248, 28), True),
        ((250, 30), (256, 32), False),
        ((250, 30), (125, 15), True),
        ((250, 30), (32, 4), True),
        ((64, 1), (8, 1), True),
        ((1, 1), (4, 4), True),
        ((2048, 2048), (32, 32), False),
    ],
)
def test_the_sizes_must_fit(image, texture, is_source, tmp_path):
    names, problems = outcomes(tmp_path, {"a.png": png(*image), "a.dds": dds(*texture)})
    assert names == (["a.dds"] if is_source else ["a.dds", "a.png"])
    assert problems == []


def test_the_note_gives_the_exclude_that_skips_the_image(cli, tmp_path):
    make_tree(tmp_path, {"my ui/hud.png": png(2048, 2048), "my ui/hud.dds": dds(32, 32)})
    messages = []
    assert not fp.report(tmp_path, budget="1MiB", on_message=messages.append)
    (note,) = [message for message in messages if "hud.png" in message]
    assert note.options == ("exclude",)
    arguments = shlex.split(note[note.index("--exclude") :])
    assert cli("report", tmp_path, "--budget", "1MiB", *arguments)[0] == 0


def test_one_note_covers_many_images(tmp_path):
    make_tree(tmp_path, {f"{number}.png": png(64, 32) for number in range(12)})
    make_tree(tmp_path, {f"{number}.dds": dds(8, 8) for number in range(12)})
    (note,) = [note for note in fp.load(tmp_path).notes if "--exclude" in note]
    assert "12 images" in note
    assert note.endswith("2 more")


def test_either_texture_may_be_the_one_that_fits(tmp_path):
    files = {"a.png": png(64, 32), "a.dds": dds(8, 8), "A.KTX2": ktx2(9, 64, 32, [bytes(2048)])}
    assert outcomes(tmp_path, files) == (["A.KTX2", "a.dds"], [])


@pytest.mark.parametrize(
    ("name", "image", "texture"),
    [
        ("a.png", png(512, 256), dds(8, 8, cube=True)),
        ("a.png", png(512, 256), dds(8, 8, array_size=4)),
        ("a.png", png(512, 256), dds(8, 8, depth=8)),
        ("a.psd", POINTER, dds(8, 8)),
        ("a.avif", b"\0\0\0\x1cftypavif", dds(8, 8)),
    ],
    ids=["cube", "array", "volume", "pointer", "avif"],
)
def test_it_is_skipped_if_the_sizes_cannot_be_compared(name, image, texture, tmp_path):
    assert outcomes(tmp_path, {name: image, "a.dds": texture}) == (["a.dds"], [])


@pytest.mark.parametrize("name", ["k.vtf", "k.ktx", "k.basis", "k.ctex", "k.paa", "k.ktx2"])
@pytest.mark.parametrize("data", [b"VTF\0 and more", POINTER, b""], ids=["data", "lfs", "empty"])
def test_another_texture_is_no_source(name, data, tmp_path):
    assert outcomes(tmp_path, {name: data, "k.dds": dds(8, 8)}) == (["k.dds"], [name])


@pytest.mark.parametrize("name", ["a.bak", "a", "a.tga"])
def test_the_texture_must_be_named_as_one(name, tmp_path):
    assert outcomes(tmp_path, {name: dds(8, 8), "a.png": png(8, 8)})[0] == sorted([name, "a.png"])


def test_the_rule_is_the_same_in_an_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "m.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for stem, side in {"fits": 16, "other": 512}.items():
            archive.writestr(f"{stem}.png", png(side, side))
            archive.writestr(f"{stem}.dds", dds(8, 8))
    assert fp.load(tmp_path).names.tolist() == [
        "m.zip/fits.dds",
        "m.zip/other.dds",
        "m.zip/other.png",
    ]


@pytest.mark.parametrize("name", ["wall.png.bytes", "skins.mcpack", "0a1b2c", "level.csv"])
def test_a_pointer_to_what_may_hold_textures_fails_every_budget(name, tmp_path):
    assert outcomes(tmp_path, {name: POINTER, "ui/a.dds": dds(8, 8)}) == (["ui/a.dds"], [name])
    assert fp.load(tmp_path).problems[0].options == ("exclude",)
    assert not fp.report(tmp_path, budget="ui=1GiB", fail_on="budget")
    assert fp.report(tmp_path, budget="ui=1GiB", exclude=name)


def test_a_pointer_to_what_is_never_read_fails_nothing(tmp_path):
    files = dict.fromkeys(["a.wav", "a.fbx", "mesh.bin"], POINTER)
    files |= {"a.dds": dds(8, 8), "m.gltf": b'{"buffers": [{"uri": "mesh.bin"}]}'}
    assert outcomes(tmp_path, files) == (["a.dds"], [])
    assert {each["extension"] for each in fp.load(tmp_path).not_read} == {".wav", ".fbx", ".bin"}
