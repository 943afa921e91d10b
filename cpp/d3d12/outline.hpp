// What a batch must know of a resource before it allocates a ragged result.
#pragma once

#include "d3d12/validate.hpp"

namespace d3dfp {

struct Outline {
  static constexpr u8 valid = 1, warned = 2, copyable = 4, tileable = 8;

  u16 subresource_count;  // at most 15 mips x 2048 slices x 2 planes
  u8 mip_levels;
  u8 properties;

  [[nodiscard]] constexpr bool is(u8 property) const { return (properties & property) != 0; }
};

// A tiling counts tiles in 32 bits.
inline constexpr u64 max_tiled_buffer_bytes = u64{0xFFFFFFFF} * tile_bytes;

// All zeros for an invalid descriptor.
constexpr Outline outline(const Desc& desc, const Device& device) {
  const auto verdict = judge(facts_of(desc, device), device);
  if (verdict.has_error) {
    return {};
  }
  const bool can_tile = tile_shape(desc).exists() && desc.width <= max_tiled_buffer_bytes;
  return {static_cast<u16>(subresource_count(desc)), static_cast<u8>(resolved_mip_levels(desc)),
          static_cast<u8>(Outline::valid | (verdict.has_warning ? Outline::warned : 0) |
                          (has_footprint(desc) ? Outline::copyable : 0) |
                          (can_tile ? Outline::tileable : 0))};
}

}  // namespace d3dfp
