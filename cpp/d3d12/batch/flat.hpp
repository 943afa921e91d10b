// The calculations whose size is known in advance, and `validate`. Each output has an entry for
// every descriptor. Those that return a count return the number of bad rows.
#pragma once

#include "common/finding.hpp"
#include "d3d12/batch/batch.hpp"

namespace d3dfp {

size_t analyze(const Batch& batch, const RowLayout& layout, void* rows);

void validate(const Batch& batch, PerRow<Placement> placements, Findings& out);

// The descriptors as they are. A row is bad only if it has a bad cell.
size_t copy_descs(const Batch& batch, Desc* out, bool* valid);

// A negative count or side makes a bad row.
size_t drop_mips(const Batch& batch, PerRow<i64> counts, PerRow<i64> max_sides, Desc* out,
                 bool* valid);

struct Placed {
  i64 size = 0;
  i64 alignment = 1;
  bool is_exact = true;
  size_t bad_rows = 0;
};

// Lays the resources out like the members of a struct, as GetResourceAllocationInfo does. One that
// would end past 2^63 is a bad row.
Placed place_in_heap(const Batch& batch, i64* offsets, bool* valid);

// The same for their copyable footprints in one staging buffer. A bad row's offset is -1, which
// `plan_footprints` refuses in turn.
Placed place_in_staging(const Batch& batch, i64* offsets, bool* valid);

}  // namespace d3dfp
