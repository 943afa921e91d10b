// What the core knows about one DXGI format. The formats themselves are in formats.hpp.
#pragma once

#include "common/integers.hpp"

namespace d3dfp {

// Bits of Format::traits.
namespace trait {
inline constexpr u32 texture1d = 1U << 0U, texture2d = 1U << 1U, texture3d = 1U << 2U,
                     mips = 1U << 3U, render_target = 1U << 4U, depth_stencil = 1U << 5U,
                     uav = 1U << 6U, msaa = 1U << 7U, tiled = 1U << 8U, bc = 1U << 9U,
                     needs_11_0 = 1U << 10U, video = 1U << 11U, feedback = 1U << 12U,
                     opaque = 1U << 13U, optional = 1U << 16U, optional_render_target = 1U << 17U,
                     optional_uav = 1U << 18U, optional_msaa = 1U << 19U, scan_out = 1U << 20U,
                     optional_scan_out = 1U << 21U;
inline constexpr u32 any_texture = texture1d | texture2d | texture3d;
}  // namespace trait

// One plane of a planar format, as GetCopyableFootprints describes it.
struct Plane {
  u8 format;
  u8 texel_bytes;
  u8 width_shift;
  u8 height_shift;
  u8 span_shift;  // 1 for NV11 chroma, whose rows take up twice the bytes that they hold
};

struct Planes {
  u8 count = 1;
  Plane first{};
  Plane later{};
};

// Parses the support column of formats.hpp. 1, 2 and 3 are dimensions, m is mips, R is render
// target, D is depth-stencil, U is typed UAV, S is multisampling and t is tiled. A "?" after a
// letter means that only some adapters support it.
constexpr u32 support_traits(std::string_view letters) {
  constexpr Named meanings[] = {
      {"1", trait::texture1d},     {"2", trait::texture2d},
      {"3", trait::texture3d},     {"m", trait::mips},
      {"R", trait::render_target}, {"R?", trait::optional_render_target},
      {"U", trait::uav},           {"U?", trait::optional_uav},
      {"S", trait::msaa},          {"S?", trait::optional_msaa},
      {"D", trait::depth_stencil}, {"t", trait::tiled},
  };
  u32 traits = 0;
  for (const Named& meaning : meanings) {
    traits |= letters.find(meaning.name) == std::string_view::npos ? 0 : meaning.value;
  }
  return traits;
}

struct Format {
  const char* name = nullptr;  // null if no format has this number
  u32 traits = 0;
  u8 value = 0;
  u8 bits = 0;  // per texel; per block for BC; per luma sample for planar video
  u8 unit_width = 1;
  u8 unit_height = 1;
  Planes planes;

  constexpr Format() = default;
  constexpr Format(u8 number, const char* sdk_name, u8 element_bits, u8 unit_x, u8 unit_y,
                   std::string_view support, u32 other_traits = 0, Planes plane_layout = {})
      : name(sdk_name),
        traits(support_traits(support) | other_traits),
        value(number),
        bits(element_bits),
        unit_width(unit_x),
        unit_height(unit_y),
        planes(plane_layout) {}

  [[nodiscard]] constexpr bool has(u32 any_of) const { return (traits & any_of) != 0; }
  [[nodiscard]] constexpr bool is_planar() const { return planes.count > 1; }

  // An element is a 4x4 block for BC, and a texel otherwise. This is log2 of its side.
  [[nodiscard]] constexpr u32 element_shift() const { return has(trait::bc) ? 2 : 0; }
};

}  // namespace d3dfp
