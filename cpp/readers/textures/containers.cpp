#include "readers/textures/containers.hpp"

namespace d3dfp::files {

u16 checked_count(u64 count, const char* what) {
  if (count > std::numeric_limits<u16>::max()) {
    throw Unreadable("the header's " + std::string(what) + " is " + std::to_string(count) +
                     ", too large for a descriptor's field, which holds at most 65535");
  }
  return static_cast<u16>(count);
}

void require_bytes(u64 present, u64 needed, const char* what) {
  if (present < needed) {
    throw Unreadable("the payload is shorter than the header says: " + std::string(what) + " has " +
                     std::to_string(present) + " bytes but needs " + std::to_string(needed) +
                     "; the file is truncated, or its mip count is wrong");
  }
}

StoredMip stored_mip(const Desc& desc, u32 mip, u32 texel_bits) {
  const Format& format = format_of(desc.format);
  const auto side = [mip](u64 top) { return std::max<u64>(1, top >> std::min(mip, 63U)); };
  const u32 shift = format.element_shift();
  u64 row_bytes =
      divide_up((align_up(side(desc.width), format.unit_width) >> shift) * format.bits, 8);
  u64 rows = align_up(side(desc.height), format.unit_height) >> shift;
  if (texel_bits != 0) {
    row_bytes = divide_up(side(desc.width) * texel_bits, 8);
  } else if (format.has(trait::opaque)) {
    rows += rows / 2;
  } else if (format.has(trait::video) && format.is_planar()) {
    // Chroma follows luma at the same pitch.
    rows += (format.planes.count - 1U) * (rows >> format.planes.later.height_shift);
  }
  return {row_bytes, rows * side(desc.depth())};
}

}  // namespace d3dfp::files
