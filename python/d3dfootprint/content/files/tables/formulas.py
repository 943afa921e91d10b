"""Stops a spreadsheet from running text in our CSV as a formula.

Such text gets an apostrophe in front. Text that already looks escaped gets one too, so that
reading the file back can always remove exactly one.
"""

from typing import Any

import pyarrow.compute as pc

_FORMULA = r"'*\s*[=+\-@\t\r]"
_NUMBER = r"^[+-]\d+(\.\d+)?$"


def escape_formulas(texts: Any) -> Any:
    """Put an apostrophe before each text that a spreadsheet would run, except for numbers."""
    is_formula = pc.match_substring_regex(texts, f"^{_FORMULA}")
    if not pc.any(is_formula).as_py():
        return texts
    needs_escape = pc.and_not(is_formula, pc.match_substring_regex(texts, _NUMBER))
    return pc.if_else(needs_escape, pc.binary_join_element_wise("'", texts, ""), texts)


def unescape_formulas(texts: Any) -> Any:
    """Remove the apostrophes that `escape_formulas` added."""
    if not pc.any(pc.starts_with(texts, "'")).as_py():
        return texts
    is_escaped = pc.match_substring_regex(texts, f"^'{_FORMULA}")
    return pc.if_else(is_escaped, pc.utf8_slice_codeunits(texts, 1), texts)
