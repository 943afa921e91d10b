"""Results are signed and wide, so that arithmetic on them does not wrap."""

import numpy as np
import pytest

from d3dfootprint import d3d9

BUFFER = d3d9.resources("VERTEXBUFFER", "VERTEXDATA", 64)
REPLAYED = d3d9.replay(BUFFER, d3d9.events(["draw", "lock"]))
RESULTS = {
    "analyze_locks": d3d9.analyze_locks(BUFFER, d3d9.locks()),
    "conversions": d3d9.conversions(BUFFER),
    "findings": REPLAYED.findings,
    "by_resource": REPLAYED.by_resource,
    "by_frame": REPLAYED.by_frame,
}


@pytest.mark.parametrize("result", RESULTS.values(), ids=RESULTS)
def test_numbers_are_signed_and_wide_with_no_padding(result):
    fields = {name: result.dtype[name] for name in result.dtype.names}
    assert sum(kind.itemsize for kind in fields.values()) == result.dtype.itemsize
    for name, kind in fields.items():
        if name.endswith(("_bytes", "pitch", "offset", "_begin", "_end")):
            assert kind == np.int64, name
        else:
            assert kind in (np.int32, np.int64, np.bool_, "S4"), name


def test_the_named_dtypes_are_those_of_the_results():
    found = [RESULTS[name].dtype for name in ("analyze_locks", "conversions", "by_frame")]
    assert found == [d3d9.LOCK_RESULT, d3d9.CONVERSION, d3d9.TOTALS]


def test_arithmetic_does_not_wrap():
    cube = d3d9.resources("CUBETEXTURE", "A32B32G32R32F", 16384, levels=0, pool="MANAGED")
    result = d3d9.analyze_locks(cube, d3d9.locks(face=[5]))
    assert (result["staging_row_pitch"] * result["staging_num_rows"]).tolist() == [2**32]
    assert (result["subresource"] * 100).tolist() == [7500]
    assert (result["staging_depth"] - result["staging_width"]).tolist() == [-16383]


def test_a_failure_equals_its_hresult():
    results = d3d9.analyze_locks(BUFFER, d3d9.locks(level=[0, 1]))
    assert results["hresult"].tolist() == [d3d9.HResult.D3D_OK, d3d9.HResult.D3DERR_INVALIDCALL]
