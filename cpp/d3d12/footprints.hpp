// The footprints of one valid resource, for code that handles one at a time.
#pragma once

#include <vector>

#include "d3d12/rows.hpp"

namespace d3dfp {

// Fills `rows` from subresource `first` on, and returns their total bytes.
inline i64 write_footprints(const Desc& desc, i64 first, std::span<FootprintRow> rows) {
  if (rows.empty()) {
    return 0;
  }
  return desc.is_buffer() ? FootprintRows::write_buffer(desc.width, rows[0], 0)
                          : FootprintRows(Facts(desc), [&](size_t) {
                              return first + std::ssize(rows);
                            }).write(0, rows, first, 0);
}

inline i64 range_bytes(const Desc& desc, i64 first, i64 count) {
  std::vector<FootprintRow> rows(static_cast<size_t>(count));
  return write_footprints(desc, first, rows);
}

struct Footprints {
  std::vector<FootprintRow> rows;
  i64 total_bytes;

  explicit Footprints(const Desc& desc)
      : rows(static_cast<size_t>(subresource_count(Facts(desc)))),
        total_bytes(write_footprints(desc, 0, rows)) {}

  // One sample's worth, since a footprint ignores the others.
  i64 unpadded_bytes() const {
    i64 bytes = 0;
    for (const FootprintRow& row : rows) {
      bytes += row.row_size * row.num_rows * row.depth;
    }
    return bytes;
  }
};

}  // namespace d3dfp
