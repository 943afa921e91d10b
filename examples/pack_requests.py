"""Packs a folder's textures into upload requests of at most 1 MiB.

Usage: pack_requests.py FOLDER OUT
"""

import sys
from pathlib import Path

import d3dfootprint as fp

with open(sys.argv[2], "wb") as archive:
    for path in sorted(Path(sys.argv[1]).rglob("*")):
        if path.suffix.lower() in (".dds", ".ktx2"):
            texture = fp.read_texture(path)
            staging = fp.pack(texture.desc, texture.data)
            for request in fp.upload_requests(texture.desc, 1 << 20)[0]:
                print(path.name, archive.tell(), *request.item()[:7])
                archive.write(staging[request["offset"] :][: request["total_bytes"]])
