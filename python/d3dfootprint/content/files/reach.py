"""Telling whether a file is part of what some paths hold, even if it is excluded or not read."""

import contextlib
import os
from collections.abc import Hashable, Iterable, Iterator, Sequence
from pathlib import Path

from .file_types import FileType, file_type_of
from .globs import Globs
from .probes import Probe, probe_files
from .problems import READ_FAILURES
from .walk import Root, Start, identity, walk


def is_inside(path: str, folders: Iterable[Hashable]) -> bool:
    """Say whether a file lies at any depth under one of some folders, given by their identities."""
    parents = {*Path(os.path.abspath(path)).parents, *Path(path).resolve().parents}
    return not identities_of(parents).isdisjoint(folders)


def is_reached_from(path: str, inputs: Sequence[str]) -> bool:
    """Say whether some files and folders lead to a file: directly, by a link, or by a model's URI.

    This searches them afresh, with nothing excluded, so keep it for when the answer matters.
    """
    if is_inside(path, identities_of(inputs)):
        return True
    starts = [Start(os.path.basename(each), each) for each in inputs if os.path.exists(each)]
    (listing,), searched_folders = walk([Root("", starts, Globs([]))])
    if is_inside(path, searched_folders):
        return True

    reached = [file.path for file in listing.files]
    for probe in probe_files(listing.files, threads=0):
        if file_type_of(probe) is FileType.MODEL:
            reached += _paths_in_model(probe)
    return identity(path) in identities_of(reached)


def identities_of(paths: Iterable[str | Path]) -> set[Hashable]:
    """Return the identity of each path that exists."""
    identities = set()
    for path in paths:
        with contextlib.suppress(OSError):
            identities.add(identity(path))
    return identities


def _paths_in_model(model: Probe) -> Iterator[str]:
    """Yield the path of each buffer and image that a model names, whether it is used or not."""
    # Most runs meet no model, and start sooner without these.
    from .gltf import read_uris
    from .model_uris import FileFinder, is_data_uri

    finder = FileFinder([])
    uris = []
    with contextlib.suppress(*READ_FAILURES), model.data().open() as stream:
        uris = read_uris(stream, model.file_bytes)
    for uri in uris:
        if not is_data_uri(uri):
            with contextlib.suppress(*READ_FAILURES):
                yield finder.find(model.file, uri).path
