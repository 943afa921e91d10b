// GetCopyableFootprints, which is the same on every adapter. The answers are those of
// D3DX12GetCopyableFootprints, but in 64 bits: Microsoft's wrap at 4 GiB.
#pragma once

#include "d3d12/planes.hpp"

namespace d3dfp::inline D3DFP_TARGET {

// A footprint's pitch has 32 bits.
inline constexpr u64 max_row_pitch = (u64{1} << 32U) - row_pitch_alignment;

D3DFP_INLINE Truth buffer_has_footprint(const Facts& r) { return !r.is_wider_than(max_row_pitch); }

// Only CopyResource works on a feedback map, and nothing describes the rows of 420_OPAQUE.
D3DFP_INLINE Truth texture_has_footprint(const Facts& r) {
  return !r.format_has(trait::opaque | trait::feedback);
}

// Both sides of a copy need the same sample count, and a buffer has one sample.
D3DFP_INLINE constexpr bool can_copy_through_buffer(const Desc& desc) {
  return desc.sample_count <= 1;
}

// CopyTextureRegion cannot copy part of a depth-stencil subresource. A texture is a depth-stencil
// if it has the flag or a depth-only format. Depth-only formats are those that support
// depth-stencil but not 3D.
D3DFP_INLINE Truth is_copied_only_whole(const Facts& r) {
  return r.has(flag::depth_stencil) |
         (r.format_has(trait::depth_stencil) & !r.format_has(trait::texture3d));
}

// The layout of one plane's mips in a staging buffer. Rows start on multiples of 256 bytes and
// subresources on multiples of 512, so sizes are counted in those units, which keeps them small.
// For example, a 100x3 RGBA8 mip has 400-byte rows, so its pitch is 2 x 256 and it takes 3 x 512.
class CopyLayout {
 public:
  // The names here say these sizes, and `add_half_up` is what converts between them.
  static_assert(row_pitch_alignment == 256 && subresource_alignment == 512);

  CopyLayout() = default;

  // The docs give 256 for every pitch, but the runtime uses 512 on every plane of a planar format.
  D3DFP_INLINE CopyLayout(const Facts& r, const Elements& plane)
      : plane_(plane),
        row_blocks_(r, plane, log2_of(row_pitch_alignment) - plane.span_log2),
        pitch_grain_(Grain::of_log2(zero_unless(r.format_has(trait::several_planes), Word(1)))) {}

  template <class Depth>
  D3DFP_INLINE Length pitch_in_256s(const Mip<Depth>& mip) const {
    return row_blocks_(mip.width).rounded_up(pitch_grain_);
  }

  // The offset of the next subresource, given the offset of this mip.
  template <class Depth>
  D3DFP_INLINE Long next_start_in_512s(Long start_in_512s, const Mip<Depth>& mip) const {
    return add_half_up(start_in_512s, pitch_in_256s(mip) * plane_.rows(mip.height) * mip.depth);
  }

  // The padding from a mip's last byte to the start of the next subresource: 112 bytes for the mip
  // above. The total size leaves it out for the last subresource.
  template <class Depth>
  D3DFP_INLINE Long end_padding_bytes(const Mip<Depth>& mip) const {
    constexpr int pitches_per_start = subresource_alignment / row_pitch_alignment;
    const Word pitch = pitch_in_256s(mip).value();
    // The product may overflow a Word, but only its lowest bits are used.
    const Word size_in_256s = pitch * plane_.rows(mip.height).value() * mip.depth.value();
    const Word spare_in_256s = -size_in_256s & (pitches_per_start - 1);
    return (widen(pitch + spare_in_256s) << log2_of(row_pitch_alignment)) -
           (plane_.row_bytes(mip.width) << widen(plane_.span_log2));
  }

 private:
  Elements plane_;
  RowBlocks row_blocks_;
  Grain pitch_grain_;
};

// The staging bytes of one plane, over all its mips and array slices. The sample count does not
// affect them.
class CopySum {
 public:
  D3DFP_INLINE CopySum(const Facts& r, const Elements& plane, Truth is_last_plane)
      : layout_(r, plane),
        slices_(r.slices * plane.copies),
        end_padding_bytes_(zero_unless(is_last_plane & (slices_ > 0),
                                       layout_.end_padding_bytes(mip_at(r, r.mips - 1)))) {}

  template <class Depth>
  D3DFP_INLINE void add(const Mip<Depth>& mip, Word /*level*/) {
    slice_in_512s_ = layout_.next_start_in_512s(slice_in_512s_, mip);
  }

  D3DFP_INLINE Wide bytes() const {
    return wide_product(slice_in_512s_, wide_product(slices_, Word(subresource_alignment))) -
           widen(end_padding_bytes_);
  }

 private:
  CopyLayout layout_;
  Word slices_;
  Long end_padding_bytes_;
  Long slice_in_512s_ = 0;
};

}  // namespace d3dfp::inline D3DFP_TARGET
