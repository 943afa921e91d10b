// The hot loops, built once for each instruction set and chosen at run time.
#pragma once

#include "d3d12/desc.hpp"
#include "d3d12/device.hpp"
#include "d3d12/summary.hpp"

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

struct Target {
  const char* name;
  const Kernel* kernel;
};

// The targets that this processor can run, fastest first. The last is "reference", which takes one
// descriptor at a time.
std::span<const Target> available_targets();

}  // namespace d3dfp
