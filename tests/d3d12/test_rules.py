"""Each rule from both sides of its boundary."""

import dataclasses

import pytest

import d3dfootprint as fp
from outside import ROOT

RT, DS, UAV, DENY, CROSS, SIMULTANEOUS, DECODE = 1, 2, 4, 8, 0x10, 0x20, 0x40
RAYTRACING, TIGHT = 0x100, 0x400
DEVICE_FIELDS = {field.name for field in dataclasses.fields(fp.Device)}

TEXTURE = dict(dimension=3, width=64, height=64, format="R8G8B8A8_UNORM", mip_levels=1)
BUFFER = dict(dimension=1, width=64, height=1, format=0, mip_levels=1)
LINE = TEXTURE | dict(dimension=2, height=1)
VOLUME = TEXTURE | dict(dimension=4)
MSAA = TEXTURE | dict(sample_count=4, flags=RT)
DEPTH = TEXTURE | dict(format="R32_TYPELESS", flags=DS)
ROW_MAJOR = TEXTURE | dict(layout=1, flags=CROSS)
TILED = TEXTURE | dict(layout=2)
STANDARD = TEXTURE | dict(layout=3, standard_swizzle=True)
TIGHTLY = TEXTURE | dict(flags=TIGHT, tight_alignment=True)
FEEDBACK = TEXTURE | dict(
    format=189, flags=UAV, mip_region_width=4, mip_region_height=4, feature_level="12_2"
)
DISPLAY = TEXTURE | dict(heap_flags="ALLOW_DISPLAY")

# The rule, a resource, what to vary, a value that keeps the rule, and one that breaks it.
BOUNDARIES = [
    ("cell-value", TEXTURE, "depth_or_array_size", 65535, 65536),
    ("dimension-value", TEXTURE, "dimension", 4, 5),
    ("dimension-value", BUFFER, "dimension", 1, 0),
    ("layout-value", STANDARD, "layout", 3, 4),
    ("flags-value", TIGHTLY, "flags", 0x400, 0x200),
    ("size-zero", TEXTURE, "width", 1, 0),
    ("size-zero", TEXTURE, "height", 1, 0),
    ("size-zero", TEXTURE, "depth_or_array_size", 1, 0),
    ("sample-count-range", TEXTURE, "sample_count", 1, 0),
    ("sample-count-range", MSAA, "sample_count", 32, 33),
    ("buffer-width", BUFFER, "width", 2**40, 2**40 + 1),
    ("buffer-width", BUFFER | dict(width=2**33), "address_bits_per_process", 33, 32),
    ("buffer-width", BUFFER | dict(address_bits_per_resource=5), "reserved", False, True),
    ("buffer-width", BUFFER | dict(address_bits_per_process=64), "width", 2**63 - 65536, 2**63 - 1),
    ("shared-heap-type", BUFFER | dict(heap_flags="SHARED"), "heap_type", "DEFAULT", "UPLOAD"),
    ("shared-heap-type", BUFFER | dict(heap_flags="SHARED"), "heap_type", "CUSTOM", "GPU_UPLOAD"),
    ("shared-heap-type", BUFFER | dict(heap_type="READBACK"), "heap_flags", 0, 0x20),
    ("cross-adapter-reserved", BUFFER | dict(flags=CROSS), "reserved", False, True),
    ("write-watch-heap-type", BUFFER | dict(heap_flags=0x200), "heap_type", "UPLOAD", "DEFAULT"),
    ("cpu-visible-buffer-size", BUFFER | dict(heap_type="UPLOAD"), "width", 0xFFFF0000, 0xFFFF0001),
    ("cpu-visible-buffer-size", BUFFER | dict(width=2**32), "heap_type", "GPU_UPLOAD", "READBACK"),
    ("uav-feature-level", TEXTURE | dict(flags=UAV), "feature_level", "11_0", "10_1"),
    ("uav-feature-level", BUFFER | dict(flags=UAV), "feature_level", "11_0", "10_0"),
    ("small-alignment-size", TEXTURE | dict(format="NV12", alignment=4096, width=256), "height", 170, 172),
    ("small-alignment-size", TEXTURE | dict(format="YUY2", alignment=4096, width=256), "height", 128, 129),
    ("small-alignment-size", TEXTURE | dict(format="R24G8_TYPELESS", alignment=4096, width=128), "height", 128, 129),
    ("msaa-alignment-size", MSAA | dict(format="D24_UNORM_S8_UINT", flags=DS, alignment=65536, width=512), "height", 512, 513),
    ("castable-format", TEXTURE | dict(flags=UAV, relaxed_format_casting=True), "format", 16, 71),
    ("format-uav", TEXTURE | dict(flags=UAV, format=71), "relaxed_format_casting", True, False),
    ("buffer-height", BUFFER, "height", 1, 2),
    ("buffer-depth", BUFFER, "depth_or_array_size", 1, 2),
    ("buffer-mips", BUFFER, "mip_levels", 1, 0),
    ("buffer-format", BUFFER, "format", 0, 1),
    ("buffer-samples", BUFFER, "sample_count", 1, 2),
    ("buffer-samples", BUFFER, "sample_quality", 0, 1),
    ("buffer-layout", BUFFER, "layout", 1, 0),
    ("buffer-alignment", BUFFER, "alignment", 65536, 4096),
    ("buffer-depth-stencil", BUFFER, "flags", RT, DS),
    ("buffer-simultaneous-access", BUFFER, "flags", UAV, SIMULTANEOUS),
    ("acceleration-structure-uav", BUFFER, "flags", RAYTRACING | UAV, RAYTRACING),
    ("acceleration-structure-buffer", TEXTURE, "flags", UAV, RAYTRACING | UAV),
    ("texture1d-height", LINE, "height", 1, 2),
    ("width-limit", TEXTURE, "width", 16384, 16385),
    ("width-limit", LINE | dict(feature_level="10_1"), "width", 8192, 8193),
    ("width-limit", VOLUME, "width", 2048, 2049),
    ("height-limit", TEXTURE, "height", 16384, 16385),
    ("height-limit", VOLUME, "height", 2048, 2049),
    ("array-size-limit", TEXTURE, "depth_or_array_size", 2048, 2049),
    ("array-size-limit", LINE | dict(feature_level="10_0"), "depth_or_array_size", 512, 513),
    ("depth-limit", VOLUME, "depth_or_array_size", 2048, 2049),
    ("mip-levels-limit", TEXTURE | dict(excess_mips=True), "mip_levels", 15, 16),
    ("mip-levels-beyond-chain", TEXTURE, "mip_levels", 7, 8),
    ("mip-levels-beyond-chain", VOLUME | dict(mip_levels=8), "depth_or_array_size", 128, 127),
    ("mip-levels-beyond-chain", TEXTURE | dict(mip_levels=8), "excess_mips", True, False),
    ("texture-format", TEXTURE, "format", 1, 0),
    ("texture-format", TEXTURE, "format", 65, 66),
    ("texture-format", TEXTURE, "format", 191, 192),
    ("format-feature-level", TEXTURE | dict(format="BC6H_UF16"), "feature_level", "11_0", "10_1"),
    ("format-dimension", LINE, "format", "R8_UNORM", "BC1_UNORM"),
    ("format-dimension", VOLUME, "format", "R32_FLOAT", "D32_FLOAT"),
    ("format-mips", TEXTURE | dict(format="NV12"), "mip_levels", 1, 0),
    ("format-size-multiple", TEXTURE | dict(format="NV12"), "height", 2, 3),
    ("format-size-multiple", TEXTURE | dict(format="NV11"), "width", 4, 6),
    ("bc-size-multiple", TEXTURE | dict(format="BC1_UNORM"), "width", 4, 6),
    ("bc-size-multiple", TEXTURE | dict(format=98, height=2), "feature_level", "12_2", "12_1"),
    ("format-render-target", TEXTURE | dict(flags=RT), "format", "D32_FLOAT", "BC1_UNORM"),
    ("format-depth-stencil", DEPTH, "format", "R16_UNORM", "R8_UNORM"),
    ("format-uav", TEXTURE | dict(flags=UAV), "format", "R8G8B8A8_UNORM_SRGB", "B8G8R8X8_UNORM"),
    ("format-msaa", MSAA, "format", "R11G11B10_FLOAT", "R10G10B10_XR_BIAS_A2_UNORM"),
    ("msaa-dimension", MSAA, "dimension", 3, 4),
    ("msaa-needs-target", MSAA, "flags", RT, 0),
    ("msaa-needs-target", TEXTURE, "sample_quality", 0, 1),
    ("msaa-mips", MSAA, "mip_levels", 1, 0),
    ("msaa-uav", MSAA | dict(flags=RT | UAV), "msaa_uav", True, False),
    ("msaa-simultaneous-access", MSAA | dict(flags=RT | SIMULTANEOUS), "sample_count", 1, 4),
    ("msaa-standard-swizzle", STANDARD | dict(flags=RT), "sample_count", 1, 4),
    ("depth-stencil-render-target", DEPTH, "flags", DS, DS | RT),
    ("depth-stencil-uav", DEPTH, "flags", DS, DS | UAV),
    ("depth-stencil-simultaneous-access", DEPTH, "flags", DS, DS | SIMULTANEOUS),
    ("depth-stencil-layout", DEPTH, "layout", 2, 3),
    ("depth-stencil-3d", DEPTH, "dimension", 3, 4),
    ("deny-shader-resource", DEPTH, "flags", DS | DENY, DENY),
    ("video-reference-only", TEXTURE, "flags", DECODE | DENY, DECODE),
    ("alignment-value", TEXTURE, "alignment", 4096, 8192),
    ("alignment-4mb-without-msaa", MSAA | dict(alignment=4194304), "sample_count", 4, 1),
    ("layout-alignment", TILED, "alignment", 65536, 4096),
    ("small-alignment-target", TEXTURE | dict(alignment=4096), "flags", UAV, RT),
    ("small-alignment-msaa", MSAA, "alignment", 65536, 4096),
    ("small-alignment-size", TEXTURE | dict(alignment=4096), "width", 256, 257),
    ("msaa-alignment-size", MSAA | dict(alignment=65536), "width", 4096, 4097),
    ("msaa-alignment-size", MSAA | dict(alignment=65536, width=8192), "large_msaa_64kb_alignment", True, False),
    ("tight-alignment-unsupported", TIGHTLY, "tight_alignment", True, False),
    ("tight-alignment-layout", TIGHTLY, "layout", 0, 2),
    ("tight-alignment-value", TIGHTLY | dict(tight_alignment_floor=True), "alignment", 8, 4),
    ("tight-alignment-value", TIGHTLY | dict(tight_alignment_floor=True), "alignment", 4096, 8192),
    ("tight-alignment-value", TIGHTLY | BUFFER | dict(tight_alignment_floor=True), "alignment", 256, 512),
    ("tight-alignment-nonzero", TIGHTLY | dict(alignment=64), "tight_alignment_floor", True, False),
    ("tight-alignment-cross-adapter", TIGHTLY | BUFFER, "flags", TIGHT, TIGHT | CROSS),
    ("row-major-dimension", ROW_MAJOR, "dimension", 3, 4),
    ("row-major-mips", ROW_MAJOR, "mip_levels", 1, 2),
    ("row-major-array", ROW_MAJOR, "depth_or_array_size", 1, 2),
    ("row-major-msaa", ROW_MAJOR, "sample_count", 1, 4),
    ("row-major-yuv", ROW_MAJOR, "format", "R8G8_B8G8_UNORM", "YUY2"),
    ("row-major-cross-adapter", ROW_MAJOR, "flags", CROSS, 0),
    ("layout-usage-capability", ROW_MAJOR | dict(flags=CROSS | RT), "cross_adapter_row_major", True, False),
    ("layout-usage-capability", STANDARD | dict(flags=CROSS | UAV), "standard_swizzle", True, False),
    ("cross-adapter-mips", STANDARD | dict(flags=CROSS), "mip_levels", 1, 2),
    ("cross-adapter-layout", ROW_MAJOR, "layout", 3, 0),
    ("tiled-unsupported", TILED, "tiled_tier", 1, 0),
    ("tiled-unsupported", BUFFER | dict(reserved=True), "feature_level", "12_0", "11_1"),
    ("tiled-1d", LINE, "layout", 0, 2),
    ("tiled-3d", TILED | dict(dimension=4), "tiled_tier", 3, 2),
    ("tiled-format", TILED, "format", "D32_FLOAT", "D24_UNORM_S8_UINT"),
    ("tiled-msaa", MSAA | dict(layout=2), "sample_count", 4, 2),
    ("tiled-msaa", MSAA | dict(layout=2), "format", "R32G32_FLOAT", "R32G32B32A32_FLOAT"),
    ("tiled-array-packed-mips", TILED | dict(depth_or_array_size=2, height=128), "width", 128, 127),
    ("tiled-array-packed-mips", TILED | dict(depth_or_array_size=2), "tiled_tier", 4, 3),
    ("standard-swizzle-unsupported", STANDARD, "standard_swizzle", True, False),
    ("standard-swizzle-unsupported", TEXTURE | dict(layout=3), "flags", CROSS, 0),
    ("standard-swizzle-format", STANDARD, "format", "R32G32B32A32_UINT", "R32G32B32_UINT"),
    ("feedback-shape", FEEDBACK, "layout", 0, 2),
    ("feedback-shape", FEEDBACK, "reserved", False, True),
    ("feedback-region-min", FEEDBACK, "mip_region_width", 4, 2),
    ("feedback-region-power-of-two", FEEDBACK, "mip_region_height", 8, 12),
    ("feedback-region-max", FEEDBACK, "mip_region_width", 32, 64),
    ("feedback-region-depth", FEEDBACK, "mip_region_depth", 1, 2),
    ("feedback-uav", FEEDBACK, "flags", UAV, 0),
    ("adapter-dependent", TEXTURE, "format", "NV12", "P010"),
    ("adapter-dependent", FEEDBACK, "feature_level", "12_2", "12_1"),
    ("adapter-dependent", TEXTURE | dict(format="B4G4R4A4_UNORM"), "flags", 0, RT),
    ("adapter-dependent", TEXTURE | dict(format="B8G8R8A8_UNORM"), "flags", RT, UAV),
    ("adapter-dependent", MSAA, "sample_count", 8, 2),
    ("adapter-dependent", MSAA | dict(format="R32G32B32A32_FLOAT"), "sample_count", 4, 8),
    ("adapter-dependent", DISPLAY, "format", "R10G10B10A2_UNORM", "R9G9B9E5_SHAREDEXP"),
    ("adapter-dependent", MSAA, "sample_quality", 0, 1),
    ("adapter-dependent", TEXTURE | dict(format="NV12"), "alignment", 0, 4096),
    ("adapter-dependent", STANDARD, "depth_or_array_size", 1, 2),
    ("heap-deny-buffers", BUFFER, "heap_flags", "ALLOW_ONLY_BUFFERS", "DENY_BUFFERS"),
    ("heap-deny-target-textures", TEXTURE | dict(heap_flags=0x40), "flags", UAV, RT),
    ("heap-deny-other-textures", TEXTURE | dict(heap_flags=0x80), "flags", RT, UAV),
    ("cross-adapter-heap", ROW_MAJOR, "heap_flags", None, 0),
    ("cross-adapter-heap", BUFFER | dict(heap_flags=0x21), "flags", CROSS, 0),
    ("cross-adapter-heap-flags", ROW_MAJOR, "heap_flags", 0x21, 0x20),
    ("cross-adapter-heap-flags", ROW_MAJOR, "heap_flags", 0x21, 0x25),
    ("display-dimension", DISPLAY, "dimension", 3, 4),
    ("display-alignment", DISPLAY, "alignment", 0, 65536),
    ("display-array", DISPLAY, "depth_or_array_size", 2, 3),
    ("display-mips", DISPLAY, "mip_levels", 1, 0),
    ("display-msaa", DISPLAY | dict(flags=RT), "sample_count", 1, 4),
    ("display-layout", DISPLAY, "layout", 0, 2),
    ("display-format", DISPLAY, "format", "B8G8R8A8_UNORM", "B8G8R8X8_UNORM"),
    ("display-flags", DISPLAY, "flags", RT, CROSS),
    ("display-heap", DISPLAY, "heap_type", "DEFAULT", "CUSTOM"),
    ("heap-type-texture", TEXTURE, "heap_type", "GPU_UPLOAD", "UPLOAD"),
    ("heap-type-flags", BUFFER | dict(heap_type="READBACK"), "flags", 0, UAV),
    ("reserved-layout", TEXTURE | dict(reserved=True), "layout", 2, 0),
]  # fmt: skip
WARNINGS = {
    "castable-format",
    "cpu-visible-buffer-size",
    "video-reference-only",
    "alignment-4mb-without-msaa",
    "tight-alignment-cross-adapter",
    "cross-adapter-layout",
    "feedback-uav",
    "adapter-dependent",
}


def judge(settings):
    """Each broken rule, with whether it is an error and its sentence."""
    settings = dict(settings)

    def take(names):
        return {name: settings.pop(name) for name in names if name in settings}

    options = take(["heap_flags", "heap_type", "reserved"])
    options["device"] = fp.Device(**take(DEVICE_FIELDS))
    found = zip(fp.validate(settings, **options), fp.explain(settings, **options), strict=True)
    return {finding["rule"]: (finding["is_error"], sentence) for finding, sentence in found}


@pytest.mark.parametrize(("name", "resource", "varied", "keeps", "breaks"), BOUNDARIES)
def test_boundary(name, resource, varied, keeps, breaks, target):
    rule = fp.Rule.parse(name)
    assert rule not in judge(resource | {varied: keeps})
    is_error, sentence = judge(resource | {varied: breaks})[rule]
    assert is_error == (name not in WARNINGS)
    assert "{" not in sentence
    # `analyze` reads the same table by another route, on which most fields are constants.
    for value in (keeps, breaks):
        settings = resource | {varied: value}
        if not settings.keys() & {"heap_flags", "heap_type", "reserved"}:
            device = fp.Device(**{key: settings[key] for key in DEVICE_FIELDS & settings.keys()})
            is_valid = not any(is_error for is_error, _ in judge(settings).values())
            assert fp.analyze(settings, device=device, on_invalid="zero")["valid"] == is_valid
    if isinstance(keeps, bool) and varied != "reserved":
        assert varied in sentence, "the message must name the Device field that lifts the rule"


def test_every_rule_has_a_boundary():
    assert {fp.Rule.parse(name) for name, *_ in BOUNDARIES} == set(fp.Rule)


def test_all_broken_rules_are_reported():
    found = judge(TEXTURE | dict(format="BC1_UNORM", width=20001, mip_levels=16, flags=RT))
    assert fp.Rule.names(list(found)).tolist() == [
        "WIDTH_LIMIT",
        "MIP_LEVELS_LIMIT",
        "MIP_LEVELS_BEYOND_CHAIN",
        "BC_SIZE_MULTIPLE",
        "FORMAT_RENDER_TARGET",
    ]


def test_a_message_gives_the_value_the_limit_and_the_fix():
    (sentence,) = fp.explain(fp.texture2d(1024, 1024, "BC7_UNORM", mip_levels=12))
    assert sentence.startswith("mip_levels is 12, but 1024x1024 has at most 11; use 0")


def test_heap_options_broadcast():
    findings = fp.validate(fp.texture2d(8, 8, 28), heap_type=["DEFAULT", "UPLOAD", "CUSTOM"])
    assert findings.tolist() == [(1, fp.Rule.HEAP_TYPE_TEXTURE, True)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"heap_flags": 2}, "heap_flags has 0x2"),
        ({"heap_flags": "SHARD"}, "did you mean SHARED"),
        ({"heap_type": 0}, "heap_type is 0"),
        ({"reserved": "yes"}, "reserved is 'yes'"),
    ],
)
def test_wrong_heap_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        fp.validate(fp.buffer(8), **options)


def test_the_docs_list_every_rule_under_its_lasting_number():
    page = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
    for rule in fp.Rule:
        is_warning = rule.name.lower().replace("_", "-") in WARNINGS
        assert f"| {rule.value} | `{rule.name}` | {'warning' if is_warning else 'error'} |" in page


def test_an_alignment_that_is_only_asked_for_is_not_promised():
    desc = fp.texture2d(64, 64, "NV12", alignment=4096)
    assert "may refuse" in fp.explain_alignment(desc)


def test_a_multisampled_shared_exponent_target_depends_on_the_adapter():
    desc = fp.texture2d(64, 64, "R9G9B9E5_SHAREDEXP", flags=RT, sample_count=4)
    assert fp.validate(desc)[["rule", "is_error"]].tolist() == [(fp.Rule.ADAPTER_DEPENDENT, False)]
    assert "sample_count is 4, which not every adapter supports" in str(fp.explain(desc))
