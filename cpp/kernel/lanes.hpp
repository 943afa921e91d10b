// The arithmetic of `summarize` for many common textures at once, as plain loops over arrays that
// the compiler turns into vector instructions. CI checks each loop marked "vectorised".
//
// Two things keep the loops short. Sizes fit 16 bits, so a vector holds twice as many. And nothing
// is divided mip by mip: sizes are negated, so that one AND rounds them up to a unit, and the
// padded texels are summed and shifted into tiles or bytes once, at the end.
#pragma once

#include <utility>

#include "kernel/lane_formats.hpp"
#include "rules/outline.hpp"
#include "rules/summary.hpp"

namespace d3dfp::lanes {

inline constexpr u32 lane_flags = flag::render_target | flag::depth_stencil |
                                  flag::unordered_access | flag::deny_shader_resource |
                                  flag::simultaneous_access;

// Not std::min and std::max, whose references keep some compilers from vectorising.
D3DFP_INLINE constexpr i16 min16(i16 a, i16 b) { return a < b ? a : b; }
D3DFP_INLINE constexpr i16 max16(i16 a, i16 b) { return a > b ? a : b; }
D3DFP_INLINE constexpr i16 narrow(i32 value) { return static_cast<i16>(value); }
D3DFP_INLINE constexpr i16 mask_if(bool condition) { return condition ? i16{-1} : i16{0}; }

// Not every instruction set counts leading zeros in vectors, but all convert to float.
D3DFP_INLINE constexpr i16 bit_width_of(i16 positive) {
  return narrow((std::bit_cast<i32>(static_cast<float>(positive)) >> 23) - 126);
}

D3DFP_INLINE constexpr i16 negated_mip_side(i16 side, int mip) {
  return narrow(-max16(narrow(side >> mip), 1));
}

template <u32 Dimension, size_t Count>
class Lanes {
  static constexpr bool is_volume = Dimension == dimension::texture3d;

 public:
  static constexpr size_t count = Count;

  // Whether the lanes give this descriptor's answer, be it valid or not.
  D3DFP_INLINE static bool takes(const Desc& desc) {
    u64 uncommon =
        (desc.dimension ^ Dimension) | (desc.alignment & ~u64{default_alignment}) |
        ((desc.width | desc.height | desc.depth_or_array_size | desc.mip_levels) >> 15U) |
        (desc.sample_count ^ 1U) | desc.sample_quality | desc.layout | (desc.flags & ~lane_flags);
    if constexpr (is_volume) {
      // With the most padding that any sum adds, a volume's texels must still fit 32 bits.
      uncommon |=
          (desc.width + 256) * (desc.height + 128U) * (desc.depth_or_array_size + 32U) >> 31U;
    }
    return (uncommon == 0) &
           (lane_formats<Dimension>[format_index(desc.format)].log2_texel_bits != 0);
  }

  // A descriptor that the lanes do not take may be loaded too; its answer means nothing.
  D3DFP_INLINE void load(size_t lane, const Desc& desc) {
    width_[lane] = static_cast<i16>(desc.width);
    height_[lane] = static_cast<i16>(desc.height);
    depth_or_array_size_[lane] = static_cast<i16>(desc.depth_or_array_size);
    mips_[lane] = static_cast<i16>(desc.mip_levels);
    flags_[lane] = static_cast<i16>(desc.flags);
    format_[lane] = lane_formats<Dimension>[format_index(desc.format)];
    if constexpr (is_volume) {
      format_depths_[lane] = lane_format_depths[format_index(desc.format)];
    }
  }

  // Applies the rule table. An invalid lane is left with no mips and no slices, so all its sums are
  // 0.
  D3DFP_INLINE void validate(const Device device) {
    for (size_t i = 0; i < Count; ++i) {  // vectorised
      const i16 depth = is_volume ? depth_or_array_size_[i] : i16{1};
      const i16 chain = bit_width_of(narrow(width_[i] | height_[i] | depth));
      const auto unit = static_cast<u16>(-format_[i].element);
      const Facts<u16> facts{
          .dimension = Dimension,
          .width = static_cast<u16>(width_[i]),
          .height = static_cast<u16>(height_[i]),
          .depth_or_array_size = static_cast<u16>(depth_or_array_size_[i]),
          .mip_levels = static_cast<u16>(mips_[i]),
          .flags = static_cast<u16>(flags_[i] & lane_flags),
          .format_traits = format_[i].traits,
          .unit_width = unit,
          .unit_height = unit,
          .full_chain = static_cast<u16>(chain),
      };
      const Verdict verdict = judge(facts, device);
      valid_[i] = mask_if(!verdict.has_error);
      warned_[i] = mask_if(verdict.has_warning);
      mips_[i] = narrow((mips_[i] == 0 ? chain : mips_[i]) & valid_[i]);
      slices_[i] = narrow((is_volume ? i16{1} : depth_or_array_size_[i]) & valid_[i]);
    }
  }

  D3DFP_INLINE void make_outlines(Outline* out) const {
    for (size_t i = 0; i < Count; ++i) {
      constexpr i16 usual = Outline::valid | Outline::copyable | Outline::tileable;
      out[i] = {static_cast<u16>(mips_[i] * slices_[i]), static_cast<u8>(mips_[i]),
                static_cast<u8>((usual | (warned_[i] & Outline::warned)) & valid_[i])};
    }
  }

  D3DFP_INLINE void measure(const Device& device) {
    unpack_formats();
    const i16 most_standard_mips = count_standard_mips(device.tiled_tier == 1);
    const i16 most_mips = measure_top_mip();
    add_mips<1, 2, 3, 4, 5, 6, 7, 8>();
    if (most_mips > 9) {
      add_mips<9, 10, 11, 12>();
    }
    if (most_mips > 13) {
      add_mips<13, 14>();
    }
    add_standard_mips<0, 1, 2, 3, 4>();
    if (most_standard_mips > 5) {
      add_standard_mips<5, 6>();
    }
    if (most_standard_mips > 7) {
      add_standard_mips<7, 8>();
    }
    convert_sums();
  }

  D3DFP_INLINE void store(size_t i, Summary& out) const {
    const u64 slices = static_cast<u16>(slices_[i]);
    const u64 heap_bytes = sectors_[i] * slices * sector_width_bytes * sector_rows;
    out.texel_bytes = static_cast<i64>((texels_[i] * slices << log2_texel_bits_[i]) / 8);
    out.copyable_bytes =
        static_cast<i64>((pitches_[i] * slices * row_pitch_alignment) - last_padding_bytes_[i]);
    out.allocation_bytes = static_cast<i64>(align_up(heap_bytes, default_alignment));
    out.min_allocation_bytes = static_cast<i64>(align_up(heap_bytes, min_alignment_[i]));
    out.tile_count = static_cast<i64>(tiles_[i] * slices);
    out.resolved_alignment = static_cast<i32>(default_alignment) & valid_[i];
    out.min_alignment = static_cast<i32>(min_alignment_[i]);
    out.small_tile_count = static_cast<i32>(small_tiles_[i]);
    out.subresource_count = mips_[i] * slices_[i];
    out.tile_width = -tile_width_[i] & valid_[i];
    out.tile_height = -tile_height_[i] & valid_[i];
    out.tile_depth = narrow(-tile_depth(i) & valid_[i]);
    out.resolved_mip_levels = static_cast<u8>(mips_[i]);
    out.standard_mips = static_cast<u8>(standard_mips_[i]);
    out.packed_mips = static_cast<u8>(mips_[i] - standard_mips_[i]);
    out.valid = valid_[i] != 0;
    out.has_footprint = valid_[i] != 0;
    out.allocation_is_exact = false;
  }

 private:
  // A mip's sides, negated. Its height is 0 if it is not among the first `mip_count`.
  struct Mip {
    i16 width, height, depth;

    // Its texels, with each side rounded up to a mask.
    [[nodiscard]] D3DFP_INLINE u32 padded(i16 x, i16 y, i16 z = -1) const {
      const auto area = static_cast<u32>(narrow(width & x) * narrow(height & y));
      return is_volume ? area * static_cast<u16>(-(depth & z)) : area;
    }

    // Whether it fills an odd number of 256-byte pitches, and so is padded to 512.
    [[nodiscard]] D3DFP_INLINE bool has_odd_pitches(i16 pitch, i16 element) const {
      return (narrow(width & -pitch) != 0) & (narrow(height & -element) != 0) & ((depth & 1) != 0);
    }
  };

  [[nodiscard]] D3DFP_INLINE Mip mip_at(size_t i, int mip, i16 mip_count) const {
    return {negated_mip_side(width_[i], mip),
            narrow(negated_mip_side(height_[i], mip) & mask_if(mip_count > mip)),
            is_volume ? negated_mip_side(depth_or_array_size_[i], mip) : i16{-1}};
  }

  [[nodiscard]] D3DFP_INLINE i16 tile_depth(size_t i) const {
    return is_volume ? format_depths_[i].tile_depth : i16{-1};
  }

  D3DFP_INLINE void unpack_formats() {
    for (size_t i = 0; i < Count; ++i) {  // vectorised
      element_[i] = format_[i].element;
      log2_texel_bits_[i] = format_[i].log2_texel_bits;
      pitch_[i] = format_[i].pitch;
      tile_width_[i] = format_[i].tile_width;
      tile_height_[i] = format_[i].tile_height;
      small_width_[i] = format_[i].small_width;
      small_height_[i] = format_[i].small_height;
    }
  }

  // A side fills a tile for as many mips as it has bits above the tile's. Tier 1 asks for whole
  // tiles, which is the same test on the side's lowest set bit. Returns the largest count.
  D3DFP_INLINE i16 count_standard_mips(bool tier_1) {
    const i16 keep_all = mask_if(!tier_1);
    const auto mips_along = [keep_all](i16 side, i16 tile) {
      return narrow(bit_width_of(narrow(side & (-side | keep_all))) - bit_width_of(narrow(-tile)) +
                    1);
    };
    i16 most = 0;
    for (size_t i = 0; i < Count; ++i) {  // vectorised
      i16 mips =
          min16(mips_along(width_[i], tile_width_[i]), mips_along(height_[i], tile_height_[i]));
      if constexpr (is_volume) {
        mips = min16(mips, mips_along(depth_or_array_size_[i], tile_depth(i)));
      }
      standard_mips_[i] = max16(min16(mips, mips_[i]), 0);
      most = max16(most, standard_mips_[i]);
    }
    return most;
  }

  // Starts every sum with mip 0, which alone has bands and small tiles. Returns the most mips.
  D3DFP_INLINE i16 measure_top_mip() {
    i16 most = 0;
    for (size_t i = 0; i < Count; ++i) {  // vectorised
      const Mip top = mip_at(i, 0, mips_[i]);
      const i16 element = element_[i];
      // The smear sets every bit below the highest, which gives bit_floor(rows) / 4 as a mask.
      i16 smear = narrow(narrow(-(top.height & element)) >> 3);
      smear = narrow(smear | (smear >> 1));
      smear = narrow(smear | (smear >> 2));
      smear = narrow(smear | (smear >> 4));
      smear = narrow(smear | (smear >> 8));
      const i16 band = min16(max16(narrow(~smear), narrow(element * i32{max_band_rows})),
                             narrow(element * i32{sector_rows}));
      texels_[i] = top.padded(element, element);
      pitches_[i] = top.padded(pitch_[i], element);
      odd_pitches_[i] = top.has_odd_pitches(pitch_[i], element) ? 1 : 0;
      sectors_[i] = top.padded(narrow(pitch_[i] >> 2), band);
      small_tiles_[i] = top.padded(small_width_[i], small_height_[i],
                                   is_volume ? format_depths_[i].small_depth : i16{-1});
      tiles_[i] = 0;
      standard_texels_[i] = 0;
      most = max16(most, mips_[i]);
    }
    return most;
  }

  template <int... Levels>
  D3DFP_INLINE void add_mips() {
    for (size_t i = 0; i < Count; ++i) {  // vectorised
      (add_mip(i, mip_at(i, Levels, mips_[i])), ...);
    }
  }

  D3DFP_INLINE void add_mip(size_t i, const Mip mip) {
    const i16 element = element_[i], pitch = pitch_[i];
    texels_[i] += mip.padded(element, element);
    pitches_[i] += mip.padded(pitch, element);
    odd_pitches_[i] = narrow(odd_pitches_[i] - mask_if(mip.has_odd_pitches(pitch, element)));
    sectors_[i] += mip.padded(narrow(pitch >> 2), narrow(element * i32{sector_rows}));
  }

  template <int... Levels>
  D3DFP_INLINE void add_standard_mips() {
    for (size_t i = 0; i < Count; ++i) {  // vectorised
      (add_standard_mip(i, mip_at(i, Levels, standard_mips_[i])), ...);
    }
  }

  D3DFP_INLINE void add_standard_mip(size_t i, const Mip mip) {
    tiles_[i] += mip.padded(tile_width_[i], tile_height_[i], tile_depth(i));
    standard_texels_[i] += mip.padded(element_[i], element_[i]);
  }

  // Turns the sums of padded texels into counts of pitches, sectors and tiles.
  D3DFP_INLINE void convert_sums() {
    for (size_t i = 0; i < Count; ++i) {  // vectorised
      const i32 log2_bits = log2_texel_bits_[i];
      const i32 log2_tile_texels = 19 - log2_bits;
      const u32 tail_texels = texels_[i] - standard_texels_[i];
      tiles_[i] = (tiles_[i] + tail_texels + (1U << log2_tile_texels) - 1) >> log2_tile_texels;
      pitches_[i] = (pitches_[i] >> (11 - log2_bits)) + static_cast<u32>(odd_pitches_[i]);
      sectors_[i] >>= 12 - log2_bits;
      small_tiles_[i] >>= 15 - log2_bits;
      const bool is_small = (small_tiles_[i] <= max_small_tiles) &
                            ((flags_[i] & (flag::render_target | flag::depth_stencil)) == 0);
      min_alignment_[i] =
          (is_small ? small_alignment : default_alignment) & static_cast<u32>(valid_[i]);

      // The last subresource is not padded: neither its last row to the pitch, nor itself to 512.
      const Mip last = mip_at(i, (mips_[i] - 1) & 15, mips_[i]);
      const i32 spare_texels = (last.width & element_[i]) - (last.width & pitch_[i]);
      const i32 spare_bytes = (spare_texels * -element_[i] << log2_bits) >> 3;
      const i32 odd_bytes = last.has_odd_pitches(pitch_[i], element_[i]) ? row_pitch_alignment : 0;
      last_padding_bytes_[i] = static_cast<u32>((spare_bytes + odd_bytes) & valid_[i]);
    }
  }

  // As loaded. `validate` resolves the mips.
  i16 width_[Count], height_[Count], depth_or_array_size_[Count], mips_[Count], flags_[Count];
  LaneFormat format_[Count];
  LaneFormatDepths format_depths_[Count];

  i16 valid_[Count], warned_[Count];  // masks
  i16 slices_[Count], standard_mips_[Count], odd_pitches_[Count];
  i16 element_[Count], log2_texel_bits_[Count], pitch_[Count];
  i16 tile_width_[Count], tile_height_[Count], small_width_[Count], small_height_[Count];

  // Sums over one array slice: in padded texels, until `convert_sums`.
  u32 texels_[Count], standard_texels_[Count];
  u32 pitches_[Count], sectors_[Count], tiles_[Count], small_tiles_[Count];
  u32 min_alignment_[Count], last_padding_bytes_[Count];
};

}  // namespace d3dfp::lanes
