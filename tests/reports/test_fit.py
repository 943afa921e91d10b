"""The `measured` command."""

import json

import numpy as np
import pandas as pd
import pytest

import d3dfootprint as fp
from outside import SHARED, needs_shared
from workloads import game


@pytest.mark.parametrize("gpu", fp.GPUS)
def test_a_models_own_sizes_pick_it(gpu):
    descs = game(2000)
    sizes = fp.analyze(descs, device=fp.Device(gpu=gpu))["allocation_bytes"].copy()
    sizes[7] *= 2
    table = fp.to_table(descs).append_column("Measured Bytes", [sizes])
    models = fp.measured(table).to_dict()["models"]
    (own,) = (model for model in models if model["gpu"] == gpu)
    assert (own["rows"], own["exact_rows"], own["mean_error"]) == (
        2000,
        1999,
        models[0]["mean_error"],
    )
    assert [(row["name"], row["error"]) for row in own["worst"]] == [("row 8", -0.5)]


@needs_shared
def test_real_sizes(cli):
    path = SHARED / "conformance/device-sizes.csv"
    frame = pd.read_csv(path)
    status, output, _ = cli("measured", path, "--by", "adapter", "--json")
    models = json.loads(output)["models"]
    assert (status, len(models)) == (0, 3 * len(fp.GPUS))
    for model in models:
        rows = frame[frame["adapter"] == model["group"]]
        summary = fp.analyze(rows, device=fp.Device(gpu=model["gpu"]))
        sizes = [each[field] for each, field in zip(summary, rows["compare_with"], strict=True)]
        assert model["exact_rows"] == np.equal(sizes, rows["measured_bytes"]).sum()


def test_rows_that_cannot_be_compared_are_named(cli, tmp_path):
    cells = ["good,8,65536,", "blank,8,,", "zero,8,0,", f"refused,8,{2**64 - 1},", "field,8,1,x"]
    lines = [f"BUFFER,{row}\n" for row in [*cells, "invalid,0,65536,"]]
    (path := tmp_path / "t.csv").write_text(
        "dimension,name,width,measured_bytes,compare_with\n" + "".join(lines)
    )
    fit = fp.measured(path)
    assert fit.resources == {"compared": 1, "invalid": 1, "unreadable": 4}
    assert [each.name for each in fit.problems] == ["blank", "zero", "refused", "field", "invalid"]
    status, output, _ = cli("measured", path)
    assert (status, "amd-rdna4 (unmeasured)" in output) == (1, True)
    for text, cause in [("", "no column measured_bytes"), (",measured_bytes", "is missing")]:
        path.write_text(f"dimension,width{text}\nBUFFER,8{text[:1]}\n")
        status, _, errors = cli("measured", path)
        assert (status, cause in errors) == (2, True)


def test_folders_are_fitted_apart():
    table = {"name": ["a/x", "b/x"], "dimension": "BUFFER", "width": 1, "measured_bytes": 65536}
    fit = fp.measured(table, by="folder", gpu="nvidia")
    assert [model["group"] for model in fit.models] == ["a", "b"]
