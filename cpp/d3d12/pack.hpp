// Moves texels between the staging layout and unpadded bytes in subresource order.
#pragma once

#include <cstring>
#include <vector>

#include "d3d12/rows.hpp"

namespace d3dfp {

// All of this is for a valid descriptor that has a footprint.
struct StagingSizes {
  u64 unpadded_bytes;  // one sample's worth, since a footprint ignores the others
  u64 staging_bytes;
};

inline StagingSizes staging_sizes(const Desc& desc) {
  const Facts r(desc);
  i64 unpadded_bytes = 0;
  const i64 staging_bytes = for_each_footprint(
      r, 0, subresource_count(r), 0,
      [&](const FootprintRow& row) { unpadded_bytes += row.row_size * row.num_rows * row.depth; });
  return {static_cast<u64>(unpadded_bytes), static_cast<u64>(staging_bytes)};
}

// Calls move(staging offset, unpadded offset, bytes, padding after them) on each run of texels.
template <class Move>
void for_each_run(const Desc& desc, Move move) {
  const Facts r(desc);
  std::vector<FootprintRow> rows;
  const i64 total_bytes = for_each_footprint(
      r, 0, subresource_count(r), 0, [&rows](const FootprintRow& row) { rows.push_back(row); });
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
