// Moves texels between the staging layout and unpadded bytes in subresource order.
#pragma once

#include <cstring>

#include "d3d12/copyable.hpp"

namespace d3dfp {

// One sample's worth, since a footprint ignores the others.
constexpr u64 unpadded_bytes(const Desc& desc) {
  return slice_texel_bytes(desc) / desc.sample_count * desc.array_size();
}

// Calls move(staging offset, unpadded offset, bytes, padding after them) on each run of texels.
template <class Move>
void for_each_run(const Desc& desc, Move move) {
  const u64 total_bytes = copyable_bytes(desc);
  u64 staged = 0, unpadded = 0;
  for (u32 index = 0; index < subresource_count(desc); ++index) {
    const Subresource subresource = decompose_subresource(desc, index);
    const CopyLayout copy = copy_layout(desc, subresource.mip, subresource.plane);
    const u64 end = std::min(staged + copy.stride_bytes(), total_bytes);
    const bool is_dense = copy.row_size == copy.row_pitch;
    const u64 run_bytes = is_dense ? copy.texel_bytes() : copy.row_size;
    for (u64 runs_left = is_dense ? 1 : copy.total_rows(); runs_left > 0; --runs_left) {
      const u64 next = runs_left == 1 ? end : staged + copy.row_pitch;
      move(static_cast<size_t>(staged), static_cast<size_t>(unpadded),
           static_cast<size_t>(run_bytes), static_cast<size_t>(next - staged - run_bytes));
      staged = next;
      unpadded += run_bytes;
    }
  }
}

// For a valid descriptor with a footprint, and buffers of `unpadded_bytes` and `copyable_bytes`.
inline void pack(const Desc& desc, const u8* data, u8* staging) {
  for_each_run(desc, [=](size_t staged, size_t unpadded, size_t bytes, size_t padding) {
    std::memcpy(staging + staged, data + unpadded, bytes);
    std::memset(staging + staged + bytes, 0, padding);
  });
}

inline void unpack(const Desc& desc, const u8* staging, u8* data) {
  for_each_run(desc, [=](size_t staged, size_t unpadded, size_t bytes, size_t /*padding*/) {
    std::memcpy(data + unpadded, staging + staged, bytes);
  });
}

}  // namespace d3dfp
