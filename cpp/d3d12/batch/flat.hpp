// The calculations with one answer for each descriptor, and `validate`. Each output array has an
// entry for every descriptor. A function that returns a count returns the number of bad rows.
#pragma once

#include "common/finding.hpp"
#include "d3d12/batch/placing.hpp"

namespace d3dfp {

size_t analyze(const Batch& batch, const Results& results);

// Here a bad row is one whose placement comes from a column, and is not a known heap flag or type.
size_t validate(const Batch& batch, const Arguments<Placement>& placements, Findings& out);

// Whether a copy keeps each descriptor's `mip_levels`, or gets the default.
enum class MipLevels : u8 { as_given, by_default };

// Copies the descriptors without validating them. A row is bad only if it has a bad cell.
size_t copy_descs(const Batch& batch, Desc* out, bool* valid,
                  MipLevels mip_levels = MipLevels::as_given);

// A negative `max_size` makes a bad row.
size_t drop_mips(const Batch& batch, const Arguments<MipDrop>& drops, Desc* out, bool* valid);

// Lays the resources out like the members of a struct, as GetResourceAllocationInfo does.
Placed place_in_heap(const Batch& batch, i64* offsets, bool* valid);

// At resource heap tier 1 a heap holds one kind of resource, so it denies the other two. A bad row
// gets 0.
size_t tier1_heap_flags(const Batch& batch, u32* heap_flags);

}  // namespace d3dfp
