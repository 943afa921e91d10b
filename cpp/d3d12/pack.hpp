// Moves texels between the staging layout and unpadded bytes in subresource order.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "d3d12/footprints.hpp"

namespace d3dfp {

// `explain_no_footprints` must have found nothing wrong with the range.
inline Footprints footprints_of_range(const Desc& desc, i64 first, i64 count, Pitch pitch) {
  if (count == all_subresources) {
    count = subresource_count(Facts(desc)) - first;
  }
  return {desc, first, count, pitch};
}

// Calls move(staging offset, unpadded offset, bytes, padding after them) on each run of texels in
// one of the footprints' rows. The unpadded offset counts from the start of that subresource.
template <class Move>
void for_each_run(const Footprints& footprints, size_t index, Move move) {
  const FootprintRow row = footprints.rows[index];
  const bool is_last = index + 1 == footprints.rows.size();
  const i64 end = is_last ? footprints.total_bytes : footprints.rows[index + 1].offset;
  const bool is_dense = row.row_size == row.row_pitch;
  const i64 run_bytes = is_dense ? unpadded_bytes_of(row) : row.row_size;
  const i64 run_count = is_dense ? 1 : i64{row.num_rows} * row.depth;
  i64 staged = row.offset;
  for (i64 run = 0; run < run_count; ++run) {
    const i64 next = run + 1 == run_count ? end : staged + row.row_pitch;
    move(static_cast<size_t>(staged), static_cast<size_t>(run * run_bytes),
         static_cast<size_t>(run_bytes), static_cast<size_t>(next - staged - run_bytes));
    staged = next;
  }
}

inline constexpr size_t cache_line_bytes = 64;
static_assert(row_pitch_alignment % cache_line_bytes == 0);

using CacheLine = std::array<u8, cache_line_bytes>;

// The first `count` bytes of `from`, which are fewer than a line, and then zeros.
inline CacheLine last_line_of_row(std::span<const u8> from, size_t count) {
  // A line of ones and then a line of zeros. Any mask for the row's end is a part of it.
  static constexpr auto masks = [] {
    std::array<u8, 2 * cache_line_bytes> bytes{};
    std::fill_n(bytes.begin(), cache_line_bytes, u8{0xFF});
    return bytes;
  }();
  CacheLine line{};
  if (from.size() < cache_line_bytes) {
    std::memcpy(line.data(), from.data(), count);
    return line;
  }
  const u8* const mask = &masks[cache_line_bytes - count];
  for (size_t byte = 0; byte < cache_line_bytes; ++byte) {
    line[byte] = from[byte] & mask[byte];
  }
  return line;
}

// Writes a row and its padding, in order and a whole cache line at a time. The processor then need
// not read the old bytes first, which makes this up to twice as fast as memcpy and memset. `from`
// starts with the row, and may go on. The pitch must be a multiple of a line.
inline void write_padded_row(u8* to, std::span<const u8> from, size_t row_bytes,
                             size_t pitch_bytes) {
  for (size_t at = 0; at < pitch_bytes; at += cache_line_bytes) {
    if (at + cache_line_bytes <= row_bytes) {
      std::memcpy(to + at, &from[at], cache_line_bytes);
    } else if (at < row_bytes) {
      const CacheLine line = last_line_of_row(from.subspan(at), row_bytes - at);
      std::memcpy(to + at, line.data(), cache_line_bytes);
    } else {
      std::memset(to + at, 0, cache_line_bytes);
    }
  }
}

// Writes one subresource, and the padding after it. `texels` starts with it, and may go on.
inline void pack_subresource(const Footprints& footprints, size_t index, std::span<const u8> texels,
                             u8* staging) {
  const FootprintRow& row = footprints.rows[index];
  const bool has_padded_rows = row.row_size != row.row_pitch;
  const auto write = [=](size_t staged, size_t unpadded, size_t bytes, size_t padding) {
    const bool fills_whole_lines = (bytes + padding) % cache_line_bytes == 0;
    if (has_padded_rows && fills_whole_lines) {
      write_padded_row(staging + staged, texels.subspan(unpadded), bytes, bytes + padding);
    } else {
      std::memcpy(staging + staged, &texels[unpadded], bytes);
      std::memset(staging + staged + bytes, 0, padding);
    }
  };
  for_each_run(footprints, index, write);
}

// Each of `parts` holds one or more whole subresources, and together they have `unpadded_bytes`.
inline void pack(const Footprints& footprints, std::span<const std::span<const u8>> parts,
                 u8* staging) {
  size_t index = 0;
  for (std::span<const u8> left : parts) {
    while (!left.empty()) {
      pack_subresource(footprints, index, left, staging);
      left = left.subspan(static_cast<size_t>(unpadded_bytes_of(footprints.rows[index])));
      ++index;
    }
  }
}

// In both functions, `data` has `unpadded_bytes` bytes and `staging` has `total_bytes`.
inline void pack(const Footprints& footprints, const u8* data, u8* staging) {
  const std::span<const u8> whole(data, static_cast<size_t>(footprints.unpadded_bytes));
  pack(footprints, std::span(&whole, 1), staging);
}

inline void unpack(const Footprints& footprints, const u8* staging, u8* data) {
  for (size_t index = 0; index < footprints.rows.size(); ++index) {
    for_each_run(footprints, index,
                 [=](size_t staged, size_t unpadded, size_t bytes, size_t /*padding*/) {
                   std::memcpy(data + unpadded, staging + staged, bytes);
                 });
    data += unpadded_bytes_of(footprints.rows[index]);
  }
}

}  // namespace d3dfp
