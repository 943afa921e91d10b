"""What the commands compute and say. Nothing here prints.

Functions such as `report` are in `d3dfootprint` itself. The names here are for writing your own
front end: the blocks that a result's `view()` returns, the values of options, and text helpers.
"""

from .content.messages import InputError, Message
from .content.reports.options import (
    FAILURES,
    KEYWORD_OF_OPTION,
    failure_kinds,
    parse_assignments,
    parse_positive,
)
from .content.views.blocks import Block, MoreRows, Table, Text
from .content.views.comment import error_comment
from .content.words import MEASURED_GPUS, MEASURES, bytes_text, counted, printable

__all__ = [
    "FAILURES",
    "KEYWORD_OF_OPTION",
    "MEASURED_GPUS",
    "MEASURES",
    "Block",
    "InputError",
    "Message",
    "MoreRows",
    "Table",
    "Text",
    "bytes_text",
    "counted",
    "error_comment",
    "failure_kinds",
    "parse_assignments",
    "parse_positive",
    "printable",
]
