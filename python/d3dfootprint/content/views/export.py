"""What `analyze` says beside the table that it writes."""

from ...device import DEFAULT_DEVICE
from ..view_data import ExportData
from ..words import counted
from . import caveats, verdicts
from .blocks import Block, Text


def export_view(export: ExportData) -> list[Block]:
    """Return the verdict, and then any remarks."""
    blocks: list[Block] = [verdicts.verdict_sentence(export.failures, export.resources)]
    blocks += caveats.not_read(export.not_read)
    blocks += caveats.skipped_images(export.source_images)
    blocks += caveats.assumptions(export.assume)
    # The default GPU gets no remark, so that a plain run in a pipeline is silent.
    if export.device.gpu != DEFAULT_DEVICE.gpu:
        blocks += caveats.uncertain_models(export.unmeasured["gpus"])
        blocks += caveats.multisampled(export.unmeasured)
    if export.resources["invalid"]:
        resources = counted(export.resources["invalid"], "invalid resource")
        blocks.append(Text(f"Wrote {resources} with valid set to false and sizes of 0."))
    return blocks
