// GetCopyableFootprints, which is the same on every adapter. The answers are those of
// D3DX12GetCopyableFootprints, but in 64 bits: Microsoft's wrap at 4 GiB.
#ifndef D3DFP_D3D12_COPYABLE_HPP
#define D3DFP_D3D12_COPYABLE_HPP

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
  // The names here say these sizes, and the sums below count two pitches to a start.
  static_assert(row_pitch_alignment == 256 && subresource_alignment == 512);

  CopyLayout() = default;

  // Whether the pitch needs more than a shift.
  D3DFP_INLINE static Truth has_rare_pitch(const Facts& r) {
    return r.format_has(trait::several_planes) | r.is_96_bit();
  }

  // The docs give 256 for every pitch, but the runtime uses 512 on every plane of a planar format.
  // Where `has_rare_pitch` is known to be false, pass that, and the compiler drops those steps.
  D3DFP_INLINE CopyLayout(const Facts& r, const Elements& plane, bool may_be_rare = true)
      : plane_(plane),
        row_blocks_(r, plane, log2_of(row_pitch_alignment) - plane.span_log2, may_be_rare),
        is_planar_(Truth(may_be_rare) & r.format_has(trait::several_planes)),
        pitch_grain_(Grain::of_log2(zero_unless(is_planar_, Word(1)))) {}

  template <class Depth>
  D3DFP_INLINE Length pitch_in_256s(const Mip<Depth>& mip) const {
    return row_blocks_(mip.width).rounded_up(pitch_grain_);
  }

  // The offset of the next subresource, given the offset of this mip.
  template <class Depth>
  D3DFP_INLINE Long next_start_in_512s(Long start_in_512s, const Mip<Depth>& mip) const {
    return add_half_up(start_in_512s, pitch_in_256s(mip) * plane_.rows(mip.height) * mip.depth);
  }

  // From this level on, each mip is "narrow": it is flat, and its pitch is 256.
  D3DFP_INLINE Word wide_mips(const Facts& r) const {
    const Word until_narrow = log2_up(pitch_in_256s(top_mip(r)).value());
    return select(r.is_volume() | is_planar_, r.mips, min(until_narrow, r.mips));
  }

  // The size of all the mips from a narrow one on. Each takes 512 bytes for every two rows.
  D3DFP_INLINE Word narrow_mips_in_512s(const Facts& r, Word first) const {
    return blocks_in_mips(r.height >> first, plane_.height_log2 + 1, r.mips - first);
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
  Truth is_planar_;
  Grain pitch_grain_;
};

// The staging bytes of one plane, over all its mips and array slices. The sample count does not
// affect them. Either `add` every mip in a walk that other sums share, or call `add_all`.
class CopySum {
 public:
  D3DFP_INLINE CopySum(const Facts& r, const Elements& plane, Truth is_last_plane,
                       bool may_be_rare = true)
      : layout_(r, plane, may_be_rare),
        slices_(r.slices * plane.copies),
        end_padding_bytes_(zero_unless(is_last_plane & (slices_ > 0),
                                       layout_.end_padding_bytes(mip_at(r, r.mips - 1)))) {}

  template <class Depth>
  D3DFP_INLINE void add(const Mip<Depth>& mip, Word /*level*/) {
    slice_in_512s_ = layout_.next_start_in_512s(slice_in_512s_, mip);
  }

  // Walks only the wide mips, which are about half.
  D3DFP_INLINE CopySum& add_all(const Facts& r) {
    const Word wide_mips = layout_.wide_mips(r);
    for_first_mips(r, wide_mips,
                   [&](const auto& mip, Word level) D3DFP_INLINED { add(mip, level); });
    slice_in_512s_ += widen(layout_.narrow_mips_in_512s(r, wide_mips));
    return *this;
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

#endif
