"""Names give the same groups and rankings as a numpy array and as an Arrow array."""

import collections
import unicodedata

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from d3dfootprint.reports import tables, texts

NAME = st.text("ab/\\\u00e9e\u0301\u5ca9", max_size=5)
each_kind = pytest.mark.parametrize(
    "column_of", [texts.texts_of, lambda names: pa.array(["", *names], pa.string())[1:]]
)


@each_kind
@given(names=st.lists(NAME))
def test_grouping_by_folder(column_of, names):
    keys, positions = tables.folder_keys(column_of(names), None)
    paths = [unicodedata.normalize("NFC", name.replace("\\", "/")) for name in names]
    expected = [path.rpartition("/")[0] or "." for path in paths]
    assert keys.take(positions).tolist() == expected
    assert keys.tolist() == list(collections.Counter(expected))


@each_kind
@given(names=st.lists(NAME))
def test_names_from_any_system_match(column_of, names):
    keys, positions = tables.text_keys(texts.with_forward_slashes(column_of(names)))
    expected = [unicodedata.normalize("NFC", name.replace("\\", "/")) for name in names]
    assert (keys.take(positions).tolist(), len(keys)) == (expected, len(set(expected)))


@each_kind
@given(rows=st.lists(st.tuples(st.integers(0, 3), NAME)), count=st.none() | st.integers(1, 9))
def test_ranking(column_of, rows, count):
    values = np.array([value for value, _ in rows], np.int64)
    ranked = tables.ranking(column_of([name for _, name in rows]), values, count)
    expected = sorted(rows, key=lambda row: (-row[0], row[1]))[:count]
    assert [rows[row] for row in ranked] == expected
