#include "readers/textures/containers.hpp"

#include <cstring>

namespace d3dfp::files {

u32 HeaderReader::u32_at(u64 offset) {
  u32 value = 0;
  if (offset + sizeof value <= bytes.size()) {
    std::memcpy(&value, bytes.data() + offset, sizeof value);
  } else if (bytes.size() == file_bytes) {
    refuse("the header is truncated: the file has only " + std::to_string(file_bytes) + " bytes");
  } else {
    refuse("the header is corrupt: it points to byte " + std::to_string(offset));
  }
  return value;
}

u64 HeaderReader::u64_at(u64 offset) {
  const u64 low = u32_at(offset);
  return low | (u64{u32_at(offset + 4)} << 32U);
}

void HeaderReader::refuse(std::string cause) {
  if (!has_refused()) {
    problem_ = std::move(cause);
  }
}

u16 HeaderReader::checked_count(u64 count, const char* what) {
  if (count > std::numeric_limits<u16>::max()) {
    refuse("the header's " + std::string(what) + " is " + std::to_string(count) +
           ", too large for a descriptor's field, which holds at most 65535");
    return 1;  // reading goes on for a while, and must not see a count that has wrapped to 0
  }
  return static_cast<u16>(count);
}

void HeaderReader::require_bytes(u64 present, u64 needed, const char* what) {
  if (present < needed) {
    refuse("the payload is shorter than the header says: " + std::string(what) + " has " +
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
