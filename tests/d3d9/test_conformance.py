import pytest

from d3dfootprint import d3d9
from outside import needs_shared, shared_cases


@needs_shared
@pytest.mark.parametrize("case", shared_cases("d3d9-cases.jsonl"))
def test_case(case):
    resource, lock = d3d9.resources(**case["resource"]), d3d9.locks(**case["lock"])
    result, findings = d3d9.analyze_locks(resource, lock), d3d9.validate_locks(resource, lock)
    assert result["keeps_contract"] != findings["is_error"].any()
    for name, expected in case["expect"].items():
        if expected == "FAILED":
            assert result["hresult"] >= 0x80000000
        elif name == "hresult":
            assert d3d9.HResult(int(result["hresult"])).name == expected
        else:
            found = result["keeps_contract" if name == "documented_valid" else name]
            assert found == expected, (name, d3d9.explain_locks(resource, lock))
