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
    RowList rest;
    for (size_t row = 0; row < count; ++row) {
      const bool is_plain_2d = is_plain(descs[row], dimension::texture2d);
      plain_2d.add_if(is_plain_2d, row);
      rest.add_if(!is_plain_2d, row);
    }
    for (size_t at = 0; at < rest.count; ++at) {
      const size_t row = rest.rows[at];
      const bool is_buffer = descs[row].dimension == dimension::buffer;
      const bool is_plain_volume = is_plain(descs[row], dimension::texture3d);
      buffers.add_if(is_buffer, row);
      plain_volumes.add_if(is_plain_volume, row);
      others.add_if(!is_buffer & !is_plain_volume, row);
    }
  }
};

}  // namespace d3dfp::inline D3DFP_TARGET
