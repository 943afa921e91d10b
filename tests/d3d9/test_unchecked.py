"""`locks` reports the calls that it cannot check, and fails if it could check no lock at all."""

import json
import re

import pytest

from outside import ROOT
from traces import read, ring_buffer

RING = ring_buffer(1).text()
CALLS = RING.splitlines()
LOCK = next(line for line in CALLS if "::Lock(" in line)
WITHOUT_NAMES = "0 Direct3DCreate9(D3D_SDK_VERSION) = 0x90\n" + re.sub(r"\w+ = ", "", RING)


@pytest.fixture
def locks(cli, tmp_path):
    def run(text, *options):
        (tmp_path / "dump.txt").write_text(text, encoding="utf-8")
        return cli("locks", tmp_path / "dump.txt", *options)

    return run


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ((ROOT / "tests/d3d9/dumps/no-lock-checked.txt").read_text(encoding="utf-8"), 12),
        (re.sub(r"(?m)^(?=.)", "12:00:01.250 ", RING), 3),
        (re.sub(r"Flags = D3DLOCK_\w+", "Flags = ?", RING).replace("Unlock", "AddRef"), 3),
        ("\n".join([*CALLS[:2], LOCK.replace(" = D3D_OK", " // incomplete")]), 1),
    ],
    ids=["never created", "timestamps", "unreadable", "never returned"],
)
def test_a_dump_with_no_lock_checked_fails(locks, text, count):
    status, output, errors = locks(text)
    assert (status, "Nothing was checked" in output, "Nothing to fix" in output) == (1, True, False)
    assert f"nothing was checked, though the dump has {count} lock" in errors
    status, output, _ = locks(text, "--json")
    assert (status, json.loads(output)["unchecked_locks"]) == (1, count)
    gates = [locks(text, "--fail-on", kind)[0] for kind in ("invalid", "unreadable", "none")]
    assert gates == [1, 1, 0]


def test_a_dump_with_no_locks_passes(locks):
    status, output, errors = locks("\n".join(CALLS[:3]))
    assert (status, "\nNothing to fix\n" in output, errors) == (0, True, "")


def test_a_partial_check_says_so(locks):
    status, output, _ = locks(RING + LOCK.replace("0xb0", "0xdead"))
    assert (status, "Not checked: 1 lock " in output) == (0, True)
    assert "Nothing to fix in what was checked" in output


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"[12:00:01] {LOCK}", "timestamp"),
        (f"0.125 {LOCK}", "timestamp"),
        (f"1700000000 {LOCK}", "timestamp"),
        (f"log(Direct3D):{LOCK}", "timestamp"),
        ("12:00 0 Direct3DCreate9(SDKVersion = 32) = 0x90", "timestamp"),
        ("12:00 7 IDirect3DDevice9Ex::BeginScene(this = 0xa0) = D3D_OK", "timestamp"),
        ("7 IDirect3DVertexBuffer9::Lo", "no arguments"),
        (LOCK.replace("Lock(", "Lock ("), "no arguments"),
        (f"{LOCK} {LOCK}", "not a result"),
        (f"{LOCK} <0.002>", "not a result"),
        (LOCK.replace(" ", "\N{NO-BREAK SPACE}"), "other text"),
        (LOCK[:-1], "not a known HRESULT"),
        (LOCK.replace("0xb0", "000000B0"), "this is not a pointer"),
        (
            "7 IDirect3DDevice9::SetIndices(this = 0xa0, pIndexData = <ib>) = D3D_OK",
            "not a pointer",
        ),
        ("7 IDirect3DSurface9::LockRect(this = 0xc0, pRect = [0 0 4 4], Flags = 0) = 0", "pRect"),
        ("7 IDirect3DVertexBuffer9::Unlock(0xb0) = D3D_OK", "--arg-names=no"),
    ],
)
def test_a_call_that_is_not_understood_is_unreadable(locks, line, cause):
    report = read(RING + line)
    (problem,) = report["problems"]
    assert (report["unreadable_lines"], problem["line"]) == (1, len(CALLS) + 1)
    assert (cause in problem["message"], report["findings"]) == (True, [])
    assert locks(RING + line)[0] == 1


@pytest.mark.parametrize(
    "line",
    [
        f"// {LOCK}",
        "game.exe+0x1a2b: IDirect3DDevice9::Present(tagRECT const*, tagRECT const*)",
        "IDirect3DDevice9::Present+0x1f",
        '7 D3DPERF_SetMarker(col = 0, wszName = L"IDirect3DDevice9::Clear()")',
        "12:00 7 IDirect3DDevice8::BeginScene(this = 0xa0) = D3D_OK",
        "Direct3D" * 100_000,
    ],
    ids=range(6),
)
def test_text_that_only_names_a_method_is_no_call(line):
    assert read(RING + line) == read(RING)


@pytest.mark.parametrize("text", [WITHOUT_NAMES, WITHOUT_NAMES[:-60]], ids=["whole", "cut short"])
def test_a_dump_without_argument_names_gets_one_message(locks, text):
    status, output, errors = locks(text)
    assert (status, output, len(errors.splitlines())) == (2, "", 1)
    assert "--arg-names=no" in errors
