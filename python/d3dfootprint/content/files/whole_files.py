"""Telling a renamed texture, image or model from a package that only starts with one."""

import struct
from typing import BinaryIO

import numpy as np

from ...analysis import analyze
from ...device import DEFAULT_DEVICE, allowing_everything
from ...dtypes import RESOURCE_DESC1
from . import kinds
from .members import CHUNK_BYTES
from .probes import Probe
from .problems import READ_FAILURES

_LONGEST_DDS_HEADER_BYTES = 148
# The offset and length of the largest mip, which is the last thing in the file.
_KTX2_LARGEST_MIP = struct.Struct("<80xQQ")
_GLB_LENGTH = struct.Struct("<8xI")
# An empty chunk with its checksum.
_PNG_END = b"IEND\xae\x42\x60\x82"
_JPEG_END = b"\xff\xd9"


def is_one_whole_file(probe: Probe) -> bool:
    """Say whether a file is one DDS, KTX2, PNG, JPEG or GLB file, with nothing after it.

    If that is not certain, the answer is no.
    """
    try:
        return 0 < probe.file_bytes <= _first_file_bytes(probe)
    except (*READ_FAILURES, struct.error):
        return False


def _first_file_bytes(probe: Probe) -> int:
    """Return the length of the texture, image or model that a file starts with, or else 0."""
    if probe.is_ktx2:
        mip_offset, mip_bytes = _unpack_start(probe, _KTX2_LARGEST_MIP)
        return mip_offset + mip_bytes
    if probe.is_texture and not probe.why_no_desc:
        desc = np.frombuffer(probe.desc, RESOURCE_DESC1)
        device = allowing_everything(DEFAULT_DEVICE)
        summary = analyze(desc, device=device, on_invalid="zero")
        return _LONGEST_DDS_HEADER_BYTES + int(summary["texel_bytes"][0])
    if probe.start.startswith(kinds.GLB_MAGIC):
        return _unpack_start(probe, _GLB_LENGTH)[0]
    if kinds.is_png_or_jpeg(probe.start):
        end_mark = _PNG_END if probe.start.startswith(kinds.PNG_MAGIC) else _JPEG_END
        with probe.data().open() as stream:
            return _offset_after(end_mark, stream)
    return 0


def _unpack_start(probe: Probe, fields: struct.Struct) -> tuple[int, ...]:
    with probe.data().open() as stream:
        return fields.unpack(stream.read(fields.size))


def _offset_after(mark: bytes, stream: BinaryIO) -> int:
    """Return the offset just past the first `mark` in a stream, or 0 if there is none."""
    data = b""
    data_offset = 0
    while mark not in data:
        chunk = stream.read(CHUNK_BYTES)
        if not chunk:
            return 0
        kept = data[-len(mark) :]  # a mark may lie across two chunks
        data_offset += len(data) - len(kept)
        data = kept + chunk
    return data_offset + data.index(mark) + len(mark)
