"""`d3dfootprint pack`."""

import argparse

import d3dfootprint as fp
from d3dfootprint.reports import counted

from .keywords import device_keywords, given
from .terminal import print_text, warn


def pack(options: argparse.Namespace) -> int:
    """Run the command, and return its exit status."""
    try:
        packed = fp.pack_files(
            *options.paths,
            output=options.output,
            device=_device_with_first_gpu(options),
            on_message=warn,
            **given(options, "manifest", "exclude"),
        )
    except fp.PackError:
        return 1  # on_message has already printed each problem
    subresource_count = sum(len(texture["footprints"]) for texture in packed.textures)
    contents = counted(subresource_count, "subresource")
    if not packed.is_one_file:
        contents += f" of {counted(len(packed.textures), 'texture')}"
    outputs = f"{options.output}, and {packed.manifest}"
    print_text(f"Wrote {contents} in {packed.total_bytes:,} bytes to {outputs}")
    return 0


def _device_with_first_gpu(options: argparse.Namespace) -> fp.Device:
    fields = device_keywords(options)
    if "gpu" in fields:
        fields["gpu"] = fields["gpu"][0]
    return fp.Device(**fields)
