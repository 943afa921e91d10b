// The bytes in a row of one plane, and a texture's unpadded size.
#ifndef D3DFP_D3D12_PLANES_HPP
#define D3DFP_D3D12_PLANES_HPP

#include "d3d12/mips.hpp"

namespace d3dfp::inline D3DFP_TARGET {

// The elements of one plane. Each covers 2^width_log2 by 2^height_log2 of the texture's texels.
// Both logarithms are 1 for NV12's chroma (2x2 texels), and 2 for a BC block (4x4).
struct Elements {
  Word format, width_log2, height_log2, bytes;
  Word span_log2;  // 1 for NV11 chroma, whose rows take up twice the bytes that they hold
  Word copies;     // how many planes are like this one

  D3DFP_INLINE Length columns(Length width) const { return width.in_blocks(width_log2); }
  D3DFP_INLINE Length rows(Length height) const { return height.in_blocks(height_log2); }
  D3DFP_INLINE Long row_bytes(Length width) const {
    return wide_product(columns(width).value(), bytes);
  }
};

// All of a texel's bits together, as if the format had one plane.
D3DFP_INLINE Elements whole_elements(const Facts& r) {
  return {0, r.element_width_log2, r.element_height_log2, r.element_bytes, 0, 1};
}

D3DFP_INLINE Elements plane_elements(const Facts& r, bool is_later_plane) {
  const auto [format, width_log2, height_log2, bytes, span_log2, copies, unused, spare] =
      load_words([&](size_t lane) D3DFP_INLINED -> const void* {
        return &format_words.planes[r.format_index_of(lane)][is_later_plane ? 1 : 0];
      });
  return {format, width_log2, height_log2, bytes, span_log2, copies};
}

D3DFP_INLINE bool has_later_planes(const Facts& r) {
  return any(r.format_has(trait::several_planes));
}

D3DFP_INLINE Elements first_plane(const Facts& r) {
  return has_later_planes(r) ? plane_elements(r, false) : whole_elements(r);
}

// Counts the blocks of 2^block_log2 bytes that a row of texels takes.
//
// That is a shift, except for 12-byte texels. A row of those is treated as 1.5 times as many 8-byte
// texels, rounded up: 5 texels (60 bytes) count as 8 texels (64 bytes).
class RowBlocks {
 public:
  RowBlocks() = default;
  D3DFP_INLINE RowBlocks(const Facts& r, const Elements& elements, Word block_log2,
                         bool may_be_96_bit = true)
      : texels_log2_(block_log2 + elements.width_log2 - log2_down(elements.bytes)),
        is_96_bit_(Truth(may_be_96_bit) & r.is_96_bit()) {}

  // The texels in one block.
  D3DFP_INLINE Word texels_log2() const { return texels_log2_; }

  D3DFP_INLINE Length operator()(Length width) const {
    return width.half_again_if(is_96_bit_).in_blocks(texels_log2_);
  }

 private:
  Word texels_log2_;
  Truth is_96_bit_;
};

// The unpadded bytes of a plane's mips, with all their samples, in `slices` array slices.
class TexelSum {
 public:
  D3DFP_INLINE TexelSum(const Facts& r, const Elements& plane, Word slices)
      : plane_(plane),
        element_bytes_(wide_product(plane.bytes * plane.copies * r.sample_count, slices)) {}

  // The bytes of a single mip.
  template <class Depth>
  D3DFP_INLINE Wide bytes_of(const Mip<Depth>& mip) const {
    return wide_product(area(mip), element_bytes_ * mip.depth);
  }

  // The element count of a 1D or 2D chain fits 32 bits, so it is summed first and converted to
  // bytes once. A volume's may not fit, so its mips are summed in 64 bits.
  D3DFP_INLINE void add(const Mip<UnitLength>& mip, Word /*level*/) { flat_elements_ += area(mip); }
  D3DFP_INLINE void add(const Mip<>& mip, Word /*level*/) { deep_bytes_ += bytes_of(mip); }

  D3DFP_INLINE Wide bytes() const {
    return wide_product(flat_elements_, element_bytes_) + deep_bytes_;
  }

 private:
  template <class Depth>
  D3DFP_INLINE Long area(const Mip<Depth>& mip) const {
    return plane_.columns(mip.width) * plane_.rows(mip.height);
  }

  Elements plane_;
  Long element_bytes_;
  Long flat_elements_ = 0;
  Wide deep_bytes_ = 0;
};

}  // namespace d3dfp::inline D3DFP_TARGET

#endif
