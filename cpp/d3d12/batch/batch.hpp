// What every calculation over many descriptors is given. Outputs belong to the caller, and results
// do not depend on the threads or the kernel.
#pragma once

#include "common/parallel.hpp"
#include "d3d12/batch/source.hpp"

namespace d3dfp {

struct Batch {
  Source source;
  Device device;
  Threads threads;
  const Kernel* kernel;

  [[nodiscard]] size_t size() const { return source.size(); }

  // Calls visit(block) on every block, from several threads, and sums what it returns.
  template <class Visit>
  size_t sum_over_blocks(Visit visit) const {
    return parallel_sum(size(), threads, [this, &visit](size_t begin, size_t end) {
      return source.sum_over_blocks(begin, end, visit);
    });
  }
};

// An argument with a value for each descriptor, or with one for all.
template <class Value>
struct PerRow {
  const Value* values;
  size_t step;  // 1 or 0

  Value operator[](size_t row) const { return values[row * step]; }
};

}  // namespace d3dfp
