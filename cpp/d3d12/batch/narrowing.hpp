// Reads a table's columns as NarrowColumns, so that its plain 2D textures never become records.
#pragma once

#include "d3d12/batch/source.hpp"

namespace d3dfp {

// False for records, and where a value that all the rows share is not plain.
bool may_have_plain_rows(const Source& source);

class Narrower {
 public:
  // The source must be one that `may_have_plain_rows`.
  explicit Narrower(const Source& source);

  // Reads up to `max_block_rows` rows. The result lasts until the next call.
  const NarrowColumns& read(size_t first_row, size_t count);

 private:
  void find_upcoming(size_t next_row);

  // The array for the field at this offset in a Desc, or null if it has none.
  u16* array_for(size_t field_offset);

  std::span<const Column> columns_;
  NarrowColumns narrow_;
};

}  // namespace d3dfp
