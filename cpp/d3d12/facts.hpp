// What the validity rules look at: a descriptor's fields, and the few things derived from them.
#pragma once

#include "d3d12/alignment.hpp"

namespace d3dfp {

// `Word` is u64 for any descriptor. The lanes have a narrower one, and leave the other fields
// constant, so that the compiler drops the rules that cannot apply.
template <class Word>
struct Facts {
  using Truth = decltype(Word(0) == Word(0));

  u32 dimension = 0;
  u64 alignment = 0;
  Word width = 0;
  Word height = 0;
  Word depth_or_array_size = 0;
  Word mip_levels = 0;
  u32 sample_count = 1;
  u32 sample_quality = 0;
  u32 layout = layout::unknown;
  Word flags = 0;
  u64 region_width = 0;
  u64 region_height = 0;
  u64 region_depth = 0;

  bool has_format = true;
  Word format_traits = 0;
  u32 format_bits = 0;
  Word unit_width = 1;
  Word unit_height = 1;

  Word full_chain = 0;
  // These are worked out only where a rule will ask.
  u64 small_tile_count = 0;
  u64 max_tight_alignment = 0;
  bool has_packed_mips = false;

  [[nodiscard]] D3DFP_INLINE constexpr Truth has(u32 any_flag) const {
    return (flags & any_flag) != 0;
  }
  [[nodiscard]] D3DFP_INLINE constexpr Truth format_has(u32 any_trait) const {
    return (format_traits & any_trait) != 0;
  }
};

constexpr Facts<u64> facts_of(const Desc& desc, const Device& device) {
  const Format& format = format_of(desc.format);
  Facts<u64> facts{
      .dimension = desc.dimension,
      .alignment = desc.alignment,
      .width = desc.width,
      .height = desc.height,
      .depth_or_array_size = desc.depth_or_array_size,
      .mip_levels = desc.mip_levels,
      .sample_count = desc.sample_count,
      .sample_quality = desc.sample_quality,
      .layout = desc.layout,
      .flags = desc.flags,
      .region_width = desc.mip_region_width,
      .region_height = desc.mip_region_height,
      .region_depth = desc.mip_region_depth,
      .has_format = desc.format != format_unknown,
      .format_traits = format.traits,
      .format_bits = format.bits,
      .unit_width = format.unit_width,
      .unit_height = format.unit_height,
      .full_chain = full_chain(desc),
  };
  if (desc.alignment != 0) {
    facts.small_tile_count = small_tile_count(desc);
    facts.max_tight_alignment = max_tight_alignment(desc);
  }
  if (desc.has_64kb_layout()) {
    const TileShape shape = tile_shape(desc);
    facts.has_packed_mips =
        shape.exists() && standard_mips(desc, shape, device) < resolved_mip_levels(desc);
  }
  return facts;
}

}  // namespace d3dfp
