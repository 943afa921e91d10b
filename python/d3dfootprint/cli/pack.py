"""`d3dfootprint pack`."""

import argparse

import d3dfootprint as fp
from d3dfootprint.reports import counted

from .terminal import say, warn
from .values import device_of


def pack(options: argparse.Namespace) -> int:
    """Run the command, and return its exit status."""
    try:
        packed = fp.pack_files(
            *options.paths,
            output=options.output,
            manifest=options.manifest,
            exclude=options.exclude or (),
            device=device_of(options),
            on_message=warn,
        )
    except fp.PackError:
        return 1  # on_message has already printed each problem
    what = counted(sum(len(entry["footprints"]) for entry in packed.textures), "subresource")
    if not packed.is_one_file:
        what += f" of {counted(len(packed.textures), 'texture')}"
    say(f"Wrote {what} in {packed.total_bytes:,} bytes to {options.output}, and {packed.manifest}")
    return 0
