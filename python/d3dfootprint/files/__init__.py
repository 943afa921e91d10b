"""Reads descriptors from folders of textures and from tables. Large libraries load on first use."""

from __future__ import annotations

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
    """Read descriptors from folders, textures, source images and tables.

    Every texture, image and table row ends up either in the catalog's `descs` or in its `problems`.
    Descriptors are not checked for validity; `validate` does that.

    Parameters
    ----------
    *paths
        Files and folders. They may contain wildcards.
    exclude
        Patterns of names or paths to leave out, such as "ui" or "*.png".
    transcode_target
        The format that Basis Universal textures will be transcoded to, which sets their size.
    columns
        Maps a field to the title of the table column that holds it, as in `{"width": "SizeX"}`.
    values
        Maps a field to the value to use where a table has no column for it, or a blank cell.
    record
        "RESOURCE_DESC1" or "RESOURCE_DESC", to read files that are raw arrays of that struct.
    encoding
        The name of a Python codec, such as "cp1252", for text files that are not Unicode.
    threads
        The maximum number of threads that read texture headers. The default is one for each core.

    Returns
    -------
    Catalog
        The names, descriptors and extra columns, and a problem for whatever could not be read.

    Raises
    ------
    FileNotFoundError
        If a path does not exist, or a wildcard matches nothing.
    ValueError
        If an option's value is not valid.

    Examples
    --------
    >>> fp.load("examples/content", exclude=["ui"])
    <Catalog: 5 resources, 0 problems>
    """
    from .reading import Reading, catalog_of

    options = ReadOptions.checked(
        exclude, transcode_target, columns, values, record, encoding, threads
    )
    reading = Reading(paths, options)
    return catalog_of(list(reading.parts()), reading.tally)


def scan(*paths: PathLike, **options: Any) -> Iterator[Catalog]:
    """Read like `load`, but a part at a time, for input that is too large for memory.

    Parameters
    ----------
    *paths
        Files and folders, as for `load`.
    **options
        Any of the options of `load`.

    Returns
    -------
    Iterator[Catalog]
        Together the catalogs hold what `load` would give, in the same order. Some may have only
        problems.

    Raises
    ------
    FileNotFoundError
        If a path does not exist, or a wildcard matches nothing. This is raised by the call itself,
        before any iteration.
    ValueError
        If an option's value is not valid.
    TypeError
        If there is no such option.

    Examples
    --------
    >>> sum(len(catalog) for catalog in fp.scan("examples/content", exclude=["ui"]))
    5
    """
    from .reading import Reading

    return Reading(paths, ReadOptions.checked(**options)).catalogs()
