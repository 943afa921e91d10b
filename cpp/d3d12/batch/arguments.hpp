// A calculation's arguments that may differ from one descriptor to the next, such as a box or a
// range of subresources. The arguments for one descriptor make up one `Record`.
#pragma once

#include <memory>

#include "d3d12/batch/source.hpp"

namespace d3dfp {

// C passes only records. Python passes one shared record, and a column for each member of it that
// was given as an array.
template <class Record>
struct Arguments {
  PerRow<Record> records;
  // NOLINTNEXTLINE(readability-redundant-member-init): without it, GCC warns where C omits this
  std::span<const Column> columns{};
};

// The arguments of up to `max_block_rows` consecutive descriptors, with their columns read in.
template <class Record>
class BlockArguments {
 public:
  BlockArguments(const Arguments<Record>& all, size_t first_row, size_t count)
      : records(all.records.from(first_row)) {
    std::fill_n(has_bad_cell, count, false);
    if (all.columns.empty()) {
      return;
    }
    auto* const read = reinterpret_cast<Record*>(storage_);
    std::uninitialized_fill_n(read, count, records[0]);
    for (const Column& column : all.columns) {
      read_column(column, first_row, count, storage_, sizeof(Record), has_bad_cell);
    }
    records = {read, 1};
  }

  BlockArguments(const Arguments<Record>& all, const Block& block)
      : BlockArguments(all, block.first_row, block.count) {}

  // Both are indexed from the block's first row.
  PerRow<Record> records;
  bool has_bad_cell[max_block_rows];

 private:
  alignas(Record) std::byte storage_[max_block_rows * sizeof(Record)];
};

}  // namespace d3dfp
