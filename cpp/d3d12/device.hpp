// What a descriptor is validated against: the target device, and how the resource is created.
#pragma once

#include "d3d12/enums.hpp"
#include "d3d12/format.hpp"

namespace d3dfp {

// The only list of a device's fields. The Python class, the command-line options and the conversion
// from C are generated from it. The columns are type, name, default, lowest, highest, description.
// clang-format off
#define D3DFP_DEVICE_FIELDS(FIELD) \
  FIELD(u32,  tiled_tier,                2,     0, 4,  "tiled resources tier, from 0 to 4") \
  FIELD(bool, unaligned_block_textures,  false, 0, 1,  "BC sides need not be multiples of 4") \
  FIELD(bool, excess_mips,               false, 0, 1,  "mip_levels may exceed the full chain") \
  FIELD(bool, tight_alignment,           false, 0, 1,  "USE_TIGHT_ALIGNMENT is supported") \
  FIELD(bool, tight_alignment_floor,     false, 0, 1,  "USE_TIGHT_ALIGNMENT allows a non-zero alignment") \
  FIELD(bool, standard_swizzle,          false, 0, 1,  "64KB_STANDARD_SWIZZLE is supported") \
  FIELD(bool, cross_adapter_row_major,   false, 0, 1,  "ROW_MAJOR textures can be written to") \
  FIELD(bool, msaa_uav,                  false, 0, 1,  "multisampled textures may have UAVs") \
  FIELD(bool, large_msaa_64kb_alignment, false, 0, 1,  "any MSAA texture may be 64KB-aligned") \
  FIELD(u32,  address_bits_per_resource, 40,    1, 64, "address bits that limit a reserved buffer's size") \
  FIELD(u32,  address_bits_per_process,  40,    1, 64, "address bits that limit any other buffer's size") \
  FIELD(u32,  gpu,                       0,     0, 5,  "the GPU to estimate heap sizes and packed mips for") \
  FIELD(bool, relaxed_format_casting,    false, 0, 1,  "a castable format may provide render target, depth-stencil or UAV support")
// clang-format on

struct Device {
  u32 feature_level = feature_level::v12_0;
#define D3DFP_DECLARE(Type, name, initial, ...) Type name = initial;
  D3DFP_DEVICE_FIELDS(D3DFP_DECLARE)
#undef D3DFP_DECLARE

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

  // Only reserved resources have tilings, so `tilings` applies the reserved limit to every buffer.
  constexpr Device for_tilings() const {
    Device device = *this;
    device.address_bits_per_process = address_bits_per_resource;
    return device;
  }

  D3DFP_INLINE constexpr u16 max_side() const {
    return feature_level < feature_level::v11_0 ? 8192 : 16384;
  }

  D3DFP_INLINE constexpr u16 max_array_size() const {
    return feature_level < feature_level::v11_0 ? 512 : 2048;
  }

  // Even with 63 or 64 address bits, a buffer's size rounded up to whole tiles must fit an int64.
  D3DFP_INLINE constexpr u64 max_buffer_bytes(bool reserved) const {
    const u32 bits = reserved ? address_bits_per_resource : address_bits_per_process;
    return bits < 63 ? u64{1} << bits : max_result_bytes + 1 - tile_bytes;
  }
};

// Only some adapters support a format that has one of these traits.
D3DFP_INLINE constexpr u32 optional_format_traits(const Device& device) {
  return trait::optional | (device.feature_level < feature_level::v12_2 ? trait::feedback : 0);
}

// How the resource is created, as far as the caller says. With the defaults, no heap rule applies.
struct Placement {
  u32 heap_flags = 0;
  u32 heap_type = heap_type::not_given;
  bool has_heap_flags = false;
  bool reserved = false;

  D3DFP_INLINE constexpr bool is_given() const {
    return has_heap_flags || heap_type != heap_type::not_given || reserved;
  }
};

}  // namespace d3dfp
