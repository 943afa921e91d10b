"""The few operations that reports need on a column of text.

A table's names are an Arrow array, which is fast for millions of rows. A folder's names are a numpy
array of `str`, because importing Arrow would take longer than the whole report. Both kinds have
`take`, `tolist` and slices, and this module does the rest.
"""

import heapq
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

#: A numpy array of `str` objects, or an Arrow string array.
Texts = Any
Indices = npt.NDArray[np.integer[Any]]
Mask = npt.NDArray[np.bool_]
#: A column's distinct values, and each row's position among them.
Keys = tuple[Texts, Indices]

_ALL_BUT_SLASHES = bytes(set(range(256)) - set(b"/\\"))


def texts_of(strings: Iterable[str]) -> Texts:
    """Make a column of some strings."""
    return np.fromiter(strings, object)


def concatenated(columns: Sequence[Any]) -> Any:
    """Join columns end to end. The result is an Arrow array if any of them is one."""
    if all(isinstance(column, np.ndarray) for column in columns):
        return np.concatenate(columns)
    import pyarrow as pa

    return pa.concat_arrays(
        [pa.array(each, pa.string()) if isinstance(each, np.ndarray) else each for each in columns]
    )


def equals(cells: Any, text: str) -> Mask:
    """Say which cells are this text. They may be of any type, and may be null."""
    if isinstance(cells, np.ndarray):
        return np.asarray(cells == text)
    import pyarrow.compute as pc

    from ..files.arrow_columns import as_text

    return np.asarray(pc.equal(as_text(cells), text).fill_null(False))


def encoded(texts: Texts) -> Keys:
    """Return the distinct texts, in order of first appearance, and each row's position."""
    if isinstance(texts, np.ndarray):
        seen: dict[str, int] = {}
        positions = [seen.setdefault(text, len(seen)) for text in texts.tolist()]
        return texts_of(seen), np.array(positions, np.intp)
    found = texts.dictionary_encode()
    return found.dictionary, found.indices.to_numpy()


def first_in_order(texts: Texts, count: int) -> Indices:
    """Return the rows of the `count` texts that sort first, in that order."""
    if isinstance(texts, np.ndarray):
        return np.array(heapq.nsmallest(count, range(len(texts)), texts.item), np.intp)
    import pyarrow as pa
    import pyarrow.compute as pc

    if count >= len(texts):
        return np.asarray(pc.sort_indices(texts), np.intp)
    table = pa.table({"text": texts, "row": np.arange(len(texts))})  # the row breaks a tie
    return np.asarray(pc.bottom_k_unstable(table, count, ["text", "row"]), np.intp)


def up_to_last_slash(texts: Texts) -> Texts:
    """Cut each text after its last slash or backslash. With neither, nothing is left."""
    if isinstance(texts, np.ndarray):
        return texts_of(each[: max(each.rfind("/"), each.rfind("\\")) + 1] for each in texts)
    import pyarrow.compute as pc

    return pc.ascii_rtrim(texts, _ALL_BUT_SLASHES)


def with_forward_slashes(texts: Texts) -> Texts:
    """Replace each backslash, so that names from Windows match those from elsewhere."""
    if isinstance(texts, np.ndarray):
        return texts_of(text.replace("\\", "/") for text in texts)
    import pyarrow.compute as pc

    has_backslash = len(texts) and (np.frombuffer(texts.buffers()[2], np.uint8) == ord("\\")).any()
    return pc.replace_substring(texts, "\\", "/") if has_backslash else texts


def composed(texts: Texts) -> Texts:
    """Write each accented letter as one character, so that names from macOS match others."""
    if isinstance(texts, np.ndarray):
        return texts_of(unicodedata.normalize("NFC", text) for text in texts.tolist())
    import pyarrow as pa
    import pyarrow.compute as pc

    may_change = pc.invert(pc.string_is_ascii(texts))
    if not may_change.true_count:
        return texts
    changed = composed(texts_of(texts.filter(may_change).to_pylist()))
    return pc.replace_with_mask(texts, may_change, pa.array(changed, texts.type))
