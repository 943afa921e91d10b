// Tile shapes, and the mips that GetResourceTiling guarantees to be standard (not packed). Direct3D
// specifies both. The driver decides what happens to the smaller mips: see gpus/.
#ifndef D3DFP_D3D12_TILES_HPP
#define D3DFP_D3D12_TILES_HPP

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

// A 96-bit format uses the 128-bit shape. A depth-stencil format uses the shape for its depth and
// stencil bits added together.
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

// Each doubling of the sample count halves the width, then the height, in turn: a 128x128 tile is
// 64x128 with 2 samples and 64x64 with 4. There is no shape for 32 samples.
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

// The tile shape that a texture has as a reserved resource.
D3DFP_INLINE TileShape tile_shape(const Facts& r) {
  TileShape shape = shape_64kb(r);
  shape.exists = shape.exists & r.format_has(trait::tiled);
  return shape;
}

// From tier 2 on, a mip is standard if it is at least one tile on every axis. At tier 1, it must be
// a whole number of tiles.
//
// Each mip halves the side, which removes one bit. A side of 1000 has 10 bits, so with tiles of 128
// (2^7) it has 10 - 7 = 3 standard mips: 1000, 500 and 250. For tier 1, the same test is applied to
// the side's lowest set bit.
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

// How many 64KB tiles it takes to hold `bytes`: 65536 bytes take 1, and 65537 take 2. `Number` is
// Wide or a plain integer.
template <class Number>
D3DFP_INLINE Number tiles_to_hold(Number bytes) {
  return (bytes + (tile_bytes - 1)) >> log2_of(tile_bytes);
}

// A tiling's tile count has 32 bits, which limits the size of a buffer that can have one.
inline constexpr u64 max_tiled_buffer_bytes = u64{0xFFFFFFFF} * tile_bytes;

}  // namespace d3dfp::inline D3DFP_TARGET

#endif
