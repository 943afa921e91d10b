"""`d3dfootprint pack`."""

import argparse
import json
import os
from pathlib import Path
from typing import Any

import d3dfootprint as fp

from ..dtypes import as_dict
from ..files.atomic import refuse_to_overwrite, write_files
from ..files.catalog import UnreadableError
from ..files.pixels import Upload, read_upload
from ..reports.wording import counted
from .parser import device_of
from .terminal import printable, say, warn

#: Rises when a key is removed or changes its meaning.
MANIFEST_VERSION = 1


def run(options: argparse.Namespace) -> int:
    device, manifest_path = device_of(options), options.manifest or f"{options.output}.json"
    os.stat(options.file)
    if Path(manifest_path).resolve() == Path(options.output).resolve():
        raise ValueError("the manifest and the output must be different files")
    for output in (options.output, manifest_path):
        refuse_to_overwrite(output, [options.file])
    try:
        upload = read_upload(Path(options.file), device)
    except UnreadableError as error:
        warn(f"{options.file}: {error}")
        return 1
    except fp.InvalidDescriptorError as error:
        warn(f"{options.file}: {'; '.join(error.reasons)}")
        return 1

    manifest = _manifest(Path(options.file).name, upload, device)
    text = json.dumps(manifest, indent=1).encode() + b"\n"
    write_files(
        {
            options.output: lambda file: file.write(upload.staging.data),
            manifest_path: lambda file: file.write(text),
        }
    )
    subresources, size_bytes = (
        counted(len(manifest["footprints"]), "subresource"),
        len(upload.staging),
    )
    say(f"Wrote {subresources} in {size_bytes:,} bytes to {options.output}, and {manifest_path}")
    if not "rdi".startswith(upload.orientation or ""):
        warn(f"note: the pixels are as stored, in the orientation {upload.orientation!r}, not 'rd'")
    if upload.swizzle not in (None, "rgba"):
        warn(f"note: the pixels are as stored, and their view needs the swizzle {upload.swizzle!r}")
    return 0


def _manifest(name: str, upload: Upload, device: fp.Device) -> dict[str, Any]:
    desc = upload.desc
    footprints = fp.copyable_footprints(desc, device=device)
    return {
        "version": MANIFEST_VERSION,
        "source": printable(name),
        "desc": as_dict(desc),
        "format_name": fp.Format(int(desc["format"])).name,
        "is_cube": upload.is_cube,
        "orientation": upload.orientation,
        "swizzle": upload.swizzle,
        "total_bytes": int(footprints.total_bytes[0]),
        "footprints": list(map(as_dict, footprints.rows)),
    }
