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

// A run of one column's cells: an array, or a chunk of an Arrow column.
struct Chunk {
  size_t first_row = 0;
  size_t count = 0;
  const std::byte* cells = nullptr;
  std::ptrdiff_t stride_bytes = 0;
  CellType type = CellType::int64;
  // If this is set, each cell is an index into it. An index past its end is a bad cell.
  const i64* dictionary = nullptr;
  size_t dictionary_size = 0;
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

}  // namespace d3dfp
