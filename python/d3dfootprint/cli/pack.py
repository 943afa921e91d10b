"""`d3dfootprint pack`."""

import argparse

import d3dfootprint as fp
from d3dfootprint.reports import counted

from .parser import device_of
from .terminal import say, warn


def run(options: argparse.Namespace) -> int:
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
        return 1  # each problem has been printed
    what = counted(sum(len(entry["footprints"]) for entry in packed.textures), "subresource")
    if not packed.is_one_file:
        what += f" of {counted(len(packed.textures), 'texture')}"
    say(f"Wrote {what} in {packed.total_bytes:,} bytes to {options.output}, and {packed.manifest}")
    return 0
