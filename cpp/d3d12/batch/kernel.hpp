// The hot loops, built once for each instruction set and chosen at run time.
#pragma once

#include <utility>

#include "d3d12/desc.hpp"
#include "d3d12/device.hpp"
#include "d3d12/row_types.hpp"
#include "d3d12/summary.hpp"
#include "include/d3dfootprint.h"

namespace d3dfp {

// The most descriptors in one call of a kernel.
inline constexpr size_t max_block_rows = 1024;

// An argument with a value for each descriptor, or with one for all.
template <class Value>
struct PerRow {
  const Value* values;
  size_t step;  // 0 where all share one

  D3DFP_INLINE Value operator[](size_t row) const { return values[row * step]; }
  D3DFP_INLINE PerRow from(size_t row) const { return {values + (row * step), step}; }
};

struct Kernel {
  // Writes a row of `layout` for each descriptor, and returns the number that are invalid.
  size_t (*analyze)(const Desc* descs, size_t count, const Device& device, const RowLayout& layout,
                    void* rows);

  // Lists the rows that break any rule, warnings included, and returns how many there are.
  size_t (*screen)(const Desc* descs, size_t count, const Device& device,
                   PerRow<Placement> placements, u16* rows);
};

// Descriptor i has the rows from starts[i] up to starts[i + 1]. One that has any must be valid.
template <class Row>
struct PlannedBlock {
  const Desc* descs;
  size_t count;
  const i64* starts;
  Row* rows;
};

template <class Row>
using MipWriter = void (*)(PlannedBlock<Row>);
template <class Row>
using TilingWriter = void (*)(PlannedBlock<Row>, Device);
template <class Row>
using FootprintWriter = void (*)(PlannedBlock<Row>, PerRow<i64> first_subresources,
                                 PerRow<i64> base_offsets, i64* total_bytes);

// Each for Python's rows, and for C's.
struct RowKernel {
  std::pair<MipWriter<MipRow>, MipWriter<d3dfp_mip>> mip_chains;
  std::pair<TilingWriter<TilingRow>, TilingWriter<d3dfp_tiling>> tilings;
  std::pair<FootprintWriter<FootprintRow>, FootprintWriter<d3dfp_footprint>> footprints;
};

struct Target {
  const char* name;
  const Kernel* kernel;
  const RowKernel* row_kernel;
};

// The targets that this processor can run, fastest first. The last is "reference", which takes one
// descriptor at a time.
std::span<const Target> available_targets();

}  // namespace d3dfp
