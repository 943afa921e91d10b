// Mip chains, as in Microsoft's d3dx12 helpers, and sums over them.
#ifndef D3DFP_D3D12_MIPS_HPP
#define D3DFP_D3D12_MIPS_HPP

#include "d3d12/facts.hpp"

namespace d3dfp::inline D3DFP_TARGET {

// A mip's sides in texels.
template <class Depth = Length>
struct Mip {
  Length width, height;
  Depth depth;

  D3DFP_INLINE Mip next() const { return {width.halved(), height.halved(), depth.halved()}; }
  D3DFP_INLINE Mip only_if(Truth exists) const { return {width, height.only_if(exists), depth}; }
};

D3DFP_INLINE Mip<> top_mip(const Facts& r) {
  return {Length(r.width), Length(r.height), Length(r.depth)};
}

// A side of a mip, from the same side of the top mip.
D3DFP_INLINE Length side_at(Word top_side, Word level) { return Length(max(top_side >> level, 1)); }

D3DFP_INLINE Mip<> mip_at(const Facts& r, Word level) {
  const Length depth = any(r.is_volume()) ? side_at(r.depth, level) : Length(Word(1));
  return {side_at(r.width, level), side_at(r.height, level), depth};
}

// Turns the facts into those of the texture whose top mip is this one's second mip.
D3DFP_INLINE void remove_top_mip(Facts& r) {
  const Mip<> next = top_mip(r).next();
  r.width = next.width.value();
  r.height = next.height.value();
  r.depth = next.depth.value();
  r.depth_or_array_size = select(r.is_volume(), r.depth, r.slices);
  r.mip_levels = max(r.mip_levels - 1, 0);  // 0 still means the full chain
  r.full_chain = max(r.full_chain - 1, 1);
  r.mips += -1;
}

D3DFP_INLINE Long subresource_count(const Facts& r) {
  return wide_product(r.mips * r.plane_count, r.slices);
}

// Calls visit(mip, level) on the first `count` mips, largest first. The walk is as long as the
// largest count in any lane. A lane that has run out of mips gets a height of 0, which adds nothing
// to any sum. `visit` must accept both kinds of Mip: with a depth, and with a depth known to be 1.
template <class Visit>
D3DFP_INLINE void for_first_mips(const Facts& r, Word count, Visit visit) {
  const auto walk = [&](auto mip) D3DFP_INLINED {
    Word level = 0;
    for (int left = largest_lane(count); left > 0; --left, level += 1, mip = mip.next()) {
      visit(mip.only_if(level < count), level);
    }
  };
  if (any(r.is_volume())) {
    walk(top_mip(r));
  } else {
    walk(Mip<UnitLength>{Length(r.width), Length(r.height), {}});
  }
}

template <class Visit>
D3DFP_INLINE void for_each_mip(const Facts& r, Visit visit) {
  for_first_mips(r, r.mips, visit);
}

// The sum of a side over `count` mips, in blocks of 2^block_log2, with no loop. A block is 2, 4 or
// 8 long. A side of 0 counts as 1.
//
// Each mip shifts the side right by one bit. A number and all its right shifts add up to twice that
// number, less its count of ones, which gives the whole blocks. A mip has one more block if any bit
// of its remainder is set. So 20 in blocks of 8 over 3 mips is (2 + 1 + 0) + (1 + 1 + 1).
D3DFP_INLINE Word blocks_in_mips(Word side, Word block_log2, Word count) {
  const Word each_mip = ~(Word(-1) << count), whole = side >> block_log2;
  const Word has_remainder = side | (side >> (block_log2 >> 1)) | (side >> (block_log2 - 1)) |
                             (Word(-1) << bit_width(side));
  return ((whole - (whole >> count)) << 1) - count_ones(whole & each_mip) +
         count_ones(has_remainder & each_mip);
}

// Each sum is an object with add(mip, level), so that one walk down the chain can feed several.
template <class... Sums>
D3DFP_INLINE void add_mips(const Facts& r, Sums&... sums) {
  for_each_mip(r, [&](const auto& mip, Word level) D3DFP_INLINED { (sums.add(mip, level), ...); });
}

}  // namespace d3dfp::inline D3DFP_TARGET

#endif
