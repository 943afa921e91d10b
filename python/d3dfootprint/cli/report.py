"""`d3dfootprint report`."""

import argparse

import d3dfootprint as fp

from .terminal import print_result, watching
from .values import keywords

_OPTIONS = ("budget", "measure", "assume", "max_size", "by", "depth", "top", "html")


def run(options: argparse.Namespace) -> int:
    """Run the command, and return its exit status."""
    with watching() as watchers:
        result = fp.report(options.paths, **keywords(options, *_OPTIONS), **watchers)
    return print_result(result, options)
