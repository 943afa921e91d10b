#include "d3d12/batch/narrowing.hpp"

#include "d3d12/facts.hpp"

namespace d3dfp {
namespace {

// Every plain 2D texture has these values, apart from its sizes and its format.
constexpr Desc plain_2d_example = plain_texture(dimension::texture2d, dxgi("R8_UNORM"));

// The low 16 bits of a field.
u16 low_bits_of(const Desc& desc, size_t field_offset) {
  u16 bits = 0;
  std::memcpy(&bits, reinterpret_cast<const std::byte*>(&desc) + field_offset, sizeof bits);
  return bits;
}

}  // namespace

bool may_have_plain_rows(const Source& source) {
  if (source.columns().empty()) {
    return false;
  }
  // The shared values, with a plain value for each field that has a column.
  Desc desc = source.defaults();
  for (const Column& column : source.columns()) {
    const u16 bits = low_bits_of(plain_2d_example, column.field_offset);
    std::memcpy(reinterpret_cast<std::byte*>(&desc) + column.field_offset, &bits, sizeof bits);
  }
  return is_plain(desc, dimension::texture2d);
}

Narrower::Narrower(const Source& source) : columns_(source.columns()) {
  const size_t count = std::min(source.size(), max_block_rows);
  for (const size_t offset :
       {offsetof(Desc, width), offsetof(Desc, height), offsetof(Desc, depth_or_array_size),
        offsetof(Desc, mip_levels), offsetof(Desc, format)}) {
    if (!has_column(columns_, offset)) {
      std::fill_n(array_for(offset), count, low_bits_of(source.defaults(), offset));
    }
  }
  narrow_.has_one_format = !has_column(columns_, offsetof(Desc, format));
}

const NarrowColumns& Narrower::read(size_t first_row, size_t count) {
  narrow_.count = count;
  std::fill_n(narrow_.differences, count, u16{0});
  bool is_too_large[max_block_rows];  // or bad, which is found out when it is read as a record
  std::fill_n(is_too_large, count, false);
  bool any_too_large = false;
  for (size_t index = 0; index < columns_.size(); ++index) {
    const Column& column = columns_[index];
    if (u16* const array = array_for(column.field_offset)) {
      any_too_large |= read_as_16_bits(column, first_row, count, array, is_too_large);
      continue;
    }
    u16 values[max_block_rows];
    any_too_large |= read_as_16_bits(column, first_row, count, values, is_too_large);
    if (has_column(columns_.subspan(index + 1), column.field_offset)) {
      continue;  // a later column overwrites this one
    }
    const u16 plain_value = low_bits_of(plain_2d_example, column.field_offset);
    for (size_t at = 0; at < count; ++at) {
      narrow_.differences[at] |= static_cast<u16>(values[at] ^ plain_value);
    }
  }
  if (any_too_large) {
    for (size_t at = 0; at < count; ++at) {
      narrow_.differences[at] |= static_cast<u16>(is_too_large[at]);
    }
  }
  find_upcoming(first_row + count);
  return narrow_;
}

void Narrower::find_upcoming(size_t next_row) {
  narrow_.upcoming_count = 0;
  for (const Column& column : columns_) {
    const AdjacentCells cells = adjacent_cells(column, next_row);
    if (cells.first != nullptr && narrow_.upcoming_count < std::size(narrow_.upcoming)) {
      narrow_.upcoming[narrow_.upcoming_count++] = cells;
    }
  }
}

u16* Narrower::array_for(size_t field_offset) {
  switch (field_offset) {
    case offsetof(Desc, width):
      return narrow_.width;
    case offsetof(Desc, height):
      return narrow_.height;
    case offsetof(Desc, depth_or_array_size):
      return narrow_.depth_or_array_size;
    case offsetof(Desc, mip_levels):
      return narrow_.mip_levels;
    case offsetof(Desc, format):
      return narrow_.format;
    default:
      return nullptr;
  }
}

}  // namespace d3dfp
