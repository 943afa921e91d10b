// Tests several fields of a descriptor at once, a 64-bit word at a time.
#pragma once

#include <array>
#include <bit>
#include <cstring>

#include "d3d12/desc.hpp"

namespace d3dfp::lanes {

class Pattern {
 public:
  // A descriptor matches if it equals `model` in every bit that is not set in `free_bits`. The
  // padding and the mip region are always free.
  constexpr Pattern(const Desc& model, Desc free_bits) {
    free_bits.padding = free_bits.mip_region_width = ~0U;
    model_ = std::bit_cast<Words>(model);
    free_ = std::bit_cast<Words>(free_bits);
  }

  [[nodiscard]] D3DFP_INLINE bool matches(const Desc& desc) const {
    u64 differences = 0;
    for (size_t at = 0; at < desc0_bytes / 8; ++at) {
      u64 word = 0;
      std::memcpy(&word, reinterpret_cast<const std::byte*>(&desc) + (at * 8), 8);
      differences |= (word ^ model_[at]) & ~free_[at];
    }
    return differences == 0;
  }

 private:
  using Words = std::array<u64, sizeof(Desc) / 8>;
  Words model_{};
  Words free_{};
};

}  // namespace d3dfp::lanes
