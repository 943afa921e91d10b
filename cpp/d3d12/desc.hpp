// The inputs of every rule: a descriptor, the target device, and where the resource will live.
#pragma once

#include <algorithm>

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
  [[nodiscard]] constexpr bool is_msaa() const { return sample_count > 1; }
  [[nodiscard]] constexpr bool has(u32 any_flag) const { return (flags & any_flag) != 0; }
  [[nodiscard]] constexpr u32 depth() const { return is_volume() ? depth_or_array_size : 1; }
  [[nodiscard]] constexpr u32 array_size() const { return is_volume() ? 1 : depth_or_array_size; }

  [[nodiscard]] constexpr bool has_64kb_layout() const {
    return layout == layout::undefined_swizzle || layout == layout::standard_swizzle;
  }

  // The runtime ignores the tight flag on a cross-adapter resource.
  [[nodiscard]] constexpr bool is_tight() const {
    return has(flag::tight_alignment) && !has(flag::cross_adapter);
  }
};
static_assert(sizeof(Desc) == 64);

// A single-sample texture of no size, which is enough to have a tile shape.
constexpr Desc plain_texture(u32 dimension, u32 format) {
  Desc desc{};
  desc.dimension = dimension;
  desc.format = format;
  desc.sample_count = 1;
  return desc;
}

// D3D12_RESOURCE_DESC ends after `flags`, and is padded to this size.
inline constexpr size_t desc0_bytes = 56;

struct Device {
  u32 feature_level = feature_level::v12_0;
  u32 tiled_tier = 2;
  u32 address_bits_per_resource = 40;
  u32 address_bits_per_process = 40;
  bool unaligned_block_textures = false;
  bool excess_mips = false;
  bool tight_alignment = false;
  bool tight_alignment_floor = false;
  bool standard_swizzle = false;
  bool cross_adapter_row_major = false;
  bool msaa_uav = false;
  bool large_msaa_64kb_alignment = false;

  // What a feature level guarantees, and no more.
  static constexpr Device at_level(u32 level) {
    Device device;
    device.feature_level = level;
    device.tiled_tier = level < feature_level::v12_0 ? 0 : 2;
    if (level >= feature_level::v12_2) {
      device.tiled_tier = 3;
      device.unaligned_block_textures = true;
    }
    return device;
  }

  [[nodiscard]] constexpr u16 max_side() const {
    return feature_level < feature_level::v11_0 ? 8192 : 16384;
  }

  [[nodiscard]] constexpr u16 max_array_size() const {
    return feature_level < feature_level::v11_0 ? 512 : 2048;
  }

  // However many address bits there are, a buffer's size in whole tiles must fit a result.
  [[nodiscard]] constexpr u64 max_buffer_bytes(bool reserved) const {
    const u32 bits = reserved ? address_bits_per_resource : address_bits_per_process;
    return bits < 63 ? u64{1} << bits : max_result_bytes + 1 - tile_bytes;
  }
};

inline constexpr u32 max_tiled_tier = 4, max_address_bits = 64;

// What the caller says about creation. With the defaults, no heap rule applies.
struct Placement {
  u32 heap_flags = 0;
  u32 heap_type = heap_type::not_given;
  bool has_heap_flags = false;
  bool reserved = false;
};

struct Extent {
  u64 width = 0;
  u32 height = 0;
  u32 depth = 0;
};

}  // namespace d3dfp
