"""`d3dfootprint locks`, and the reader under it."""

import json
import re
import subprocess
import sys

import pytest

from d3dfootprint import _core
from outside import ROOT
from traces import Trace, found, read, ring_buffer

FAULTS = (ROOT / "examples/locks/faults.txt").read_text(encoding="utf-8")
NOOVERWRITE = "D3DLOCK_NOOVERWRITE"


@pytest.fixture
def trace():
    started = Trace()
    started.create_device()
    return started


def test_the_planted_faults_are_found(cli, as_on_a_terminal):
    planted = [(int(call), rule) for rule, call in re.findall(r"// planted: (\S+)\n(\d+)", FAULTS)]
    assert len(planted) >= 8
    assert found(FAULTS) == planted
    status, output, _ = cli("locks", ROOT / "examples/locks/faults.txt", "--top", 1)
    assert (status, max(map(len, output.splitlines())) <= 80) == (1, True)
    assert all(rule in output for _, rule in planted)
    sentence = (
        "a static vertex buffer that frame 0 is still drawing from; make it dynamic and use DISCARD"
    )
    assert sentence in " ".join(output.split())
    assert cli("locks", ROOT / "examples/locks/faults.txt", "--fail-on", "none")[0] == 0


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("user-memory", []),
        ("never-marked-dirty", [(4, "never-marked-dirty")]),
        ("reset-ex", [(5, "stall")]),
        ("second-device", [(8, "stall")]),
        ("numeric-flags", [(4, "stall")]),
        ("wait-proves-idle", [(7, "stall")]),
    ],
)
def test_a_stored_dump(name, expected, cli):
    status, output, errors = cli("locks", ROOT / f"tests/d3d9/dumps/{name}.txt", "--json")
    findings = json.loads(output)["findings"]
    assert [(each["call"], each["rule"]) for each in findings] == expected
    assert (status, errors, sum(each["count"] for each in findings)) == (0, "", len(expected))


def test_a_correct_ring_buffer_is_quiet(cli):
    status, output, errors = cli("locks", ROOT / "examples/locks/ring_buffer.txt", "--json")
    report = json.loads(output)
    assert (status, errors, report["findings"], report["frames"]) == (0, "", [], 3)
    assert (report["totals"]["locks"], report["totals"]["renamed_bytes"]) == (9, 2 * 384)


@pytest.mark.parametrize(
    "saved",
    [
        FAULTS.replace("\n", "\r\n").encode("utf-16"),
        FAULTS.encode("utf-8-sig"),
        FAULTS.encode("utf-16-le"),
        FAULTS.encode("utf-16-be"),
        FAULTS.encode("utf-32"),
        FAULTS.encode("utf-32-le"),
        FAULTS.encode("utf-16") + b"\x00\xd8\n\x00x",
        b"// \x8a\xff\xe9 \0\n" + FAULTS.encode(),
        FAULTS.rstrip(),
        FAULTS.replace("\n", "\r"),
        re.sub(r"(?m)^(\d+) ", r"\1 @1a2c ", FAULTS),
        re.sub(r"(IDirect3D\w+::\w+|D3D_OK)", "\x1b[1m\\1\x1b[0m", FAULTS),
        FAULTS.replace("Device9::", "Device9Ex::").replace("::Present(", "::PresentEx("),
        FAULTS.replace("\n", "\n    mov oC0, r0\n7 memcpy(dest = 0x1, n = 9) // fake\n\n", 3),
        FAULTS.encode() + b"// caf\xe9\n" + b"x" * 3_000_000,
    ],
    ids=range(15),
)
def test_every_spelling_gives_the_same_report(saved):
    assert read(saved) == read(FAULTS)


def test_chunks_may_end_anywhere():
    reader = _core.d3d9.TraceReader(2)
    for at in range(0, len(FAULTS), 7):
        reader.feed(FAULTS[at : at + 7])
    messages = [each["message"] for each in reader.finish()["findings"]]
    assert messages == [each["message"] for each in read(FAULTS)["findings"]]


def test_calls_without_numbers_go_by_line():
    bare = re.sub(r"(?m)^\d+ ", "", FAULTS)
    assert read(bare)["by_rule"] == read(FAULTS)["by_rule"]
    stall_lines = [bare.splitlines()[call - 1] for call, rule in found(bare) if rule == "stall"]
    assert {"Lock" in line for line in stall_lines} == {True}


@pytest.mark.parametrize(
    "text", [b"", b"1 glClear(mask = GL_COLOR_BUFFER_BIT)\n", b"at\0\1\xff" * 99]
)
def test_input_with_no_direct3d_9_call_is_an_error(text, cli, tmp_path):
    (tmp_path / "dump.txt").write_bytes(text)
    status, output, errors = cli("locks", tmp_path / "dump.txt")
    assert (status, output, "no Direct3D 9 call" in errors) == (2, "", True)


def test_a_broken_line_is_named_and_the_rest_is_read(trace):
    trace.vertex_buffer("0xb0")
    trace.lock("0xb0", flags="?")
    trace.write("0xb0")
    report = read(trace.text() + "9 IDirect3DVertexBuffer9::Lock(this = 0xb0, Offs")
    assert [each["line"] for each in report["problems"]] == [3, 6]
    assert (report["totals"]["locks"], report["findings"]) == (1, [])


def test_an_unfinished_call_changes_nothing(trace):
    trace.vertex_buffer("0xb0")
    trace.lock("0xb0")
    assert found(trace.text().removesuffix(" = D3D_OK\n") + " // incomplete\n") == []


def test_a_partial_dump_counts_what_it_cannot_check(trace):
    trace.write("0xdead")
    trace.texture("0xc0", format="RAWZ")
    trace.lock_rect("0xc0", 256, level=0)
    report = read(trace)
    assert (report["untracked_locks"], report["findings"]) == (2, [])


def test_a_surface_is_its_textures_level(trace):
    trace.texture("0xc0")
    trace.call("Texture", "GetSurfaceLevel", "0xc0", Level=1, ppSurfaceLevel="&0xd0")
    trace.lock_rect("0xd0", 128)
    again = trace.lock_rect("0xc0", 0, level=1, result="D3DERR_INVALIDCALL")
    trace.unlock_rect("0xc0", level=1)
    assert found(trace) == [(again, "already-locked")]


def test_addresses_are_reused(trace):
    trace.texture("0xc0")
    trace.call("Texture", "GetSurfaceLevel", "0xc0", Level=0, ppSurfaceLevel="&0xd0")
    trace.call("Texture", "Release", "0xc0", result=0)
    trace.lock_rect("0xd0", 256)
    trace.vertex_buffer("0xb0", usage="0x0")
    trace.stream("0xb0")
    trace.draw()
    trace.vertex_buffer("0xb0")
    trace.call("VertexBuffer", "Release", "0xb0", result=1)
    trace.write("0xb0", 0, 0, "D3DLOCK_DISCARD")
    report = read(trace)
    assert (report["findings"], report["untracked_locks"], report["totals"]["locks"]) == ([], 1, 1)


def test_recorded_results_and_pitches_are_compared(trace):
    trace.texture("0xc0", format="ATI2N")
    trace.texture("0xc1", "DEFAULT", usage="D3DUSAGE_DYNAMIC")
    calls = [trace.lock_rect("0xc0", 256, 0), trace.lock_rect("0xc1", 512, 0)]
    calls.append(trace.lock_rect("0xc0", 0, 1, result="E_OUTOFMEMORY"))
    trace.unlock_rect("0xc0", 0)
    trace.unlock_rect("0xc1", 0)
    rules = ["pitch-differs", "pitch-estimate-differs", "hresult-differs"]
    assert found(trace) == list(zip(calls, rules, strict=True))


def test_cubes_volumes_and_their_aliases(trace):
    common = dict(Levels=0, Usage="0x0", Format="D3DFMT_L8", Pool="D3DPOOL_MANAGED")
    trace.device("CreateCubeTexture", EdgeLength=8, **common, ppCubeTexture="&0xc0")
    trace.device(
        "CreateVolumeTexture", Width=8, Height=4, Depth=2, **common, ppVolumeTexture="&0xc1"
    )
    face = dict(FaceType="D3DCUBEMAP_FACE_NEGATIVE_Y", Level=0)
    trace.call("CubeTexture", "GetCubeMapSurface", "0xc0", **face, ppCubeMapSurface="&0xd0")
    trace.lock_rect("0xd0", 8)
    trace.call("CubeTexture", "UnlockRect", "0xc0", **face)
    extra = trace.unlock_rect("0xd0", result="D3DERR_INVALIDCALL")
    trace.call("VolumeTexture", "GetVolumeLevel", "0xc1", Level=0, ppVolumeLevel="&0xd1")
    box = "&{Left = 0, Top = 0, Right = 8, Bottom = 4, Front = 1, Back = 3}"
    deep = trace.call(
        "Volume", "LockBox", "0xd1", "D3DERR_INVALIDCALL", pLockedVolume="?", pBox=box, Flags="0x0"
    )
    assert found(trace) == [(extra, "unlock-without-lock"), (deep, "region-out-of-bounds")]


def test_the_back_buffer_and_donotwait():
    trace = Trace()
    trace.create_device("D3DPRESENTFLAG_LOCKABLE_BACKBUFFER")
    trace.back_buffer("0xe0")
    for result in ("D3DERR_WASSTILLDRAWING", "D3D_OK"):
        trace.draw()
        trace.lock_rect("0xe0", 2560, flags="D3DLOCK_DONOTWAIT", result=result)
    trace.unlock_rect("0xe0")
    trace.device("Clear", Count=0, pRects="NULL", Flags="D3DCLEAR_TARGET")
    waits = trace.lock_rect("0xe0", 2560)
    trace.unlock_rect("0xe0")
    assert found(trace) == [(waits, "stall")]


def test_reading_back_a_render_target_stalls(trace):
    trace.device(
        "CreateOffscreenPlainSurface", Width=4, Height=4, Format=21, Pool=2, ppSurface="&0xe0"
    )
    trace.device("GetRenderTargetData", pRenderTarget="0x1", pDestSurface="0xe0")
    waits = trace.lock_rect("0xe0", 16, flags="D3DLOCK_READONLY")
    trace.unlock_rect("0xe0")
    assert found(trace) == [(waits, "stall")]


@pytest.mark.parametrize(("answer", "stalls"), [("S_OK", 0), ("S_FALSE", 1)])
def test_an_answered_query_proves_the_gpu_is_done(trace, answer, stalls):
    trace.vertex_buffer("0xb0", usage="0x0")
    trace.stream("0xb0")
    trace.draw()
    trace.call("Query", "Issue", "0xf0", dwIssueFlags="D3DISSUE_END")
    trace.call("Query", "GetData", "0xf0", answer, pData="NULL", dwSize=0, dwGetDataFlags="0x0")
    trace.write("0xb0")
    assert read(trace)["totals"]["stalls"] == stalls


def test_indexed_draws_use_both_buffers(trace):
    trace.vertex_buffer("0xb0")
    trace.device(
        "CreateIndexBuffer",
        Length=400,
        Usage=0x200,
        Format="D3DFMT_INDEX32",
        Pool=0,
        ppIndexBuffer="&0xb1",
    )
    trace.stream("0xb0")
    trace.device("SetIndices", pIndexData="0xb1")
    trace.device(
        "DrawIndexedPrimitive",
        PrimitiveType="D3DPT_TRIANGLESTRIP",
        BaseVertexIndex=-2,
        MinVertexIndex=5,
        NumVertices=4,
        startIndex=10,
        primCount=2,
    )
    breaches = []
    for address, interface, begin, end in (
        ("0xb0", "VertexBuffer", 96, 224),
        ("0xb1", "IndexBuffer", 40, 56),
    ):
        trace.write(address, 0, begin, NOOVERWRITE, interface=interface)
        trace.write(address, end, 9, NOOVERWRITE, interface=interface)
        breaches.append(trace.write(address, end - 1, 1, NOOVERWRITE, interface=interface))
    assert found(trace) == [(call, "nooverwrite-overlap") for call in breaches]


def test_only_streams_in_use_are_drawn_from(trace):
    for number in (0, 1):
        trace.vertex_buffer(f"0xb{number}", usage="0x0")
        trace.stream(f"0xb{number}", number)
    elements = "{{Stream = 0, Offset = 0, Type = D3DDECLTYPE_FLOAT3}, {Stream = 255, Offset = 0}}"
    trace.device("CreateVertexDeclaration", pVertexElements=elements, ppDecl="&0xf0")
    trace.device("SetVertexDeclaration", pDecl="0xf0")
    trace.draw()
    waits = trace.write("0xb0")
    trace.write("0xb1")
    trace.device("DrawPrimitiveUP", PrimitiveType=4, PrimitiveCount=1)
    trace.device("BeginStateBlock")
    trace.stream("0xb0")
    trace.device("EndStateBlock", ppSB="&0xf1")
    trace.draw()
    trace.write("0xb0")
    assert found(trace) == [(waits, "stall")]


def test_a_state_block_restores_its_bindings(trace):
    for number in (0, 1):
        trace.vertex_buffer(f"0xb{number}", usage="0x0")
    trace.stream("0xb0")
    trace.device("CreateStateBlock", Type="D3DSBT_ALL", ppSB="&0xf1")
    trace.stream("0xb1")
    trace.call("StateBlock", "Apply", "0xf1")
    trace.draw()
    trace.write("0xb1")
    waits = trace.write("0xb0")
    assert found(trace) == [(waits, "stall")]


def test_the_last_release_may_go_through_a_level(trace):
    trace.texture("0xc0")
    trace.call("Texture", "GetSurfaceLevel", "0xc0", Level=0, ppSurfaceLevel="&0xd0")
    held = trace.lock_rect("0xd0", 256)
    trace.call("Texture", "Release", "0xc0", result=1)
    trace.call("Surface", "Release", "0xd0", result=0)
    assert found(trace) == [(held, "lock-without-unlock")]


def test_what_the_runtime_created_is_checked_whatever_we_think_of_it():
    trace = Trace()
    trace.create_device()
    trace.lines[0] = trace.lines[0].replace("640", "0").replace("480", "0")
    trace.back_buffer("0xe0")
    refused = trace.lock_rect("0xe0", 0, result="D3DERR_INVALIDCALL")
    trace.texture("0xc0", usage="D3DUSAGE_DYNAMIC")
    extra = trace.unlock_rect("0xc0", level=0)
    assert found(trace) == [
        (refused, "not-lockable-back-buffer"),
        (extra - 1, "hresult-differs"),
        (extra, "unlock-without-lock"),
    ]


def test_a_call_that_failed_does_no_work(trace):
    trace.texture("0xc0", "SYSTEMMEM")
    trace.device(
        "UpdateTexture",
        result="D3DERR_DEVICELOST",
        pSourceTexture="0xc0",
        pDestinationTexture="0x1",
    )
    trace.device("PresentEx", result="D3DERR_WASSTILLDRAWING")
    report = read(trace)
    assert (report["totals"]["uploaded_bytes"], report["frames"]) == (0, 0)


def test_preload_uploads(trace):
    trace.texture("0xc0", format="L8", side=2)
    trace.call("Texture", "PreLoad", "0xc0")
    assert read(trace)["totals"]["uploaded_bytes"] == 5


def test_a_device_context_is_a_lock(trace):
    trace.texture("0xc0")
    trace.call("Texture", "GetSurfaceLevel", "0xc0", Level=0, ppSurfaceLevel="&0xd0")
    trace.call("Surface", "GetDC", "0xd0", phdc="&0x77")
    again = trace.lock_rect("0xd0", 0, result="D3DERR_INVALIDCALL")
    trace.call("Surface", "ReleaseDC", "0xd0", hdc="0x77")
    assert found(trace) == [(again, "already-locked")]


def test_a_device_context_follows_the_rules_of_a_lock(trace):
    def context(method, result="D3D_OK"):
        return trace.call("Surface", method, "0xd0", result, hdc="0x77")

    trace.texture("0xc0")
    trace.call("Texture", "GetSurfaceLevel", "0xc0", Level=0, ppSurfaceLevel="&0xd0")
    trace.lock_rect("0xd0", 256)
    expected = [
        (context("GetDC", "D3DERR_INVALIDCALL"), "already-locked"),
        (context("ReleaseDC", "D3DERR_INVALIDCALL"), "unlock-without-lock"),
    ]
    trace.unlock_rect("0xd0")
    context("GetDC")
    trace.present()
    expected.append((context("ReleaseDC"), "lock-across-frames"))
    expected.append((context("GetDC"), "lock-without-unlock"))
    trace.present()
    report = read(trace)
    assert (found(trace), set(report["by_rule"].values())) == (expected, {1})
    assert [report["totals"][name] for name in ("locks", "double_locks")] == [1, 1]


def test_a_device_context_dirties_the_texture(trace):
    trace.texture("0xc0", format="L8", side=2)
    trace.call("Texture", "GetSurfaceLevel", "0xc0", Level=1, ppSurfaceLevel="&0xd0")
    for _ in range(2):
        trace.call("Surface", "GetDC", "0xd0", phdc="&0x77")
        trace.call("Surface", "ReleaseDC", "0xd0", hdc="0x77")
        trace.call("Texture", "PreLoad", "0xc0")
    assert (found(trace), read(trace)["totals"]["uploaded_bytes"]) == ([], 10)


@pytest.mark.parametrize(
    ("handle", "pitch"),
    [("blob(1089)", 33), ("&blob(1089)", 33), ("&0x5000", 33), ("NULL", 36), ("&NULL", 36)],
)
def test_a_texture_over_user_memory_is_unpadded(trace, handle, pitch):
    trace.texture("0xc0", "SYSTEMMEM", "L8", side=33, handle=handle)
    trace.lock_rect("0xc0", pitch, level=0)
    trace.unlock_rect("0xc0", level=0)
    assert found(trace) == []


def test_a_wait_finishes_all_of_its_draw_and_no_later_one(trace):
    for address in ("0xc0", "0xc1"):
        trace.texture(address, "DEFAULT", usage="D3DUSAGE_DYNAMIC")
    trace.vertex_buffer("0xb0")
    trace.stream("0xb0")
    trace.device("SetTexture", Stage=0, pTexture="0xc0")
    trace.draw()
    trace.stream("NULL")
    trace.device("SetTexture", Stage=0, pTexture="0xc1")
    trace.draw()
    waits = [trace.write("0xb0")]
    trace.write_rect("0xc0", 256, level=0)
    waits.append(trace.write_rect("0xc1", 256, level=0))
    assert found(trace) == [(call, "stall") for call in waits]


@pytest.mark.parametrize(("result", "stalls"), [("D3D_OK", 0), ("D3DERR_WASSTILLDRAWING", 1)])
def test_donotwait_that_succeeds_proves_earlier_work_done(result, stalls):
    trace = Trace()
    trace.create_device("D3DPRESENTFLAG_LOCKABLE_BACKBUFFER")
    trace.back_buffer("0xe0")
    trace.vertex_buffer("0xb0")
    trace.stream("0xb0")
    trace.draw()
    trace.lock_rect("0xe0", 2560, flags="D3DLOCK_DONOTWAIT", result=result)
    trace.write("0xb0")
    assert read(trace)["totals"]["stalls"] == stalls


@pytest.mark.parametrize(("copied_level", "is_lost"), [(0, False), (1, True)])
def test_update_surface_carries_an_unmarked_write(trace, copied_level, is_lost):
    trace.texture("0xc0", "SYSTEMMEM")
    trace.call("Texture", "GetSurfaceLevel", "0xc0", Level=copied_level, ppSurfaceLevel="&0xd0")
    trace.device("UpdateTexture", pSourceTexture="0xc0", pDestinationTexture="0x1")
    write = trace.write_rect("0xc0", 256, level=0, flags="D3DLOCK_NO_DIRTY_UPDATE")
    trace.device(
        "UpdateSurface", pSourceSurface="0xd0", pSourceRect="NULL", pDestinationSurface="0x2"
    )
    assert found(trace) == [(write, "never-marked-dirty")] * is_lost


@pytest.mark.parametrize(
    ("flags", "stalls"),
    [
        *((flags, 1) for flags in ("D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER", "0x1", "7")),
        *((flags, 0) for flags in ("D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL", "0x6")),
        ("D3DCLEAR_STENCIL | 0x1", 1),
    ],
)
@pytest.mark.parametrize(
    "lockable", ["D3DPRESENTFLAG_LOCKABLE_BACKBUFFER", "3", "D3DPRESENTFLAG_VIDEO | 0x1"]
)
def test_clear_and_present_flags_are_names_or_numbers(lockable, flags, stalls):
    trace = Trace()
    trace.create_device(lockable)
    trace.back_buffer("0xe0")
    trace.device("Clear", Count=0, pRects="NULL", Flags=flags)
    lock = trace.write_rect("0xe0", 2560)
    assert found(trace) == [(lock, "stall")] * stalls


def test_an_instance_stream_advances_by_instance(trace):
    trace.vertex_buffer("0xb1")
    trace.stream("0xb1", 1, stride=16)
    trace.device("SetStreamSourceFreq", StreamNumber=0, Setting=0x40000000 | 5)
    trace.device("SetStreamSourceFreq", StreamNumber=1, Setting=0x80000000 | 1)
    trace.device(
        "DrawIndexedPrimitive",
        PrimitiveType=4,
        BaseVertexIndex=0,
        MinVertexIndex=0,
        NumVertices=99,
        startIndex=0,
        primCount=1,
    )
    trace.write("0xb1", 80, 16, NOOVERWRITE)
    breach = trace.write("0xb1", 64, 16, NOOVERWRITE)
    assert found(trace) == [(breach, "nooverwrite-overlap")]


@pytest.mark.parametrize(
    ("behaviour", "stalls"),
    [
        ("D3DCREATE_FPU_PRESERVE | D3DCREATE_SOFTWARE_VERTEXPROCESSING", 0),
        ("D3DCREATE_MULTITHREADED | 0x20", 0),
        ("34", 0),
        ("D3DCREATE_MIXED_VERTEXPROCESSING", 1),
        ("0x44", 1),
    ],
)
def test_a_software_device_never_stalls(behaviour, stalls):
    trace = Trace()
    trace.create_device(behaviour=behaviour)
    trace.vertex_buffer("0xb0", usage="0x0")
    trace.stream("0xb0")
    trace.draw()
    lock = trace.write("0xb0")
    assert found(trace) == [(lock, "stall")] * stalls


def test_updates_copy_what_is_dirty(trace):
    trace.texture("0xc0", "SYSTEMMEM", "L8", side=2)
    trace.texture("0xc1", "DEFAULT", "L8", side=2)
    for _ in range(2):
        trace.device("UpdateTexture", pSourceTexture="0xc0", pDestinationTexture="0xc1")
    trace.call(
        "Texture", "AddDirtyRect", "0xc0", pDirtyRect="&{left = 0, top = 0, right = 1, bottom = 2}"
    )
    trace.device("UpdateTexture", pSourceTexture="0xc0", pDestinationTexture="0xc1")
    trace.call("Texture", "GetSurfaceLevel", "0xc0", Level=0, ppSurfaceLevel="&0xd0")
    trace.lock_rect("0xd0", 4, flags="D3DLOCK_READONLY")
    surfaces = dict(pSourceSurface="0xd0", pSourceRect="NULL", pDestinationSurface="0x1")
    locked = trace.device("UpdateSurface", result="D3DERR_INVALIDCALL", **surfaces)
    trace.unlock_rect("0xd0")
    trace.device("UpdateSurface", **surfaces)
    assert found(trace) == [(locked, "update-while-locked")]
    assert read(trace)["totals"]["uploaded_bytes"] == 5 + 3 + 4


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory that Linux reports")
def test_memory_does_not_grow_with_the_dumps_length():
    churn = ring_buffer(1)
    churn.write("0xb0")
    churn.lock("0xb0")
    churn.texture("0xc0")
    churn.device("CreateQuery", Type="D3DQUERYTYPE_EVENT", ppQuery="&0xf0")
    churn.call("Texture", "GetSurfaceLevel", "0xc0", Level=0, ppSurfaceLevel="&0xd0")
    program = """if True:
        import psutil, sys
        from d3dfootprint import _core
        reader, text, sizes = _core.d3d9.TraceReader(2), sys.stdin.read() * 1000, []
        for _ in range(100):
            reader.feed(text)
            sizes.append(psutil.Process().memory_info().rss)
        print(sizes[-1] - sizes[9], reader.finish()["by_rule"]["stall"])
    """
    output = subprocess.check_output([sys.executable, "-c", program], input=churn.text(), text=True)
    growth_bytes, stalls = map(int, output.split())
    assert (growth_bytes < 2**20, stalls) == (True, 100_000)
