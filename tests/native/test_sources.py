"""Checks the files that repeat something: the one-file build, and the C page's examples."""

import re

from outside import ROOT

CPP = ROOT / "cpp"
SINGLE_FILE = (CPP / "d3dfootprint.cpp").read_text(encoding="utf-8")
# Only the Python package has these.
LEFT_OUT = ("binding/", "readers/apitrace/", "d3dfootprint.cpp")


def test_the_single_file_includes_every_source():
    sources = {path.relative_to(CPP).as_posix() for path in CPP.rglob("*.cpp")}
    expected = {name for name in sources if not name.startswith(LEFT_OUT)}
    assert set(re.findall(r'#include "(.*?)"', SINGLE_FILE)) == expected


def test_the_single_file_reads_every_header_of_a_target_twice():
    # Each of these is for one lane or for vectors, never for both.
    read_once = {"scalar.hpp", "vector.hpp", "neon.hpp", "x86.hpp"}
    guards = set()
    for path in CPP.rglob("*.hpp"):
        text = path.read_text(encoding="utf-8")
        if "namespace d3dfp::inline D3DFP_TARGET" in text and path.name not in read_once:
            guard = re.search(r"#ifndef (\w+_HPP)", text)
            assert guard, f"{path} needs an include guard in place of #pragma once"
            guards.add(guard[1])
    assert set(re.findall(r"#undef (\w+_HPP)", SINGLE_FILE)) == guards


def test_the_c_page_shows_the_examples_that_ci_builds():
    page = (ROOT / "docs/c-api.md").read_text(encoding="utf-8")
    examples = ["com_cooker/cooker.cpp", "offline_device/main.cpp", "offline_device/CMakeLists.txt"]
    blocks = re.findall(r"(?s)```(?:cpp|cmake)\n(.*?)```", page)
    for block, example in zip(blocks, examples, strict=True):
        source = (ROOT / "examples" / example).read_text(encoding="utf-8")
        assert " ".join(block.split()) in " ".join(source.split())
