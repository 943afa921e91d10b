// Moves texels between the staging layout and unpadded bytes in subresource order.
#pragma once

#include <cstring>

#include "d3d12/footprints.hpp"

namespace d3dfp {

// Calls move(staging offset, unpadded offset, bytes, padding after them) on each run of texels.
template <class Move>
void for_each_run(const Footprints& footprints, Move move) {
  const auto& [rows, total_bytes, unpadded_bytes] = footprints;
  i64 staged = 0, unpadded = 0;
  for (const FootprintRow& row : rows) {
    const i64 end = &row == &rows.back() ? total_bytes : (&row + 1)->offset;
    const i64 row_count = i64{row.num_rows} * row.depth;
    const bool is_dense = row.row_size == row.row_pitch;
    const i64 run_bytes = is_dense ? row_count * row.row_size : row.row_size;
    for (i64 runs_left = is_dense ? 1 : row_count; runs_left > 0; --runs_left) {
      const i64 next = runs_left == 1 ? end : staged + row.row_pitch;
      move(static_cast<size_t>(staged), static_cast<size_t>(unpadded),
           static_cast<size_t>(run_bytes), static_cast<size_t>(next - staged - run_bytes));
      staged = next;
      unpadded += run_bytes;
    }
  }
}

// In both functions, `data` has `unpadded_bytes` bytes and `staging` has `total_bytes`.
inline void pack(const Footprints& footprints, const u8* data, u8* staging) {
  for_each_run(footprints, [=](size_t staged, size_t unpadded, size_t bytes, size_t padding) {
    std::memcpy(staging + staged, data + unpadded, bytes);
    std::memset(staging + staged + bytes, 0, padding);
  });
}

inline void unpack(const Footprints& footprints, const u8* staging, u8* data) {
  for_each_run(footprints, [=](size_t staged, size_t unpadded, size_t bytes, size_t /*padding*/) {
    std::memcpy(data + unpadded, staging + staged, bytes);
  });
}

}  // namespace d3dfp
