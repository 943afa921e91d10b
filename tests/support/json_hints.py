"""Following the advice that comes with a refusal of nested JSON."""

import re
import shlex

import d3dfootprint as fp


def load_as_advised(path, **options):
    """Gives the catalog, and the `rows` that it took."""
    catalog = fp.load(path, **options)
    for problem in catalog.problems:
        if advice := re.search("to read them, give (--rows .*)", problem.message):
            assert (len(catalog), len(catalog.problems), problem.has_unknown_names) == (0, 1, True)
            rows = shlex.split(advice[1])[1::2]
            return fp.load(path, rows=rows, **options), rows
    return catalog, []
