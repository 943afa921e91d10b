// Sorts a block's rows into groups for the lanes. A group takes as long as all its lanes' needs
// together, so like is put with like.
#pragma once

#include "d3d12/batch/kernel.hpp"
#include "d3d12/facts.hpp"

namespace d3dfp::inline D3DFP_TARGET {

struct RowList {
  u16 rows[max_block_rows + lane_count];
  size_t count = 0;

  // Without a branch, as rows of different kinds come in any order.
  D3DFP_INLINE void add_if(bool condition, size_t row) {
    rows[count] = static_cast<u16>(row);
    count += condition ? 1 : 0;
  }

  // The lanes that the last group does not fill repeat its last row, and write the same answer.
  D3DFP_INLINE void fill_last_group() {
    for (size_t at = count; at % lane_count != 0; ++at) {
      rows[at] = rows[count - 1];
    }
  }
};

struct SortedRows {
  RowList plain_2d, plain_volumes, buffers, others;

  D3DFP_INLINE SortedRows(const Desc* descs, size_t count) {
    u16 rest[max_block_rows];
    size_t plain_count = 0;
    for (size_t row = 0; row < count; ++row) {
      plain_2d.rows[plain_count] = rest[row - plain_count] = static_cast<u16>(row);
      plain_count += is_plain(descs[row], dimension::texture2d) ? 1 : 0;
    }
    plain_2d.count = plain_count;
    for (size_t at = 0; at < count - plain_count; ++at) {
      const size_t row = rest[at];
      const bool is_buffer = descs[row].dimension == dimension::buffer;
      const bool is_plain_volume = is_plain(descs[row], dimension::texture3d);
      buffers.add_if(is_buffer, row);
      plain_volumes.add_if(is_plain_volume, row);
      others.add_if(!is_buffer & !is_plain_volume, row);
    }
  }
};

}  // namespace d3dfp::inline D3DFP_TARGET
