// The formats as the lanes need them, worked out at compile time by the plain rules.
#pragma once

#include "rules/alignment.hpp"

namespace d3dfp::lanes {

// A power-of-two size is held as its negative, which is also the mask that rounds to it.
constexpr i16 mask_of(u32 power_of_two) {
  return static_cast<i16>(-static_cast<i32>(power_of_two));
}

// Sixteen bytes, so that one vector move gathers them. All sizes are masks, in texels.
struct LaneFormat {
  u16 traits;
  i16 element;          // 4 for BC, and otherwise 1
  i16 log2_texel_bits;  // 0 where the lanes do not take the format
  i16 pitch;            // the width of 256 bytes
  i16 tile_width;
  i16 tile_height;
  i16 small_width;
  i16 small_height;
};

struct LaneFormatDepths {
  i16 tile_depth;
  i16 small_depth;
};

constexpr Desc texture_of(u32 dimension, size_t format) {
  Desc desc{};
  desc.dimension = dimension;
  desc.format = static_cast<u32>(format);
  desc.sample_count = 1;
  return desc;
}

// The lanes take the formats that can be tiled: one plane, and a power of two of bits.
template <u32 Dimension>
inline constexpr auto lane_formats = [] {
  std::array<LaneFormat, formats.size()> table{};
  for (size_t index = 0; index < table.size(); ++index) {
    const Format& format = formats[index];
    const TileShape tile = tile_shape(texture_of(Dimension, index));
    const TileShape small = small_tile_shape(texture_of(Dimension, index));
    if (tile.exists()) {
      const u32 side = format.unit_width;
      table[index] = {static_cast<u16>(format.traits),
                      mask_of(side),
                      static_cast<i16>(std::countr_zero(format.bits / (side * side))),
                      mask_of(row_pitch_alignment * 8 / format.bits * side),
                      mask_of(tile.width),
                      mask_of(tile.height),
                      mask_of(small.width),
                      mask_of(small.height)};
    }
  }
  return table;
}();

inline constexpr auto lane_format_depths = [] {
  std::array<LaneFormatDepths, formats.size()> table{};
  for (size_t index = 0; index < table.size(); ++index) {
    const Desc volume = texture_of(dimension::texture3d, index);
    table[index] = {mask_of(tile_shape(volume).depth), mask_of(small_tile_shape(volume).depth)};
  }
  return table;
}();

}  // namespace d3dfp::lanes
