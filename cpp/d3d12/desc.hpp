// A resource descriptor, as the SDK lays it out.
#pragma once

#include "d3d12/enums.hpp"
#include "d3d12/formats.hpp"

namespace d3dfp {

// D3D12_RESOURCE_DESC1, byte for byte.
struct Desc {
  u32 dimension;
  u32 padding;
  u64 alignment;
  u64 width;
  u32 height;
  u16 depth_or_array_size;
  u16 mip_levels;
  u32 format;
  u32 sample_count;
  u32 sample_quality;
  u32 layout;
  u32 flags;
  u32 mip_region_width;
  u32 mip_region_height;
  u32 mip_region_depth;

  [[nodiscard]] constexpr bool is_buffer() const { return dimension == dimension::buffer; }
  [[nodiscard]] constexpr bool is_volume() const { return dimension == dimension::texture3d; }
  [[nodiscard]] constexpr u32 depth() const { return is_volume() ? depth_or_array_size : 1; }
  [[nodiscard]] constexpr u32 array_size() const { return is_volume() ? 1 : depth_or_array_size; }
};
static_assert(sizeof(Desc) == 64);

// A single-sample texture whose size the caller fills in.
constexpr Desc plain_texture(u32 dimension, u32 format) {
  Desc desc{};
  desc.dimension = dimension;
  desc.format = format;
  desc.sample_count = 1;
  return desc;
}

// D3D12_RESOURCE_DESC ends after `flags`, and is padded to this size.
inline constexpr size_t desc0_bytes = 56;

}  // namespace d3dfp
