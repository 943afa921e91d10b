// Sorts a block's rows into lists of similar descriptors. A group of lanes does all the work that
// any one of them needs, so mixing kinds would make every descriptor pay for the slowest.
#ifndef D3DFP_D3D12_BATCH_ROW_LISTS_HPP
#define D3DFP_D3D12_BATCH_ROW_LISTS_HPP

#include "d3d12/batch/kernel.hpp"
#include "d3d12/facts.hpp"

namespace d3dfp::inline D3DFP_TARGET {

struct RowList {
  u16 rows[max_block_rows + lane_count];
  size_t count = 0;

  // There is no branch here, since rows of different kinds come in an unpredictable order.
  D3DFP_INLINE void add_if(bool condition, size_t row) {
    rows[count] = static_cast<u16>(row);
    count += condition ? 1 : 0;
  }

  // Spare lanes in the last group repeat the last row, and so write the same answer again.
  D3DFP_INLINE void fill_last_group() {
    for (size_t at = count; at % lane_count != 0; ++at) {
      rows[at] = rows[count - 1];
    }
  }

  // The list with each row replaced by its entry of `table`.
  D3DFP_INLINE RowList looked_up_in(const u16* table) const {
    RowList list;
    for (size_t at = 0; at < count; ++at) {
      list.rows[at] = table[rows[at]];
    }
    list.count = count;
    list.fill_last_group();
    return list;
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

// Tells the compiler that every row of a list `is_plain` in this dimension. UNKNOWN promises
// nothing.
template <u32 Dimension>
struct PlainDimension {};

// Calls visit(PlainDimension, list) on each list that has rows. Buffers have a list to themselves.
template <class Visit>
D3DFP_INLINE void for_each_list(const Desc* descs, size_t count, Visit visit) {
  const auto visit_unless_empty = [&](auto plain_dimension, RowList& list) {
    if (list.count != 0) {
      list.fill_last_group();
      visit(plain_dimension, list);
    }
  };
  SortedRows sorted(descs, count);
  visit_unless_empty(PlainDimension<dimension::texture2d>{}, sorted.plain_2d);
  visit_unless_empty(PlainDimension<dimension::texture3d>{}, sorted.plain_volumes);
  visit_unless_empty(PlainDimension<dimension::unknown>{}, sorted.others);
  visit_unless_empty(PlainDimension<dimension::unknown>{}, sorted.buffers);
}

}  // namespace d3dfp::inline D3DFP_TARGET

#endif
