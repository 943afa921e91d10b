// The arithmetic of `summarize` for validated lanes.
//
// Nothing is divided mip by mip. Sizes are negated, so that one AND rounds them up to a unit; the
// padded texels are summed, and become bytes or tiles once, at the end.
#pragma once

#include <type_traits>

#include "d3d12/kernel/lanes.hpp"
#include "d3d12/summary.hpp"

namespace d3dfp::lanes {

template <class Lanes>
class Sums {
  static constexpr size_t count = Lanes::count;
  static constexpr bool is_volume = Lanes::is_volume;

 public:
  D3DFP_INLINE Sums(const Lanes& lanes, const Device& device) : in_(lanes) {
    const i16 most_standard_mips = count_standard_mips(device.tiled_tier == 1);
    const i16 most_mips = start_with_top_mip();
    // Groups of mips that no lane has are skipped.
    add_mips<1, 5, true>();
    if (most_standard_mips > 6) {
      add_mips<6, 7, true>();
    } else {
      add_mips<6, 7, false>();
    }
    if (most_standard_mips > 8) {
      add_mips<8, 14, true>();
    } else if (most_mips > 13) {
      add_mips<8, 14, false>();
    } else if (most_mips > 9) {
      add_mips<8, 12, false>();
    } else {
      add_mips<8, 8, false>();
    }
    measure_last_padding();
    count_tiles();
  }

  // Only what needs 64 bits is left to do. An invalid lane gives zeros.
  D3DFP_INLINE void store(size_t i, u32 format, Summary& out) const {
    const u64 bits = texel_bits_[i];
    const u64 texel_bytes = texels_[i] * bits / 8;
    const u64 copyable_bytes = (pitch_texels_[i] * bits / 8) - last_padding_bytes_[i];
    const u64 heap_bytes = sector_texels_[i] * bits / 8;
    const u64 min_heap_bytes = align_up(heap_bytes, middles_[i].min_alignment);
    out.tile_count = tile_counts_[i];
    out.texel_bytes = static_cast<i64>(texel_bytes);
    out.copyable_bytes = static_cast<i64>(copyable_bytes);
    out.allocation_bytes = static_cast<i64>(align_up(heap_bytes, default_alignment));
    out.min_allocation_bytes = static_cast<i64>(min_heap_bytes);
    auto* const bytes = reinterpret_cast<std::byte*>(&out);
    std::memcpy(bytes + offsetof(Summary, min_alignment), &middles_[i], sizeof(Middle));
    std::memcpy(bytes + offsetof(Summary, resolved_alignment),
                &Lanes::tables.summary_ends[bits != 0 ? format & 0xFF : 0], sizeof(SummaryEnd));
  }

 private:
  // A Summary from `min_alignment` to `allocation_is_exact`.
  struct Middle {
    u32 min_alignment, small_tile_count, subresource_count, mip_count_bytes;
  };
  static_assert(offsetof(Summary, resolved_mip_levels) ==
                    offsetof(Summary, min_alignment) + offsetof(Middle, mip_count_bytes) &&
                offsetof(Summary, standard_mips) == offsetof(Summary, resolved_mip_levels) + 1 &&
                offsetof(Summary, packed_mips) == offsetof(Summary, resolved_mip_levels) + 2 &&
                offsetof(Summary, resolved_alignment) ==
                    offsetof(Summary, min_alignment) + sizeof(Middle));

  // A mip's sides, negated.
  struct Mip {
    i16 width, height, depth;

    D3DFP_INLINE static i16 halved(i16 side) { return min16(narrow((side + 1) >> 1), -1); }
    [[nodiscard]] D3DFP_INLINE Mip next() const {
      return {halved(width), halved(height), is_volume ? halved(depth) : i16{-1}};
    }

    // With no height, it adds to no sum.
    [[nodiscard]] D3DFP_INLINE Mip only_if(bool exists) const {
      return {width, narrow(height & mask_if(exists)), depth};
    }

    // Its texels, with each side rounded up by a mask.
    template <class Sum = u32>
    [[nodiscard]] D3DFP_INLINE Sum padded(i16 x, i16 y, i16 z = -1) const {
      const auto area = static_cast<Sum>(narrow(width & x) * narrow(height & y));
      return is_volume ? static_cast<Sum>(area * static_cast<u16>(negated(narrow(depth & z))))
                       : area;
    }

    // An odd number of 256-byte pitches is padded to 512 with one more. These are its texels.
    [[nodiscard]] D3DFP_INLINE u16 odd_pitch(i16 pitch, i16 element) const {
      return static_cast<u16>((narrow(width & negated(pitch)) * narrow(height & negated(element))) &
                              negated(narrow(depth & 1)));
    }
  };

  [[nodiscard]] D3DFP_INLINE Mip mip_at(size_t i, int mip) const {
    const auto side = [mip](i16 top) { return negated(max16(narrow(top >> mip), 1)); };
    return {side(in_.width[i]), side(in_.height[i]), is_volume ? side(in_.depth(i)) : i16{-1}};
  }

  [[nodiscard]] D3DFP_INLINE i16 tile_depth(size_t i) const {
    return is_volume ? in_.volume_shapes[i].tile_depth : i16{-1};
  }

  [[nodiscard]] D3DFP_INLINE i16 sector_width(size_t i) const {
    static_assert(row_pitch_alignment / sector_width_bytes == 4);
    return narrow(in_.pitch_mask[i] >> 2);
  }

  // A side fills a tile for as many mips as it has bits above the tile's. Tier 1 asks for whole
  // tiles, which is the same test on the side's lowest set bit. Returns the largest count.
  D3DFP_INLINE i16 count_standard_mips(bool tier_1) {
    const i16 keep_all = mask_if(!tier_1);
    // The difference of two floats' bits is, in its top bits, the log2 of their ratio.
    const auto ratio = [keep_all](i16 side, i16 tile) {
      return std::bit_cast<i32>(static_cast<float>(narrow(side & (negated(side) | keep_all)))) -
             std::bit_cast<i32>(static_cast<float>(negated(tile)));
    };
    i16 most = 0;
    for (size_t i = 0; i < count; ++i) {  // vectorised
      i32 least = min32(ratio(in_.width[i], in_.tile_width_mask[i]),
                        ratio(in_.height[i], in_.tile_height_mask[i]));
      if constexpr (is_volume) {
        least = min32(least, ratio(in_.depth(i), tile_depth(i)));
      }
      standard_mips_[i] = max16(min16(narrow((least >> 23) + 1), in_.mips[i]), 0);
      most = max16(most, standard_mips_[i]);
    }
    return most;
  }

  // Mip 0 alone has bands and small tiles. Returns the most mips.
  D3DFP_INLINE i16 start_with_top_mip() {
    i16 most = 0;
    for (size_t i = 0; i < count; ++i) {  // vectorised
      const Mip top{negated(in_.width[i]), negated(in_.height[i]), negated(in_.depth(i))};
      const i16 element = in_.element_mask[i];
      // The smear sets every bit below the highest, which gives bit_floor(rows) / 4 as a mask.
      i16 smear = narrow(negated(narrow(top.height & element)) >> 3);
      smear = narrow(smear | (smear >> 1));
      smear = narrow(smear | (smear >> 2));
      smear = narrow(smear | (smear >> 4));
      smear = narrow(smear | (smear >> 8));
      const i16 band = min16(max16(narrow(~smear), narrow(element * i32{max_band_rows})),
                             narrow(element * i32{sector_rows}));
      texels_[i] = top.padded(element, element);
      pitch_texels_[i] =
          top.padded(in_.pitch_mask[i], element) + top.odd_pitch(in_.pitch_mask[i], element);
      sector_texels_[i] = top.padded(sector_width(i), band);
      tile_texels_[i] = tile_padded(i, top, 0);
      const VolumeShapes& volume = in_.volume_shapes[i];
      small_texels_[i] =
          is_volume ? top.padded(volume.small_width, volume.small_height, volume.small_depth)
                    : top.padded(narrow(in_.tile_width_mask[i] >> 2),
                                 narrow(in_.tile_height_mask[i] >> 2));
      most = max16(most, in_.mips[i]);
    }
    return most;
  }

  // A standard mip takes whole tiles; the others, whole elements of the tail.
  [[nodiscard]] D3DFP_INLINE u32 tile_padded(size_t i, Mip mip, int level) const {
    const i16 packed = mask_if(standard_mips_[i] <= level);
    const auto elements = narrow(in_.element_mask[i] & packed);
    return mip.padded(narrow(in_.tile_width_mask[i] | elements),
                      narrow(in_.tile_height_mask[i] | elements), narrow(tile_depth(i) | packed));
  }

  template <class Sum>
  struct Subtotals {
    Sum texels = 0, pitch_texels = 0, sector_texels = 0;
    u32 tile_texels = 0;
    u16 odd_pitches = 0;
  };

  // Unrolled by recursion, so that the loop over lanes is the innermost.
  template <int Level, int Last, bool MayBeStandard, class Sum>
  D3DFP_INLINE void add_from(size_t i, const Mip sides, Subtotals<Sum>& sums) const {
    const i16 element = in_.element_mask[i], pitch = in_.pitch_mask[i];
    const Mip mip = sides.only_if(in_.mips[i] > Level);
    sums.texels += mip.template padded<Sum>(element, element);
    sums.pitch_texels += mip.template padded<Sum>(pitch, element);
    sums.odd_pitches += mip.odd_pitch(pitch, element);
    sums.sector_texels +=
        mip.template padded<Sum>(sector_width(i), narrow(element * i32{sector_rows}));
    sums.tile_texels += MayBeStandard ? tile_padded(i, mip, Level) : 0;
    if constexpr (Level < Last) {
      add_from<Level + 1, Last, MayBeStandard>(i, sides.next(), sums);
    }
  }

  template <int First, int Last, bool MayBeStandard>
  D3DFP_INLINE void add_mips() {
    for (size_t i = 0; i < count; ++i) {  // vectorised
      // From mip 8 of a 2D texture no side is above 64, and the sums fit 16 bits.
      Subtotals<std::conditional_t<(First >= 8 && !is_volume), u16, u32>> sums;
      add_from<First, Last, MayBeStandard>(i, mip_at(i, First), sums);
      texels_[i] += sums.texels;
      pitch_texels_[i] += sums.pitch_texels + sums.odd_pitches;
      sector_texels_[i] += sums.sector_texels;
      tile_texels_[i] += MayBeStandard ? sums.tile_texels : sums.texels;
    }
  }

  // The last subresource is not padded: neither its last row to the pitch, nor itself to 512.
  D3DFP_INLINE void measure_last_padding() {
    for (size_t i = 0; i < count; ++i) {  // vectorised
      // Scaled up so that it stays a 32-bit shift: AVX2 cannot shift 16-bit lanes by different
      // counts.
      const auto side = [shift = 15 + in_.mips[i]](i16 top) {
        return negated(max16(narrow((top << 16) >> shift), 1));
      };
      const Mip last{side(in_.width[i]), side(in_.height[i]),
                     is_volume ? side(in_.depth(i)) : i16{-1}};
      const i16 spare_width =
          narrow((last.width & in_.element_mask[i]) - (last.width & in_.pitch_mask[i]));
      last_padding_[i] = static_cast<u16>(last.odd_pitch(in_.pitch_mask[i], in_.element_mask[i]) -
                                          (spare_width * in_.element_mask[i]));
    }
  }

  // Dividing by a tile's texels is a shift: a tile has 2^19 bits, and a small one 2^15.
  D3DFP_INLINE void count_tiles() {
    for (size_t i = 0; i < count; ++i) {  // vectorised
      const u32 log2_bits = (static_cast<u16>(in_.traits[i]) >> log2_bits_shift) & 7U;
      const i16 valid = mask_if(in_.mips[i] != 0);
      const auto slices = static_cast<u16>(in_.slices(i) & valid);
      const auto mips = static_cast<u16>(in_.mips[i]);
      const auto standard = static_cast<u16>(standard_mips_[i]);
      const u32 small_tiles = small_texels_[i] >> (15 - log2_bits);
      const auto barred =
          static_cast<u16>(in_.flags[i] & (flag::render_target | flag::depth_stencil));
      const bool is_small = small_tiles + (barred * max_small_tiles) <= max_small_tiles;
      texel_bits_[i] = u32{slices} << log2_bits;
      last_padding_bytes_[i] = (u32{static_cast<u16>(last_padding_[i] & valid)} << log2_bits) / 8;
      tile_counts_[i] = (((tile_texels_[i] - 1) >> (19 - log2_bits)) + 1) * slices;
      middles_[i] = {(is_small ? small_alignment : default_alignment) & static_cast<u32>(valid),
                     small_tiles & static_cast<u32>(valid), u32{static_cast<u16>(mips * slices)},
                     static_cast<u16>(mips | (standard << 8U)) +
                         (u32{static_cast<u16>(mips - standard)} << 16U)};
    }
  }

  const Lanes& in_;
  i16 standard_mips_[count];

  // The texels of one array slice, padded to whole elements, pitches, sectors and tiles.
  u32 texels_[count], pitch_texels_[count], sector_texels_[count], tile_texels_[count];
  u32 small_texels_[count];
  u16 last_padding_[count];

  u32 texel_bits_[count];  // of a texel in every slice
  u32 last_padding_bytes_[count], tile_counts_[count];
  Middle middles_[count];
};

}  // namespace d3dfp::lanes
