"""Numpy arrays and raw dumps of descriptors."""

import os

import numpy as np
import pytest

import d3dfootprint as fp
from d3dfootprint.content.files.tables import binary
from samples import mixed_descs
from table_files import DESCS, load_table


def test_arrays_and_dumps(tmp_path):
    descs = mixed_descs(1000)
    np.save(tmp_path / "descs.npy", descs)
    descs.tofile(tmp_path / "descs.bin")
    for catalog in (
        fp.load(tmp_path / "descs.npy"),
        fp.load(tmp_path / "descs.bin", record="desc1"),
    ):
        np.testing.assert_array_equal(catalog.descs, descs)
        assert (catalog.names[-1], catalog.problems, catalog.notes) == ("row 1000", [], [])
    assert "record=" in fp.load(tmp_path / "descs.bin").problems[0].message
    assert "56" in fp.load(tmp_path / "descs.bin", record="RESOURCE_DESC").problems[0].message


def test_a_pickle_is_never_loaded(tmp_path):
    np.save(tmp_path / "objects.npy", np.array([(1,)], [("width", object)]), allow_pickle=True)
    assert "Python objects" in fp.load(tmp_path / "objects.npy").problems[0].message


@pytest.mark.parametrize("name", ["t.npy", "t.bin"])
def test_a_file_cut_short_during_the_read_is_a_problem(name, tmp_path, monkeypatch):
    def cut_short(part, *rest, to_part=binary._part_from_records):
        if len(part):
            os.truncate(path, 1000)
        return to_part(part, *rest)

    descs, path = mixed_descs(5000), tmp_path / name
    np.save(path, descs) if name == "t.npy" else descs.tofile(path)
    monkeypatch.setattr(binary, "ROWS_PER_PART", 2000)
    monkeypatch.setattr(binary, "_part_from_records", cut_short)
    catalog = fp.load(path, record="RESOURCE_DESC1")
    (problem,) = catalog.problems
    assert (len(catalog), problem.count, "cut short" in problem.message) == (2000, 3000, True)


@pytest.mark.parametrize("kept_bytes", [3, 9, 40, -1])
def test_a_cut_npy_file_says_so(kept_bytes, tmp_path):
    np.save(tmp_path / "whole.npy", DESCS)
    content = (tmp_path / "whole.npy").read_bytes()[:kept_bytes]
    assert "cut short" in load_table(tmp_path, "t.npy", content).problems[0].message
