"""A slow, obvious model of the answers for valid descriptors, estimates included."""

import math

import d3dfootprint as fp
from format_facts import format_facts
from gpu_models import nvidia_heap_bytes, nvidia_tail_bytes

F = fp.Format
STENCIL_FAMILIES, FEEDBACK = (19, 20, 21, 22, 44, 45, 46, 47), (189, 190)
# The planes of each planar format: (format, bytes a texel, width divisor, height divisor).
LUMA8, LUMA16 = (F.R8_TYPELESS, 1, 1, 1), (F.R16_TYPELESS, 2, 1, 1)
PLANES = {
    F.NV12: [LUMA8, (F.R8G8_TYPELESS, 2, 2, 2)],
    F.P010: [LUMA16, (F.R16G16_TYPELESS, 4, 2, 2)],
    F.P016: [LUMA16, (F.R16G16_TYPELESS, 4, 2, 2)],
    F.NV11: [LUMA8, (F.R8G8_TYPELESS, 2, 4, 1)],
    F.P208: [LUMA8, (F.R8G8_TYPELESS, 2, 2, 1)],
    F.V208: [LUMA8, (F.R8_TYPELESS, 1, 1, 2), (F.R8_TYPELESS, 1, 1, 2)],
    F.V408: [LUMA8, LUMA8, LUMA8],
} | {value: [(F.R32_TYPELESS, 4, 1, 1), LUMA8] for value in STENCIL_FAMILIES}


def cdiv(value, divisor):
    return -(-value // divisor)


def up(value, unit):
    return cdiv(value, unit) * unit


def as_dict(record):
    return dict(zip(record.dtype.names, record.item(), strict=True))


class Model:
    def __init__(self, desc, device):
        vars(self).update(as_dict(desc))
        self.device = device
        self.info = format_facts(F(self.format).name)
        self.is_buffer, self.is_volume = self.dimension == 1, self.dimension == 4
        self.depth = self.depth_or_array_size if self.is_volume else 1
        self.slices = 1 if self.is_volume else self.depth_or_array_size
        self.block = 4 if self.info["block_compressed"] else 1
        self.mips = self.mip_levels or max(self.width, self.height, self.depth).bit_length()

    def extent(self, mip):
        return tuple(max(1, side >> mip) for side in (self.width, self.height, self.depth))

    def subresources(self):
        planes, slices, mips = range(self.info["planes"]), range(self.slices), range(self.mips)
        return [(mip, index, plane) for plane in planes for index in slices for mip in mips]

    def footprints(self, first=0, count=None, base=0):
        """Return the footprint of each subresource, and their total bytes."""
        rows, total = [], 0
        for mip, array_slice, plane in self.subresources()[first:][:count]:
            width, height, depth = self.extent(mip)
            width, height = up(width, self.info["unit_width"]), up(height, self.info["unit_height"])
            if self.format in PLANES:
                luma_width = width
                format, texel_bytes, across, down = PLANES[self.format][plane]
                width, height = width // across, height // down
                row_size = width * texel_bytes
                span = luma_width if self.format == F.NV11 else row_size
                pitch = up(span, 512)
            else:
                format = self.format
                span = row_size = width // self.block * (self.info["bits"] or 8) // 8
                pitch = up(span, 256)
            start, num_rows = up(total, 512), height // self.block
            total = start + (num_rows * depth - 1) * pitch + span
            rows.append(
                dict(offset=base + start, format=format, width=width, height=height, depth=depth)
                | dict(row_pitch=pitch, num_rows=num_rows, row_size=row_size)
                | dict(mip=mip, array_slice=array_slice, plane=plane)
            )
        return rows, total

    def mip_bytes(self):
        sizes = [0] * self.mips
        for row in self.footprints()[0]:
            if row["array_slice"] == 0:
                sizes[row["mip"]] += row["row_size"] * row["num_rows"] * row["depth"]
        return [size * self.sample_count for size in sizes]

    def shape(self, tile_bytes):
        """Starts from the 8-bit shape, and halves one axis for each doubling of the bits."""
        bits = self.info["bits"]
        is_packed = self.info["unit_width"] != self.block
        is_planar_video = self.format in PLANES and self.info["video"]
        if self.is_buffer or is_planar_video or is_packed or self.format in FEEDBACK:
            return None
        if self.dimension == 2:
            return (4096 * 8 // bits, 1, 1) if tile_bytes == 4096 else None
        sides, axes = {
            (3, 4096): ([64, 64, 1], [1, 0, 1, 0]),
            (3, 65536): ([256, 256, 1], [1, 0, 1, 0]),
            (4, 4096): ([16, 16, 16], [2, 1, 0, 2]),
            (4, 65536): ([64, 32, 32], [0, 2, 1, 0]),
        }[self.dimension, tile_bytes]
        for axis in axes[: math.ceil(math.log2(bits / 8))]:
            sides[axis] //= 2
        divisors = {1: (1, 1), 2: (2, 1), 4: (2, 2), 8: (4, 2), 16: (4, 4)}.get(self.sample_count)
        if divisors is None:
            return None
        return sides[0] * self.block // divisors[0], sides[1] * self.block // divisors[1], sides[2]

    def tiles_across(self, mip, shape):
        return tuple(map(cdiv, self.extent(mip), shape))

    def small_tile_count(self):
        shape = self.shape(65536 if self.sample_count > 1 else 4096)
        return math.prod(self.tiles_across(0, shape)) if shape else 0

    def alignments(self):
        """Return the resolved alignment, and the smallest one that the resource may use."""
        is_msaa = self.sample_count > 1
        usual = 4194304 if is_msaa and self.layout == 0 else 65536
        eligible = usual
        if self.layout == 0 and is_msaa and 0 < self.small_tile_count() <= 64:
            eligible = 65536
        if (
            self.layout == 0
            and not (is_msaa or self.flags & 3)
            and 0 < self.small_tile_count() <= 16
        ):
            eligible = 4096
        resolved = self.alignment or usual
        if self.flags & 0x410 == 0x400:
            resolved = 256 if self.is_buffer else eligible
        if self.device.large_msaa_64kb_alignment and 1 < self.sample_count < 32:
            eligible = 65536
        return resolved, min(resolved, eligible)

    def tiling(self):
        """Return (tile shape, standard mips, rows, total tiles), or None if it cannot be tiled."""
        shape = (65536, 1, 1) if self.is_buffer else self.shape(65536)
        if shape is None or self.info["video"] or self.info["bits"] == 96 or self.format in PLANES:
            return None

        def is_standard(mip):
            pairs = zip(self.extent(mip), shape, strict=True)
            if self.device.tiled_tier == 1:
                return all(side % tile == 0 for side, tile in pairs)
            return all(side >= tile for side, tile in pairs)

        standard = 0
        while standard < self.mips and (self.is_buffer or is_standard(standard)):
            standard += 1
        rows, total, tail = [], 0, 0
        if standard < self.mips:
            (stored,) = self.stored_planes()
            tile = (shape[1] // self.block, shape[2])
            tail = cdiv(nvidia_tail_bytes(stored[standard:], self.sample_count, *tile), 65536)
        for _ in range(self.slices):
            for mip in range(standard):
                rows.append((*self.tiles_across(mip, shape), total))
                total += math.prod(self.tiles_across(mip, shape))
            rows += [(0, 0, 0, 0xFFFFFFFF)] * (self.mips - standard)
            total += tail
        return shape, standard, rows, total

    def stored_planes(self):
        """Return (columns, element bytes, rows, depth) for each mip of each separate plane."""
        width, height, bits = self.width, self.height, self.info["bits"]
        if self.format in FEEDBACK:
            width, height = cdiv(width, self.mip_region_width), cdiv(height, self.mip_region_height)
        unit = self.info["unit_width"]
        planes = [(None, bits // 8 * unit // self.block, unit, self.block)]
        if self.info["video"] and self.format in PLANES:
            planes = PLANES[self.format]
        return [
            [
                (cdiv(max(1, width >> mip), across), size, cdiv(max(1, height >> mip), down), depth)
                for mip in range(self.mips)
                for depth in [self.extent(mip)[2]]
            ]
            for _, size, across, down in planes
        ]

    def heap_bytes(self):
        """Return the heap size before it is rounded up to an alignment."""
        if self.is_buffer or self.layout == 1:
            return self.footprints()[1]
        if self.layout in (2, 3) and self.tiling():
            return self.tiling()[3] * 65536
        block_depth = 16 if self.alignments()[1] == 4096 else 1
        return sum(
            nvidia_heap_bytes(plane, self.sample_count, self.slices, self.flags & 7, block_depth)
            for plane in self.stored_planes()
        )

    def summary(self):
        shape, standard, _, tiles = self.tiling() or ((0, 0, 0), 0, [], 0)
        return {
            "valid": True,
            "resolved_mip_levels": self.mips,
            "resolved_alignment": self.alignments()[0],
            "min_alignment": self.alignments()[1],
            "subresource_count": len(self.subresources()),
            "small_tile_count": self.small_tile_count(),
            "tile_width": shape[0],
            "tile_height": shape[1],
            "tile_depth": shape[2],
            "standard_mips": standard,
            "packed_mips": self.mips - standard if tiles else 0,
            "tile_count": tiles,
            "texel_bytes": sum(self.mip_bytes()) * self.slices,
            "copyable_bytes": 0 if self.format in FEEDBACK else self.footprints()[1],
            "has_footprint": self.format not in FEEDBACK,
            "allocation_bytes": up(self.heap_bytes(), self.alignments()[0]),
            "min_allocation_bytes": up(self.heap_bytes(), self.alignments()[1]),
            "allocation_is_exact": self.is_buffer and self.flags & 0x410 != 0x400,
            "tile_count_is_exact": standard == self.mips or not tiles,
        }
