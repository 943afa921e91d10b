"""What the commands work out and say. Nothing here prints.

The functions, such as `report`, are in `d3dfootprint` itself. These names are for a front end of
one's own: the blocks of a result's `view()`, the options' values, and the wording of figures.
"""

from .._words import counted, printable
from .blocks import Block, Table, Text
from .options import FAILURES, MEASURED_GPUS, MEASURES, failure_kinds
from .wording import bytes_text

__all__ = [
    "FAILURES",
    "MEASURED_GPUS",
    "MEASURES",
    "Block",
    "Table",
    "Text",
    "bytes_text",
    "counted",
    "failure_kinds",
    "printable",
]
