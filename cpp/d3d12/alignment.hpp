// Placement alignment: the small-resource rule of D3D12_RESOURCE_DESC1, and tight alignment.
// Eligibility is exact, though a driver may still answer with the larger alignment.
#pragma once

#include "d3d12/tiles.hpp"

namespace d3dfp {

inline constexpr u32 max_small_tiles = 16, max_small_msaa_tiles = 64;

constexpr TileShape small_tile_shape(const Desc& desc) {
  if (desc.is_buffer()) {
    return {};
  }
  return desc.is_msaa() ? shape_64kb(desc) : shape_4kb(desc);
}

// The rule counts the tiles of mip 0, not bytes; array size and mip count play no part.
constexpr u64 small_tile_count(const Desc& desc) {
  const TileShape shape = small_tile_shape(desc);
  return shape.exists() ? shape.count(mip_extent(desc, 0)) : 0;
}

// Whether a resource is small, or else the first thing that bars it.
enum class Smallness : u8 { is_small, buffer, layout, target, no_shape, too_many_tiles };

constexpr Smallness smallness(const Desc& desc) {
  if (desc.is_buffer()) {
    return Smallness::buffer;
  }
  if (desc.layout != layout::unknown) {
    return Smallness::layout;
  }
  if (!desc.is_msaa() && desc.has(flag::render_target | flag::depth_stencil)) {
    return Smallness::target;
  }
  const u64 tiles = small_tile_count(desc);
  if (tiles == 0) {
    return Smallness::no_shape;
  }
  const u32 limit = desc.is_msaa() ? max_small_msaa_tiles : max_small_tiles;
  return tiles <= limit ? Smallness::is_small : Smallness::too_many_tiles;
}

// What Alignment 0 means without the tight flag. It never means the small value.
constexpr u32 usual_alignment(const Desc& desc) {
  return desc.is_msaa() && !desc.has_64kb_layout() ? msaa_alignment : default_alignment;
}

constexpr u32 alignment_by_size(const Desc& desc) {
  if (smallness(desc) != Smallness::is_small) {
    return usual_alignment(desc);
  }
  return desc.is_msaa() ? default_alignment : small_alignment;
}

// The top of the range from which the driver picks under the tight flag.
constexpr u32 max_tight_alignment(const Desc& desc) {
  return desc.is_buffer() ? tight_buffer_alignment : alignment_by_size(desc);
}

constexpr u32 resolved_alignment(const Desc& desc) {
  if (desc.is_tight()) {
    return max_tight_alignment(desc);
  }
  return desc.alignment == 0 ? usual_alignment(desc) : static_cast<u32>(desc.alignment);
}

constexpr bool has_large_msaa_exemption(const Desc& desc, const Device& device) {
  return device.large_msaa_64kb_alignment && desc.is_msaa() && desc.sample_count < max_sample_count;
}

constexpr u32 min_alignment(const Desc& desc, const Device& device) {
  const u32 eligible =
      has_large_msaa_exemption(desc, device) ? default_alignment : alignment_by_size(desc);
  return std::min(eligible, resolved_alignment(desc));
}

}  // namespace d3dfp
