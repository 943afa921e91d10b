"""`d3dfootprint analyze`."""

import argparse
import sys

import d3dfootprint as fp

from .terminal import print_blocks, warn, watching
from .values import keywords


def run(options: argparse.Namespace) -> int:
    """Write the table, and return the exit status."""
    output = sys.stdout.buffer if options.output in (None, "-") else options.output
    with watching() as watchers:
        result = fp.export(options.paths, output, **keywords(options, "assume"), **watchers)
    if len(set(options.gpu or ())) > 1:
        warn(f"note: the results are for the first GPU, {result.device.gpu}")
    _verdict, *remarks = result.view()
    print_blocks(remarks, stderr=True)
    return int(not result.passed)
