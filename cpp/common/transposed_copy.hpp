// Copies a transposed array, such as one in Fortran order, into C order. Reading it in C order
// would fetch a whole cache line for each cell, so it is copied in tiles that stay in the cache.
#pragma once

#include <cstdlib>
#include <cstring>

#include "common/columns.hpp"

namespace d3dfp {

class TransposedCopy {
 public:
  // There must be at least one axis.
  explicit TransposedCopy(std::span<const Axis> axes) {
    size_t cells = 1;
    for (size_t at = axes.size(); at-- > 0;) {
      other_axes_.push_back({axes[at].length, axes[at].stride_bytes, cells});
      cells *= axes[at].length;
    }
    last_ = other_axes_.front();
    const auto densest = std::ranges::min_element(
        other_axes_, {}, [](const Step& step) { return std::abs(step.stride_bytes); });
    densest_ = *densest;
    if (densest != other_axes_.begin()) {
      other_axes_.erase(densest);
    }
    other_axes_.erase(other_axes_.begin());
    for (const Step& axis : other_axes_) {
      plane_count_ *= axis.length;
    }
  }

  // Whether C order would leave each cache line for long before it came back for the next cell.
  // A broadcast array is never worth copying.
  [[nodiscard]] bool is_worthwhile() const {
    constexpr std::ptrdiff_t line_bytes = 64;
    constexpr size_t most_lines_in_use = 64;
    return densest_.stride_bytes != 0 && std::abs(last_.stride_bytes) > line_bytes &&
           densest_.out_cells > most_lines_in_use;
  }

  // Returns the bits that are set in any cell, which tell whether they all fit `Out`.
  template <class Cell, class Out>
  Cell run(const std::byte* from, Out* to) const {
    Cell all_bits = 0;
    for (size_t plane = 0; plane < plane_count_; ++plane) {
      const std::byte* plane_from = from;
      Out* plane_to = to;
      size_t rest = plane;
      for (const Step& axis : other_axes_) {
        plane_from = axis.in(plane_from, rest % axis.length);
        plane_to += rest % axis.length * axis.out_cells;
        rest /= axis.length;
      }
      all_bits |= copy_plane<Cell>(plane_from, plane_to);
    }
    return all_bits;
  }

 private:
  struct Step {
    size_t length;
    std::ptrdiff_t stride_bytes;
    size_t out_cells;  // the stride in the copy

    [[nodiscard]] const std::byte* in(const std::byte* cells, size_t index) const {
      return cells + (static_cast<std::ptrdiff_t>(index) * stride_bytes);
    }
  };

  // A tile's lines are along the last axis, and it has one for each step along the densest.
  template <class Cell, class Out>
  Cell copy_plane(const std::byte* from, Out* to) const {
    constexpr size_t tile_lines = 128, tile_width = 32;
    const Step down = densest_, across = last_;
    Out tile[tile_lines][tile_width];
    Cell all_bits = 0;
    for (size_t top = 0; top < down.length; top += tile_lines) {
      const size_t lines = std::min(tile_lines, down.length - top);
      for (size_t left = 0; left < across.length; left += tile_width) {
        const size_t width = std::min(tile_width, across.length - left);
        for (size_t x = 0; x < width; ++x) {
          const std::byte* const cells = across.in(down.in(from, top), left + x);
          for (size_t y = 0; y < lines; ++y) {
            Cell cell;
            std::memcpy(&cell, down.in(cells, y), sizeof cell);
            tile[y][x] = static_cast<Out>(cell);
            all_bits |= cell;
          }
        }
        for (size_t y = 0; y < lines; ++y) {
          std::copy_n(tile[y], width, to + ((top + y) * down.out_cells) + left);
        }
      }
    }
    return all_bits;
  }

  Step last_{}, densest_{};
  std::vector<Step> other_axes_;
  size_t plane_count_ = 1;  // a plane has the last axis and the densest
};

}  // namespace d3dfp
