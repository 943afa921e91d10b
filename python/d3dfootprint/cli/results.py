"""The commands that only call the function of the same name, and print its result."""

import argparse
import sys

import d3dfootprint as fp

from .config import with_config
from .terminal import print_blocks, print_result, warn, watching
from .values import keywords

_GATE_OPTIONS = ("budget", "measure", "assume", "depth", "top")
_ONLY_REPORT, _ONLY_DIFF = ("max_size", "by", "html"), ("max_growth",)


def report(options: argparse.Namespace) -> int:
    """Run `report`, and return its exit status."""
    given = keywords(options, *_GATE_OPTIONS, *_ONLY_REPORT)
    given = with_config(options.config, given, ignored=_ONLY_DIFF)
    with watching() as watchers:
        result = fp.report(options.paths, **given, **watchers)
    return print_result(result, options)


def diff(options: argparse.Namespace) -> int:
    """Run `diff`, and return its exit status."""
    given = keywords(options, *_GATE_OPTIONS, *_ONLY_DIFF)
    given = with_config(options.config, given, ignored=_ONLY_REPORT)
    with watching() as watchers:
        result = fp.diff(options.old, options.new, **given, **watchers)
    return print_result(result, options)


def measured(options: argparse.Namespace) -> int:
    """Run `measured`, and return its exit status."""
    with watching() as watchers:
        result = fp.measured(options.paths, **keywords(options, "by", "top"), **watchers)
    return print_result(result, options)


def analyze(options: argparse.Namespace) -> int:
    """Write the table of `export`, and return the exit status."""
    output = sys.stdout.buffer if options.output in (None, "-") else options.output
    # A baseline is read as the content is, and `diff` applies all the rest to both sides.
    ignored = (*_GATE_OPTIONS, *_ONLY_REPORT, *_ONLY_DIFF, "fail_on", "gpu")
    given = with_config(options.config, keywords(options, "assume"), ignored)
    with watching() as watchers:
        result = fp.export(options.paths, output, **given, **watchers)
    if len(set(options.gpu or ())) > 1:
        warn(f"note: the results are for the first GPU, {result.device.gpu}")
    _verdict, *remarks = result.view()
    print_blocks(remarks, stderr=True)
    return int(not result.passed)
