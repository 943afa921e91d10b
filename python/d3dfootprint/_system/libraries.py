"""The calculations need only numpy. A call that also needs pyarrow says so when it is missing."""


def require_pyarrow(purpose: str) -> None:
    """Raise ImportError unless pyarrow can be imported. `purpose` is the message's subject."""
    try:
        import pyarrow  # noqa: F401
    except ImportError as error:
        message = f"{purpose} needs pyarrow; install it with `pip install pyarrow`"
        raise ImportError(message, name="pyarrow") from error
