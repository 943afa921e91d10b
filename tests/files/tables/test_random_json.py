"""Resources nested at random in a JSON document are each counted once, or are in a problem."""

import itertools
import json
import re

import hypothesis
from hypothesis import strategies as st

from json_hints import load_as_advised
from table_files import counts

BUFFER = {"dimension": "BUFFER", "width": 9}
TEXTURE = {"width": 9, "height": 8, "format": "R8", "mips": 1}
RESOURCES = [BUFFER, TEXTURE, {"Desc": BUFFER}]
METADATA = [{}, {"version": 3}, {"format": "v2"}]
PLAIN_KEYS = ["a", "textures", "columns"]
KEYS_LIKE_FIELDS = ["depth", "layers", "cube", "data"]


def documents(keys, bases):
    """Lists and objects of resources. An object is one of `bases`, with more under some `keys`."""

    def groups_of(members):
        around = st.sampled_from(bases)
        inner = st.dictionaries(st.sampled_from(keys), members, min_size=1)
        return st.lists(members, min_size=1, max_size=3) | st.builds(dict.__or__, around, inner)

    return st.recursive(st.sampled_from(RESOURCES), groups_of, max_leaves=8)


def save_with_distinct_widths(document, path):
    """Save a document whose resources have the widths 1, 2, 3 and so on. Return those."""
    numbers = itertools.count(1)
    text = re.sub(r'"width": 9', lambda _: f'"width": {next(numbers)}', json.dumps(document))
    path.write_text(text)
    return list(range(1, next(numbers)))


@hypothesis.given(document=documents(PLAIN_KEYS, RESOURCES))
def test_resources_inside_resources_are_each_counted_once(document, tmp_path):
    widths = save_with_distinct_widths(document, tmp_path / "t.json")
    catalog, _ = load_as_advised(tmp_path / "t.json")
    assert sorted(catalog.descs["width"].tolist()) == widths


@hypothesis.given(document=documents(PLAIN_KEYS + KEYS_LIKE_FIELDS, METADATA + RESOURCES))
def test_any_resource_is_counted_once_or_is_in_a_problem(document, tmp_path):
    widths = save_with_distinct_widths(document, tmp_path / "t.json")
    catalog, _ = load_as_advised(tmp_path / "t.json")
    counted = catalog.descs["width"].tolist()
    assert len(set(counted)) == len(counted)
    assert sum(counts(catalog)) >= len(widths)
