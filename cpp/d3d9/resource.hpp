// A Direct3D 9 resource, the size of its levels, and how their texels lie in memory.
#pragma once

#include <bit>

#include "d3d9/enums.hpp"
#include "d3d9/formats.hpp"

namespace d3dfp::d3d9 {

// These limits are far above those of any Direct3D 9 adapter, and low enough that no offset
// overflows.
inline constexpr u32 max_side = 65536, max_depth = 16384, max_pitch = 1U << 24U;
inline constexpr u32 max_levels = 17, cube_faces = 6;

// `right`, `bottom` and `back` are exclusive.
struct Box {
  i64 left = 0, top = 0, front = 0, right = 0, bottom = 0, back = 0;

  bool operator==(const Box&) const = default;

  [[nodiscard]] constexpr bool is_empty() const {
    return right <= left || bottom <= top || back <= front;
  }

  [[nodiscard]] constexpr bool contains(const Box& inner) const {
    return inner.left >= left && inner.top >= top && inner.front >= front && inner.right <= right &&
           inner.bottom <= bottom && inner.back <= back;
  }

  [[nodiscard]] constexpr Box within(const Box& bounds) const {
    return {std::max(left, bounds.left),     std::max(top, bounds.top),
            std::max(front, bounds.front),   std::min(right, bounds.right),
            std::min(bottom, bounds.bottom), std::min(back, bounds.back)};
  }

  [[nodiscard]] constexpr bool overlaps(const Box& other) const {
    return !within(other).is_empty();
  }

  // The smallest box around both.
  [[nodiscard]] constexpr Box with(const Box& other) const {
    if (is_empty() || other.is_empty()) {
      return is_empty() ? other : *this;
    }
    return {std::min(left, other.left),     std::min(top, other.top),
            std::min(front, other.front),   std::max(right, other.right),
            std::max(bottom, other.bottom), std::max(back, other.back)};
  }
};

struct Resource {
  u32 type;
  u32 format;
  u32 width;  // a buffer's length in bytes
  u32 height;
  u32 depth;
  u32 levels;  // as passed at creation
  u32 usage;
  u32 pool;
  u32 multisample;
  u32 multisample_quality;
  bool lockable;                    // a render target's argument, or a back buffer's present flag
  bool ex_device;                   // made by a Direct3D 9Ex device
  bool software_vertex_processing;  // made by a device with software vertex processing
  bool user_memory;                 // a 9Ex SYSTEMMEM texture over the caller's memory

  [[nodiscard]] constexpr bool is_buffer() const {
    return type == type::vertex_buffer || type == type::index_buffer;
  }
  [[nodiscard]] constexpr bool is_texture() const {
    return type >= type::texture && type <= type::cube_texture;
  }
  [[nodiscard]] constexpr bool is_surface() const {
    return type >= type::offscreen_plain && type <= type::back_buffer;
  }
  [[nodiscard]] constexpr bool is_volume() const { return type == type::volume_texture; }
  [[nodiscard]] constexpr bool is_target_surface() const {
    return is_surface() && type != type::offscreen_plain;
  }
  [[nodiscard]] constexpr bool has(u32 any_usage) const { return (usage & any_usage) != 0; }
  [[nodiscard]] constexpr bool is_colour_target() const {
    return has(usage::render_target) || type == type::render_target || type == type::back_buffer;
  }
  [[nodiscard]] constexpr bool in_video_memory() const { return pool == pool::video; }

  // A device with software vertex processing keeps even its DEFAULT buffers in system memory.
  [[nodiscard]] constexpr bool is_shared_with_gpu() const {
    return in_video_memory() && !(is_buffer() && software_vertex_processing);
  }

  [[nodiscard]] constexpr u32 faces() const { return type == type::cube_texture ? cube_faces : 1; }

  [[nodiscard]] constexpr u32 full_chain() const {
    return static_cast<u32>(std::bit_width(width | height | depth));
  }

  // The levels that can be locked. An AUTOGENMIPMAP texture exposes only level 0.
  [[nodiscard]] constexpr u32 level_count() const {
    if (!is_texture() || has(usage::auto_mips)) {
      return 1;
    }
    return levels == 0 ? full_chain() : levels;
  }

  // A buffer is one row of bytes.
  [[nodiscard]] constexpr Box level_box(u32 level) const {
    const auto side = [level](u32 top) { return std::max<i64>(1, top >> std::min(level, 31U)); };
    return {0, 0, 0, side(width), side(height), side(depth)};
  }
};
static_assert(sizeof(Resource) == 44);

// The blocks in which a lock addresses memory. Their sides are powers of two.
struct Blocks {
  int width_shift, height_shift;
  i64 bytes;

  // The blocks that a lock's pitch and offset are based on. ATI1 and ATI2 lock as if each texel
  // were one byte, although their data is in 4x4 blocks.
  static constexpr Blocks as_locked(const Format& format) {
    return format.is(kind::ati) ? Blocks{0, 0, 1} : as_stored(format);
  }
  static constexpr Blocks as_stored(const Format& format) {
    return {std::countr_zero(format.block_width), std::countr_zero(format.block_height),
            format.block_bytes};
  }

  // These round towards zero, as C division does. Windows accepts some rectangles with negative
  // edges.
  [[nodiscard]] constexpr i64 column(i64 x) const {
    return x < 0 ? -(-x >> width_shift) : x >> width_shift;
  }
  [[nodiscard]] constexpr i64 row(i64 y) const {
    return y < 0 ? -(-y >> height_shift) : y >> height_shift;
  }

  [[nodiscard]] constexpr i64 row_bytes(const Box& box) const {
    return (-(-box.right >> width_shift) - column(box.left)) * bytes;
  }
  [[nodiscard]] constexpr i64 rows(const Box& box) const {
    return -(-box.bottom >> height_shift) - row(box.top);
  }
};

// In a planar format, half as many rows of chroma follow the luma.
constexpr i64 with_chroma(const Format& format, i64 luma_rows) {
  return luma_rows + (format.is(kind::planar) ? (luma_rows + 1) / 2 : 0);
}

// The unpadded bytes of a box that lies within its level.
constexpr i64 stored_bytes(const Resource& resource, const Box& box) {
  if (box.is_empty() || resource.is_buffer()) {
    return box.is_empty() ? 0 : box.right - box.left;
  }
  const Format& format = format_of(resource.format);
  const Blocks blocks = Blocks::as_stored(format);
  return blocks.row_bytes(box) * with_chroma(format, blocks.rows(box)) * (box.back - box.front);
}

constexpr i64 stored_bytes(const Resource& resource) {
  i64 bytes = 0;
  for (u32 level = 0; level < resource.level_count(); ++level) {
    bytes += stored_bytes(resource, resource.level_box(level));
  }
  return bytes * resource.faces();
}

}  // namespace d3dfp::d3d9
