// Copies the fields of an array of records into a contiguous column each. It knows nothing of
// Direct3D.
#pragma once

#include <bit>
#include <cstring>

#include "common/parallel.hpp"

namespace d3dfp {

struct StridedCopy {
  const std::byte* from;
  std::ptrdiff_t stride_bytes;
  std::byte* to;
  size_t item_bytes;  // 1, 2, 4 or 8
};

template <class Item>
void copy_items(const StridedCopy copy, size_t begin, size_t end) {
  const auto item = [&copy](size_t row) {
    Item value;
    std::memcpy(&value, copy.from + (static_cast<std::ptrdiff_t>(row) * copy.stride_bytes),
                sizeof value);
    return value;
  };
  size_t row = begin;
  for (; row + 4 <= end; row += 4) {  // four items share one store
    const Item items[]{item(row), item(row + 1), item(row + 2), item(row + 3)};
    std::memcpy(copy.to + (row * sizeof(Item)), items, sizeof items);
  }
  for (; row < end; ++row) {
    const Item value = item(row);
    std::memcpy(copy.to + (row * sizeof value), &value, sizeof value);
  }
}

// Copying one whole field after another would fetch every record from memory once for each field.
// So all the fields are copied from a few records at a time, while those are in the cache.
inline void copy_strided(std::span<const StridedCopy> copies, size_t row_count,
                         const Threads& threads) {
  constexpr size_t block_rows = 256;
  constexpr void (*by_size[])(StridedCopy, size_t, size_t){copy_items<u8>, copy_items<u16>,
                                                           copy_items<u32>, copy_items<u64>};
  parallel_sum(
      row_count, threads,
      [&](size_t begin, size_t end) {
        for (size_t first = begin; first < end; first += block_rows) {
          for (const StridedCopy& copy : copies) {
            by_size[std::countr_zero(copy.item_bytes)](copy, first,
                                                       std::min(end, first + block_rows));
          }
        }
        return size_t{0};
      },
      8 * min_rows_per_thread);
}

}  // namespace d3dfp
