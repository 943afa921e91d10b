"""Fixtures for the tests of table files."""

import pytest

from d3dfootprint.content.files.tables import csv_reader, csv_windows, json_lines, reader


@pytest.fixture(params=["whole", "in pieces"])
def pieces(request, monkeypatch):
    """A large file is read a piece at a time. This makes a small one take that path too."""
    if request.param == "in pieces":
        monkeypatch.setattr(csv_reader, "MAX_CAPTION_ROWS", 3)
        monkeypatch.setattr(reader, "_LARGEST_HELD_BYTES", 0)
        monkeypatch.setattr(csv_windows, "WINDOW_CHARACTERS", 1)
        monkeypatch.setattr(json_lines, "_SMALLEST_BLOCK_CHARACTERS", 1)
