"""Stops a spreadsheet from running text in our CSV as a formula.

Such text gets an apostrophe in front. Text that already looks escaped gets one too, so that
reading the file back can always remove exactly one.
"""

import pyarrow as pa
import pyarrow.compute as pc

_FORMULA_START = r"'*\s*[=+\-@\t\r]"
_SIGNED_NUMBER = r"^[+-]\d+(\.\d+)?$"
_APOSTROPHE = "'"


def escape_formulas(texts: pa.StringArray) -> pa.StringArray:
    """Put an apostrophe before each text that a spreadsheet would run, except for numbers."""
    is_formula = pc.match_substring_regex(texts, f"^{_FORMULA_START}")
    if not is_formula.true_count:
        return texts
    is_number = pc.match_substring_regex(texts, _SIGNED_NUMBER)
    needs_escape = pc.and_not(is_formula, is_number)
    escaped = pc.utf8_replace_slice(texts, 0, 0, _APOSTROPHE)
    result: pa.StringArray = pc.if_else(needs_escape, escaped, texts)
    return result


def unescape_formulas(texts: pa.StringArray) -> pa.StringArray:
    """Remove the apostrophes that `escape_formulas` added."""
    if not pc.starts_with(texts, _APOSTROPHE).true_count:
        return texts
    is_escaped = pc.match_substring_regex(texts, f"^{_APOSTROPHE}{_FORMULA_START}")
    unescaped = pc.utf8_slice_codeunits(texts, 1)
    result: pa.StringArray = pc.if_else(is_escaped, unescaped, texts)
    return result
