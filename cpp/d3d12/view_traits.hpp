// What a view of one format can do, as opposed to a resource of it.
#pragma once

#include <string_view>

#include "d3d12/formats.hpp"

namespace d3dfp {

// The format table says what a resource may be created with, which is whatever any format of its
// typeless family can do. CheckFeatureSupport and castable lists are about views of one format, so
// this removes what only its relatives can do. For example, R32_FLOAT is never a depth-stencil
// view.
inline u32 view_traits(const Format& format) {
  constexpr u32 colour_uses = trait::render_target | trait::uav;
  constexpr u32 uses = colour_uses | trait::depth_stencil | trait::msaa;
  const std::string_view name = format.name;
  const bool is_typeless = name.find("TYPELESS") != std::string_view::npos;
  const bool is_only_for_display = format.value == dxgi("R10G10B10_XR_BIAS_A2_UNORM");
  if (is_typeless || is_only_for_display || format.has(trait::feedback)) {
    return format.traits & ~uses;
  }
  if (name.starts_with('D')) {
    return format.traits & ~colour_uses;
  }
  if (name.ends_with("_SRGB")) {
    return format.traits & ~trait::uav;
  }
  return format.traits & ~trait::depth_stencil;
}

}  // namespace d3dfp
