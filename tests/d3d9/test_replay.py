"""Sequences: each rule, and the totals against a model that keeps every byte and texel."""

import collections
import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

import d3dfootprint as fp
from d3dfootprint import d3d9

LENGTH, SIDE, LEVELS = 24, 8, 4
DYNAMIC, STATIC, MANAGED_BUFFER, MANAGED, SYSTEM, VIDEO, CUBE, SYSTEM_BUFFER = range(8)
RESOURCES = d3d9.resources(
    type=["VERTEXBUFFER"] * 3 + ["TEXTURE"] * 3 + ["CUBETEXTURE", "VERTEXBUFFER"],
    format=["VERTEXDATA"] * 3 + ["L8"] * 4 + ["VERTEXDATA"],
    width=[LENGTH] * 3 + [SIDE] * 4 + [LENGTH],
    height=[1] * 3 + [SIDE] * 4 + [1],
    levels=[1] * 3 + [0] * 4 + [1],
    usage=["DYNAMIC", 0, 0, 0, 0, "DYNAMIC", 0, "DYNAMIC"],
    pool=[
        "DEFAULT",
        "DEFAULT",
        "MANAGED",
        "MANAGED",
        "SYSTEMMEM",
        "DEFAULT",
        "MANAGED",
        "SYSTEMMEM",
    ],
)
PRESENT = {"kind": "present"}


def event(kind, resource=0, **fields):
    return {"kind": kind, "resource": resource} | fields


def write(resource, **fields):
    which = {name: fields[name] for name in ("level", "face") if name in fields}
    return [event("lock", resource, **fields), event("unlock", resource, **which)]


def findings(*events, **options):
    result = d3d9.replay(RESOURCES, list(events), **options)
    assert all("{" not in text and len(text) > 20 for text in result.explain())
    return [(row, d3d9.Rule(rule).name) for row, rule in result.findings[["row", "rule"]].tolist()]


DRAWN = event("draw", DYNAMIC, offset=4, size=4)
APPEND = dict(flags="NOOVERWRITE", size=4)
SYSTEM_DRAWN = event("draw", SYSTEM_BUFFER, offset=4, size=4)
UPLOAD, UPDATE = event("draw", MANAGED), event("update", SYSTEM, destination=VIDEO)
CORNER, FAR_CORNER = dict(right=2, bottom=2), dict(left=6, top=6, right=8, bottom=8)


def unmarked(resource, **fields):
    return write(resource, flags="NO_DIRTY_UPDATE", **fields)


SEQUENCES = [
    ([event("lock", MANAGED), *write(MANAGED)], [(1, "ALREADY_LOCKED")]),
    ([event("lock", CUBE), *write(CUBE, face=1), *write(CUBE, level=1), event("unlock", CUBE)], []),
    ([event("lock"), *write(DYNAMIC), event("unlock")], [(1, "NESTED_BUFFER_LOCK")]),
    ([event("unlock")], [(0, "UNLOCK_WITHOUT_LOCK")]),
    ([event("lock"), event("release")], [(0, "LOCK_WITHOUT_UNLOCK")]),
    ([event("lock"), PRESENT], [(0, "LOCK_WITHOUT_UNLOCK")]),
    ([PRESENT, event("lock")], [(1, "LOCK_OPEN_AT_END")]),
    ([event("lock"), DRAWN, event("unlock")], [(1, "DRAW_WHILE_LOCKED")]),
    ([event("lock"), PRESENT, event("unlock")], [(2, "LOCK_ACROSS_FRAMES")]),
    ([event("release"), DRAWN, event("create"), DRAWN], [(1, "USE_AFTER_RELEASE")]),
    ([event("update", MANAGED, destination=VIDEO)], [(0, "UPDATE_POOLS")]),
    ([event("dirty", MANAGED, right=9, bottom=1)], [(0, "DIRTY_REGION")]),
    ([*write(STATIC, flags="DISCARD")], [(0, "DISCARD_NEEDS_DYNAMIC")]),
    ([DRAWN, PRESENT, *write(DYNAMIC), *write(DYNAMIC)], [(2, "STALL")]),
    ([DRAWN, PRESENT, PRESENT, *write(DYNAMIC)], []),
    ([DRAWN, event("wait"), *write(DYNAMIC)], []),
    ([event("read_back", SYSTEM), *write(SYSTEM)], [(1, "STALL")]),
    ([DRAWN, *write(DYNAMIC, offset=0, **APPEND), *write(DYNAMIC, offset=8, **APPEND)], []),
    ([DRAWN, *write(DYNAMIC, offset=7, **APPEND)], [(1, "NOOVERWRITE_OVERLAP")]),
    ([DRAWN, *write(DYNAMIC, flags="NOOVERWRITE")], [(1, "NOOVERWRITE_WHOLE_BUFFER")]),
    ([DRAWN, *write(DYNAMIC, flags="DISCARD"), *write(DYNAMIC, offset=4, **APPEND)], []),
    ([*write(MANAGED, level=1), event("draw", MANAGED)], []),
    (
        [event("draw", MANAGED), *write(MANAGED, level=1), event("draw", MANAGED)],
        [(1, "DIRTY_SUBLEVEL")],
    ),
    ([event("draw", MANAGED), *write(MANAGED, level=1), event("dirty", MANAGED)], []),
    ([event("draw", MANAGED), *write(MANAGED, level=1), event("evict")], []),
    ([event("draw", CUBE), *write(CUBE, level=1, face=2), *write(CUBE)], [(1, "DIRTY_SUBLEVEL")]),
    # A wait finishes earlier work and no later work. A lock that does not wait finishes none.
    ([event("draw", STATIC), DRAWN, *write(DYNAMIC), *write(STATIC)], [(2, "STALL")]),
    ([DRAWN, event("draw", STATIC), *write(DYNAMIC), *write(STATIC)], [(2, "STALL"), (4, "STALL")]),
    (
        [DRAWN, event("read_back", SYSTEM), *write(SYSTEM), *write(DYNAMIC, offset=4, **APPEND)],
        [(2, "STALL")],
    ),
    (
        [event("draw", STATIC), DRAWN, *write(DYNAMIC, flags="DISCARD"), *write(STATIC)],
        [(4, "STALL")],
    ),
    ([event("draw", STATIC), DRAWN, *write(DYNAMIC, **APPEND), *write(STATIC)], [(4, "STALL")]),
    ([DRAWN, SYSTEM_DRAWN, *write(SYSTEM_BUFFER), *write(DYNAMIC)], [(4, "STALL")]),
    # NOOVERWRITE in SYSTEMMEM.
    ([SYSTEM_DRAWN, *write(SYSTEM_BUFFER, offset=7, **APPEND)], [(1, "NOOVERWRITE_OVERLAP")]),
    ([SYSTEM_DRAWN, *write(SYSTEM_BUFFER, flags="NOOVERWRITE")], [(1, "NOOVERWRITE_WHOLE_BUFFER")]),
    ([SYSTEM_DRAWN, *write(SYSTEM_BUFFER, offset=8, **APPEND)], []),
    (
        [
            SYSTEM_DRAWN,
            *write(SYSTEM_BUFFER, flags="DISCARD"),
            *write(SYSTEM_BUFFER, offset=4, **APPEND),
        ],
        [],
    ),
    ([SYSTEM_DRAWN, PRESENT, PRESENT, *write(SYSTEM_BUFFER, offset=4, **APPEND)], []),
    # NO_DIRTY_UPDATE.
    ([UPLOAD, *unmarked(MANAGED), UPLOAD, *unmarked(MANAGED)], [(1, "NEVER_MARKED_DIRTY")]),
    ([UPDATE, *unmarked(SYSTEM), UPDATE, event("release", SYSTEM)], [(1, "NEVER_MARKED_DIRTY")]),
    (
        [UPLOAD, *unmarked(MANAGED, **CORNER), event("dirty", MANAGED, **FAR_CORNER)],
        [(1, "NEVER_MARKED_DIRTY")],
    ),
    (
        [
            UPLOAD,
            *unmarked(MANAGED, **CORNER),
            *unmarked(MANAGED, **FAR_CORNER),
            event("dirty", MANAGED, **CORNER),
        ],
        [(3, "NEVER_MARKED_DIRTY")],
    ),
    (
        [event("draw", CUBE), *unmarked(CUBE, face=2), event("dirty", CUBE)],
        [(1, "NEVER_MARKED_DIRTY")],
    ),
    ([*unmarked(MANAGED), UPLOAD], []),
    ([UPLOAD, *unmarked(MANAGED), event("dirty", MANAGED, **CORNER), UPLOAD], []),
    ([UPLOAD, event("dirty", MANAGED), *unmarked(MANAGED), UPLOAD], []),
    ([UPLOAD, *unmarked(MANAGED), UPLOAD, PRESENT, event("dirty", MANAGED)], []),
    ([UPLOAD, *unmarked(MANAGED), *write(MANAGED)], []),
    ([UPLOAD, *unmarked(MANAGED), event("evict")], []),
    ([UPLOAD, *write(MANAGED, flags="NO_DIRTY_UPDATE|READONLY")], []),
    ([UPDATE, event("wait"), *unmarked(VIDEO)], []),
    ([event("draw", MANAGED_BUFFER), *unmarked(MANAGED_BUFFER)], []),
]


@pytest.mark.parametrize(("events", "expected"), SEQUENCES)
def test_sequence(events, expected):
    assert findings(*events) == expected


def test_a_lock_that_is_turned_away_says_so():
    target = d3d9.resources("RENDER_TARGET", "A8R8G8B8", 8, 8, lockable=True)
    result = d3d9.replay(target, [event("draw"), event("lock", flags="DONOTWAIT")])
    assert result.findings["rule"].tolist() == [d3d9.Rule.WAS_STILL_DRAWING]


def test_an_unmarked_volume_is_a_warning_that_names_its_own_call():
    volume = d3d9.resources("VOLUMETEXTURE", "L8", 8, 8, 8, pool="MANAGED")
    result = d3d9.replay(volume, [event("draw"), *unmarked(0)])
    assert result.findings["is_error"].tolist() == [False]
    assert "call AddDirtyBox" in result.explain()[0]


def test_a_read_is_not_told_to_discard():
    (advice,) = d3d9.replay(RESOURCES, [DRAWN, *write(DYNAMIC, flags="READONLY")]).explain()
    assert ("MANAGED" in advice, "DISCARD" in advice) == (True, False)


def test_a_mistyped_key_is_refused():
    with pytest.raises(TypeError, match="flag"):
        findings(event("lock", flag="DISCARD"))


def test_frames_in_flight():
    events = [DRAWN, PRESENT, PRESENT, *write(DYNAMIC)]
    assert findings(*events, frames_in_flight=3) == [(3, "STALL")]
    with pytest.raises(ValueError, match="frames_in_flight is 0"):
        findings(*events, frames_in_flight=0)


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (event(99), "kind is 99"),
        (event("draw", 8), "number of resources is 8"),
        (event("update", SYSTEM, destination=8), "destination is 8"),
        (event("lock", level=-1), "level is -1"),
    ],
)
def test_a_bad_event(bad, reason):
    with pytest.raises(fp.InvalidDescriptorError, match=f"row 1: .*{reason}"):
        d3d9.replay(RESOURCES, [DRAWN, bad])
    assert d3d9.replay(RESOURCES, [DRAWN, bad], on_invalid="zero").valid.tolist() == [True, False]


def bounding(cells):
    """Every cell of the smallest box around these."""
    axes = zip(*cells, strict=True)
    return (
        set(itertools.product(*(range(min(axis), max(axis) + 1) for axis in axes)))
        if cells
        else set()
    )


class Slow:
    """Buffers and 2D textures with one byte per cell. Every lock is unlocked at once."""

    def __init__(self, frames_in_flight):
        self.frames_in_flight, self.frame = frames_in_flight, 0
        self.totals = collections.Counter()
        self.drawn_in = [{} for _ in RESOURCES]  # a step and a frame for each cell
        self.step = self.finished_step = 0
        self.dirty = [self.cells(index, {}) for index in range(CUBE)]
        self.lower = [collections.defaultdict(set) for _ in RESOURCES]

    def cells(self, index, call):
        if index <= MANAGED_BUFFER:
            first = call.get("offset", 0)
            return {(x, 0) for x in range(first, first + call.get("size", LENGTH)) if x < LENGTH}
        side = SIDE >> call.get("level", 0)
        across = range(call.get("left", 0), call.get("right", side))
        return set(itertools.product(across, range(call.get("top", 0), call.get("bottom", side))))

    def busy_cells(self, index):
        return {
            c
            for c, (step, frame) in self.drawn_in[index].items()
            if step > self.finished_step and self.frame - frame < self.frames_in_flight
        }

    def count(self, index, name, amount):
        self.totals[index, self.frame, name] += amount

    def upload(self, index):
        levels = range(1 if index == MANAGED_BUFFER else LEVELS)
        carried = [{(x >> n, y >> n) for x, y in bounding(self.dirty[index])} for n in levels]
        lost = [level for level, cells in self.lower[index].items() if not cells <= carried[level]]
        self.count(index, "lost_updates", len(lost))
        self.dirty[index] = set()
        self.lower[index].clear()
        return sum(map(len, carried))

    def lock(self, index, call):
        flags, cells, busy = call["flags"], self.cells(index, call), self.busy_cells(index)
        self.count(index, "locks", 1)
        if index in (DYNAMIC, STATIC, VIDEO):
            whole = LENGTH if index != VIDEO else 64 + 16 + 4 + 1
            if flags == "NOOVERWRITE" and index != VIDEO:
                self.count(index, "nooverwrite_breaches", bool(cells & busy))
                return
            if flags == "DISCARD" and (
                index != VIDEO or len(cells) == (SIDE >> call["level"]) ** 2
            ):
                self.count(index, "discarded_bytes", whole)
                self.count(index, "renamed_bytes", whole * bool(busy))
            else:
                self.count(index, "stalls", bool(busy))
                awaited = [self.drawn_in[index][cell][0] for cell in busy]
                self.finished_step = max([self.finished_step, *awaited])
            self.drawn_in[index].clear()
        elif call.get("level", 0) and flags != "READONLY":
            self.lower[index][call["level"]] |= cells
        elif not call.get("level", 0) and flags not in ("READONLY", "NO_DIRTY_UPDATE"):
            self.dirty[index] |= cells

    def play(self, call):
        kind, index = call["kind"], call.get("resource")
        self.step += 1
        if kind == "lock":
            self.lock(index, call)
        elif kind == "draw" and index in (MANAGED_BUFFER, MANAGED):
            self.count(index, "uploaded_bytes", self.upload(index))
        elif kind == "draw":
            self.drawn_in[index] |= dict.fromkeys(self.cells(index, call), (self.step, self.frame))
        elif kind == "dirty":
            self.dirty[index] |= self.cells(index, call)
        elif kind == "update" and (size := self.upload(SYSTEM)):
            self.count(SYSTEM, "uploaded_bytes", size)
            self.play(event("draw", VIDEO))
        elif kind == "wait":
            self.finished_step = self.step
        self.frame += kind == "present"


@st.composite
def steps(draw):
    def region(index, level):
        if index <= MANAGED_BUFFER:
            return dict(offset=draw(st.integers(0, LENGTH - 1)), size=draw(st.integers(1, 12)))
        edges = st.lists(st.integers(0, SIDE >> level), min_size=2, max_size=2, unique=True)
        (left, right), (top, bottom) = sorted(draw(edges)), sorted(draw(edges))
        return draw(st.sampled_from([{}, dict(left=left, right=right, top=top, bottom=bottom)]))

    kind = draw(
        st.sampled_from(["lock"] * 5 + ["draw"] * 5 + ["present", "dirty", "update", "wait"])
    )
    index = draw(st.sampled_from([DYNAMIC, DYNAMIC, DYNAMIC, *range(CUBE)]))
    if kind == "lock":
        level = 0 if index <= MANAGED_BUFFER else draw(st.integers(0, 2))
        flags = draw(
            st.sampled_from([0, "DISCARD", "READONLY", "NO_DIRTY_UPDATE", *["NOOVERWRITE"] * 3])
        )
        return write(index, level=level, flags=flags, **region(index, level))
    if kind == "dirty":
        return [event(kind, draw(st.sampled_from([MANAGED, SYSTEM])), **region(MANAGED, 0))]
    if kind == "update":
        return [event(kind, SYSTEM, destination=VIDEO)]
    if kind == "draw" and index != SYSTEM:
        return [event(kind, index, **(region(index, 0) if index <= MANAGED_BUFFER else {}))]
    return [{"kind": "wait" if kind == "wait" else "present"}]


@given(st.lists(steps(), min_size=20, max_size=80), st.integers(1, 3))
def test_totals_match_the_slow_model(script, frames_in_flight):
    events, model = [*itertools.chain(*script), event("wait")], Slow(frames_in_flight)
    for call in events:
        model.play(call)
    for index in (MANAGED, SYSTEM):
        model.upload(index)
    result = d3d9.replay(RESOURCES, events, frames_in_flight)
    assert len(result.by_frame) == model.frame + 1
    for axis, found in enumerate([result.by_resource, result.by_frame]):
        expected = collections.Counter()
        for key, amount in model.totals.items():
            expected[key[axis], key[2]] += amount
        for name in found.dtype.names:
            assert found[name].tolist() == [expected[at, name] for at in range(len(found))], name
