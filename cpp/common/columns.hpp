// Reads a table's columns, in place, into the fields of records. It knows nothing of Direct3D.
#pragma once

#include <vector>

#include "common/integers.hpp"

namespace d3dfp {

enum class CellType : u8 {
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float32,
  float64,
  boolean
};

struct Axis {
  size_t length;
  std::ptrdiff_t stride_bytes;
};

// As many as numpy allows.
inline constexpr size_t max_axes = 64;

// Consecutive rows of one column: an array, or a chunk of an Arrow column.
struct Chunk {
  size_t first_row = 0;
  size_t count = 0;
  const std::byte* cells = nullptr;
  std::ptrdiff_t stride_bytes = 0;
  CellType type = CellType::int64;
  // If this is set, each cell is an index into it. An index past its end is a bad cell.
  const i64* dictionary = nullptr;
  size_t dictionary_size = 0;
  // Set only if one stride cannot reach every cell, as in a transposed or broadcast array. The last
  // axis varies fastest.
  // NOLINTNEXTLINE(readability-redundant-member-init): without it, GCC warns where this is omitted
  std::vector<Axis> axes{};
};

struct Column {
  size_t field_offset = 0;
  CellType field_type = CellType::uint32;  // boolean, uint16, uint32, uint64 or int64
  std::vector<Chunk> chunks;               // in order, covering every row
};

// Fills one field of `count` records from the rows that start at `first_row`. A cell that is
// fractional or outside the field's range gives 0 and sets its entry of `is_bad`. Returns whether
// any cell was bad.
bool read_column(const Column& column, size_t first_row, size_t count, std::byte* records,
                 size_t record_bytes, bool* is_bad);

// The same for only some rows, which are in rising order and are counted from `first_row`. They go
// to consecutive records. There must be at least one.
bool read_listed_rows(const Column& column, size_t first_row, std::span<const u16> rows,
                      std::byte* records, size_t record_bytes, bool* is_bad);

// Cells that lie next to each other in memory.
struct AdjacentCells {
  const std::byte* first = nullptr;
  size_t cell_bytes = 0;
};

// Where a column's cells are from this row on, for fetching them early. `first` is null if there is
// no such row, or if the cells are far apart.
AdjacentCells adjacent_cells(const Column& column, size_t first_row);

// The same as `read_column`, but into an array of 16-bit numbers, whatever the column's field is.
bool read_as_16_bits(const Column& column, size_t first_row, size_t count, u16* values,
                     bool* is_bad);

}  // namespace d3dfp
