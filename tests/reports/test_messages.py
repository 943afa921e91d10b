"""What `on_message` is told, and the options that messages and errors suggest."""

import io

import pytest

import d3dfootprint as fp
from d3dfootprint.content.messages import InputError
from named_rows import textures
from texture_files import dx10_dds


def messages_of(function, *arguments, **options):
    messages = []
    function(*arguments, on_message=messages.append, **options)
    return messages


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "good.dds").write_bytes(dx10_dds(8, 8, 71))
    return tmp_path


def test_a_name_that_spells_an_option_suggests_nothing(folder):
    (folder / "tiled_tier.dds").write_bytes(b"")
    (message,) = messages_of(fp.report, folder)
    assert (message, message.options) == ("tiled_tier.dds: the file is empty", ())


def test_files_of_an_unsupported_type_share_a_message(folder):
    for name in ("a.pak", "b.pak", "c.pak"):
        (folder / name).write_bytes(b"data")
    old, new = messages_of(fp.diff, folder, folder)
    assert old.startswith("old: a.pak and 2 more: ")
    assert new.startswith("new: a.pak and 2 more: ")
    assert old.options == new.options == ("exclude",)


def test_only_the_first_problems_are_told(tmp_path):
    table = tmp_path / "a.csv"
    rows = "".join(f"bad,w{chr(0x4E00 + n)},8,1,BC1\n" for n in range(203))  # each its own cause
    table.write_text(f"name,width,height,mips,format\nok,8,8,1,BC1\n{rows}", encoding="utf-8")
    messages = [text for text in messages_of(fp.report, table) if not text.startswith("note")]
    assert messages[200:] == ["and 3 more problems; report --json lists them"]


def test_a_repeated_error_is_told_and_listed_once(folder):
    (folder / "0.dds").write_bytes(b"")
    for number in range(300):
        (folder / f"p{number:03}.dds").write_text("version https://git-lfs.github.com/spec/v1\n")
    pointers, empty = messages_of(fp.report, folder)
    assert pointers.startswith("p000.dds and 299 more: this is a Git LFS pointer")
    assert empty == "0.dds: the file is empty"
    report = fp.report(folder)
    assert report.to_markdown().count("Git LFS") == str(report.view()).count("Git LFS") == 1
    assert len(report.to_dict()["problems"]) == 301


def test_matching_by_position_suggests_naming_a_column():
    (message,) = messages_of(fp.diff, fp.buffer([1]), fp.buffer([2]))
    assert "matched by position" in message
    assert message.options == ("columns",)


def test_an_invalid_resource_suggests_the_device_field_that_allows_it():
    odd = textures(("odd", 30, 30, "BC1", 1))
    (message,) = messages_of(fp.export, odd, io.BytesIO())
    assert message.startswith("odd: ")
    assert message.options == ("unaligned_block_textures",)

    report = fp.report(odd)
    assert report.invalid[0]["fix"].options == ("unaligned_block_textures",)
    assert type(report.to_dict()["invalid"][0]["fix"]) is str


def test_a_value_that_changes_nothing_suggests_assume(folder):
    with pytest.raises(InputError, match="changes nothing") as caught:
        fp.report(folder, values={"mips": 1})
    assert caught.value.options == ("assume",)


def test_export_writes_each_part_before_it_reads_the_next(folder):
    catalog = fp.load(folder)
    output = io.BytesIO()
    lines_written = []

    def catalogs():
        for _ in range(3):
            lines_written.append(output.getvalue().count(b"\n"))
            yield catalog

    fp.export(catalogs(), output)
    assert lines_written == [0, 2, 3]


def test_rows_with_one_cause_are_told_once_with_their_count(tmp_path):
    rows = [f"a{n},64,64,BC9,1" for n in range(1200)]
    rows += [f"b{n},{n}px,64,BC1,1" for n in range(30)]
    rows += [f"c{n},64" for n in range(5)]
    rows += ["d0,64,64,BC1,many", "d1,64,64,BC1,many", "ok,64,64,BC1,1"]
    table = tmp_path / "t.csv"
    table.write_text("\n".join(["name,width,height,format,mips", *rows]))

    told = [text for text in messages_of(fp.report, table) if not text.startswith("note")]
    names = ["a0 and 1,199 more like it", "b0 and 29 more like it", "c0 and 4 more like it"]
    assert [text.partition(":")[0] for text in told] == [*names, "d0", "d1"]
    result = fp.report(table)
    assert len(result.to_dict()["problems"]) == 1237
    for form in (result.to_markdown(), result.to_html()):
        assert form.count("is not a known Format name") == 1


def test_truncated_files_of_different_lengths_are_told_once(folder):
    for n in range(6):
        (folder / f"cut{n}.dds").write_bytes(dx10_dds(64 << n, 64, 71)[: 160 + n])
    (message,) = messages_of(fp.report, folder)
    assert message.startswith("cut0.dds and 5 more like it: ")
