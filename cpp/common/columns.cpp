#include "common/columns.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

namespace d3dfp {
namespace {

// One field of consecutive records.
struct Destination {
  std::byte* field;
  size_t record_bytes;
  bool* is_bad;
};

template <class Field, class Cell>
D3DFP_INLINE bool fits(Cell cell) {
  if constexpr (std::is_same_v<Field, bool>) {
    return cell == 0 || cell == 1;
  } else if constexpr (std::is_floating_point_v<Cell>) {
    // A float this large may be a different whole number that was rounded.
    constexpr auto limit = static_cast<double>(u64{1} << std::numeric_limits<Cell>::digits);
    const double value = cell;
    return value > -limit && value < limit &&
           static_cast<double>(static_cast<i64>(value)) == value &&
           std::in_range<Field>(static_cast<i64>(value));
  } else {
    // The smallest int64 marks a cell that could not be parsed.
    return std::in_range<Field>(cell) && std::cmp_not_equal(cell, std::numeric_limits<i64>::min());
  }
}

// `value_of` turns a cell into its value.
template <class Field, class Cell, class ValueOf>
bool copy_cells(const Chunk& chunk, size_t first, size_t count, Destination target,
                ValueOf value_of) {
  const std::ptrdiff_t stride = chunk.stride_bytes;
  const std::byte* const cells = chunk.cells + (static_cast<std::ptrdiff_t>(first) * stride);
  const auto value_at = [&](size_t at) {
    Cell cell;
    std::memcpy(&cell, cells + (static_cast<std::ptrdiff_t>(at) * stride), sizeof cell);
    return value_of(cell);
  };
  const auto store = [&](size_t at, Field field) {
    std::memcpy(target.field + (at * target.record_bytes), &field, sizeof field);
  };

  bool any_bad = false;
  for (size_t at = 0; at < count; ++at) {
    const auto value = value_at(at);
    if (fits<Field>(value)) [[likely]] {
      store(at, static_cast<Field>(value));
    } else {
      store(at, 0);
      target.is_bad[at] = any_bad = true;
    }
  }
  return any_bad;
}

template <class Field, class Cell>
bool read_cells(const Chunk& chunk, size_t first, size_t count, Destination target) {
  if constexpr (std::is_integral_v<Cell>) {
    if (chunk.dictionary != nullptr) {
      const auto look_up = [values = chunk.dictionary, size = chunk.dictionary_size](Cell code) {
        return static_cast<u64>(code) < size ? values[code] : std::numeric_limits<i64>::min();
      };
      return copy_cells<Field, Cell>(chunk, first, count, target, look_up);
    }
  }
  return copy_cells<Field, Cell>(chunk, first, count, target, [](Cell cell) { return cell; });
}

template <class Field>
bool read_chunk(const Chunk& chunk, size_t first, size_t count, Destination target) {
  using Reader = bool (*)(const Chunk&, size_t, size_t, Destination);
  static constexpr Reader by_cell_type[] = {
      read_cells<Field, i8>,     read_cells<Field, i16>, read_cells<Field, i32>,
      read_cells<Field, i64>,    read_cells<Field, u8>,  read_cells<Field, u16>,
      read_cells<Field, u32>,    read_cells<Field, u64>, read_cells<Field, float>,
      read_cells<Field, double>, read_cells<Field, u8>,
  };
  return by_cell_type[static_cast<size_t>(chunk.type)](chunk, first, count, target);
}

auto reader_for(CellType field_type) {
  switch (field_type) {
    case CellType::boolean:
      return read_chunk<bool>;
    case CellType::uint16:
      return read_chunk<u16>;
    case CellType::int64:
      return read_chunk<i64>;
    case CellType::uint64:
      return read_chunk<u64>;
    default:
      return read_chunk<u32>;
  }
}

}  // namespace

bool read_column(const Column& column, size_t first_row, size_t count, std::byte* records,
                 size_t record_bytes, bool* is_bad) {
  const auto read = reader_for(column.field_type);
  auto chunk = std::ranges::partition_point(column.chunks, [first_row](const Chunk& earlier) {
    return earlier.first_row + earlier.count <= first_row;
  });
  bool any_bad = false;
  for (size_t done = 0; done < count; ++chunk) {
    const size_t first = first_row + done - chunk->first_row;
    const size_t taken = std::min(count - done, chunk->count - first);
    std::byte* field = records + (done * record_bytes) + column.field_offset;
    any_bad |= read(*chunk, first, taken, {field, record_bytes, is_bad + done});
    done += taken;
  }
  return any_bad;
}

}  // namespace d3dfp
