#include "d3d12/batch/source.hpp"

#include <cstring>

namespace d3dfp {

Source::Source(std::span<const Column> columns, size_t count, const Desc& defaults)
    : count_(count),
      columns_(columns),
      defaults_(defaults),
      has_layout_column_(has_column(columns, offsetof(Desc, layout))) {}

Desc Source::at(size_t row) const {
  Scratch scratch;
  return *read(row, 1, scratch).descs;
}

Block Source::read(size_t first_row, size_t rows_left, Scratch& scratch) const {
  const size_t count = std::min(rows_left, scratch_rows);
  if (record_bytes_ == 0) {
    return read_columns(first_row, count, scratch);
  }
  const std::byte* record = records_ + (static_cast<std::ptrdiff_t>(first_row) * stride_bytes_);
  if (record_bytes_ == sizeof(Desc) && stride_bytes_ == sizeof(Desc) &&
      reinterpret_cast<std::uintptr_t>(record) % alignof(Desc) == 0) {
    return {first_row, std::min(rows_left, max_block_rows), reinterpret_cast<const Desc*>(record),
            nullptr};
  }
  for (size_t at = 0; at < count; ++at) {
    scratch.descs[at] = record_at(first_row + at);
  }
  return {first_row, count, scratch.descs, nullptr};
}

Block Source::read_columns(size_t first_row, size_t count, Scratch& scratch) const {
  const std::span descs(scratch.descs, count);
  std::ranges::fill(descs, defaults_);
  std::fill_n(scratch.has_bad_cell, count, false);
  bool any_bad = false;
  for (const Column& column : columns_) {
    any_bad |= read_column(column, first_row, count, reinterpret_cast<std::byte*>(descs.data()),
                           sizeof(Desc), scratch.has_bad_cell);
  }
  if (!has_layout_column_) {
    for (Desc& desc : descs) {
      desc.layout = desc.is_buffer() ? layout::row_major : layout::unknown;
    }
  }
  for (size_t at = 0; any_bad && at < count; ++at) {
    if (scratch.has_bad_cell[at]) {
      descs[at] = {};
    }
  }
  return {first_row, count, scratch.descs, any_bad ? scratch.has_bad_cell : nullptr};
}

}  // namespace d3dfp
