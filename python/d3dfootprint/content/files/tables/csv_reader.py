"""Reads CSV and TSV as people save them: with captions, sections and uneven rows."""

import csv
from collections.abc import Iterator
from typing import TextIO

from ..found import UnreadableError
from ..options import ReadOptions
from .csv_grid import Grid
from .csv_headers import RoleOf, find_layout
from .csv_rows import SectionReader
from .csv_sections import split_at_headers
from .csv_windows import MAX_ROW_CHARACTERS, ROW_TOO_LONG, read_windows
from .raw_rows import RawRows
from .table_file import TableFile
from .text import open_text

MAX_BYTES = 4 << 30
MAX_CAPTION_ROWS = 100
MAX_SECTIONS = 1000


def read_csv(file: TableFile, options: ReadOptions) -> Iterator[RawRows]:
    """Yield the file's rows in parts. The rows of one part are all under the same header."""
    # Raise the csv module's limit well above ours, so that a long row gets our message.
    csv.field_size_limit(max(csv.field_size_limit(), 4 * MAX_ROW_CHARACTERS))
    try:
        with open_text(file, options, MAX_BYTES) as text:
            yield from _read_sections(text, options.role_of)
    except csv.Error as error:
        raise UnreadableError(f"the file is not a table: {error}") from None


def _read_sections(text: TextIO, role_of: RoleOf) -> Iterator[RawRows]:
    first_lines = _read_first_lines(text)
    layout = find_layout(first_lines, role_of)
    text_after_header = "".join(first_lines[layout.header_end_line :])

    first_section = SectionReader(layout.header, layout, role_of)
    section = first_section
    section_count = 1
    # These are reported with the first part.
    rows_above_header = layout.rows_above_header
    has_yielded = False

    for window in read_windows(text, text_after_header, layout):
        for header, grid, uneven_rows in split_at_headers(window, role_of):
            if header is not None:
                next_section = SectionReader(header, layout, role_of)
                if next_section.titles != section.titles:
                    section = next_section
                    section_count += 1
            if section_count > MAX_SECTIONS:
                raise UnreadableError(f"it has more than the limit of {MAX_SECTIONS} sections")
            if len(grid.numbers) or uneven_rows or rows_above_header:
                yield section.read(grid, uneven_rows, rows_above_header)
                rows_above_header = []
                has_yielded = True

    if not has_yielded:  # a table with no rows still has columns
        yield first_section.read(Grid.empty(), {}, [])


def _read_first_lines(text: TextIO) -> list[str]:
    """Read enough lines to hold the captions, the header and some rows under it."""
    lines = []
    for _ in range(2 * MAX_CAPTION_ROWS):
        # Allow for a line end of two characters, and for one character over the limit.
        line = text.readline(MAX_ROW_CHARACTERS + 3)
        if not line:
            break
        if len(line.rstrip("\r\n")) > MAX_ROW_CHARACTERS:
            raise UnreadableError(ROW_TOO_LONG)
        lines.append(line)
    return lines
