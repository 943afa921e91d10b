"""What `analyze` says beside the table that it writes."""

from ...device import DEFAULT_DEVICE
from ..words import Json, counted
from . import caveats, verdicts
from .blocks import Block, Text


def export_view(export: Json) -> list[Block]:
    """Return the verdict, and then any remarks."""
    body = [*caveats.images(export["source_images"]), *caveats.assumed(export["assume"])]
    if export["device"]["gpu"] != DEFAULT_DEVICE.gpu:  # so that a plain run in a pipeline is silent
        body += [*caveats.models(export["unmeasured"]["gpus"]), *caveats.msaa(export["unmeasured"])]
    if count := export["resources"]["invalid"]:
        resources = counted(count, "invalid resource")
        body.append(Text(f"Wrote {resources} with valid set to false and sizes of 0."))
    return [
        verdicts.verdict(export, export["resources"]),
        *caveats.not_read(export["not_read"]),
        *body,
    ]
