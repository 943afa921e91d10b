"""The types of the JSON forms are true. mypy cannot check the rows that come from Arrow tables."""

import json
import types
import typing

import pytest

import d3dfootprint as fp
from d3dfootprint.content import json_forms
from named_rows import textures
from texture_files import make_tree

OLD = textures(
    ("a/grows", 512, 512, "RGBA8", 1),
    ("a/shrinks", 512, 512, "RGBA8", 1),
    ("a/changes", 8, 8, "RGBA8", 1),
    ("a/moves", 64, 64, "BC1", 1),
    ("a/breaks", 64, 64, "BC1", 1),
)
NEW = textures(
    ("a/grows", 1024, 1024, "RGBA8", 1),
    ("a/shrinks", 288, 64, "RGBA8", 1),
    ("a/changes", 4, 4, "RGBA8", 1),
    ("b/moves", 64, 64, "BC1", 1),
    ("a/breaks", 0, 64, "BC1", 1),
)


def assert_has_type(value, hint, where):
    origin = typing.get_origin(hint)
    arguments = typing.get_args(hint)
    if typing.is_typeddict(hint):
        hints = typing.get_type_hints(hint)
        assert value.keys() == hints.keys(), where
        for key in value:
            assert_has_type(value[key], hints[key], f"{where}.{key}")
    elif origin is list:
        for item in value:
            assert_has_type(item, arguments[0], f"{where}[]")
    elif origin is dict:
        for key, item in value.items():
            assert_has_type(item, arguments[1], f"{where}.{key}")
    elif origin in (types.UnionType, typing.Union):
        if type(value) not in arguments:
            assert_has_type(value, arguments[0], where)
    else:
        assert type(value) is hint, where


@pytest.fixture
def paths(tmp_path):
    """A table of NEW, and a folder with a file that is unreadable and one that is not read."""
    fp.export(NEW, tmp_path / "new.parquet")
    make_tree(tmp_path / "art", {"empty.dds": b"", "readme.md": b"text"})
    return [tmp_path / "new.parquet", tmp_path / "art"]


def test_report(paths):
    report = fp.report(paths, budget=["1GiB", "a=1"], assume="b:mips=0", max_size=4096).to_dict()
    assert all(report["waste"][key] for key in ("by_folder", "largest", "nearest"))
    assert all(report[key] for key in ("invalid", "problems", "not_read"))
    assert_has_type(report, json_forms.ReportJson, "report")


def test_diff(paths):
    diff = fp.diff(OLD, paths, max_growth="2%", budget="1GiB").to_dict()
    lists = ("added", "removed", "grew", "shrank", "changed", "moved", "unsized")
    assert all(diff[key] for key in lists)
    assert_has_type(diff, json_forms.DiffJson, "diff")


def test_export(paths, tmp_path):
    export = fp.export(paths, tmp_path / "out.csv", assume="b:mips=0").to_dict()
    assert_has_type(export, json_forms.ExportJson, "export")


def test_measured():
    fit = fp.measured([row | {"measured_bytes": 1} for row in NEW], by="folder").to_dict()
    assert fit["models"][0]["worst"]
    assert_has_type(fit, json_forms.FitJson, "measured")


def test_describe():
    description = fp.describe(fp.buffer(1)).to_dict()
    assert json.loads(json.dumps(description)) == description
    assert_has_type(description, json_forms.DescriptionJson, "describe")
