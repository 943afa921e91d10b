"""Excluding an image by its label, which is the name that a model gives it.

A label is any text. Exporters often keep the name of the artist's file, so a PNG that ships may be
called `Body.psd`. The glob `*.psd` is meant for PSD files, and must not leave that image out.
"""

import re

from .globs import Globs
from .kinds import SUFFIXES_BY_CONTAINER

_EXTENSION = re.compile(r"\.[^./\\]+")


def excludes_label(
    exclude: Globs, model_name: str, label: str, container: str, prefix: str = ""
) -> bool:
    """Say whether `exclude` matches the name of an image in a model.

    `container` is the image's real type, such as "PNG", or is empty if that is not known.
    `prefix` is as for `Globs.matches`.
    """
    name = f"{model_name}/{label}"
    if not exclude.matches(name, prefix):
        return False
    if exclude.matches_in_full(name, prefix):
        return True

    true_suffixes = SUFFIXES_BY_CONTAINER.get(container, set())

    def blank_if_untrue(extension: re.Match[str]) -> str:
        # The dot stays, so that `Body.*` still matches.
        return extension[0] if extension[0].lower() in true_suffixes else "."

    return exclude.matches(f"{model_name}/{_EXTENSION.sub(blank_if_untrue, label)}", prefix)
