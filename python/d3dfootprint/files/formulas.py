"""Keeping text from running as a formula when a spreadsheet opens our CSV.

Such text gets an apostrophe in front. So does text that looks as if it had been given one, which
makes the change reversible.
"""

from typing import Any

import pyarrow.compute as pc

_FORMULA = r"'*\s*[=+\-@\t\r]"
_NUMBER = r"^[+-]\d+(\.\d+)?$"


def escape_formulas(texts: Any) -> Any:
    is_formula = pc.match_substring_regex(texts, f"^{_FORMULA}")
    if not pc.any(is_formula).as_py():
        return texts
    needs_escape = pc.and_not(is_formula, pc.match_substring_regex(texts, _NUMBER))
    return pc.if_else(needs_escape, pc.binary_join_element_wise("'", texts, ""), texts)


def unescape_formulas(texts: Any) -> Any:
    if not pc.any(pc.starts_with(texts, "'")).as_py():
        return texts
    is_escaped = pc.match_substring_regex(texts, f"^'{_FORMULA}")
    return pc.if_else(is_escaped, pc.utf8_slice_codeunits(texts, 1), texts)
