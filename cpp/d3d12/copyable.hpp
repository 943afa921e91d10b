// GetCopyableFootprints, which is the same on every adapter. The arithmetic is that of
// D3DX12GetCopyableFootprints, but in 64 bits: Microsoft's wraps at 4 GiB.
#pragma once

#include "d3d12/mips.hpp"

namespace d3dfp {

// How one mip of one plane lies in a staging buffer.
struct CopyLayout {
  u32 format;
  Extent padded;  // in texels of the plane, rounded up to the format's unit
  u32 num_rows;
  u64 row_size;
  u64 row_span;  // what a row takes up before padding; above row_size only for NV11 chroma
  u64 row_pitch;

  [[nodiscard]] constexpr u64 total_rows() const { return u64{num_rows} * padded.depth; }
  [[nodiscard]] constexpr u64 texel_bytes() const { return total_rows() * row_size; }

  // The last row is not padded.
  [[nodiscard]] constexpr u64 bytes() const { return ((total_rows() - 1) * row_pitch) + row_span; }
  [[nodiscard]] constexpr u64 stride_bytes() const {
    return align_up(bytes(), subresource_alignment);
  }
};

constexpr CopyLayout copy_layout(const Desc& desc, u32 mip, u32 plane_index) {
  const Format& format = format_of(desc.format);
  Extent size = mip_extent(desc, mip);
  size.width = align_up(size.width, format.unit_width);
  size.height = static_cast<u32>(align_up(size.height, format.unit_height));
  if (!format.is_planar()) {
    const u32 shift = format.element_shift();
    const u64 row = desc.is_buffer() ? size.width : (size.width >> shift) * (format.bits / 8U);
    return {desc.format, size, size.height >> shift, row, row, align_up(row, row_pitch_alignment)};
  }
  // The docs give 256 for every pitch, but the runtime uses 512 on every plane of a planar format.
  const Plane& plane = plane_index == 0 ? format.planes.first : format.planes.later;
  size.width >>= plane.width_shift;
  size.height >>= plane.height_shift;
  const u64 row = size.width * plane.texel_bytes;
  const u64 span = row << plane.span_shift;
  return {plane.format, size, size.height, row, span, align_up(span, subresource_alignment)};
}

// A footprint's pitch has 32 bits.
inline constexpr u64 max_row_pitch = (u64{1} << 32U) - row_pitch_alignment;

constexpr bool has_footprint(const Desc& desc) {
  return desc.width <= max_row_pitch && !format_of(desc.format).has(trait::opaque);
}

// The unpadded bytes of one mip of one array slice, with all its planes and samples.
constexpr u64 mip_texel_bytes(const Desc& desc, u32 mip) {
  const Format& format = format_of(desc.format);
  u64 bytes = copy_layout(desc, mip, 0).texel_bytes();
  if (format.is_planar()) {
    bytes += (format.planes.count - 1U) * copy_layout(desc, mip, 1).texel_bytes();
  } else if (format.has(trait::opaque)) {
    bytes += bytes / 2;  // 4:2:0 chroma, which no footprint shows
  }
  return bytes * desc.sample_count;
}

// The same over mips `first_mip` and below.
constexpr u64 slice_texel_bytes(const Desc& desc, u32 first_mip = 0) {
  u64 bytes = 0;
  for (u32 mip = first_mip; mip < resolved_mip_levels(desc); ++mip) {
    bytes += mip_texel_bytes(desc, mip);
  }
  return bytes;
}

// Where a subresource starts when all of them are copied. Slices repeat, so none is visited.
constexpr u64 subresource_offset(const Desc& desc, Subresource target) {
  u64 offset = 0;
  for (u32 plane = 0; plane <= target.plane; ++plane) {
    for (u32 mip = 0; mip < resolved_mip_levels(desc); ++mip) {
      const u32 earlier_copies = plane < target.plane
                                     ? desc.array_size()
                                     : target.array_slice + (mip < target.mip ? 1 : 0);
      offset += earlier_copies * copy_layout(desc, mip, plane).stride_bytes();
    }
  }
  return offset;
}

constexpr u64 subresource_end(const Desc& desc, Subresource target) {
  return subresource_offset(desc, target) + copy_layout(desc, target.mip, target.plane).bytes();
}

// The staging bytes of every subresource.
constexpr u64 copyable_bytes(const Desc& desc) {
  return subresource_end(desc, {resolved_mip_levels(desc) - 1, desc.array_size() - 1,
                                format_of(desc.format).planes.count - 1U});
}

// The staging bytes of `count` subresources from `first`.
constexpr u64 copyable_bytes(const Desc& desc, u32 first, u32 count) {
  if (count == 0) {
    return 0;
  }
  return subresource_end(desc, decompose_subresource(desc, first + count - 1)) -
         subresource_offset(desc, decompose_subresource(desc, first));
}

}  // namespace d3dfp
