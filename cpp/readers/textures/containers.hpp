// What the DDS and KTX2 parsers share.
#pragma once

#include "readers/textures/texture_file.hpp"

namespace d3dfp::files {

// Reads a header's fields, and keeps the first reason to refuse the file. A parser may go on after
// that, and whatever it then returns is ignored.
class HeaderReader : public Head {
 public:
  explicit HeaderReader(const Head& head) : Head(head) {}

  // Past the end, these refuse the file and give 0.
  u32 u32_at(u64 offset);
  u64 u64_at(u64 offset);

  void refuse(std::string cause);
  // Refuses a count that does not fit a descriptor's 16-bit field.
  u16 checked_count(u64 count, const char* what);
  // Refuses the file if `what` has fewer bytes than the header calls for.
  void require_bytes(u64 present, u64 needed, const char* what);

  [[nodiscard]] bool has_refused() const { return !problem_.empty(); }
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  std::string problem_;
};

TextureFile parse_dds(HeaderReader& head);
TextureFile parse_ktx2(HeaderReader& head);
StoredPixels locate_dds_pixels(HeaderReader& whole, const TextureFile& file);
StoredPixels locate_ktx2_pixels(HeaderReader& whole, const TextureFile& file);

// A header can hold any 32-bit counts, so these clamp to max_result_bytes instead of wrapping.
constexpr u64 saturating_product(u64 a, u64 b) {
  return b != 0 && a > max_result_bytes / b ? max_result_bytes : a * b;
}
constexpr u64 saturating_sum(u64 a, u64 b) {
  return std::min(std::min(a, max_result_bytes) + std::min(b, max_result_bytes), max_result_bytes);
}

// One mip of one array slice as both containers store it: unpadded, with depth and stencil
// interleaved. Pass `texel_bits` if the file's texels have a different size from the DXGI format's,
// such as 24 for RGB that is loaded as RGBA.
struct StoredMip {
  u64 row_bytes;
  u64 rows;  // of all planes and depth slices

  [[nodiscard]] constexpr u64 bytes() const { return saturating_product(row_bytes, rows); }
};
StoredMip stored_mip(const Desc& desc, u32 mip, u32 texel_bits = 0);

}  // namespace d3dfp::files
