// What a texture would be without its top mips.
#pragma once

#include "d3d12/validate.hpp"

namespace d3dfp {

constexpr Desc without_top_mip(Desc desc) {
  const Extent size = mip_extent(desc, 1);
  desc.width = size.width;
  desc.height = size.height;
  if (desc.is_volume()) {
    desc.depth_or_array_size = static_cast<u16>(size.depth);
  }
  if (desc.mip_levels != 0) {
    --desc.mip_levels;
  }
  return desc;
}

// Drops `count` mips of a valid descriptor, and more until no side is above `max_side`. It keeps
// the last mip, and stops short of a descriptor that is invalid.
constexpr Desc drop_mips(Desc desc, const Device& device, u64 count, u64 max_side) {
  for (u64 dropped = 0; resolved_mip_levels(desc) > 1; ++dropped) {
    const bool fits = std::max<u64>({desc.width, desc.height, desc.depth()}) <= max_side;
    if ((dropped >= count && fits) || !is_valid(without_top_mip(desc), device)) {
      break;
    }
    desc = without_top_mip(desc);
  }
  return desc;
}

}  // namespace d3dfp
