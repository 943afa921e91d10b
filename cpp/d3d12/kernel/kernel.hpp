// The hot loops, built once for each instruction set and chosen at run time.
#pragma once

#include "d3d12/outline.hpp"
#include "d3d12/summary.hpp"

namespace d3dfp {

// The most descriptors in one call of a kernel.
inline constexpr size_t max_block_rows = 1024;

struct Kernel {
  const char* name;
  // Each returns the number of invalid rows.
  size_t (*analyze)(const Desc* descs, size_t count, const Device& device, Summary* out);
  size_t (*outline)(const Desc* descs, size_t count, const Device& device, Outline* out);
  bool walks_chains;  // ragged rows come from chains.hpp, not from the plain rules
};

// The kernels that this processor can run, fastest first. The last is "reference", which applies
// the plain rules to one descriptor at a time.
std::span<const Kernel* const> available_kernels();

}  // namespace d3dfp
