// How a plane's texels make up rows of bytes, and the unpadded size that follows.
#pragma once

#include "d3d12/mips.hpp"

namespace d3dfp::inline D3DFP_TARGET {

// The elements of one plane. One covers 2^width_log2 by 2^height_log2 of the texture's texels, so
// NV12's chroma has 1 for both, and BC has 2.
struct Elements {
  Word format, width_log2, height_log2, bytes;
  Word span_log2;  // NV11 chroma rows hold half the luma bytes, yet take up all of them
  Word copies;     // how many planes are like this one

  D3DFP_INLINE Length columns(Length width) const { return width.in_blocks(width_log2); }
  D3DFP_INLINE Length rows(Length height) const { return height.in_blocks(height_log2); }
};

// All of a texel's bits together, as if the format had one plane.
D3DFP_INLINE Elements whole_elements(const Facts& r) {
  return {0, r.element_width_log2, r.element_height_log2, r.element_bytes, 0, 1};
}

D3DFP_INLINE Elements plane_elements(const Facts& r, bool is_later_plane) {
  const auto words = load_words([&](size_t lane) D3DFP_INLINED -> const void* {
    return &format_words.planes[r.format_index_of(lane)][is_later_plane ? 1 : 0];
  });
  return {words[0], words[1], words[2], words[3], words[4], words[5]};
}

D3DFP_INLINE bool has_later_planes(const Facts& r) {
  return any(r.format_has(trait::several_planes));
}

D3DFP_INLINE Elements first_plane(const Facts& r) {
  return has_later_planes(r) ? plane_elements(r, false) : whole_elements(r);
}

// Says how many blocks of 2^block_log2 bytes a row of texels takes.
//
// That is a shift, except for 96-bit texels. Each of those is one and a half times 8 bytes, so 5 of
// them take the blocks that 8 texels of 8 bytes would.
class RowBlocks {
 public:
  D3DFP_INLINE RowBlocks(const Facts& r, const Elements& elements, Word block_log2)
      : texels_log2_(block_log2 + elements.width_log2 - log2_down(elements.bytes)),
        is_96_bit_(r.element_bytes == 12) {}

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

  // Of one mip alone.
  template <class Depth>
  D3DFP_INLINE Wide bytes_of(const Mip<Depth>& mip) const {
    return wide_product(area(mip), element_bytes_ * mip.depth);
  }

  // A flat chain's elements fit 32 bits, and so are multiplied only once. A volume's may not.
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
