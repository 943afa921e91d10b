// The format table, repacked at compile time into rows of eight 16-bit words, so that one vector
// load reads a whole row.
#pragma once

#include <bit>

#include "d3d12/formats.hpp"

namespace d3dfp {

namespace trait {
// These traits are computed from the rest of a format's row. No tile shape is known for planar
// video, 2x1 packed or feedback formats.
inline constexpr u32 several_planes = 1U << 14U, has_tile_shapes = 1U << 15U;

// An "ordinary" format has all of the first traits and none of the second. Most formats are
// ordinary, BC ones included. The 96-bit ones are not, since they cannot be tiled.
inline constexpr u32 in_every_ordinary = texture2d | mips | tiled | has_tile_shapes;
inline constexpr u32 in_no_ordinary = several_planes | video | feedback | opaque;
inline constexpr u32 ordinary = 1U << 30U;

static_assert(std::ranges::none_of(format_rows,
                                   [](const Format& row) {
                                     return row.has(several_planes | has_tile_shapes | ordinary);
                                   }),
              "a computed trait has the same bit as one in format.hpp");
}  // namespace trait

// An element is a 4x4 block for BC, a pair of texels for a 2x1 packed format, and otherwise a
// texel.
struct FormatWords {
  struct {
    u16 traits_low, traits_high, unit_width, unit_height;
    u16 element_width_log2, element_height_log2, element_bytes, plane_count;
  } wholes[formats.size()];
  // Entry 0 is the first plane. Entry 1 stands for all later planes, which always have the same
  // layout, and `copies` says how many of them there are.
  struct PlaneWords {
    u16 format, width_log2, height_log2, element_bytes, span_log2, copies, unused[2];
  } planes[formats.size()][2];
  bool is_ordinary[256];
};

inline constexpr auto format_words = [] {
  FormatWords table{};
  for (size_t value = 0; value < formats.size(); ++value) {
    const Format& format = formats[value];
    // 420_OPAQUE counts as one plane, but is stored as NV12's two.
    const Planes& stored = format.has(trait::opaque) ? planes::nv12 : format.planes;
    const bool is_planar = stored.count > 1, is_bc = format.has(trait::bc);
    const bool has_shapes = format.has(trait::any_texture) && !format.has(trait::feedback) &&
                            !(is_planar && format.has(trait::video)) &&
                            (format.unit_width == 1 || is_bc);
    u32 traits = format.traits | (is_planar ? trait::several_planes : 0) |
                 (has_shapes ? trait::has_tile_shapes : 0);
    const bool is_ordinary =
        (traits & (trait::in_every_ordinary | trait::in_no_ordinary)) == trait::in_every_ordinary;
    traits |= is_ordinary ? trait::ordinary : 0;
    table.is_ordinary[value] = is_ordinary;
    const auto log2 = [is_planar](u8 side) {
      return static_cast<u16>(is_planar ? 0 : std::countr_zero(side));
    };
    const u16 width_log2 = log2(format.unit_width), height_log2 = log2(format.unit_height);
    // A buffer's format has no bits, and its width counts bytes.
    const auto bytes = static_cast<u16>(std::max((format.bits << (is_bc ? 0 : width_log2)) / 8, 1));
    const auto words = [](const Plane& plane, int copies) {
      return FormatWords::PlaneWords{plane.format,
                                     plane.width_shift,
                                     plane.height_shift,
                                     plane.texel_bytes,
                                     plane.span_shift,
                                     static_cast<u16>(copies),
                                     {}};
    };
    auto& [first, later] = table.planes[value];
    table.wholes[value] = {static_cast<u16>(traits),
                           static_cast<u16>(traits >> 16U),
                           format.unit_width,
                           format.unit_height,
                           width_log2,
                           height_log2,
                           bytes,
                           format.planes.count};
    first = {format.value, width_log2, height_log2, bytes, 0, 1, {}};
    later = {format.value, width_log2, height_log2, bytes, 0, 0, {}};
    if (is_planar) {
      first = words(stored.first, 1);
      later = words(stored.later, stored.count - 1);
    }
  }
  return table;
}();

}  // namespace d3dfp
