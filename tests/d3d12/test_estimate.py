"""The allocation estimate against real drivers, and the figures that the docs give for it."""

import numpy as np

import d3dfootprint as fp
from outside import ROOT, SHARED, needs_shared


@needs_shared
def test_against_real_drivers():
    catalog = fp.load(SHARED / "conformance/device-sizes.csv")
    summary, columns = fp.analyze(catalog.descs), catalog.columns
    estimated = np.array(
        [row[name] for row, name in zip(summary, columns["compare_with"], strict=True)]
    )
    measured = columns["measured_bytes"]
    errors = np.abs(estimated / measured - 1)
    assert len(errors) == 195
    assert abs(estimated.sum() / measured.sum() - 1) <= 0.03
    assert (errors <= 0.1).mean() >= 0.85

    page = (ROOT / "docs/accuracy.md").read_text(encoding="utf-8")
    for adapter in [*sorted(set(columns["adapter"])), "all"]:
        rows = (columns["adapter"] == adapter) | (adapter == "all")
        total = estimated[rows].sum() / measured[rows].sum() - 1
        shares = f"{(errors[rows] == 0).mean():.0%} | {(errors[rows] <= 0.1).mean():.0%}"
        assert (
            f"| {adapter} | {rows.sum()} | {total:+.2%} | {shares} | {errors[rows].max():.0%} |"
            in page
        )
