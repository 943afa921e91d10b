// Where a batch's descriptors come from: an array of records, or the columns of a table. Both are
// read a block at a time, and are never copied whole.
#pragma once

#include <cstring>

#include "common/columns.hpp"
#include "d3d12/batch/kernel.hpp"

namespace d3dfp {

struct Block {
  size_t first_row;
  size_t count;
  const Desc* descs;
  // Marks the rows with a cell that does not fit its field. Their descriptors are all zeros, which
  // is invalid. The pointer is null if the block has no such row.
  const bool* has_bad_cell;
};

inline bool has_column(std::span<const Column> columns, size_t field_offset) {
  return std::ranges::find(columns, field_offset, &Column::field_offset) != columns.end();
}

class Source {
 public:
  // `record_bytes` is the size of D3D12_RESOURCE_DESC1 or of D3D12_RESOURCE_DESC.
  Source(const void* records, size_t count, std::ptrdiff_t stride_bytes, size_t record_bytes)
      : count_(count),
        records_(static_cast<const std::byte*>(records)),
        stride_bytes_(stride_bytes),
        record_bytes_(record_bytes) {}

  // A field with no column takes its value from `defaults`, but a buffer's layout is ROW_MAJOR.
  Source(std::span<const Column> columns, size_t count, const Desc& defaults);

  [[nodiscard]] size_t size() const { return count_; }

  // Records have no columns.
  [[nodiscard]] std::span<const Column> columns() const { return columns_; }
  [[nodiscard]] const Desc& defaults() const { return defaults_; }

  [[nodiscard]] Desc at(size_t row) const;

  // The same, if the source is known to be records. The bytes after a D3D12_RESOURCE_DESC's flags
  // are padding.
  [[nodiscard]] D3DFP_INLINE Desc record_at(size_t row) const {
    const std::byte* const record = records_ + (static_cast<std::ptrdiff_t>(row) * stride_bytes_);
    Desc desc{};
    record_bytes_ == sizeof(Desc) ? std::memcpy(&desc, record, sizeof(Desc))
                                  : std::memcpy(&desc, record, offsetof(Desc, mip_region_width));
    return desc;
  }

  // Copies rows with zeros in their padding, marks those that have a bad cell as `Block` does, and
  // returns whether any has.
  bool copy(size_t first_row, std::span<Desc> descs, bool* has_bad_cell) const;

  // Calls visit(block) on consecutive blocks of [begin, end), and sums what it returns.
  template <class Visit>
  size_t sum_over_blocks(size_t begin, size_t end, Visit visit) const {
    Scratch scratch;
    size_t sum = 0;
    while (begin < end) {
      const Block block = read(begin, end - begin, scratch);
      sum += visit(block);
      begin += block.count;
    }
    return sum;
  }

  // The same for some rising rows of a table, counted from `first_row`. It calls visit(descs,
  // rows), with a descriptor for each of those rows.
  template <class Visit>
  size_t sum_over_listed(size_t first_row, std::span<const u16> rows, Visit visit) const {
    Scratch scratch;
    size_t sum = 0;
    while (!rows.empty()) {
      const std::span taken = rows.first(std::min(rows.size(), scratch_rows));
      read_listed(first_row, taken, scratch);
      sum += visit(scratch.descs, taken);
      rows = rows.subspan(taken.size());
    }
    return sum;
  }

 private:
  // Small enough to stay in the first-level cache while each column is written into it.
  static constexpr size_t scratch_rows = 512;

  struct Scratch {
    Desc descs[scratch_rows];
    bool has_bad_cell[scratch_rows];
  };

  Block read(size_t first_row, size_t rows_left, Scratch& scratch) const;
  void read_listed(size_t first_row, std::span<const u16> rows, Scratch& scratch) const;

  // Makes descriptors with read_one(column, records), and returns whether any cell was bad.
  template <class ReadOne>
  bool read_columns(std::span<Desc> descs, bool* has_bad_cell, ReadOne read_one) const;

  size_t count_;
  const std::byte* records_ = nullptr;
  std::ptrdiff_t stride_bytes_ = 0;
  size_t record_bytes_ = 0;
  std::span<const Column> columns_;
  Desc defaults_{};
  bool has_layout_column_ = false;
};

}  // namespace d3dfp
