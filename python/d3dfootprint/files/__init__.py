"""Descriptors from folders of textures and from tables. Heavy libraries load on first use."""

from collections.abc import Iterable, Mapping
from typing import Any

from .catalog import Catalog, PathLike, Problem, ReadOptions

__all__ = ["Catalog", "Problem", "load"]


def load(
    *paths: PathLike,
    exclude: Iterable[str] = (),
    transcode_target: int | str = "BC7_UNORM",
    columns: Mapping[str, str] | None = None,
    values: Mapping[str, Any] | None = None,
    record: str | None = None,
    threads: int | None = None,
) -> Catalog:
    """Reads folders, DDS and KTX2 files, and tables. It does not judge validity: `validate` does.

    Every texture file and table row ends up in `descs` or in `problems`.

    exclude: globs of names to leave out.
    transcode_target: the format that Basis Universal textures are sized as.
    columns: for a field, the name of the table's column that holds it.
    values: for a field that a table lacks, its value.
    record: "RESOURCE_DESC1" or "RESOURCE_DESC", for files that are raw dumps of those.
    """
    from .sources import find_sources, gather

    options = ReadOptions.checked(exclude, transcode_target, columns, values, record, threads)
    return gather(find_sources(paths, options))
