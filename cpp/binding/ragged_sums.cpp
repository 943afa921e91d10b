// Adds up one field of a ragged result, for each descriptor.
#include <cstring>
#include <stdexcept>

#include "binding/binding.hpp"

namespace d3dfp::binding {
namespace {

struct RaggedField {
  const std::byte* cells = nullptr;
  std::ptrdiff_t stride_bytes = 0;
  i64 row_count = 0;
  const i64* starts = nullptr;
};

// Returns how many of the totals overflowed.
template <class Cell>
size_t sum_range(RaggedField field, size_t begin, size_t end, i64* totals) {
  size_t overflows = 0;
  for (size_t index = begin; index < end; ++index) {
    const i64 first_row = field.starts[index];
    const i64 end_row = field.starts[index + 1];
    if (first_row < 0 || end_row > field.row_count) {
      throw std::invalid_argument("starts points outside the rows");
    }
    u64 total = 0;  // unsigned, so that it may wrap
    u64 overflow_bits = 0;
    for (i64 row = first_row; row < end_row; ++row) {
      Cell cell;
      std::memcpy(&cell, field.cells + (row * field.stride_bytes), sizeof cell);
      const auto term = static_cast<u64>(i64{cell});
      const u64 sum = total + term;
      // A sum has overflowed if its sign differs from those of both its terms.
      overflow_bits |= (sum ^ total) & (sum ^ term);
      total = sum;
    }
    totals[index] = static_cast<i64>(total);
    overflows += overflow_bits >> 63U;
  }
  return overflows;
}

// `cells` is one-dimensional, and holds bool, int32 or int64. Returns whether every total is exact.
bool sum_rows(const py::array& cells, const py::array& starts, py::array totals, u32 threads) {
  const auto count = static_cast<size_t>(totals.size());
  const RaggedField field{static_cast<const std::byte*>(cells.data()), cells.strides(0),
                          cells.shape(0), input<i64>(starts, count + 1)};
  i64* const first_total = output<i64>(totals, count);
  auto* sum = &sum_range<u8>;
  if (cells.itemsize() == sizeof(i32)) {
    sum = &sum_range<i32>;
  } else if (cells.itemsize() == sizeof(i64)) {
    sum = &sum_range<i64>;
  }
  const auto work = [&](size_t begin, size_t end) { return sum(field, begin, end, first_total); };
  return without_gil([&] { return parallel_sum(count, interruptible(threads), work); }) == 0;
}

}  // namespace

void register_ragged_sums(py::module_& module) { module.def("sum_rows", &sum_rows); }

}  // namespace d3dfp::binding
