"""Everything in a folder that could take GPU memory is counted once, or named."""

import io
import json
import os
import struct
import sys
import tempfile
import zlib
from pathlib import Path

import numpy as np
import OpenImageIO
import pandas as pd
import pytest

import d3dfootprint as fp
from d3dfootprint.content.files.tables.csv_reader import MAX_CAPTION_ROWS
from texture_files import dx10_dds, make_tree, saved_image

F = fp.Format
SMALL = dx10_dds(8, 8, "BC1_UNORM")
RGBA8, RGBA16, RGBA32 = F.R8G8B8A8_UNORM, F.R16G16B16A16_UNORM, F.R32G32B32A32_FLOAT
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")


def names_of(*paths, **options):
    return fp.load(*paths, **options).names.tolist()


def png(width, height, bits, colour_type):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">IIBB3x", width, height, bits, colour_type)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", b"") + chunk(b"IEND", b"")


def psd(channels, bits, mode):
    return struct.pack(">4sH6xHIIHH12x", b"8BPS", 1, channels, 12, 20, bits, mode) + bytes(
        2 + 30 * channels * bits
    )


def written(suffix, channels, kind):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"a.{suffix}")
        OpenImageIO.ImageBuf(OpenImageIO.ImageSpec(20, 12, channels, kind)).write(str(path))
        return path.read_bytes()


IMAGES = {
    "rgb.png": (saved_image("RGB", "PNG"), RGBA8),
    "palette.png": (saved_image("P", "PNG"), RGBA8),
    "grey.PNG": (saved_image("L", "PNG"), F.R8_UNORM),
    "one bit.png": (saved_image("1", "PNG"), F.R8_UNORM),
    "grey and alpha.png": (saved_image("LA", "PNG"), RGBA8),
    "grey 16.png": (saved_image("I;16", "PNG"), F.R16_UNORM),
    "rgb 16.png": (png(20, 12, 16, 2), RGBA16),
    "grey and alpha 16.png": (png(20, 12, 16, 4), RGBA16),
    "misnamed.dds": (saved_image("RGBA", "PNG"), RGBA8),
    "photo.jpg": (saved_image("RGB", "JPEG"), RGBA8),
    "print.jpeg": (saved_image("CMYK", "JPEG"), RGBA8),
    "grey.jpg": (saved_image("L", "JPEG"), F.R8_UNORM),
    "colour.tga": (saved_image("RGBA", "TGA", rle=True), RGBA8),
    "grey.tga": (saved_image("L", "TGA"), F.R8_UNORM),
    "colour.bmp": (saved_image("RGB", "BMP"), RGBA8),
    "colour.gif": (saved_image("P", "GIF"), RGBA8),
    "colour.webp": (saved_image("RGB", "WEBP"), RGBA8),
    "colour.tif": (saved_image("RGB", "TIFF"), RGBA8),
    "palette.tif": (saved_image("P", "TIFF"), RGBA8),
    "big.tif": (saved_image("RGB", "TIFF", big_tiff=True), RGBA8),
    "grey 16.tiff": (saved_image("I;16B", "TIFF"), F.R16_UNORM),
    "float.tif": (saved_image("F", "TIFF"), F.R32_FLOAT),
    "rgb 16.tif": (written("tif", 3, "uint16"), RGBA16),
    "rgb 32.tif": (written("tif", 3, "float"), RGBA32),
    "depth.exr": (written("exr", 1, "half"), F.R16G16B16A16_FLOAT),
    "full.exr": (written("exr", 3, "float"), RGBA32),
    "sky.hdr": (written("hdr", 3, "float"), RGBA32),
    "why?.targa" if os.name == "posix" else "a.targa": (saved_image("RGB", "TGA"), RGBA8),
    "colour.psd": (psd(3, 8, 3), RGBA8),
    "grey 16.psd": (psd(1, 16, 1), F.R16_UNORM),
    "rgb 32.psd": (psd(4, 32, 3), RGBA32),
}


@pytest.mark.parametrize("name", IMAGES)
def test_a_source_image_is_counted_with_a_full_chain(name, tmp_path):
    data, format = IMAGES[name]
    make_tree(tmp_path, {name: data})
    for catalog in (fp.load(tmp_path), fp.load(tmp_path / name)):
        assert (catalog.problems, catalog.descs) == ([], [fp.texture2d(20, 12, format, mips=5)])
        assert (catalog.columns["pixels"], "assumed" in catalog.notes[0]) == (["assumed"], True)


def test_a_huge_image_is_only_a_header(tmp_path):
    gif = b"GIF89a" + struct.pack("<HH", 16384, 16384)
    make_tree(tmp_path, {"a.png": png(16384, 16384, 8, 6), "b.png": SMALL, "c.gif": gif})
    catalog = fp.load(tmp_path)
    assert catalog.descs[["width", "mip_levels"]].tolist() == [(16384, 15), (8, 1), (16384, 15)]
    assert catalog.columns["container"].tolist() == ["PNG", "DDS", "GIF"]


@pytest.mark.parametrize("name", IMAGES)
def test_a_damaged_image_is_counted_or_named(name, tmp_path):
    data = IMAGES[name][0]
    files = {f"cut {at} {name}": data[:at] for at in range(60)}
    for byte in (0, 255):
        files |= {
            f"{byte} {at} {name}": data[:at] + bytes([byte]) + data[at + 1 :] for at in range(90)
        }
    make_tree(tmp_path, files)
    catalog = fp.load(tmp_path)
    assert len(catalog) + len(catalog.problems) == len(files)


def test_an_image_beside_its_texture_is_its_source(cli, tmp_path):
    image = saved_image("RGB", "PNG")
    make_tree(tmp_path, {"rock.dds": SMALL, "Rock.png": image, "rock.exr": b"v/1\1"})
    make_tree(tmp_path, {"ui/rock.png": image, "rock.2.png": image})
    assert names_of(tmp_path) == ["rock.2.png", "rock.dds", "ui/rock.png"]
    assert names_of(tmp_path / "?ock.???") == ["rock.dds"]
    report = json.loads(cli("report", tmp_path, "--json")[1])
    assert (report["source_images"], report["passed"]) == ({"assumed": 2, "skipped": 2}, True)
    output = cli("report", tmp_path)[1]
    assert "2 source images not counted" in output
    assert "exact" not in output


@pytest.mark.parametrize("suffix", ["exr", "hdr", "ktx", "basis", "pvr", "png", "tga"])
def test_an_image_that_cannot_be_sized_is_a_problem(suffix, tmp_path):
    make_tree(tmp_path, {f"sky.{suffix}": b"some other format", "notes.txt": b"no image"})
    (problem,) = fp.load(tmp_path).problems
    assert problem.name == f"sky.{suffix}"
    assert ("TGA image" if suffix == "tga" else f".{suffix} image") in problem.message


def test_names_and_order(tmp_path):
    names = ["a/B.DDS", "a/deep/岩.Ktx2", "a/z.dds", "b/ü.dds"]
    make_tree(tmp_path, dict.fromkeys(reversed(names), SMALL) | {"a/notes.txt": b"notes"})
    assert names_of(tmp_path) == names_of(tmp_path / "a", tmp_path / "b", tmp_path / "a") == names
    assert names_of(tmp_path / "a/z.dds") == ["z.dds"]
    with pytest.raises(FileNotFoundError, match="absent"):
        fp.load(tmp_path, tmp_path / "absent")


def test_wildcards_are_expanded(tmp_path):
    make_tree(tmp_path, ["[old]/a.dds", "[old]/b.ktx2", "[old]/deep/c.dds"])
    assert names_of(tmp_path / "[old]/*.dds") == ["a.dds"]
    assert names_of(tmp_path / "**/*.dds") == ["[old]/a.dds", "[old]/deep/c.dds"]
    with pytest.raises(FileNotFoundError):
        fp.load(tmp_path / "*.png")


@pytest.mark.parametrize(
    "glob",
    [
        "ui",
        "UI/",
        "ui\\*",
        "./ui",
        "art/ui",
        "art\\ui\\*.dds",
        "./art/ui/",
        "{}/art/ui",
        "i[1].dds",
    ],
)
@pytest.mark.parametrize("root", ["art", "./art/", "{}/art", "art/../art"])
def test_exclusion_by_name_or_path(glob, root, tmp_path, monkeypatch):
    make_tree(tmp_path, ["art/ui/i[1].dds", "art/rock.dds"])
    monkeypatch.chdir(tmp_path)
    assert names_of(root.format(tmp_path), exclude=[glob.format(tmp_path)]) == ["rock.dds"]


def test_an_excluded_path_is_only_that_path(tmp_path):
    make_tree(tmp_path, ["test/ui/a.dds", "test/menu/ui/b.dds"])
    root, files = tmp_path / "test", tmp_path / "**/*.dds"
    assert names_of(root, exclude=[root / "ui", "*test*"]) == ["menu/ui/b.dds"]
    assert names_of(files, exclude=[root / "ui"]) == ["test/menu/ui/b.dds"]


@needs_posix
def test_links_pipes_and_undecodable_names(tmp_path):
    make_tree(tmp_path, ["root/real/a.dds", "elsewhere/b.dds", os.fsdecode(b"root/\xe9.dds")])
    root = tmp_path / "root"
    links = {"real/loop": ".", "alias": "real", "outside": "../elsewhere", "gone": "absent"}
    for name, target in (links | {"broken.dds": "absent", "itself.dds": "itself.dds"}).items():
        (root / name).symlink_to(root / target)
    os.mkfifo(root / "pipe.dds")
    catalog = fp.load(root)
    assert catalog.names.tolist() == ["outside/b.dds", "real/a.dds", "\\udce9.dds"]
    problems = sorted(each.name for each in catalog.problems)
    assert problems == ["broken.dds", "gone", "itself.dds", "pipe.dds"]
    assert "real/a.dds" in names_of(root, exclude=[root / "alias"])


@needs_posix
def test_a_folder_reached_twice_counts_once(cli, tmp_path):
    make_tree(tmp_path, ["a/x.dds", "b/y.dds"])
    (tmp_path / "a/to b").symlink_to(tmp_path / "b")
    (tmp_path / "alias").symlink_to(tmp_path / "a")
    paths = [tmp_path / name for name in ("a", "alias", "b", "b/../a", "alias/to b/y.dds")]
    assert names_of(*paths) == ["a/x.dds", "b/y.dds"]
    assert names_of(tmp_path / "a", tmp_path / "b/y.dds") == ["to b/y.dds", "x.dds"]
    assert cli("report", *paths)[0] == 0


@pytest.mark.parametrize("call", ["scandir", "stat"])
def test_a_folder_that_cannot_be_searched_is_a_problem(call, tmp_path, monkeypatch):
    def denying(path, *rest, **options):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return real(path, *rest, **options)

    make_tree(tmp_path, ["a.dds", "locked/b.dds"])
    real = getattr(os, call)
    monkeypatch.setattr(os, call, denying)
    (problem,) = fp.load(tmp_path).problems
    assert (problem.name[:6], "Permission denied" in problem.message) == ("locked", True)
    assert not fp.report(tmp_path, budget="a.dds=1GiB", fail_on="budget")


FRAME = pd.DataFrame({"width": range(4, 52, 4), "height": 8, "mips": 1, "format": "BC1_UNORM"})


def test_a_folder_of_parquet_parts_is_a_table(cli, tmp_path):
    (table := tmp_path / "table").mkdir()
    for row in range(len(FRAME)):
        FRAME[row : row + 1].to_parquet(table / f"part.{row}.parquet", index=False)
    FRAME[-1:].assign(array_size=6, team="ui").to_parquet(table / "part.11.parquet", index=False)
    make_tree(
        table, {"_SUCCESS": b"", "_temporary/part.0.parquet": b"", "part.12.parquet": b"PAR1"}
    )
    catalog = fp.load(table)
    assert catalog.descs["width"].tolist() == FRAME["width"].tolist()
    assert (catalog.names[-1], catalog.descs["depth_or_array_size"][-1]) == ("row 12", 6)
    assert [problem.name for problem in catalog.problems] == ["part.12.parquet"]
    assert len(fp.load(table, table / "part.0.parquet")) == 12
    assert '"ui"' in cli("analyze", table)[1]
    assert cli("analyze", table, "-o", table / "part.0.parquet")[0] == 2


def test_partitions_are_columns(tmp_path):
    frame = FRAME.assign(array_size=[1, 6] * 6, team="a/b")
    frame.to_parquet(tmp_path, partition_cols=["format", "array_size", "team"])
    catalog = fp.load(tmp_path)
    assert (
        catalog.descs[["format", "depth_or_array_size"]].tolist() == [(71, 1)] * 6 + [(71, 6)] * 6
    )
    assert set(catalog.columns["team"]) == {"a/b"}


@pytest.mark.parametrize("name", ["more.parquet", "more/part-0.parquet", "_Project/more.pq"])
def test_a_parquet_table_among_textures_is_counted(name, cli, tmp_path):
    make_tree(tmp_path, {"a.dds": SMALL, name: FRAME.to_parquet()})
    assert len(fp.load(tmp_path)) == len(fp.load(tmp_path, tmp_path / name)) == 1 + len(FRAME)
    call = ["report", tmp_path, "--budget", "128KiB"]
    assert (cli(*call)[0], cli(*call, "--exclude", name)[0]) == (1, 0)


@pytest.mark.parametrize("data", [b"PAR1", pd.DataFrame({"loot": ["sword"]}).to_parquet()])
def test_other_parquet_among_textures_is_a_problem(data, tmp_path):
    make_tree(tmp_path, {"a.dds": SMALL, "other.parquet": data})
    assert [problem.name for problem in fp.load(tmp_path).problems] == ["other.parquet"]


def npy(records):
    np.save(file := io.BytesIO(), records)
    return file.getvalue()


TABLES = {
    "more.csv": FRAME.to_csv().encode(),
    "titled.CSV": ("Textures of level 1\n" + FRAME.to_csv(sep=";", index=False)).encode("utf-16"),
    "more.txt": FRAME.to_csv(sep="\t").encode(),
    "more.json": FRAME.to_json(orient="records", indent=1).encode(),
    "more.jsonl": FRAME.to_json(orient="records", lines=True).encode(),
    "columns.json": FRAME.assign(note="x" * 9000)[["note", *FRAME]].to_json().encode(),
    "split.json": FRAME.to_json(orient="split").encode(),
    "table.json": FRAME.to_json(orient="table").encode("utf-16"),
    "a.json": FRAME.to_json().encode(),  # these two are named like a texture's import settings
    "a.dds.json": json.dumps({"rows": FRAME.to_dict("records")}).encode(),
    "long title.csv": ("Title\n" * (2 * MAX_CAPTION_ROWS - 5) + FRAME.to_csv()).encode(),
    "titled.txt": ("Title\n" + FRAME.to_csv(sep="\t")).encode(),
    "more.npy": npy(fp.as_descs(FRAME)),
    "buffers.tsv": b"Dimension\tWidth\n" + b"BUFFER\t100\n" * len(FRAME),
}


@pytest.mark.parametrize("name", TABLES)
def test_another_table_of_resources_is_a_problem_until_given_or_excluded(name, cli, tmp_path):
    make_tree(tmp_path, {"a.dds": SMALL, name: TABLES[name]})
    (problem,) = fp.load(tmp_path).problems
    assert (problem.name, "give its path too" in problem.message) == (name, True)
    both = fp.load(tmp_path, tmp_path / name)
    assert (len(both), both.problems) == (1 + len(FRAME), [])
    call = ["report", tmp_path, "--budget", "1GiB", "--fail-on", "budget"]
    assert (cli(*call)[0], cli(*call, "--exclude", name)[0]) == (1, 0)
    assert cli("pack", tmp_path, "-o", tmp_path / "out.bin")[0] == 0


def test_a_games_other_data_is_no_problem(cli, tmp_path):
    files = {
        "dialogue.csv": b"id,text,width\n1,hello,3\n",
        "atlas.json": b'{"format": "RGBA8888", "width": 64, "height": 64, "frames": []}',
        "readme.txt": b"Check these:\nwidth, height, format\n",
        "sprites.csv": b"name,width,height\nhero,8,8\n",
        "empty.txt": b"",
        "heights.npy": npy(np.zeros((4, 4))),
        "a.dds.json": b'{"width": 8, "height": 8, "format": "BC1", "mips": 1}',
    }
    make_tree(tmp_path, files | {"a.dds": SMALL})
    cli("pack", tmp_path, "-o", tmp_path / "packed.bin")
    (tmp_path / "report.json").write_text(cli("report", tmp_path, "--json")[1])
    catalog = fp.load(tmp_path)
    assert (len(catalog), catalog.problems, catalog.notes) == (1, [], [])


@pytest.mark.parametrize("suffix", ["parquet", "csv", "tsv", "json", "jsonl", "npy"])
@pytest.mark.parametrize("analyzed", ["", "ui"])
def test_a_baseline_kept_among_its_textures_is_not_counted_again(suffix, analyzed, cli, tmp_path):
    make_tree(tmp_path, ["rock.dds", "ui/a.dds", "ui/gone.dds"])
    baseline = tmp_path / analyzed / f"last-night.{suffix}"
    for _night in range(2):
        assert cli("analyze", tmp_path / analyzed, "-o", baseline)[0] == 0
    (tmp_path / "ui/gone.dds").unlink()
    catalog = fp.load(tmp_path)
    assert (catalog.names.tolist(), catalog.problems) == (["rock.dds", "ui/a.dds"], [])
    assert f"last-night.{suffix} is not counted" in catalog.notes[0]
    assert cli("diff", baseline, tmp_path / analyzed, "--max-growth", 0)[0] == 0


@pytest.mark.parametrize("suffix", ["parquet", "csv", "tsv", "json", "jsonl", "npy"])
def test_our_own_output_is_not_content_even_if_its_textures_have_moved(suffix, tmp_path):
    make_tree(tmp_path, {"art/a.dds": SMALL, "dlc/b.dds": SMALL, "more.csv": TABLES["more.csv"]})
    art, saved = tmp_path / "art", tmp_path / f"art/saved.{suffix}"
    for source, count in ((tmp_path / "dlc", 1), (tmp_path / "more.csv", len(FRAME))):
        fp.export(source, saved)
        catalog = fp.load(art)
        assert (len(catalog), catalog.problems, saved.name in catalog.notes[0]) == (1, [], True)
        assert len(fp.load(art, saved)) == 1 + count


def test_a_baseline_that_is_given_too_is_counted_with_no_note(tmp_path):
    make_tree(tmp_path, ["a.dds"])
    for baseline in (tmp_path / "old.parquet", tmp_path / "old.csv"):
        fp.export(tmp_path / "a.dds", baseline)
        catalog = fp.load(tmp_path, baseline)
        assert (len(catalog), catalog.notes) == (2, [])
        baseline.unlink()


def test_a_manifest_is_no_table_of_resources(tmp_path):
    make_tree(tmp_path, ["art/a.dds", "dlc/b.dds"])
    for source in ("dlc", "dlc/b.dds"):
        fp.pack_files(tmp_path / source, output=tmp_path / "art/dlc.bin")
        catalog = fp.load(tmp_path / "art")
        assert (len(catalog), catalog.problems, len(catalog.not_read)) == (1, [], 2)


def test_a_table_is_recognised_by_the_users_own_titles(tmp_path):
    rows = [{"size": {"\u5e45": 8, "y": 8}, "format": "BC1"}] * 2
    make_tree(tmp_path, {"a.dds": SMALL, "more.json": json.dumps(rows).encode()})
    options = {"columns": {"width": "size.\u5e45", "height": "size.y"}, "values": {"mips": 1}}
    assert len(fp.load(tmp_path / "more.json", **options)) == 2
    assert [problem.name for problem in fp.load(tmp_path, **options).problems] == ["more.json"]


@pytest.mark.parametrize(
    "data",
    [
        png(20, 12, 8, 6).replace(b"\r\n", b"\n"),
        png(20, 12, 8, 6)[:33],
        png(20, 12, 8, 9),
        png(20, 12, 16, 3),
        png(20, 12, 8, 6)[:33] + png(4096, 4096, 8, 6)[8:],
        b"8BPS\0\1",
    ],
    ids=["line ends converted", "cut", "colour type", "palette depth", "two headers", "short PSD"],
)
def test_a_damaged_header_is_a_problem(data, tmp_path):
    make_tree(tmp_path, {"a.png": data})
    catalog = fp.load(tmp_path)
    assert (len(catalog), ["truncated" in each.message for each in catalog.problems]) == (0, [True])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_an_images_name_need_not_be_utf8(tmp_path):
    make_tree(tmp_path, {"caf\udce9.png": saved_image("RGB", "PNG")})
    assert fp.load(tmp_path).descs["width"].tolist() == [20]
