"""What a calculation does about bad rows."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
import numpy.typing as npt

OnInvalid = Literal["raise", "zero"]

_ROWS_EXPLAINED = 5


class InvalidDescriptorError(ValueError):
    """Raised when the input has bad rows, such as invalid descriptors or unknown format names.

    The message explains the first few. To get results for the other rows, pass `on_invalid="zero"`.

    Parameters
    ----------
    message
        The text of the error.
    indices
        The index of every bad row. An input with several axes is counted in the order of `ravel()`.
    reasons
        Why the first bad row is bad.

    Attributes
    ----------
    indices : numpy.ndarray
        The index of every bad row.
    reasons : list of str
        Why the first bad row is bad.

    Examples
    --------
    >>> try:
    ...     fp.analyze(fp.buffer([256, 0, 0]))
    ... except fp.InvalidDescriptorError as error:
    ...     print(error.indices, error.reasons)
    [1 2] ['width is 0, but must be at least 1']
    """

    def __init__(
        self, message: str, indices: npt.NDArray[np.intp], reasons: Sequence[str] = ()
    ) -> None:
        super().__init__(message)
        self.indices = indices
        self.reasons = list(reasons)

    def __reduce__(self) -> tuple[Any, ...]:
        """Keep `indices` and `reasons` when the error is pickled."""
        return type(self), (str(self), self.indices, self.reasons)


def should_raise(on_invalid: OnInvalid) -> bool:
    """Check an `on_invalid` argument, and return whether bad rows should raise an error."""
    if on_invalid not in ("raise", "zero"):
        raise ValueError(f'on_invalid is {on_invalid!r}, but must be "raise" or "zero"')
    return on_invalid == "raise"


def bad_rows_error(
    valid: npt.NDArray[np.bool_], reasons: Callable[[int], list[str]]
) -> InvalidDescriptorError:
    """Make the error for the rows that are not `valid`. `reasons` explains one row."""
    indices = np.flatnonzero(~valid)
    verb = "is" if len(indices) == 1 else "are"
    noun = "row" if valid.size == 1 else "rows"
    lines = [f"{len(indices)} of {valid.size} {noun} {verb} bad:"]
    for row in indices[:_ROWS_EXPLAINED].tolist():
        lines += [f"  row {row}: {reason}" for reason in reasons(row)]
    if len(indices) > _ROWS_EXPLAINED:
        lines.append(f"  and {len(indices) - _ROWS_EXPLAINED} more, listed in this error's indices")
    return InvalidDescriptorError("\n".join(lines), indices, reasons(int(indices[0])))
