"""The core against the model, and its calculations against each other."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import d3dfootprint as fp
from model import FEEDBACK, STENCIL_FAMILIES, Model, as_dict
from samples import DEVICES, mixed_descs, valid_descs

sides = st.one_of(
    st.integers(1, 300), st.integers(1, 16384), st.integers(0, 14).map(lambda n: 2**n)
)


@st.composite
def textures(draw):
    format = draw(st.sampled_from([each for each in fp.Format if each not in (0, 66, 106)]))
    unit = as_dict(fp.format_info(format))
    size = (draw(sides) * unit["unit_width"], draw(sides) * unit["unit_height"])
    if draw(st.integers(0, 3)) == 0:
        desc = fp.texture3d(*(side % 2048 or 2048 for side in size), draw(sides) % 2048 + 1, format)
    else:
        desc = fp.texture2d(*size, format, array_size=draw(st.integers(1, 4)))
    desc["mip_region_width"], desc["mip_region_height"] = 4, 8
    desc["mip_levels"] = desc["mip_levels"] or draw(st.integers(0, 15))
    device = draw(st.sampled_from(DEVICES))
    assume(fp.analyze(desc, device=device, on_invalid="zero")["valid"])
    return desc, device


def check_against_model(desc, device):
    model = Model(desc, device)
    summary, expected = as_dict(fp.analyze(desc, device=device)), model.summary()
    assert summary == expected, desc

    if expected["has_footprint"]:
        rows = fp.copyable_footprints(desc, device=device).rows
        assert [as_dict(row) for row in rows] == model.footprints()[0], desc

    chain = [(*model.extent(mip), size) for mip, size in enumerate(model.mip_bytes())]
    assert fp.mip_chains(desc, device=device).rows.tolist() == chain, desc

    tilings, tiling = fp.tilings(desc, device=device, on_invalid="zero"), model.tiling()
    assert tilings.valid[0] == (tiling is not None), desc
    assert tilings.rows.tolist() == (tiling[2] if tiling else []), desc


@given(textures())
def test_textures_match_the_model(texture):
    check_against_model(*texture)


@pytest.mark.parametrize("device", DEVICES, ids=range(len(DEVICES)))
def test_every_kind_of_resource_matches_the_model(device, target):
    descs = valid_descs(1500, seed=1, device=device)
    for desc, in_a_batch in zip(descs, fp.analyze(descs, device=device), strict=True):
        check_against_model(desc, device)
        assert in_a_batch == fp.analyze(desc, device=device)


@given(textures(), st.data())
def test_ranges_match_the_model(texture, data):
    desc, device = texture
    assume(desc["format"] not in FEEDBACK)
    model = Model(desc, device)
    first = data.draw(st.integers(0, len(model.subresources()) - 1))
    count = data.draw(st.integers(0, len(model.subresources()) - first))
    rows, total = model.footprints(first, count, base=77)
    found = fp.copyable_footprints(desc, first, count, 77, device=device)
    assert ([as_dict(row) for row in found.rows], found.total_bytes[0]) == (rows, total)

    largest_base = 2**63 - 1 - total
    bases = np.array([largest_base, largest_base + 1], np.uint64)
    edge = fp.copyable_footprints(desc, first, count, bases, device=device, on_invalid="zero")
    assert edge.valid.tolist() == [True, False]


@given(st.binary(min_size=64, max_size=64))
def test_any_64_bytes_get_an_answer_or_a_reason(data):
    desc = np.frombuffer(data, fp.RESOURCE_DESC1)
    findings, sentences = fp.validate(desc), fp.explain(desc)
    assert fp.analyze(desc, on_invalid="zero")["valid"][0] != findings["is_error"].any()
    assert len(sentences) == len(findings)


@pytest.mark.parametrize("device", DEVICES, ids=range(len(DEVICES)))
def test_calculations_agree(device):
    descs = mixed_descs(100_000, seed=2)
    options = {"device": device, "on_invalid": "zero"}
    summary = fp.analyze(descs, **options)
    findings = fp.validate(descs, device=device)
    np.testing.assert_array_equal(
        np.unique(findings["row"][findings["is_error"]]), np.flatnonzero(~summary["valid"])
    )
    assert not summary[~summary["valid"]].view(np.uint8).any()
    footprints = fp.copyable_footprints(descs, **options)
    np.testing.assert_array_equal(footprints.valid, summary["has_footprint"])
    np.testing.assert_array_equal(footprints.total_bytes, summary["copyable_bytes"])
    np.testing.assert_array_equal(
        np.diff(fp.mip_chains(descs, **options).starts), summary["resolved_mip_levels"]
    )


@pytest.mark.parametrize("device", DEVICES, ids=range(len(DEVICES)))
def test_estimates_hold_the_texels_and_respect_alignment(device):
    descs = valid_descs(50_000, seed=3, device=device)
    # Stored together, depth and stencil can take less than their two planes do.
    descs = descs[~np.isin(descs["format"], STENCIL_FAMILIES)]
    summary = fp.analyze(descs, device=device)
    assert (summary["allocation_bytes"] >= summary["min_allocation_bytes"]).all()
    assert (summary["min_allocation_bytes"] >= summary["texel_bytes"]).all()
    assert not (summary["allocation_bytes"] % summary["resolved_alignment"]).any()
    assert not (summary["min_allocation_bytes"] % summary["min_alignment"]).any()


def test_dropping_mips_keeps_validity_and_the_rest_of_the_chain():
    descs = valid_descs(3000, seed=4)
    before, after = fp.mip_chains(descs), fp.mip_chains(fp.drop_mips(descs, 2))
    for old, new in zip(before, after, strict=True):
        assert len(old) - 2 <= len(new)
        assert new.tolist() == old[-len(new) :].tolist()
