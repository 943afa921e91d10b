"""Where the package keeps the C library and its headers."""

import sys
from pathlib import Path

from . import _core

# An editable install keeps what it builds apart from the Python files, so look beside the core.
_BUILT_FILES = Path(_core.__file__).parent
_LIBRARY_NAMES = {"win32": "d3dfootprint.dll", "darwin": "libd3dfootprint.dylib"}


def get_include() -> str:
    """Return the folder of the C and C++ headers, for a compiler's include path.

    Returns
    -------
    str
        The folder that holds d3dfootprint.h.

    Examples
    --------
    >>> import os
    >>> "d3dfootprint.h" in os.listdir(fp.get_include())
    True
    """
    return str(_BUILT_FILES / "include")


def get_library() -> str:
    """Return the path of the shared C library, for ctypes, numba, C# or Rust.

    Returns
    -------
    str
        The library that d3dfootprint.h declares. It does not need Python.

    Examples
    --------
    >>> import ctypes
    >>> library = ctypes.CDLL(fp.get_library())
    >>> library.d3dfp_format_name.restype = ctypes.c_char_p
    >>> library.d3dfp_format_name(98)
    b'BC7_UNORM'
    """
    name = _LIBRARY_NAMES.get(sys.platform, "libd3dfootprint.so")
    return str(_BUILT_FILES / "lib" / name)
