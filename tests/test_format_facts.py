import d3dfootprint as fp
from format_facts import format_facts
from outside import needs_shared, shared_rows


@needs_shared
def test_the_models_format_facts_match_the_reference_table():
    rows = shared_rows("reference/dxgi-formats.csv")
    assert len(rows) == len(fp.Format)
    for row in rows:
        facts = format_facts(fp.Format(int(row["value"])).name)
        assert facts == {name: int(row[name]) for name in facts}, row["name"]
