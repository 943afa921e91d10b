"""`d3dfootprint diff`."""

import argparse

import d3dfootprint as fp

from .terminal import print_result, watching
from .values import keywords

_OPTIONS = ("max_growth", "budget", "measure", "assume", "depth", "top")


def run(options: argparse.Namespace) -> int:
    """Run the command, and return its exit status."""
    with watching() as watchers:
        result = fp.diff(options.old, options.new, **keywords(options, *_OPTIONS), **watchers)
    return print_result(result, options)
