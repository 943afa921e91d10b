"""Groups and rankings equal plain Python's, however the table is cut into batches."""

import unicodedata

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from d3dfootprint.content.reports import queries

NAME = st.text("ab/\\\u00e9e\u0301\u5ca9", max_size=5)


def batched(size, **columns):
    schema = pa.schema({"name": pa.string(), "bytes": pa.int64(), "is_wanted": pa.bool_()})
    schema = pa.schema(schema.field(name) for name in columns)
    return pa.Table.from_batches(pa.table(columns, schema).to_batches(size), schema)


@given(names=st.lists(NAME), size=st.integers(1, 5))
def test_grouping_by_folder(names, size):
    groups = queries.group_by_folder(batched(size, name=names)["name"])
    paths = [unicodedata.normalize("NFC", name.replace("\\", "/")) for name in names]
    expected = [path.rpartition("/")[0] or "." for path in paths]
    assert groups.key_of_each_row().to_pylist() == expected
    totals = queries.sum_by_group(groups, {"count": pa.repeat(1, len(names))}).to_pydict()
    assert sorted(zip(*totals.values(), strict=True)) == sorted(
        (key, expected.count(key)) for key in set(expected)
    )


@given(
    rows=st.lists(st.tuples(NAME, st.integers(0, 3), st.booleans())),
    count=st.none() | st.integers(1, 9),
    size=st.integers(1, 20),
)
def test_ranking(rows, count, size):
    names, sizes, wanted = ([row[at] for row in rows] for at in range(3))
    table = batched(size, name=names, bytes=sizes, is_wanted=wanted)
    found = queries.ranked(table, table["bytes"], count, table["is_wanted"]).to_pylist()
    expected = sorted((row for row in rows if row[2]), key=lambda row: (-row[1], row[0]))
    assert [tuple(row.values()) for row in found] == expected[:count]
