"""One lock: each rule, each flag, its footprint and its Direct3D 12 equivalent."""

import itertools

import numpy as np
import pandas as pd
import pytest

import d3dfootprint as fp
from d3dfootprint import d3d9
from outside import ROOT

OK, INVALID, BUSY = 0, 0x8876086C, 0x8876021C

STATIC = dict(type="VERTEXBUFFER", format="VERTEXDATA", width=1000)
DYNAMIC = STATIC | dict(usage="DYNAMIC")
TEXTURE = dict(type="TEXTURE", format="A8R8G8B8", width=16, height=8, levels=0, usage="DYNAMIC")
MANAGED = TEXTURE | dict(usage=0, pool="MANAGED")
DXT = TEXTURE | dict(format="DXT1")
CUBE = TEXTURE | dict(type="CUBETEXTURE", height=16)
VOLUME = TEXTURE | dict(type="VOLUMETEXTURE", depth=4)
PLAIN = dict(type="OFFSCREEN_PLAIN", format="X8R8G8B8", width=16, height=8)
TARGET = PLAIN | dict(type="RENDER_TARGET", lockable=True)
DEPTH = PLAIN | dict(type="DEPTH_STENCIL", format="D16_LOCKABLE")
RECT = dict(left=4, top=4, right=8, bottom=8)


def split(settings):
    fields = {name: value for name, value in settings.items() if name in d3d9.RESOURCE.names}
    call = {name: value for name, value in settings.items() if name not in fields}
    return d3d9.resources(**fields), d3d9.locks(**call)


def analyzed(settings, **more):
    return d3d9.analyze_locks(*split(settings | more), on_invalid="zero")


# The rule, a lock, what to vary, a value that keeps the rule, one that breaks it, and the HRESULT
# when it is broken (None for a bad row).
BOUNDARIES = [
    ("create-value", STATIC, "type", 6, 1, None),
    ("create-value", PLAIN, "pool", 3, 4, None),
    ("create-value", PLAIN, "format", 21, 19, None),
    ("create-value", STATIC | dict(type="INDEXBUFFER"), "format", "INDEX16", "L8", None),
    ("create-value", DEPTH, "multisample", 16, 17, None),
    ("create-zero-size", STATIC, "width", 1, 0, None),
    ("create-shape", PLAIN, "depth", 1, 2, None),
    ("create-shape", PLAIN, "width", 65536, 65537, None),
    ("create-shape", TEXTURE, "levels", 5, 6, None),
    ("create-target-pool", TEXTURE | dict(usage="RENDERTARGET"), "pool", "DEFAULT", "MANAGED", None),
    ("create-target-pool", DEPTH, "format", "D16", "L16", None),
    ("create-target-pool", MANAGED, "format", "L16", "D16", None),
    ("create-dynamic-pool", DYNAMIC, "pool", "SYSTEMMEM", "MANAGED", None),
    ("create-buffer-scratch", STATIC, "pool", "SYSTEMMEM", "SCRATCH", None),
    ("create-plain-managed", PLAIN, "pool", "SCRATCH", "MANAGED", None),
    ("create-managed-ex", MANAGED, "ex_device", False, True, None),
    ("create-writeonly-texture", MANAGED, "usage", 0, "WRITEONLY", None),
    ("create-block-size", DXT | dict(width=6), "format", "ATI1", "DXT5", None),
    ("create-autogen", MANAGED | dict(usage="AUTOGENMIPMAP"), "levels", 1, 2, None),
    ("create-lockable-multisample", TARGET, "multisample", 0, 4, None),
    ("call-value", STATIC, "resource", 0, 1, None),
    ("call-value", MANAGED | RECT, "right", 2**32 - 1, 2**32, None),
    ("call-value", MANAGED, "observed_pitch", 2**24, 2**24 + 1, None),
    ("not-lockable-default-texture", TEXTURE, "usage", "DYNAMIC", 0, INVALID),
    ("not-lockable-default-texture", CUBE | dict(usage=0), "format", "ATI2", "DXT1", INVALID),
    ("not-lockable-render-target", TARGET, "lockable", True, False, INVALID),
    ("not-lockable-back-buffer", TARGET | dict(type="BACK_BUFFER"), "lockable", True, False, INVALID),
    ("not-lockable-multisample", DEPTH, "multisample", 0, 2, INVALID),
    ("not-lockable-depth", DEPTH, "format", "S8_LOCKABLE", "D16", INVALID),
    ("level-out-of-range", TEXTURE, "level", 4, 5, INVALID),
    ("level-out-of-range", MANAGED | dict(usage="AUTOGENMIPMAP"), "level", 0, 1, INVALID),
    ("face-out-of-range", CUBE, "face", "NEGATIVE_Z", 6, INVALID),
    ("unknown-flags", DYNAMIC, "flags", 0x800, 0x1, INVALID),
    ("unknown-flags", MANAGED, "flags", 0x800, 0x1, OK),
    ("discard-needs-dynamic", DYNAMIC | dict(flags="DISCARD"), "usage", "DYNAMIC", 0, OK),
    ("nooverwrite-needs-dynamic", DYNAMIC | dict(flags="NOOVERWRITE"), "usage", "DYNAMIC", 0, OK),
    ("nooverwrite-buffers-only", TEXTURE, "flags", 0, "NOOVERWRITE", OK),
    ("discard-subrect", TEXTURE | dict(flags="DISCARD", bottom=8), "right", 16, 15, OK),
    ("discard-subrect", VOLUME | dict(flags="DISCARD", right=16, bottom=8), "back", 4, 3, OK),
    ("discard-top-level-only", CUBE | dict(flags="DISCARD"), "face", 0, 1, OK),
    ("discard-with-readonly", TEXTURE, "flags", "DISCARD", "DISCARD|READONLY", INVALID),
    ("discard-with-readonly", TEXTURE | dict(pool="SYSTEMMEM"), "flags", 0x10, 0x2010, OK),
    ("discard-with-nooverwrite", DYNAMIC, "flags", "DISCARD", "DISCARD|NOOVERWRITE", OK),
    ("readonly-on-writeonly", STATIC | dict(flags="READONLY"), "usage", 0, "WRITEONLY", OK),
    ("donotwait-surfaces-only", TEXTURE | dict(flags="DONOTWAIT", levels=1), "type", 8, 3, OK),
    ("region-empty", VOLUME | RECT, "right", 5, 4, INVALID),
    ("region-empty", PLAIN | RECT | dict(pool="SYSTEMMEM"), "right", 5, 4, OK),
    ("region-empty", PLAIN | RECT | dict(pool="SYSTEMMEM"), "right", 5, 3, INVALID),
    ("region-out-of-bounds", MANAGED | RECT, "left", 0, -1, OK),
    ("region-out-of-bounds", DXT | RECT, "bottom", 8, 12, INVALID),
    ("region-block-alignment", DXT | dict(level=3, bottom=1), "right", 2, 1, INVALID),
    ("range-out-of-bounds", STATIC | dict(offset=900), "size", 100, 101, OK),
    ("range-out-of-bounds", STATIC | dict(size=2), "offset", 998, 2**32 - 1, OK),
    ("range-zero-size", STATIC, "offset", 0, 1, OK),
]  # fmt: skip


@pytest.mark.parametrize(("name", "settings", "varied", "keeps", "breaks", "hresult"), BOUNDARIES)
def test_boundary(name, settings, varied, keeps, breaks, hresult):
    rule, broken = d3d9.Rule.parse(name), split(settings | {varied: breaks})
    assert rule not in d3d9.validate_locks(*split(settings | {varied: keeps}))["rule"]
    findings, sentences = d3d9.validate_locks(*broken), d3d9.explain_locks(*broken)
    assert rule in findings["rule"]
    assert (len(sentences), "{" in "".join(sentences)) == (len(findings), False)
    if hresult is None:
        with pytest.raises(fp.InvalidDescriptorError, match="row 0: "):
            d3d9.analyze_locks(*broken)
        assert not any(d3d9.analyze_locks(*broken, on_invalid="zero").tobytes())
    else:
        result = d3d9.analyze_locks(*broken)
        is_warning = name in ("discard-with-nooverwrite", "range-zero-size")
        assert (result["hresult"], result["keeps_contract"]) == (hresult, is_warning)


def test_every_rule_of_one_lock_has_a_boundary_and_every_rule_is_documented():
    tested = {d3d9.Rule.parse(name) for name, *_ in BOUNDARIES}
    assert tested == {rule for rule in d3d9.Rule if 0 < rule < d3d9.Rule.ALREADY_LOCKED}
    page = (ROOT / "docs/d3d9.md").read_text(encoding="utf-8")
    assert all(f"{rule.value} `{rule.name}`" in page for rule in d3d9.Rule)


@pytest.mark.parametrize(
    ("settings", "given", "in_effect"),
    [
        (DYNAMIC, "DISCARD|NOSYSLOCK", "NOSYSLOCK|DISCARD"),
        (DYNAMIC, "DISCARD|NOOVERWRITE", "NOOVERWRITE"),
        (STATIC, "DISCARD", "DISCARD"),
        (STATIC, "READONLY|NO_DIRTY_UPDATE|DONOTWAIT", "NONE"),
        (STATIC | dict(pool="MANAGED"), "READONLY|NO_DIRTY_UPDATE", "READONLY|NO_DIRTY_UPDATE"),
        (DYNAMIC | dict(pool="SYSTEMMEM"), "NOOVERWRITE|NOSYSLOCK", "NONE"),
        (DYNAMIC | dict(software_vertex_processing=True), "DISCARD", "NONE"),
        (DYNAMIC | dict(device_lost=True), "DISCARD", "NONE"),
        (TEXTURE, "DISCARD|NOOVERWRITE", "NONE"),
        (VOLUME | dict(right=16, bottom=8, back=4), "DISCARD", "DISCARD"),
        (VOLUME | dict(right=16, bottom=8, back=3), "DISCARD", "NONE"),
        (TARGET, "READONLY|DONOTWAIT", "READONLY|DONOTWAIT"),
    ],
)
def test_flags_in_effect(settings, given, in_effect):
    assert d3d9.LockFlags.names(analyzed(settings, flags=given)["effective_flags"]) == in_effect


EFFECTS = [
    "may_stall",
    "stalls",
    "renames",
    "reads_back",
    "writes_back",
    "adds_dirty",
    "holds_system_lock",
]


@pytest.mark.parametrize(
    ("settings", "flags", "effects"),
    [
        (DYNAMIC, 0, "may_stall stalls writes_back adds_dirty holds_system_lock"),
        (DYNAMIC, "DISCARD|NOSYSLOCK", "renames writes_back adds_dirty"),
        (DYNAMIC, "NOOVERWRITE|NOSYSLOCK", "writes_back adds_dirty"),
        (MANAGED, 0, "writes_back adds_dirty"),
        (MANAGED, "NO_DIRTY_UPDATE", "writes_back"),
        (MANAGED | dict(level=1), 0, "writes_back"),
        (MANAGED, "READONLY", ""),
        (TARGET, "READONLY|NOSYSLOCK", "may_stall stalls reads_back"),
        (PLAIN | dict(pool="SYSTEMMEM"), "DONOTWAIT", ""),
        (PLAIN | dict(pool="SYSTEMMEM", pending_readback=True), 0, "stalls"),
    ],
)
def test_effects_while_the_gpu_is_busy(settings, flags, effects):
    result = analyzed(settings, flags=flags, gpu_busy=True)
    assert (result["hresult"], [name for name in EFFECTS if result[name]]) == (OK, effects.split())


def test_donotwait():
    for surface in (PLAIN, TARGET, DEPTH, TARGET | dict(type="BACK_BUFFER")):
        results = analyzed(surface, flags="DONOTWAIT", gpu_busy=[False, True])
        assert results[["hresult", "keeps_contract", "stalls"]].tolist() == [
            (OK, 1, 0),
            (BUSY, 1, 0),
        ]
    assert analyzed(TEXTURE, flags="DONOTWAIT", gpu_busy=True)[["hresult", "stalls"]].item() == (
        OK,
        1,
    )


def test_discard_loses_everything():
    assert analyzed(DYNAMIC, flags="DISCARD", offset=8, size=4)["discarded_bytes"] == 1000
    assert analyzed(CUBE, flags="DISCARD")["discarded_bytes"] == 6 * 4 * (256 + 64 + 16 + 4 + 1)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (STATIC | dict(offset=100), (100, 0, 0, 900, True)),
        (MANAGED | RECT, (4 * 64 + 16, 64, 512, 3 * 64 + 16, True)),
        (MANAGED | RECT | dict(left=-2, top=-1), (-64 - 8, 64, 512, 8 * 64 + 40, True)),
        (TEXTURE | RECT, (4 * 64 + 16, 64, 512, 3 * 64 + 16, False)),
        (TEXTURE | RECT | dict(observed_pitch=256), (4 * 256 + 16, 256, 2048, 3 * 256 + 16, True)),
        (VOLUME | RECT | dict(front=1, back=3), (512 + 272, 64, 512, 512 + 208, False)),
        (DXT | dict(level=4), (0, 8, 8, 8, False)),
        (MANAGED | RECT | dict(format="ATI2"), (4 * 16 + 4, 16, 128, 3 * 16 + 4, True)),
        (MANAGED | dict(format="R8G8B8", width=5, height=2), (0, 16, 32, 31, True)),
        (MANAGED | dict(format="L8", width=33, pool=2, user_memory=True), (0, 33, 264, 264, True)),
        (PLAIN | dict(format="NV12", height=5, pool=2), (0, 16, 128, 128, True)),
    ],
)
def test_footprint(settings, expected):
    fields = ["offset", "pitch", "slice_pitch", "span_bytes", "pitch_is_exact"]
    assert analyzed(settings)[fields].item() == expected


@pytest.mark.parametrize(
    ("settings", "ranges"),
    [
        (DYNAMIC | dict(offset=900, size=200), (900, 1000, 900, 1000)),
        (DYNAMIC | dict(offset=8, size=4, flags="DISCARD"), (0, 0, 0, 1000)),
        (STATIC | dict(offset=8, size=4, usage="WRITEONLY"), (0, 0, 8, 12)),
        (STATIC | dict(offset=8, size=4, pool=1, flags="READONLY"), (8, 12, 0, 0)),
        (MANAGED | RECT, (0, 3 * 256 + 16, 0, 3 * 256 + 16)),
    ],
)
def test_map_ranges(settings, ranges):
    assert (
        analyzed(settings)[["read_begin", "read_end", "written_begin", "written_end"]].item()
        == ranges
    )


def every_resource():
    usages, sizes = [0, 1, 2, 0x200, 0x400], [(12, 20), (7, 7), (8, 8)]
    rows = itertools.product(d3d9.Type, d3d9.Format, d3d9.Pool, usages, sizes, [0, 1, 5])
    type, format, pool, usage, size, multisample = map(np.array, zip(*rows, strict=True))
    height = np.where(np.isin(type, [6, 7]), 1, size[:, 1])
    depth = np.where(type == d3d9.Type.VOLUMETEXTURE, 3, 1)
    return d3d9.resources(
        type, format, size[:, 0], height, depth, 0, usage, pool, multisample == 0, multisample
    )


def test_whatever_can_be_created_has_a_valid_equivalent_and_a_matching_staging_footprint():
    resources = every_resource()
    results = d3d9.analyze_locks(
        resources, d3d9.locks(np.arange(len(resources))), on_invalid="zero"
    )
    descs = d3d9.to_d3d12(resources, on_invalid="zero")
    converted = fp.analyze(descs, on_invalid="zero")["valid"]
    lacking = set(d3d9.Format.names(resources["format"][results["valid"] & ~converted]))
    assert lacking == {"A1", "BINARYBUFFER", "MULTI2_ARGB8", "NULL"}

    locked = converted & (results["hresult"] == OK) & (descs["dimension"] != 1)
    top = fp.copyable_footprints(descs[locked], 0, 1).rows
    assert len(top) > 4000
    for name in ("format", "width", "height", "depth", "row_pitch", "num_rows"):
        np.testing.assert_array_equal(results[f"staging_{name}"][locked], top[name], name)


def test_equivalents():
    def of(settings):
        resource = split(settings)[0]
        needs = d3d9.conversions(resource)[["swizzle", "is_converted", "is_padded"]].item()
        return d3d9.to_d3d12(resource), *needs

    assert of(STATIC) == (fp.buffer(1000), b"rgba", False, False)
    assert of(CUBE | dict(format="L8")) == (
        fp.texture2d(16, 16, 61, array_size=6, mip_levels=5),
        b"rrr1",
        False,
        False,
    )
    assert of(PLAIN | dict(format="R8G8B8")) == (
        fp.texture2d(16, 8, 88, mip_levels=1),
        b"rgba",
        True,
        False,
    )
    assert of(PLAIN | dict(format="ATI2", width=5))[1:] == (b"gr11", False, True)
    assert of(DEPTH | dict(multisample=1, multisample_quality=1))[0] == fp.texture2d(
        16, 8, 55, sample_count=4, flags=10
    )
    assert of(MANAGED | dict(usage="AUTOGENMIPMAP", levels=1))[0] == fp.texture2d(
        16, 8, 87, mip_levels=5, flags=1
    )
    assert analyzed(CUBE, level=2, face=3)["subresource"] == 17
    for settings, reason in (
        (TARGET | dict(format="NULL"), "no Direct3D 12"),
        (PLAIN | dict(width=20000), "16384"),
    ):
        with pytest.raises(fp.InvalidDescriptorError, match=reason):
            of(settings)


def test_tables_follow_the_input_rules():
    resources = pd.DataFrame([MANAGED, MANAGED | dict(width=-1)])
    locks = {
        "Resource": [0, 0, 1, 0],
        "Flags": ["d3dlock_readonly", "SOON", "0", "0"],
        "GPU busy": [0, 0, 0, 2],
    }
    assert d3d9.analyze_locks(resources, locks, on_invalid="zero")["valid"].tolist() == [1, 0, 0, 0]
    assert d3d9.validate_locks(resources, locks).tolist() == [(row, 0, True) for row in (1, 2, 3)]
    with pytest.raises(
        fp.InvalidDescriptorError, match=r"(?s)flags 'SOON'.*width is -1.*gpu_busy is 2"
    ):
        d3d9.analyze_locks(resources, locks)
    with pytest.raises(fp.InvalidDescriptorError, match="level is -1"):
        d3d9.locks(level=-1)
    with pytest.raises(TypeError, match="no field 'lft'"):
        d3d9.locks(lft=1)
    assert len(d3d9.analyze_locks([], [])) == 0


def test_thread_counts_agree():
    resources = every_resource()
    rng = np.random.default_rng(0)
    locks = d3d9.locks(
        rng.integers(0, len(resources), 100_000), flags=rng.integers(0, 64, 100_000) << 10
    )
    one, many = (d3d9.analyze_locks(resources, locks, threads=n, on_invalid="zero") for n in (1, 5))
    assert one.tobytes() == many.tobytes()
    one, many = (d3d9.validate_locks(resources, locks, threads=n) for n in (1, 5))
    assert one.tobytes() == many.tobytes()


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        (TEXTURE | dict(observed_pitch=63), "observed_pitch is 63"),
        (VOLUME | dict(observed_pitch=128, observed_slice_pitch=1023), "observed_slice_pitch"),
        (TEXTURE | dict(offset=4, size=4), "wrong kind"),
        (STATIC | RECT, "wrong kind"),
    ],
)
def test_arguments_that_cannot_be_meant_are_a_bad_row(settings, reason):
    with pytest.raises(fp.InvalidDescriptorError, match=reason):
        d3d9.analyze_locks(*split(settings))


def test_multisample_goes_by_name():
    assert d3d9.resources(**TARGET, multisample="D3DMULTISAMPLE_4_SAMPLES")["multisample"] == 4
