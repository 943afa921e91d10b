// Everything about one resource in one row: the definition of `analyze`.
#pragma once

#include "d3d12/alignment.hpp"
#include "d3d12/allocation.hpp"
#include "d3d12/validate.hpp"

namespace d3dfp {

// The lanes write the last 32 bytes as two blocks, the second of which depends on the format alone.
struct Summary {
  i64 texel_bytes;
  i64 copyable_bytes;
  i64 allocation_bytes;
  i64 min_allocation_bytes;
  i64 tile_count;
  i32 min_alignment;
  i32 small_tile_count;
  i32 subresource_count;
  i8 resolved_mip_levels;
  i8 standard_mips;
  i8 packed_mips;
  bool allocation_is_exact;
  i32 resolved_alignment;
  i32 tile_width;
  i32 tile_height;
  i16 tile_depth;
  bool has_footprint;
  bool valid;
};
static_assert(sizeof(Summary) == 72);

// All zeros for an invalid descriptor.
constexpr Summary summarize(const Desc& desc, const Device& device) {
  if (!is_valid(desc, device)) {
    return {};
  }
  const Tiling tiles = tiling(desc, device);
  const u64 heap_bytes = unaligned_allocation_bytes(desc, tiles);
  const u32 alignment = resolved_alignment(desc);
  const u32 smallest_alignment = min_alignment(desc, device);
  return {
      .texel_bytes = static_cast<i64>(slice_texel_bytes(desc) * desc.array_size()),
      .copyable_bytes = static_cast<i64>(has_footprint(desc) ? copyable_bytes(desc) : 0),
      .allocation_bytes = static_cast<i64>(align_up(heap_bytes, alignment)),
      .min_allocation_bytes = static_cast<i64>(align_up(heap_bytes, smallest_alignment)),
      .tile_count = static_cast<i64>(tiles.tiles_per_slice * desc.array_size()),
      .min_alignment = static_cast<i32>(smallest_alignment),
      .small_tile_count = static_cast<i32>(small_tile_count(desc)),
      .subresource_count = static_cast<i32>(subresource_count(desc)),
      .resolved_mip_levels = static_cast<i8>(resolved_mip_levels(desc)),
      .standard_mips = static_cast<i8>(tiles.standard_mips),
      .packed_mips = static_cast<i8>(tiles.packed_mips),
      .allocation_is_exact = allocation_is_exact(desc),
      .resolved_alignment = static_cast<i32>(alignment),
      .tile_width = static_cast<i32>(tiles.shape.width),
      .tile_height = static_cast<i32>(tiles.shape.height),
      .tile_depth = static_cast<i16>(tiles.shape.depth),
      .has_footprint = has_footprint(desc),
      .valid = true,
  };
}

}  // namespace d3dfp
