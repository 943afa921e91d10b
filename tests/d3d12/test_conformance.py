import re

import numpy as np
import pytest

import d3dfootprint as fp
from outside import SHARED, needs_shared, shared_cases, shared_rows

pytestmark = needs_shared

REFUSED = 2**64 - 1
FIELD_OF = {
    "total_tiles": "tile_count",
    "size": "allocation_bytes",
    "alignment": "resolved_alignment",
    "mip_levels": "resolved_mip_levels",
}
RANGE = ("first_subresource", "num_subresources", "base_offset")


@pytest.mark.parametrize("case", shared_cases("d3d12-cases.jsonl"))
def test_case(case, target):
    args, expect = dict(case.get("args", {})), dict(case["expect"])
    heap_flags = args.pop("heap_flags", None)
    subresources = {name: args.pop(name) for name in RANGE if name in args}
    device, desc = fp.Device(**args), fp.as_descs(case["desc"])

    if case["kind"] == "validate":
        findings = fp.validate(desc, heap_flags, device=device)
        errors = findings["rule"][findings["is_error"]].tolist()
        assert (not errors) == expect["valid"], fp.explain(desc, heap_flags, device=device)
        if "rule" in expect:
            assert fp.Rule.parse(expect["rule"]) in errors
        if heap_flags is None:
            assert fp.analyze(desc, device=device, on_invalid="zero")["valid"] == expect["valid"]
    elif expect.get("total_bytes") == REFUSED:
        with pytest.raises(fp.InvalidDescriptorError):
            fp.copyable_footprints(desc, **subresources, device=device)
    elif expect.get("size") == REFUSED:
        with pytest.raises(fp.InvalidDescriptorError):
            fp.allocation_info(desc, device=device)
    elif case["kind"] == "footprints":
        footprints = fp.copyable_footprints(desc, **subresources, device=device)
        assert footprints.total_bytes[0] == expect.pop("total_bytes")
        assert {name: footprints.rows[name].tolist() for name in expect} == expect
        summary = fp.analyze(desc, device=device)
        if len(footprints.rows) == summary["subresource_count"]:
            assert summary["copyable_bytes"] == footprints.total_bytes[0]
    else:
        summary = fp.analyze(desc, device=device)
        assert {name: summary[FIELD_OF.get(name, name)] for name in expect} == expect


def test_answers_of_microsofts_helpers(target):
    with np.load(SHARED / "conformance/d3dx12-answers.npz") as answers:
        descs, expected, starts, rows = (answers[k] for k in ("descs", "summary", "starts", "rows"))
    summary, footprints = fp.analyze(descs), fp.copyable_footprints(descs)

    for name in ("resolved_mip_levels", "subresource_count", "copyable_bytes"):
        np.testing.assert_array_equal(summary[name], expected[name], name)
    shaped, established = expected["has_shape"], expected["min_alignment"] != 0
    for name in ("tile_width", "tile_height", "tile_depth"):
        np.testing.assert_array_equal(summary[name][shaped], expected[name][shaped], name)
    np.testing.assert_array_equal(
        summary["min_alignment"][established], expected["min_alignment"][established]
    )
    np.testing.assert_array_equal(footprints.starts, starts)
    np.testing.assert_array_equal(footprints.total_bytes, expected["copyable_bytes"])
    for name in rows.dtype.names:
        np.testing.assert_array_equal(footprints.rows[name], rows[name], name)


def test_format_table():
    rows = shared_rows("reference/dxgi-formats.csv")
    assert len(fp.Format) == len(rows) == 122
    for row in rows:
        assert fp.Format.parse(row["name"]) == int(row["value"])
        info = fp.format_info(row["name"])
        for name in ("bits", "unit_width", "unit_height", "planes", "block_compressed", "video"):
            assert info[name] == int(row[name]), (row["name"], name)


def test_every_rule_of_the_sheet_exists():
    names = ("d3d12-rules.md", "d3d12-regions.md")
    sheet = "".join((SHARED / "reference" / name).read_text(encoding="utf-8") for name in names)
    first_cells = re.findall(r"^\| (`.*?) \| [ECW] \|", sheet, re.MULTILINE)
    listed = {fp.Rule.parse(name) for cell in first_cells for name in re.findall("`(.*?)`", cell)}
    assert set(fp.Rule) - listed == {
        fp.Rule.CASTABLE_FORMAT,
        fp.Rule.CELL_VALUE,
        fp.Rule.DISPLAY_HEAP,
        fp.Rule.UAV_FEATURE_LEVEL,
    }
