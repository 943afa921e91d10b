"""The version of the rules that turn files into descriptors, and how a catalog's table carries it.

`analyze_arrow` of a catalog has the same columns as a baseline from 0.3.0, whose source images were
counted by other rules. A mark in the table's metadata tells them apart. Parquet keeps it too.
"""

from __future__ import annotations

import pyarrow as pa
import pyarrow.compute as pc

from ..._inputs.api import is_own_output
from ..arrow_columns import equals

#: Raise this whenever a change gives the same files other descriptors, or counts other files.
COUNTING_RULES = 1
RULES_COLUMN = "counting_rules"

_METADATA_KEY = b"d3dfootprint.counting_rules"


def marked_if_fresh(table: pa.Table) -> pa.Table:
    """Mark a catalog's table with today's rules, unless it has rows of a saved analysis."""
    if "pixels" not in table.column_names or is_own_output(table.column_names):
        return table
    return table.replace_schema_metadata({_METADATA_KEY: str(COUNTING_RULES).encode()})


def with_mark_as_column(table: pa.Table) -> pa.Table:
    """If `analyze_arrow` kept a table's mark, give it to the source images as a column."""
    version = (table.schema.metadata or {}).get(_METADATA_KEY)
    titles = table.column_names
    if version is None or not is_own_output(titles):
        return table
    if RULES_COLUMN in titles or titles.count("pixels") != 1:
        return table
    is_source_image = equals(table["pixels"], "assumed")
    no_version = pa.scalar(None, pa.string())
    cells = pc.if_else(is_source_image, pa.scalar(version.decode(errors="replace")), no_version)
    return table.append_column(RULES_COLUMN, cells)
