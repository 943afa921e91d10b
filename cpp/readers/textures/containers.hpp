// What the DDS and KTX2 parsers share.
#pragma once

#include "readers/textures/texture_file.hpp"

namespace d3dfp::files {

TextureFile parse_dds(const Head& head);
TextureFile parse_ktx2(const Head& head);
StoredPixels locate_dds_pixels(const Head& whole, const TextureFile& file);
StoredPixels locate_ktx2_pixels(const Head& whole, const TextureFile& file);

// A header can hold any 32-bit counts, so these clamp to max_result_bytes instead of wrapping.
constexpr u64 saturating_product(u64 a, u64 b) {
  return b != 0 && a > max_result_bytes / b ? max_result_bytes : a * b;
}
constexpr u64 saturating_sum(u64 a, u64 b) {
  return std::min(std::min(a, max_result_bytes) + std::min(b, max_result_bytes), max_result_bytes);
}

// Throws Unreadable if the count does not fit a descriptor's 16-bit field.
u16 checked_count(u64 count, const char* what);

// Throws Unreadable if `what` has fewer bytes than the header calls for.
void require_bytes(u64 present, u64 needed, const char* what);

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
