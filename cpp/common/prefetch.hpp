// Software prefetch. The kernel visits rows out of order, so the processor cannot predict them.
#pragma once

#include "common/integers.hpp"

#if defined(_MSC_VER) && defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace d3dfp {

// Starts to bring `count` items from items[first] into the second-level cache. They may lie past
// the array's end.
template <class Item>
D3DFP_INLINE void prefetch(const Item* items, size_t first, size_t count) {
  constexpr size_t line_bytes = 64;
  const std::uintptr_t start = reinterpret_cast<std::uintptr_t>(items) + (first * sizeof(Item));
  for (size_t offset = 0; offset < count * sizeof(Item); offset += line_bytes) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer past the end would be undefined
    [[maybe_unused]] const auto* line = reinterpret_cast<const char*>(start + offset);
#if defined(__GNUC__) || defined(__clang__)
    __builtin_prefetch(line, 0, 2);
#elif defined(_M_X64)
    _mm_prefetch(line, _MM_HINT_T1);
#endif
  }
}

}  // namespace d3dfp
