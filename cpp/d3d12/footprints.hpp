// The footprints of one valid resource, for code that handles one at a time.
#pragma once

#include <vector>

#include "d3d12/rows/footprint_rows.hpp"

namespace d3dfp {

// Fills `rows`, starting at subresource `first`, and returns the bytes that they span.
inline i64 write_footprints(const Desc& desc, i64 first, std::span<FootprintRow> rows,
                            Pitch pitch = Pitch::aligned) {
  if (rows.empty()) {
    return 0;
  }
  const i64 bytes = desc.is_buffer() ? FootprintTable::write_buffer(desc.width, rows[0], 0)
                                     : FootprintTable(Facts(desc)).write(0, rows, first, 0);
  return pitch == Pitch::unrestricted ? remove_padding(rows, 0) : bytes;
}

inline i64 range_bytes(const Desc& desc, i64 first, i64 count, Pitch pitch = Pitch::aligned) {
  std::vector<FootprintRow> rows(static_cast<size_t>(count));
  return write_footprints(desc, first, rows, pitch);
}

struct Footprints {
  std::vector<FootprintRow> rows;
  i64 total_bytes;

  explicit Footprints(const Desc& desc, Pitch pitch = Pitch::aligned)
      : rows(static_cast<size_t>(subresource_count(Facts(desc)))),
        total_bytes(write_footprints(desc, 0, rows, pitch)) {}

  // This counts one sample for each texel, as a footprint does.
  i64 unpadded_bytes() const {
    i64 bytes = 0;
    for (const FootprintRow& row : rows) {
      bytes += unpadded_bytes_of(row);
    }
    return bytes;
  }
};

}  // namespace d3dfp
