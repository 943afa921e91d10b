"""What the gate may use of `_inputs`. It imports no other module of this package."""

from .batch import Batch, thread_count
from .binding import any_of
from .cells import read_cells
from .contiguous import contiguous
from .cubes import is_cube_mark, may_mark_cubes
from .descs import DESCS, ENUM_FIELDS, FIELDS, MULTIPLIERS, DescBinding, field_of, match_descs
from .fields import BAD, BLANK, Field
from .names import find_number, parse_integer
from .own_output import is_own_output, needs_no_other_columns
from .schema import Column
from .slices import CUBE_FACES
from .tables import NamedColumns, columns_of_rows, flattened, named_columns, simplify

__all__ = [
    "BAD",
    "BLANK",
    "CUBE_FACES",
    "DESCS",
    "ENUM_FIELDS",
    "FIELDS",
    "MULTIPLIERS",
    "Batch",
    "Column",
    "DescBinding",
    "Field",
    "NamedColumns",
    "any_of",
    "columns_of_rows",
    "contiguous",
    "field_of",
    "find_number",
    "flattened",
    "is_cube_mark",
    "is_own_output",
    "match_descs",
    "may_mark_cubes",
    "named_columns",
    "needs_no_other_columns",
    "parse_integer",
    "read_cells",
    "simplify",
    "thread_count",
]
