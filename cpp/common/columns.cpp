#include "common/columns.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

namespace d3dfp {
namespace {

// Some of a chunk's cells, or a copy of them, with one stride.
struct Run {
  const Chunk& chunk;
  const std::byte* cells;
  std::ptrdiff_t stride_bytes;
  size_t count;
};

constexpr size_t max_run_cells = 1024;

// Room for a copy of a run.
struct RunBuffer {
  alignas(u64) std::byte bytes[max_run_cells * sizeof(u64)];
};

template <class Cell>
D3DFP_INLINE Cell cell_at(const std::byte* cells, std::ptrdiff_t stride_bytes, size_t at) {
  Cell cell;
  std::memcpy(&cell, cells + (static_cast<std::ptrdiff_t>(at) * stride_bytes), sizeof cell);
  return cell;
}

// Returns visit(Cell{}), where Cell is the C++ type for `type`.
template <class Visit>
auto with_cell_type(CellType type, Visit visit) {
  // clang-format off
  switch (type) {
    case CellType::int8:    return visit(i8{});
    case CellType::int16:   return visit(i16{});
    case CellType::int32:   return visit(i32{});
    case CellType::int64:   return visit(i64{});
    case CellType::uint16:  return visit(u16{});
    case CellType::uint32:  return visit(u32{});
    case CellType::uint64:  return visit(u64{});
    case CellType::float32: return visit(float{});
    case CellType::float64: return visit(double{});
    default:                return visit(u8{});
  }
  // clang-format on
}

// Copies cells of a chunk that has several axes, in row order.
template <class Cell>
Run flattened(const Chunk& chunk, size_t first, size_t count, RunBuffer& buffer) {
  const std::span<const Axis> outer_axes(chunk.axes.data(), chunk.axes.size() - 1);
  const Axis inner = chunk.axes.back();
  size_t indices[max_axes];
  std::ptrdiff_t line_offset_bytes = 0;  // a line is the cells along the last axis
  size_t line = first / inner.length;
  for (size_t axis = outer_axes.size(); axis-- > 0;) {
    indices[axis] = line % outer_axes[axis].length;
    line /= outer_axes[axis].length;
    line_offset_bytes += static_cast<std::ptrdiff_t>(indices[axis]) * outer_axes[axis].stride_bytes;
  }

  std::byte* next = buffer.bytes;
  for (size_t left = count, begin = first % inner.length; left != 0; begin = 0) {
    const size_t end = std::min(inner.length, begin + left);
    const std::byte* const cells = chunk.cells + line_offset_bytes;
    for (size_t at = begin; at < end; ++at, next += sizeof(Cell)) {
      const Cell cell = cell_at<Cell>(cells, inner.stride_bytes, at);
      std::memcpy(next, &cell, sizeof cell);
    }
    left -= end - begin;
    for (size_t axis = outer_axes.size(); axis-- > 0;) {  // counts up, and carries
      const auto [length, stride_bytes] = outer_axes[axis];
      line_offset_bytes += stride_bytes;
      if (++indices[axis] < length) {
        break;
      }
      indices[axis] = 0;
      line_offset_bytes -= static_cast<std::ptrdiff_t>(length) * stride_bytes;
    }
  }
  return {chunk, buffer.bytes, sizeof(Cell), count};
}

Run run_of(const Chunk& chunk, size_t first, size_t count, RunBuffer& buffer) {
  if (chunk.axes.empty()) {
    const std::ptrdiff_t stride = chunk.stride_bytes;
    return {chunk, chunk.cells + (static_cast<std::ptrdiff_t>(first) * stride), stride, count};
  }
  return with_cell_type(
      chunk.type, [&]<class Cell>(Cell) { return flattened<Cell>(chunk, first, count, buffer); });
}

// The cells of some rising rows. The run's first cell is that of `run_row`.
Run picked(const Run& run, size_t run_row, std::span<const u16> rows, RunBuffer& buffer) {
  if (rows.size() == run.count) {
    return run;
  }
  return with_cell_type(run.chunk.type, [run, run_row, rows, &buffer]<class Cell>(Cell) {
    for (size_t at = 0; at < rows.size(); ++at) {
      const Cell cell = cell_at<Cell>(run.cells, run.stride_bytes, rows[at] - run_row);
      std::memcpy(buffer.bytes + (at * sizeof cell), &cell, sizeof cell);
    }
    return Run{run.chunk, buffer.bytes, sizeof(Cell), rows.size()};
  });
}

auto chunk_with(const Column& column, size_t row) {
  return std::ranges::partition_point(column.chunks, [row](const Chunk& earlier) {
    return earlier.first_row + earlier.count <= row;
  });
}

// Calls read(run, rows_before_it) on runs that cover the rows, and says whether any call was true.
template <class Read>
bool read_runs(const Column& column, size_t first_row, size_t count, Read read) {
  auto chunk = chunk_with(column, first_row);
  RunBuffer buffer;
  bool any_bad = false;
  for (size_t done = 0; done < count;) {
    const size_t first = first_row + done - chunk->first_row;
    if (first == chunk->count) {
      ++chunk;
      continue;
    }
    const size_t taken = std::min({count - done, chunk->count - first, max_run_cells});
    any_bad |= read(run_of(*chunk, first, taken, buffer), done);
    done += taken;
  }
  return any_bad;
}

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
bool copy_cells(const Run run, const Destination target, ValueOf value_of) {
  const auto store = [&](size_t at, Field field) {
    std::memcpy(target.field + (at * target.record_bytes), &field, sizeof field);
  };
  bool any_bad = false;
  for (size_t at = 0; at < run.count; ++at) {
    const auto value = value_of(cell_at<Cell>(run.cells, run.stride_bytes, at));
    if (fits<Field>(value)) [[likely]] {
      store(at, static_cast<Field>(value));
    } else {
      store(at, 0);
      target.is_bad[at] = any_bad = true;
    }
  }
  return any_bad;
}

template <class Field>
bool read_run(const Run& run, Destination target) {
  const Chunk& chunk = run.chunk;
  return with_cell_type(chunk.type, [&]<class Cell>(Cell) {
    if constexpr (std::is_integral_v<Cell>) {
      if (chunk.dictionary != nullptr) {
        const auto look_up = [values = chunk.dictionary, size = chunk.dictionary_size](Cell code) {
          return static_cast<u64>(code) < size ? values[code] : std::numeric_limits<i64>::min();
        };
        return copy_cells<Field, Cell>(run, target, look_up);
      }
    }
    return copy_cells<Field, Cell>(run, target, [](Cell cell) { return cell; });
  });
}

// Narrows adjacent integers with no branch, so that the compiler can use vectors. It returns false
// if the cells are of another kind or if any does not fit, and `values` is then of no use.
bool try_narrowing(const Run& run, u16* values) {
  return with_cell_type(run.chunk.type, [run, values]<class Cell>(Cell) {
    if constexpr (std::is_integral_v<Cell>) {
      if (run.chunk.dictionary == nullptr && run.stride_bytes == sizeof(Cell)) {
        Cell all_bits = 0;
        for (size_t at = 0; at < run.count; ++at) {
          const Cell cell = cell_at<Cell>(run.cells, sizeof(Cell), at);
          values[at] = static_cast<u16>(static_cast<std::make_unsigned_t<Cell>>(cell));
          all_bits |= cell;
        }
        return std::in_range<u16>(all_bits);
      }
    }
    return false;
  });
}

auto reader_for(CellType field_type) {
  switch (field_type) {
    case CellType::boolean:
      return read_run<bool>;
    case CellType::uint16:
      return read_run<u16>;
    case CellType::int64:
      return read_run<i64>;
    case CellType::uint64:
      return read_run<u64>;
    default:
      return read_run<u32>;
  }
}

}  // namespace

bool read_column(const Column& column, size_t first_row, size_t count, std::byte* records,
                 size_t record_bytes, bool* is_bad) {
  const auto read = reader_for(column.field_type);
  return read_runs(column, first_row, count, [&](const Run& run, size_t done) {
    std::byte* const field = records + (done * record_bytes) + column.field_offset;
    return read(run, {field, record_bytes, is_bad + done});
  });
}

bool read_listed_rows(const Column& column, size_t first_row, std::span<const u16> rows,
                      std::byte* records, size_t record_bytes, bool* is_bad) {
  const auto read = reader_for(column.field_type);
  const size_t spanned_rows = size_t{rows.back()} - rows.front() + 1;
  RunBuffer buffer;
  size_t done = 0;
  const auto read_listed = [&](const Run& run, size_t rows_before) {
    const size_t run_row = rows.front() + rows_before;
    const std::span left = rows.subspan(done);
    const std::span in_run(left.begin(), std::ranges::lower_bound(left, run_row + run.count));
    std::byte* const field = records + (done * record_bytes) + column.field_offset;
    const Destination target{field, record_bytes, is_bad + done};
    done += in_run.size();
    return read(picked(run, run_row, in_run, buffer), target);
  };
  return read_runs(column, first_row + rows.front(), spanned_rows, read_listed);
}

AdjacentCells adjacent_cells(const Column& column, size_t first_row) {
  const auto chunk = chunk_with(column, first_row);
  if (chunk == column.chunks.end() || chunk->stride_bytes <= 0 ||
      std::cmp_greater(chunk->stride_bytes, sizeof(u64))) {
    return {};
  }
  const auto cell_bytes = static_cast<size_t>(chunk->stride_bytes);
  return {chunk->cells + ((first_row - chunk->first_row) * cell_bytes), cell_bytes};
}

bool read_as_16_bits(const Column& column, size_t first_row, size_t count, u16* values,
                     bool* is_bad) {
  return read_runs(column, first_row, count, [=](const Run& run, size_t done) {
    if (try_narrowing(run, values + done)) {
      return false;
    }
    auto* const field = reinterpret_cast<std::byte*>(values + done);
    return read_run<u16>(run, {field, sizeof(u16), is_bad + done});
  });
}

}  // namespace d3dfp
