"""Descriptors from folders of textures and from tables. Heavy libraries load on first use."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from .catalog import Catalog, Problem
from .options import PathLike, ReadOptions

__all__ = ["Catalog", "Problem", "load", "scan"]


def load(
    *paths: PathLike,
    exclude: Iterable[PathLike] = (),
    transcode_target: int | str = "BC7_UNORM",
    columns: Mapping[str, str] | None = None,
    values: Mapping[str, Any] | None = None,
    record: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
) -> Catalog:
    """Reads folders, textures, source images and tables. It does not judge validity.

    Every texture, image and table row ends up in the catalog's `descs` or in its `problems`.

    Parameters
    ----------
    paths
        Files and folders. They may have wildcards.
    exclude
        Globs of names or paths to leave out.
    transcode_target
        The format that Basis Universal textures are sized as.
    columns
        For a field, the title of the table's column that holds it.
    values
        For a field that a table lacks or leaves blank, its value.
    record
        "RESOURCE_DESC1" or "RESOURCE_DESC", for files that are raw dumps of those.
    encoding
        The name of a Python codec, such as "cp1252", for text that is not Unicode.
    threads
        How many read texture headers. The default is one for each core.

    Raises
    ------
    FileNotFoundError
        If a path does not exist, or a wildcard matches nothing.
    """
    from .reading import Reading, catalog_of

    options = ReadOptions.checked(
        exclude, transcode_target, columns, values, record, encoding, threads
    )
    reading = Reading(paths, options)
    return catalog_of(list(reading.parts()), reading.tally)


def scan(*paths: PathLike, **options: Any) -> Iterator[Catalog]:
    """`load`, as catalogs of bounded size, for what is too large to hold at once.

    Parameters
    ----------
    paths, **options
        As for `load`.

    Returns
    -------
    Iterator[Catalog]
        Together they hold what `load` gives, in the same order. One may have only problems.

    Raises
    ------
    FileNotFoundError
        At once, if a path does not exist, or a wildcard matches nothing.

    Examples
    --------
    >>> sum(len(catalog) for catalog in scan("examples/content", exclude=["ui"]))
    5
    """
    from .reading import Reading

    return Reading(paths, ReadOptions.checked(**options)).catalogs()
