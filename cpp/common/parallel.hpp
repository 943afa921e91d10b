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

// Each thread gets at least this many rows. For fewer, starting a thread costs more than it saves.
inline constexpr size_t min_rows_per_thread = 16384;

// Calls work(begin, end) on disjoint ranges that cover [0, count), and returns the sum of the
// results. There is no thread pool: threads end with the call, so the library is safe after fork().
size_t parallel_sum(size_t count, const Threads& threads,
                    const std::function<size_t(size_t, size_t)>& work,
                    size_t min_rows = min_rows_per_thread);

}  // namespace d3dfp
