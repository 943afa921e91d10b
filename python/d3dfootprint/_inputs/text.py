"""Makes any Python string fit for Arrow and for printing."""


def printable_name(name: str) -> str:
    """Escape any bytes in a file name that are not valid UTF-8."""
    return name.encode(errors="backslashreplace").decode()
