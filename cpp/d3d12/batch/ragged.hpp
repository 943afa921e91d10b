// The calculations with several rows for each descriptor. Each has two steps, so that the caller
// can allocate between them: `plan` counts the rows and returns the number of bad descriptors, and
// `fill` writes the rows.
#pragma once

#include "d3d12/batch/batch.hpp"
#include "d3d12/rows.hpp"

namespace d3dfp {

struct Plan {
  i64* starts;  // one more than there are descriptors
  bool* valid;
};

size_t plan_mip_chains(const Batch& batch, Plan plan);
void fill_mip_chains(const Batch& batch, const i64* starts, MipRow* rows);

size_t plan_tilings(const Batch& batch, Plan plan);
void fill_tilings(const Batch& batch, const i64* starts, TilingRow* rows);

// Any other negative value in a range makes a bad row.
inline constexpr i64 all_subresources = -1;

struct Ranges {
  PerRow<i64> first_subresource;
  PerRow<i64> num_subresources;
  PerRow<i64> base_offset;
};

size_t plan_footprints(const Batch& batch, const Ranges& ranges, Plan plan);
void fill_footprints(const Batch& batch, const Ranges& ranges, const i64* starts,
                     FootprintRow* rows, i64* total_bytes);

}  // namespace d3dfp
