// A lock call, and the region that it names.
#pragma once

#include "d3d9/resource.hpp"

namespace d3dfp::d3d9 {

struct Lock {
  u32 resource;  // an index
  u32 level;
  u32 face;
  u32 flags;
  // Wide enough for a RECT's signed edges and a D3DBOX's unsigned ones.
  i64 left, top, right, bottom, front, back;
  u32 offset;
  u32 size;
  u32 observed_pitch;  // the pitch that a real lock returned, or 0 if not known
  u32 observed_slice_pitch;
  bool has_region;
  bool gpu_busy;          // the GPU still uses the resource
  bool pending_readback;  // a GetRenderTargetData into it has not finished
  bool device_lost;

  [[nodiscard]] constexpr bool has(u32 any_flag) const { return (flags & any_flag) != 0; }

  [[nodiscard]] constexpr bool has_32_bit_edges() const {
    const auto fits = [](i64 edge) { return edge >= -(i64{1} << 31) && edge < (i64{1} << 32); };
    return fits(left) && fits(top) && fits(right) && fits(bottom) && fits(front) && fits(back);
  }
};
static_assert(sizeof(Lock) == 88);

// The region as the caller gave it, so it may be empty or out of bounds. For a buffer, a size of 0
// means up to the end.
constexpr Box region_of(const Resource& resource, const Lock& lock) {
  const Box whole = resource.level_box(lock.level);
  if (!lock.has_region) {
    return whole;
  }
  if (resource.is_buffer()) {
    return {lock.offset, 0, 0, lock.size == 0 ? whole.right : i64{lock.offset} + lock.size, 1, 1};
  }
  const bool is_deep = resource.is_volume();
  return {lock.left,  lock.top,    is_deep ? lock.front : 0,
          lock.right, lock.bottom, is_deep ? lock.back : 1};
}

// The right and bottom edges may also be the level's own edges, even if those are inside a block.
constexpr bool is_on_block_grid(const Format& format, const Box& region, const Box& level) {
  const i64 across = format.block_width - 1, down = format.block_height - 1;
  return (region.left & across) == 0 && (region.top & down) == 0 &&
         ((region.right & across) == 0 || region.right == level.right) &&
         ((region.bottom & down) == 0 || region.bottom == level.bottom);
}

}  // namespace d3dfp::d3d9
