"""The commands that only call a function of the library, and print its result."""

from __future__ import annotations

import argparse
import os
import sys

import d3dfootprint as fp

from .config import with_config
from .keywords import report_keywords
from .suggestions import with_message_options
from .terminal import print_blocks, print_json, progress_bar, warn

_REPORT_AND_DIFF = ("budget", "measure", "assume", "depth", "top")
_ONLY_REPORT = ("max_size", "by", "html")
_ONLY_DIFF = ("max_growth",)


def report(options: argparse.Namespace) -> int:
    """Run `report`, and return its exit status."""
    keywords = report_keywords(options, *_REPORT_AND_DIFF, *_ONLY_REPORT)
    keywords = with_config(options.config, keywords, ignored_keys=_ONLY_DIFF)
    _refuse_to_overwrite_config(keywords.get("html"), options.config)
    with progress_bar() as advance:
        result = fp.report(options.paths, on_message=_on_message, on_progress=advance, **keywords)
    _print_result(result, options)
    return 0 if result.passed else 1


def diff(options: argparse.Namespace) -> int:
    """Run `diff`, and return its exit status."""
    keywords = report_keywords(options, *_REPORT_AND_DIFF, *_ONLY_DIFF)
    keywords = with_config(options.config, keywords, ignored_keys=_ONLY_REPORT)
    with progress_bar() as advance:
        result = fp.diff(
            options.old, options.new, on_message=_on_message, on_progress=advance, **keywords
        )
    _print_result(result, options)
    return 0 if result.passed else 1


def measured(options: argparse.Namespace) -> int:
    """Run `measured`, and return its exit status."""
    keywords = report_keywords(options, "by", "top")
    with progress_bar() as advance:
        result = fp.measured(options.paths, on_message=_on_message, on_progress=advance, **keywords)
    _print_result(result, options)
    return 0 if result.passed else 1


def analyze(options: argparse.Namespace) -> int:
    """Write the table of `export`, and return the exit status."""
    output = sys.stdout.buffer if options.output in (None, "-") else options.output
    # A baseline stores the content as it is. The config's limits, assumptions and GPUs are for
    # `diff`, which applies them to both sides later.
    ignored_keys = (*_REPORT_AND_DIFF, *_ONLY_REPORT, *_ONLY_DIFF, "fail_on", "gpu")
    keywords = with_config(options.config, report_keywords(options, "assume"), ignored_keys)
    _refuse_to_overwrite_config(options.output, options.config)
    with progress_bar() as advance:
        result = fp.export(
            options.paths, output, on_message=_on_message, on_progress=advance, **keywords
        )
    if options.gpu and len(set(options.gpu)) > 1:
        warn(f"note: the results are for the first GPU, {result.device.gpu}")
    _verdict, *remarks = result.view()
    print_blocks(remarks, to_stderr=True)
    return 0 if result.passed else 1


COMMANDS = {"report": report, "diff": diff, "measured": measured, "analyze": analyze}


def _refuse_to_overwrite_config(output: str | None, config: str | None) -> None:
    """The library protects every other input, but it never sees this one."""
    if output is None or config is None:
        return
    if os.path.exists(output) and os.path.samefile(output, config):
        raise ValueError(f"{output} is an input; write to another file")


def _on_message(message: str) -> None:
    warn(with_message_options(message))


def _print_result(result: fp.Report | fp.Diff | fp.Fit, options: argparse.Namespace) -> None:
    """Print a result in the form that the options ask for."""
    if options.json:
        print_json(result.to_dict())
    elif options.markdown:
        print(result.to_markdown(), end="")
    else:
        print_blocks(result.view())
