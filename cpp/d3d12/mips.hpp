// Mip chains and subresource numbering, as in Microsoft's d3dx12 helpers.
#pragma once

#include <bit>

#include "d3d12/desc.hpp"

namespace d3dfp {

// Array size and block size play no part, so a BC chain runs down to 1x1.
constexpr u32 full_chain(const Desc& desc) {
  return static_cast<u32>(std::bit_width(desc.width | desc.height | desc.depth()));
}

constexpr u32 resolved_mip_levels(const Desc& desc) {
  return desc.mip_levels == 0 ? full_chain(desc) : desc.mip_levels;
}

constexpr Extent mip_extent(const Desc& desc, u32 mip) {
  return {std::max<u64>(1, desc.width >> mip), std::max<u32>(1, desc.height >> mip),
          std::max<u32>(1, desc.depth() >> mip)};
}

constexpr u32 subresource_count(const Desc& desc) {
  return resolved_mip_levels(desc) * desc.array_size() * format_of(desc.format).planes.count;
}

struct Subresource {
  u32 mip;
  u32 array_slice;
  u32 plane;
};

// The mip varies fastest and the plane slowest.
constexpr Subresource decompose_subresource(const Desc& desc, u32 index) {
  // Never 0, even if the caller changes a descriptor after it was validated.
  const u32 mips = std::max(resolved_mip_levels(desc), 1U),
            slices = std::max(desc.array_size(), 1U);
  return {index % mips, index / mips % slices, index / mips / slices};
}

}  // namespace d3dfp
