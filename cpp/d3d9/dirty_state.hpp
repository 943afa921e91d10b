// What of a MANAGED or SYSTEMMEM resource has yet to reach the GPU. As in DXVK, each face keeps one
// bounding box, so the bytes are an estimate of what a runtime copies.
#pragma once

#include <vector>

#include "d3d9/resource.hpp"

namespace d3dfp::d3d9 {

// A lower level inherits level 0's region, rounded outwards.
constexpr Box scaled_to_level(const Resource& resource, const Box& top, u32 level) {
  if (top.is_empty()) {
    return {};
  }
  const auto up = [level](i64 edge) { return -(-edge >> level); };
  return Box{top.left >> level, top.top >> level, top.front >> level,
             up(top.right),     up(top.bottom),   up(top.back)}
      .within(resource.level_box(level));
}

class DirtyState {
 public:
  void add(u32 face, const Box& region) {
    boxes_.resize(std::max<size_t>(boxes_.size(), face + 1));
    boxes_[face] = boxes_[face].with(region);
  }

  void add_all(const Resource& resource) { boxes_.assign(resource.faces(), resource.level_box(0)); }

  // A write that marks nothing, and so arrives only if something else marks its region.
  void add_lower_write(u32 face, u32 level, const Box& region, i64 call) {
    const auto same = find(face, level);
    if (same == lower_writes_.end()) {
      lower_writes_.push_back({face, level, region, call});
    } else {
      same->region = same->region.with(region);
    }
  }

  void forget_lower_write(u32 face, u32 level) {
    if (const auto same = find(face, level); same != lower_writes_.end()) {
      lower_writes_.erase(same);
    }
  }

  // Clears the state. Calls lost(call) for each lower write that it does not carry, and returns the
  // bytes that it does.
  template <class Lost>
  i64 upload(const Resource& resource, Lost lost) {
    for (const LowerWrite& write : lower_writes_) {
      const Box top = write.face < boxes_.size() ? boxes_[write.face] : Box{};
      if (!scaled_to_level(resource, top, write.level).contains(write.region)) {
        lost(write.call);
      }
    }
    i64 bytes = 0;
    for (const Box& top : boxes_) {
      for (u32 level = 0; level < resource.level_count(); ++level) {
        bytes += stored_bytes(resource, scaled_to_level(resource, top, level));
      }
    }
    boxes_.clear();
    lower_writes_.clear();
    return bytes;
  }

 private:
  struct LowerWrite {
    u32 face, level;
    Box region;
    i64 call;  // the first
  };

  std::vector<LowerWrite>::iterator find(u32 face, u32 level) {
    return std::ranges::find_if(lower_writes_, [=](const LowerWrite& write) {
      return write.face == face && write.level == level;
    });
  }

  std::vector<Box> boxes_;  // by face, in level 0's texels
  std::vector<LowerWrite> lower_writes_;
};

}  // namespace d3dfp::d3d9
