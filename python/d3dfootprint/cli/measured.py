"""`d3dfootprint measured`."""

import argparse

import d3dfootprint as fp

from .terminal import print_result, watching
from .values import keywords


def run(options: argparse.Namespace) -> int:
    """Run the command, and return its exit status."""
    with watching() as watchers:
        result = fp.measured(options.paths, **keywords(options, "by", "top"), **watchers)
    return print_result(result, options)
