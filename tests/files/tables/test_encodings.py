"""Text in Unicode is read, and a code page is never guessed."""

import json

import pytest

import d3dfootprint as fp
from table_files import CLEAN, RECORDS, TABLES, load_table


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("疇滿粆福疇滿粆", "utf-8"), ("señal", "cp1252"), ("岩のテクスチャ", "cp932")],
)
def test_names_in_any_script(name, encoding, tmp_path):
    text = f"name,width,height,format,mips\n{name},8,8,BC1_UNORM,1\n"
    assert load_table(tmp_path, "t.csv", text.encode(encoding), encoding=encoding).names == [name]


@pytest.mark.parametrize("name", ["t.csv", "t.json", "t.jsonl"])
def test_text_that_is_not_unicode_is_a_problem_wherever_the_byte_is(name, tmp_path):
    line = json.dumps(RECORDS[0], ensure_ascii=False) + "\n" if "json" in name else CLEAN
    catalog = load_table(tmp_path, name, line.encode() * 2000 + line.encode("cp1252"))
    assert (len(catalog), ["encoding=" in each.message for each in catalog.problems]) == (
        0,
        [True],
    )


def test_utf8_late_in_a_long_file(tmp_path):
    text = "name,width,height,format,mips\n" + "plain,8,8,28,1\n" * 100_000 + "岩,8,8,28,1\n"
    assert load_table(tmp_path, "t.csv", text).names[-1] == "岩"


def test_a_code_page_is_named_and_never_guessed(cli):
    path = TABLES / "code-page-1251.csv"
    (problem,) = fp.load(path).problems
    assert ("not Unicode" in problem.message, "encoding=" in problem.message) == (True, True)
    assert fp.load(path, encoding="cp1251").names.tolist() == ["камень"]
    assert "камень" in cli("analyze", path, "--encoding", "cp1251")[1]
