// Points the core at the arrays behind a table's columns.
#include <cstring>

#include "binding/binding.hpp"
#include "binding/cells.hpp"
#include "common/transposed_copy.hpp"

namespace d3dfp::binding {
namespace {

CellType cell_type(const py::dtype& dtype) {
  const auto size_step = std::countr_zero(static_cast<size_t>(dtype.itemsize()));
  const auto after = [](CellType type, int steps) {
    return static_cast<CellType>(static_cast<int>(type) + steps);
  };
  if (size_step <= 3 && dtype.kind() == 'i') {
    return after(CellType::int8, size_step);
  }
  if (dtype.kind() == 'b') {
    return CellType::boolean;
  }
  if (size_step <= 3 && dtype.kind() == 'u') {
    return after(CellType::uint8, size_step);
  }
  if ((size_step == 2 || size_step == 3) && dtype.kind() == 'f') {
    return after(CellType::float32, size_step - 2);
  }
  throw py::type_error("a column passed to _core is not of plain numbers");
}

// An array's axes, without those of length 1. Neighbours that one stride can walk become one.
std::vector<Axis> merged_axes(const py::array& cells) {
  std::vector<Axis> axes;
  for (py::ssize_t at = 0; at < cells.ndim(); ++at) {
    const Axis axis{static_cast<size_t>(cells.shape(at)), cells.strides(at)};
    if (axis.length == 1) {
      continue;
    }
    if (!axes.empty() && axes.back().stride_bytes == cells.shape(at) * axis.stride_bytes) {
      axes.back() = {axes.back().length * axis.length, axis.stride_bytes};
    } else {
      axes.push_back(axis);
    }
  }
  return axes;
}

// Integers that all fit 16 bits are narrowed on the way, which makes the copy much cheaper.
template <class Bits>
py::array copied_as(const py::array& cells, const TransposedCopy& copy) {
  const auto* const from = static_cast<const std::byte*>(cells.data());
  if (sizeof(Bits) > sizeof(u16) && cells.dtype().kind() != 'f') {
    py::array_t<u16> narrowed(cells.size());
    u16* const to = narrowed.mutable_data();
    if (std::in_range<u16>(without_gil([&] { return copy.run<Bits>(from, to); }))) {
      return {narrowed};
    }
  }
  py::array whole(cells.dtype(), std::vector{cells.size()});
  auto* const to = static_cast<Bits*>(whole.mutable_data());
  without_gil([&] { return copy.run<Bits>(from, to); });
  return whole;
}

// The array itself, or a flat copy if it is transposed in a way that would be slow to read.
py::array quick_to_read(const py::array& cells) {
  if (cells.ndim() < 2) {
    return cells;
  }
  const std::vector<Axis> axes = merged_axes(cells);
  if (axes.size() < 2) {
    return cells;
  }
  const TransposedCopy copy(axes);
  if (!copy.is_worthwhile()) {
    return cells;
  }
  switch (cells.itemsize()) {
    case 1:
      return copied_as<u8>(cells, copy);
    case 2:
      return copied_as<u16>(cells, copy);
    case 4:
      return copied_as<u32>(cells, copy);
    case 8:
      return copied_as<u64>(cells, copy);
    default:
      return cells;  // which `cell_type` refuses
  }
}

// A 0-d array is repeated in every row. Any other is read in C order, whatever its strides.
Chunk to_chunk(const py::array& cells, const py::handle lookup, size_t first_row,
               size_t row_count) {
  Chunk chunk{.first_row = first_row,
              .count = cells.ndim() == 0 ? row_count : static_cast<size_t>(cells.size()),
              .cells = static_cast<const std::byte*>(cells.data()),
              .type = cell_type(cells.dtype())};
  std::vector<Axis> axes = merged_axes(cells);
  if (axes.size() == 1) {
    chunk.stride_bytes = axes[0].stride_bytes;
  } else {
    chunk.axes = std::move(axes);
  }
  if (!lookup.is_none()) {
    const auto dictionary = lookup.cast<py::array>();
    chunk.dictionary_size = static_cast<size_t>(dictionary.size());
    chunk.dictionary = input<i64>(dictionary, chunk.dictionary_size);
  }
  return chunk;
}

// Each column is (the field's dtype, its offset, the chunks, their dictionary or None).
Table to_table(size_t row_count, const py::bytes& defaults, const py::list& columns) {
  py::list arrays;
  Table table{row_count, defaults, {}, py::make_tuple(columns, arrays)};
  for (const py::handle item : columns) {
    const auto parts = item.cast<py::tuple>();
    Column column{parts[1].cast<size_t>(), cell_type(parts[0].cast<py::dtype>()), {}};
    size_t rows = 0;
    for (const py::handle chunk : parts[2]) {
      const py::array cells = quick_to_read(chunk.cast<py::array>());
      arrays.append(cells);
      column.chunks.push_back(to_chunk(cells, parts[3], rows, row_count));
      rows += column.chunks.back().count;
    }
    if (rows != row_count) {
      throw py::value_error("a column passed to _core has the wrong length");
    }
    table.columns.push_back(std::move(column));
  }
  return table;
}

// Copies a table into records of its own layout.
void read_records(const Table& table, py::array records, py::array has_bad_cell) {
  const size_t record_bytes = table.defaults.size();
  auto* const bytes = output<std::byte>(records, table.row_count * record_bytes);
  bool* const is_bad = output<bool>(has_bad_cell, table.row_count);
  const auto read_range = [&](size_t begin, size_t end) {
    constexpr size_t step = 512;
    for (size_t first = begin; first < end; first += step) {
      const size_t count = std::min(step, end - first);
      for (size_t row = first; row < first + count; ++row) {
        std::memcpy(bytes + (row * record_bytes), table.defaults.data(), record_bytes);
        is_bad[row] = false;
      }
      for (const Column& column : table.columns) {
        read_column(column, first, count, bytes + (first * record_bytes), record_bytes,
                    is_bad + first);
      }
    }
    return size_t{0};
  };
  without_gil([&] { return parallel_sum(table.row_count, interruptible(1), read_range); });
}

}  // namespace

void register_columns(py::module_& module) {
  py::class_<Table>(module, "Table").def(py::init(&to_table)).def("read", &read_records);
  module.def("parse_cells", &parse_cells);
}

}  // namespace d3dfp::binding
