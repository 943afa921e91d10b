// Checks the list of castable formats that a resource is created with. The source is the section
// on RelaxedFormatCastingSupported in DirectX-Specs, "VulkanOn12".
#pragma once

#include <cstring>

#include "d3d12/desc.hpp"
#include "d3d12/format_words.hpp"
#include "d3d12/view_traits.hpp"

namespace d3dfp {

constexpr bool takes_part_in_casts(const Format& format) {
  return format.has(trait::any_texture) && !format.is_planar() &&
         !format.has(trait::feedback | trait::opaque);
}

// Whether a resource may have views of this format.
constexpr bool can_cast(const Desc& desc, u32 view_format) {
  if (desc.is_buffer()) {
    return view_format == format_unknown;
  }
  const Format& own = format_of(desc.format);
  const Format& view = format_of(view_format);
  if (!takes_part_in_casts(own) || !takes_part_in_casts(view)) {
    return false;
  }
  if (view.has(trait::bc) && !own.has(trait::bc)) {
    return false;
  }
  return format_words.wholes[own.value].element_bytes ==
         format_words.wholes[view.value].element_bytes;
}

// Whether every format may be listed, and each of the texture's render target, depth-stencil and
// UAV flags is supported by its own format's family or by a listed format itself.
inline bool is_castable_list(const Desc& desc, const u32* listed, size_t count) {
  u32 traits = format_of(desc.format).traits;
  for (size_t at = 0; at < count; ++at) {
    u32 format = 0;
    std::memcpy(&format, listed + at, sizeof format);  // it may really be a DXGI_FORMAT
    if (!can_cast(desc, format)) {
      return false;
    }
    traits |= view_traits(format_of(format));
  }
  const auto allows = [&](u32 resource_flag, u32 needed_trait) {
    return (desc.flags & resource_flag) == 0 || (traits & needed_trait) != 0;
  };
  return desc.is_buffer() || (allows(flag::render_target, trait::render_target) &&
                              allows(flag::depth_stencil, trait::depth_stencil) &&
                              allows(flag::unordered_access, trait::uav));
}

}  // namespace d3dfp
