"""Each device in a dump has its own bindings, frames and waits."""

import pytest

from traces import Trace, found, presentation, read

LOCKABLE = "D3DPRESENTFLAG_LOCKABLE_BACKBUFFER"


def answered_query(trace, address):
    trace.device("CreateQuery", Type="D3DQUERYTYPE_EVENT", ppQuery=f"&{address}")
    trace.call("Query", "Issue", address, dwIssueFlags="D3DISSUE_END")
    trace.call("Query", "GetData", address, "S_OK", pData="NULL", dwSize=0, dwGetDataFlags="0x0")


def present_through(trace, swap_chain):
    for _ in range(2):
        trace.call("SwapChain", "Present", swap_chain, dwFlags="0x0")


def stall(other):
    other.texture("0x1c0", "DEFAULT", usage="D3DUSAGE_DYNAMIC")
    other.device("SetTexture", Stage=0, pTexture="0x1c0")
    other.draw()
    other.write_rect("0x1c0", 256, level=0)


def present_by_swap_chains(other):
    other.device("GetSwapChain", iSwapChain=0, ppSwapChain="&0x1e0")
    other.device(
        "CreateAdditionalSwapChain", pPresentationParameters=presentation(), ppSwapChain="&0x1e1"
    )
    present_through(other, "0x1e0")
    present_through(other, "0x1e1")


def apply_a_state_block(other):
    other.device("CreateStateBlock", Type="D3DSBT_ALL", ppSB="&0x1f1")
    other.call("StateBlock", "Apply", "0x1f1")
    other.device("BeginStateBlock")


DISTRACTIONS = {
    "release": lambda other: other.device("Release", result=0),
    "bind": lambda other: other.stream("NULL"),
    "draw": lambda other: other.draw(),
    "present": lambda other: (other.present(), other.present()),
    "evict": lambda other: other.device("EvictManagedResources"),
    "reset": lambda other: other.device("Reset", pPresentationParameters=presentation()),
    "query": lambda other: answered_query(other, "0x1f0"),
    "stall": stall,
    "swap chains": present_by_swap_chains,
    "state block": apply_a_state_block,
}


def judged(distract):
    """The findings for the first device, with `distract` called between its steps."""
    trace = Trace()
    steps = [
        lambda: trace.create_device(LOCKABLE),
        lambda: trace.vertex_buffer("0xb0"),
        lambda: trace.texture("0xc0"),
        lambda: trace.back_buffer("0xe0"),
        lambda: trace.stream("0xb0"),
        lambda: trace.device("SetTexture", Stage=0, pTexture="0xc0"),
        trace.draw,
        lambda: trace.lock("0xb0"),
        lambda: trace.call("VertexBuffer", "Unlock", "0xb0"),
        lambda: trace.write("0xb0"),
        lambda: trace.write_rect("0xc0", 256, level=0, flags="D3DLOCK_NO_DIRTY_UPDATE"),
        trace.draw,
        lambda: trace.write_rect("0xe0", 2560),
        lambda: trace.lock("0xb0"),
    ]
    for step in steps:
        step()
        distract(trace.on_device("0xa1"))
    report = read(trace)
    assert (report["problems"], report["unchecked_locks"]) == ([], 0)
    return sorted(
        (each["address"], each["rule"], each["count"])
        for each in report["findings"]
        if each["address"] != "0x1c0"
    )


@pytest.mark.parametrize("distraction", DISTRACTIONS.values(), ids=DISTRACTIONS)
@pytest.mark.parametrize("is_created", [True, False])
def test_a_second_device_changes_nothing_for_the_first(distraction, is_created):
    def distract(other):
        if is_created:
            other.create_device(behaviour="D3DCREATE_SOFTWARE_VERTEXPROCESSING")
        distraction(other)

    assert judged(distract) == [
        ("0xb0", "lock-open-at-end", 1),
        ("0xb0", "stall", 1),
        ("0xc0", "never-marked-dirty", 1),
        ("0xe0", "stall", 1),
    ]


def finish_through_an_alias(trace):
    trace.device("QueryInterface", riid="IID_IDirect3DDevice9Ex", ppvObj="&0xa8")
    for _ in range(2):
        trace.on_device("0xa8").present()


def finish_by_swap_chain(trace):
    trace.device("GetSwapChain", iSwapChain=0, ppSwapChain="&0xe8")
    present_through(trace, "0xe8")


def drawn_buffer(trace):
    trace.vertex_buffer("0xb0")
    trace.stream("0xb0")
    trace.draw()


@pytest.mark.parametrize(
    ("finish", "stalls"),
    [
        (lambda trace: trace.present(), 1),
        (lambda trace: answered_query(trace, "0xf0"), 0),
        (finish_by_swap_chain, 0),
        (finish_through_an_alias, 0),
    ],
)
def test_the_second_device_is_judged_by_its_own_calls(finish, stalls):
    first = Trace()
    first.create_device(behaviour="D3DCREATE_SOFTWARE_VERTEXPROCESSING")
    second = first.on_device("0xa1")
    second.create_device()
    drawn_buffer(second)
    finish(second)
    lock = second.write("0xb0")
    assert found(first) == [(lock, "stall")] * stalls


def test_a_swap_chain_older_than_the_dump_is_of_a_device_older_than_the_dump():
    trace = Trace()
    present_through(trace, "0xe8")
    trace.on_device("0xa1").create_device()
    drawn_buffer(trace)
    present_through(trace, "0xe8")
    trace.write("0xb0")
    assert (found(trace), read(trace)["frames"]) == ([], 4)


def test_a_new_device_at_an_old_address_starts_afresh():
    trace = Trace()
    trace.create_device(behaviour="D3DCREATE_SOFTWARE_VERTEXPROCESSING")
    trace.device("BeginStateBlock")
    trace.create_device()
    drawn_buffer(trace)
    lock = trace.write("0xb0")
    assert found(trace) == [(lock, "stall")]


@pytest.mark.parametrize(("method", "stalls"), [("Reset", 0), ("ResetEx", 1)])
def test_only_reset_clears_the_bindings(method, stalls):
    trace = Trace()
    trace.create_device()
    trace.texture("0xc0", "DEFAULT", usage="D3DUSAGE_DYNAMIC")
    trace.device("SetTexture", Stage=0, pTexture="0xc0")
    trace.device(method, pPresentationParameters=presentation())
    trace.draw()
    lock = trace.write_rect("0xc0", 256, level=0)
    assert found(trace) == [(lock, "stall")] * stalls


@pytest.mark.parametrize("method", ["Reset", "ResetEx"])
def test_the_new_back_buffer_takes_the_old_ones_place(method):
    trace = Trace()
    trace.create_device()
    trace.device(method, pPresentationParameters=presentation(LOCKABLE))
    trace.back_buffer("0xe0")
    trace.draw()
    lock = trace.write_rect("0xe0", 2560)
    assert found(trace) == [(lock, "stall")]
