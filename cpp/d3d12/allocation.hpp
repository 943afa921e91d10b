// GetResourceAllocationInfo: exact for a buffer, and an estimate for a texture.
//
// The estimate models a block-linear layout. Memory is a grid of sectors, 64 bytes wide and 8 rows
// high, and every mip takes whole sectors. Mip 0 also takes whole bands of rows, which grow with
// the texture so that they never add more than a quarter. docs/accuracy.md has the error.
#pragma once

#include "d3d12/tiles.hpp"

namespace d3dfp {

inline constexpr u32 sector_width_bytes = 64, sector_rows = 8, max_band_rows = 128;

constexpr u32 band_rows(u32 rows) {
  return std::clamp(std::bit_floor(rows) / 4, sector_rows, max_band_rows);
}

constexpr u64 block_linear_bytes(const Desc& desc, u32 mip, u32 plane) {
  const CopyLayout image = copy_layout(desc, mip, plane);
  u64 rows = image.num_rows;
  if (desc.dimension != dimension::texture1d) {
    rows = align_up(rows, mip == 0 ? band_rows(image.num_rows) : sector_rows);
  }
  return align_up(image.row_size * desc.sample_count, sector_width_bytes) * rows *
         image.padded.depth;
}

// A descriptor whose copy layout has the bytes that the driver stores.
constexpr Desc as_stored(Desc desc) {
  const Format& format = format_of(desc.format);
  if (format.has(trait::feedback)) {
    // Width and Height are those of the tracked texture; the map has a texel per mip region.
    desc.mip_levels = static_cast<u16>(resolved_mip_levels(desc));
    desc.width = divide_up(desc.width, std::max(desc.mip_region_width, 1U));
    desc.height = static_cast<u32>(divide_up(desc.height, std::max(desc.mip_region_height, 1U)));
  } else if (format.has(trait::opaque)) {
    desc.format = dxgi("NV12");
  } else if (desc.format >= dxgi("R32G8X24_TYPELESS") &&
             desc.format <= dxgi("X32_TYPELESS_G8X24_UINT")) {
    desc.format = dxgi("R32G32_TYPELESS");  // depth and stencil interleaved, in 8 bytes
  }
  return desc;
}

// The size before it is rounded up to an alignment.
constexpr u64 unaligned_allocation_bytes(const Desc& desc, const Tiling& tiles) {
  if (desc.is_buffer()) {
    return desc.width;
  }
  if (desc.layout == layout::row_major) {
    return copyable_bytes(desc);
  }
  if (desc.has_64kb_layout() && tiles.shape.exists()) {
    return tiles.tiles_per_slice * desc.array_size() * tile_bytes;
  }
  const Desc stored = as_stored(desc);
  u64 slice_bytes = 0;
  for (u32 plane = 0; plane < format_of(stored.format).planes.count; ++plane) {
    for (u32 mip = 0; mip < resolved_mip_levels(stored); ++mip) {
      slice_bytes += block_linear_bytes(stored, mip, plane);
    }
  }
  return slice_bytes * desc.array_size();
}

constexpr bool allocation_is_exact(const Desc& desc) {
  return desc.is_buffer() && !desc.is_tight();
}

}  // namespace d3dfp
