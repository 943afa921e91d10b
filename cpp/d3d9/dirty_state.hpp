// Tracks the parts of a MANAGED or SYSTEMMEM resource that have not reached the GPU yet. As in
// DXVK, each face keeps one bounding box, so the byte counts are an estimate of what a runtime
// copies.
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
  // This limits the time and memory spent on one texture.
  static constexpr size_t max_unmarked_writes = 64;

  void add(u32 face, const Box& region) {
    boxes_.resize(std::max<size_t>(boxes_.size(), face + 1));
    boxes_[face] = boxes_[face].with(region);
    forget_unmarked_writes(face, boxes_[face]);
  }

  void add_all(const Resource& resource) {
    boxes_.assign(resource.faces(), resource.level_box(0));
    unmarked_writes_.clear();
  }

  // A write to a level other than 0 marks nothing dirty. It reaches the GPU only if another call
  // marks its region.
  void add_lower_write(u32 face, u32 level, const Box& region, i64 call) {
    const auto same = find_lower_write(face, level);
    if (same == lower_writes_.end()) {
      lower_writes_.push_back({face, level, region, call});
    } else {
      same->region = same->region.with(region);
    }
  }

  // Records a NO_DIRTY_UPDATE write to level 0. The flag lets a program lock a large region and
  // mark only what it changed. So the write is not reported if any part of its region is ever
  // marked dirty.
  void add_unmarked_write(u32 face, const Box& region, i64 call) {
    const auto is_same = [&](const Write& write) {
      return write.face == face && write.region == region;
    };
    if (!box_of(face).overlaps(region) && unmarked_writes_.size() < max_unmarked_writes &&
        std::ranges::none_of(unmarked_writes_, is_same)) {
      unmarked_writes_.push_back({face, 0, region, call});
    }
  }

  // The region was copied whether or not it was dirty, so the writes to it have reached the GPU.
  void note_copied(u32 face, u32 level, const Box& region) {
    if (level == 0) {
      forget_unmarked_writes(face, region);
    } else if (const auto same = find_lower_write(face, level); same != lower_writes_.end()) {
      lower_writes_.erase(same);
    }
  }

  // Uploads and clears the dirty regions, and returns their bytes. Calls lost(call) for each write
  // to a lower level that they do not cover.
  template <class Lost>
  i64 upload(const Resource& resource, Lost lost) {
    for (const Write& write : lower_writes_) {
      if (!scaled_to_level(resource, box_of(write.face), write.level).contains(write.region)) {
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

  // When the resource is released, calls lost(call) for each write to level 0 that was never
  // marked.
  template <class Lost>
  void take_unmarked_writes(Lost lost) {
    for (const Write& write : unmarked_writes_) {
      lost(write.call);
    }
    unmarked_writes_.clear();
  }

 private:
  struct Write {
    u32 face, level;
    Box region;
    i64 call;  // the first call that wrote here
  };

  [[nodiscard]] Box box_of(u32 face) const { return face < boxes_.size() ? boxes_[face] : Box{}; }

  std::vector<Write>::iterator find_lower_write(u32 face, u32 level) {
    return std::ranges::find_if(lower_writes_, [=](const Write& write) {
      return write.face == face && write.level == level;
    });
  }

  void forget_unmarked_writes(u32 face, const Box& region) {
    std::erase_if(unmarked_writes_, [&](const Write& write) {
      return write.face == face && write.region.overlaps(region);
    });
  }

  std::vector<Box> boxes_;  // by face, in level 0's texels
  std::vector<Write> lower_writes_, unmarked_writes_;
};

}  // namespace d3dfp::d3d9
