// Splits a range of rows over threads. It knows nothing of Direct3D.
#pragma once

#include <functional>

#include "common/integers.hpp"

namespace d3dfp {

struct Threads {
  u32 count = 0;  // 0: one for each processor that the process may run on
  // Called now and then on the caller's thread. It stops the work by throwing.
  void (*poll)() = nullptr;
};

// Less work than this is done on the caller's thread: starting another would take longer.
inline constexpr size_t min_rows_per_thread = 16384;

// Calls work(begin, end) on disjoint ranges that cover [0, count), and returns the sum of what it
// returns. Threads live for the call alone, so a forked process has none to miss.
size_t parallel_sum(size_t count, const Threads& threads,
                    const std::function<size_t(size_t, size_t)>& work,
                    size_t min_rows = min_rows_per_thread);

}  // namespace d3dfp
