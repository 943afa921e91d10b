#include "d3d12/batch/source.hpp"

#include <cstring>

namespace d3dfp {
namespace {

u32 default_layout(const Desc& desc) {
  return desc.is_buffer() ? layout::row_major : layout::unknown;
}

}  // namespace

Source::Source(std::span<const Column> columns, size_t count, const Desc& defaults)
    : count_(count),
      columns_(columns),
      defaults_(defaults),
      has_layout_column_(has_column(columns, offsetof(Desc, layout))) {
  defaults_.padding = 0;
  if (!has_layout_column_) {
    defaults_.layout = default_layout(defaults_);
  }
}

Desc Source::at(size_t row) const {
  Scratch scratch;
  return *read(row, 1, scratch).descs;
}

template <class ReadOne>
bool Source::read_columns(std::span<Desc> descs, bool* has_bad_cell, ReadOne read_one) const {
  const size_t count = descs.size();
  const Desc shared = defaults_;  // the compiler need not reload a local copy after each store
  std::ranges::fill(descs, shared);
  std::fill_n(has_bad_cell, count, false);
  bool any_bad = false;
  for (const Column& column : columns_) {
    any_bad |= read_one(column, reinterpret_cast<std::byte*>(descs.data()));
  }
  if (!has_layout_column_ && has_column(columns_, offsetof(Desc, dimension))) {
    for (Desc& desc : descs) {
      desc.layout = default_layout(desc);
    }
  }
  for (size_t at = 0; any_bad && at < count; ++at) {
    if (has_bad_cell[at]) {
      descs[at] = {};
    }
  }
  return any_bad;
}

bool Source::copy(size_t first_row, std::span<Desc> descs, bool* has_bad_cell) const {
  if (record_bytes_ == 0) {
    return read_columns(descs, has_bad_cell, [&](const Column& column, std::byte* records) {
      return read_column(column, first_row, descs.size(), records, sizeof(Desc), has_bad_cell);
    });
  }
  for (size_t at = 0; at < descs.size(); ++at) {
    descs[at] = record_at(first_row + at);
    descs[at].padding = 0;
  }
  std::fill_n(has_bad_cell, descs.size(), false);
  return false;
}

Block Source::read(size_t first_row, size_t rows_left, Scratch& scratch) const {
  const size_t count = std::min(rows_left, scratch_rows);
  if (record_bytes_ == 0) {
    const bool any_bad = copy(first_row, {scratch.descs, count}, scratch.has_bad_cell);
    return {first_row, count, scratch.descs, any_bad ? scratch.has_bad_cell : nullptr};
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

void Source::read_listed(size_t first_row, std::span<const u16> rows, Scratch& scratch) const {
  read_columns({scratch.descs, rows.size()}, scratch.has_bad_cell,
               [&](const Column& column, std::byte* records) {
                 return read_listed_rows(column, first_row, rows, records, sizeof(Desc),
                                         scratch.has_bad_cell);
               });
}

}  // namespace d3dfp
