"""`d3dfootprint pack`."""

import argparse
import json
import os
from pathlib import Path
from typing import Any

import d3dfootprint as fp

from ..dtypes import Records, as_dict
from ..files.atomic import refuse_to_overwrite, replacing
from ..files.catalog import UnreadableError
from ..files.pixels import read_upload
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
        desc, is_cube, staging = read_upload(Path(options.file), device)
    except UnreadableError as error:
        warn(f"{options.file}: {error}")
        return 1
    except fp.InvalidDescriptorError as error:
        warn(f"{options.file}: {'; '.join(error.reasons)}")
        return 1

    manifest = _manifest(Path(options.file).name, desc, is_cube, device)
    with replacing(manifest_path) as manifest_file, replacing(options.output) as data_file:
        manifest_file.write(json.dumps(manifest, indent=1).encode() + b"\n")
        manifest_file.flush()  # so that a full disk stops both
        data_file.write(staging.data)
    subresources = counted(len(manifest["footprints"]), "subresource")
    say(f"Wrote {subresources} in {len(staging):,} bytes to {options.output}, and {manifest_path}")
    return 0


def _manifest(name: str, desc: Records, is_cube: bool, device: fp.Device) -> dict[str, Any]:
    footprints = fp.copyable_footprints(desc, device=device)
    return {
        "version": MANIFEST_VERSION,
        "source": printable(name),
        "desc": as_dict(desc),
        "format_name": fp.Format(int(desc["format"])).name,
        "is_cube": is_cube,
        "total_bytes": int(footprints.total_bytes[0]),
        "footprints": list(map(as_dict, footprints.rows)),
    }
