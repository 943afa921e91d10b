// The rows of the ragged results, for one valid resource.
#pragma once

#include "d3d12/tiles.hpp"

namespace d3dfp {

struct MipRow {
  i64 width;
  i32 height;
  i32 depth;
  i64 texel_bytes;
};

// Up to `row_pitch` this is D3D12_PLACED_SUBRESOURCE_FOOTPRINT.
struct FootprintRow {
  i64 offset;
  u32 format;
  u32 width;
  u32 height;
  u32 depth;
  u32 row_pitch;
  u32 num_rows;
  u32 row_size;
  u16 array_slice;
  u8 mip;
  u8 plane;
};

struct TilingRow {
  u32 width_in_tiles;
  u32 height_in_tiles;
  u32 depth_in_tiles;
  u32 start_tile;
};
static_assert(sizeof(MipRow) == 24 && sizeof(FootprintRow) == 40 && sizeof(TilingRow) == 16);

constexpr void write_mip_rows(const Desc& desc, std::span<MipRow> rows) {
  for (u32 mip = 0; mip < rows.size(); ++mip) {
    const Extent size = mip_extent(desc, mip);
    rows[mip] = {static_cast<i64>(size.width), static_cast<i32>(size.height),
                 static_cast<i32>(size.depth), static_cast<i64>(mip_texel_bytes(desc, mip))};
  }
}

// The first subresource sits exactly at `base_offset`, which is neither aligned nor counted.
// Returns the total bytes.
constexpr u64 write_footprint_rows(const Desc& desc, u32 first_subresource, u64 base_offset,
                                   std::span<FootprintRow> rows) {
  u64 total_bytes = 0;
  for (u32 at = 0; at < rows.size(); ++at) {
    const auto [mip, array_slice, plane] = decompose_subresource(desc, first_subresource + at);
    const CopyLayout copy = copy_layout(desc, mip, plane);
    const u64 start = align_up(total_bytes, subresource_alignment);
    rows[at] = {.offset = static_cast<i64>(base_offset + start),
                .format = copy.format,
                .width = static_cast<u32>(copy.padded.width),
                .height = copy.padded.height,
                .depth = copy.padded.depth,
                .row_pitch = static_cast<u32>(copy.row_pitch),
                .num_rows = copy.num_rows,
                .row_size = static_cast<u32>(copy.row_size),
                .array_slice = static_cast<u16>(array_slice),
                .mip = static_cast<u8>(mip),
                .plane = static_cast<u8>(plane)};
    total_bytes = start + copy.bytes();
  }
  return total_bytes;
}

// Each slice holds its standard tiles and then its own tail, as D3D12_PACKED_MIP_INFO says.
constexpr void write_tiling_rows(const Desc& desc, const Device& device,
                                 std::span<TilingRow> rows) {
  const Tiling tiles = tiling(desc, device);
  u64 start_tile = 0;
  for (u32 at = 0; at < rows.size(); ++at) {
    const Subresource subresource = decompose_subresource(desc, at);
    if (subresource.mip == 0) {
      start_tile = subresource.array_slice * tiles.tiles_per_slice;
    }
    if (subresource.mip < tiles.standard_mips) {
      const Extent size = tiles.shape.cover(mip_extent(desc, subresource.mip));
      rows[at] = {static_cast<u32>(size.width), size.height, size.depth,
                  static_cast<u32>(start_tile)};
      start_tile += size.width * size.height * size.depth;
    } else {
      rows[at] = {0, 0, 0, packed_tile};
    }
  }
}

}  // namespace d3dfp
