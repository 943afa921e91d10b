// The formats as the lanes need them, worked out at compile time by the plain rules.
#pragma once

#include "d3d12/summary.hpp"

namespace d3dfp::lanes {

// A power-of-two size is held as its negative, which is also the mask that rounds to it.
constexpr i16 mask_of(u32 power_of_two) {
  return static_cast<i16>(-static_cast<i32>(power_of_two));
}

// Each is eight bytes, so that one move gathers it. Sizes are masks, in texels.
struct LaneFormat {
  i16 traits;  // the low 12 of the format's, under log2 of its bits a texel; 0 if not for the lanes
  i16 pitch;   // the width of 256 bytes
  i16 tile_width;
  i16 tile_height;
};

// In 2D these follow from the 64KB tile.
struct VolumeShapes {
  i16 tile_depth;
  i16 small_width;
  i16 small_height;
  i16 small_depth;
};

inline constexpr int log2_bits_shift = 12;

// The end of a Summary, from `resolved_alignment` on.
using SummaryEnd = std::array<std::byte, sizeof(Summary) - offsetof(Summary, resolved_alignment)>;

// Indexed by a format's low byte. The lanes take the formats that can be tiled, as those have one
// plane and a power of two of bits.
struct LaneTables {
  LaneFormat formats[256]{};
  VolumeShapes volume_shapes[256]{};
  SummaryEnd summary_ends[256]{};

  explicit constexpr LaneTables(u32 dimension) {
    for (const Format& format : trait::format_rows) {
      const Desc desc = plain_texture(dimension, format.value);
      if (const TileShape tile = tile_shape(desc); tile.exists()) {
        add(format, tile, small_tile_shape(desc));
      }
    }
  }

 private:
  constexpr void add(const Format& format, TileShape tile, TileShape small) {
    const u32 side = format.unit_width;
    const auto log2_bits = static_cast<u32>(std::countr_zero(format.bits / (side * side)));
    formats[format.value] = {static_cast<i16>((format.traits % (1U << log2_bits_shift)) |
                                              (log2_bits << log2_bits_shift)),
                             mask_of(row_pitch_alignment * 8 / format.bits * side),
                             mask_of(tile.width), mask_of(tile.height)};
    volume_shapes[format.value] = {mask_of(tile.depth), mask_of(small.width), mask_of(small.height),
                                   mask_of(small.depth)};
    Summary summary{};
    summary.resolved_alignment = default_alignment;
    summary.tile_width = static_cast<i32>(tile.width);
    summary.tile_height = static_cast<i32>(tile.height);
    summary.tile_depth = static_cast<i16>(tile.depth);
    summary.has_footprint = summary.valid = true;
    const auto bytes = std::bit_cast<std::array<std::byte, sizeof(Summary)>>(summary);
    std::copy(bytes.end() - sizeof(SummaryEnd), bytes.end(), summary_ends[format.value].begin());
  }
};

template <u32 Dimension>
inline constexpr LaneTables lane_tables(Dimension);

}  // namespace d3dfp::lanes
