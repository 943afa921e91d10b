// Tile shapes, and the mips that GetResourceTiling guarantees to be standard. Both are specified.
// What happens to the other mips is the driver's choice: see gpus/.
#pragma once

#include "d3d12/planes.hpp"

namespace d3dfp::inline D3DFP_TARGET {

// A tile's sides in texels.
struct TileShape {
  Truth exists;
  Word width_log2, height_log2, depth_log2;

  template <class Depth>
  D3DFP_INLINE Mip<Depth> cover(const Mip<Depth>& mip) const {
    return {mip.width.in_blocks(width_log2), mip.height.in_blocks(height_log2),
            mip.depth.in_blocks(depth_log2)};
  }

  template <class Depth>
  D3DFP_INLINE Long count(const Mip<Depth>& mip) const {
    const Mip<Depth> tiles = cover(mip);
    return tiles.width * tiles.height * tiles.depth;
  }
};

// Sides in elements, for elements of 8, 16, 32, 64 and 128 bits.
struct ShapeTable {
  PowersOfTwo flat_width, flat_height, volume_width, volume_height, volume_depth;
};
// clang-format off
inline constexpr ShapeTable shapes_64kb = {{256, 256, 128, 128, 64},
                                           {256, 128, 128,  64, 64},
                                           { 64,  32,  32,  32, 16},
                                           { 32,  32,  32,  16, 16},
                                           { 32,  32,  16,  16, 16}};
inline constexpr ShapeTable shapes_4kb  = {{ 64,  64,  32,  32, 16},
                                           { 64,  32,  32,  16, 16},
                                           { 16,  16,  16,   8,  8},
                                           { 16,  16,   8,   8,  8},
                                           { 16,   8,   8,   8,  4}};
// clang-format on

// A 96-bit format takes the 128-bit shape, and depth and stencil go by their bits together.
D3DFP_INLINE TileShape shape_from(const ShapeTable& table, const Facts& r) {
  const Word column = log2_up(r.element_bytes);
  TileShape shape{Truth(r.format_has(trait::has_tile_shapes) & !r.is_buffer()),
                  table.flat_width.log2_at(column), table.flat_height.log2_at(column), 0};
  if (const Truth is_volume = r.is_volume(); any(is_volume)) {
    shape.width_log2 = select(is_volume, table.volume_width.log2_at(column), shape.width_log2);
    shape.height_log2 = select(is_volume, table.volume_height.log2_at(column), shape.height_log2);
    shape.depth_log2 = zero_unless(is_volume, table.volume_depth.log2_at(column));
  }
  shape.width_log2 += r.element_width_log2;
  shape.height_log2 += r.element_height_log2;
  return shape;
}

// Each doubling of the samples halves the width and the height in turn; 32 samples have no shape.
D3DFP_INLINE TileShape shape_64kb(const Facts& r) {
  TileShape shape = shape_from(shapes_64kb, r);
  shape.exists = shape.exists & !r.is_1d();
  if (any(r.sample_count != 1)) {
    const Truth has_shape = has_one_bit(r.sample_count) & (r.sample_count <= 16);
    const Word doublings = zero_unless(has_shape, log2_down(r.sample_count));
    shape.exists = shape.exists & has_shape;
    shape.width_log2 += -halve_up(doublings);
    shape.height_log2 += -(doublings >> 1);
  }
  return shape;
}

// A texture's shape as a reserved resource.
D3DFP_INLINE TileShape tile_shape(const Facts& r) {
  TileShape shape = shape_64kb(r);
  shape.exists = shape.exists & r.format_has(trait::tiled);
  return shape;
}

// From tier 2 a mip is standard if it fills a tile on every axis; at tier 1, if it is whole tiles.
//
// Each mip loses a bit, so 1000 texels (10 bits) fill a tile of 128 (2^7) for 10 - 7 mips. Whole
// tiles are the same test on the side's lowest set bit.
D3DFP_INLINE Word guaranteed_standard_mips(const Facts& r, const TileShape& shape,
                                           const Device& device) {
  const auto along = [&](Word side, Word tile_log2) D3DFP_INLINED {
    return bit_width(device.tiled_tier == 1 ? side & -side : side) - tile_log2;
  };
  Word count =
      min(r.mips, min(along(r.width, shape.width_log2), along(r.height, shape.height_log2)));
  if (any(r.is_volume())) {
    count = select(r.is_volume(), min(count, along(r.depth, shape.depth_log2)), count);
  }
  return zero_unless(shape.exists, max(count, 0));
}

D3DFP_INLINE Truth has_packed_mips(const Facts& r, const Device& device) {
  const TileShape shape = tile_shape(r);
  return shape.exists & (guaranteed_standard_mips(r, shape, device) < r.mips);
}

// A tiling counts a buffer's tiles in 32 bits.
inline constexpr u64 max_tiled_buffer_bytes = u64{0xFFFFFFFF} * tile_bytes;

}  // namespace d3dfp::inline D3DFP_TARGET
