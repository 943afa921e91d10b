// Loading, computing and storing are separate loops, so memory would otherwise idle during the
// second.
#pragma once

#include "common/integers.hpp"

#if defined(_MSC_VER) && defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace d3dfp {

// Starts to bring `item[ahead]` into the second-level cache. It may lie past the array's end.
template <class Item>
D3DFP_INLINE void prefetch(const Item* item, size_t ahead) {
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(item) + (ahead * sizeof(Item));
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer past the end would be undefined
  [[maybe_unused]] const auto* line = reinterpret_cast<const char*>(address);
#ifdef __GNUC__
  __builtin_prefetch(line, 0, 2);
#elif defined(_M_X64)
  _mm_prefetch(line, _MM_HINT_T1);
#endif
}

}  // namespace d3dfp
