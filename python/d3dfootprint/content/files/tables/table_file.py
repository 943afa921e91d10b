"""What a table's parser is told about its file."""

from typing import NamedTuple

#: A file whose header is further in than this is not taken for a table, unless its path is given.
HEADER_SEARCH_BYTES = 1 << 20


class TableFile(NamedTuple):
    """A file that holds a table, or one part of a partitioned table."""

    #: What messages call it.
    name: str
    path: str
    #: Its first few bytes.
    start: bytes
    file_bytes: int
    #: Its path within a partitioned table. A subfolder such as `team=ui` is a column.
    inner_name: str = ""
