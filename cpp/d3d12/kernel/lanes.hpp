// A group of common textures, field by field, and the rule table applied to all of them at once.
//
// The lanes are plain loops over arrays, which the compiler turns into vector instructions; CI
// checks each loop marked "vectorised". Sizes fit 16 bits, so a vector holds eight or sixteen.
#pragma once

#include "d3d12/kernel/lane_formats.hpp"
#include "d3d12/kernel/lane_word.hpp"
#include "d3d12/kernel/pattern.hpp"
#include "d3d12/outline.hpp"

namespace d3dfp::lanes {

inline constexpr u32 lane_flags = flag::render_target | flag::depth_stencil |
                                  flag::unordered_access | flag::deny_shader_resource |
                                  flag::simultaneous_access;

// Not std::min and std::max, whose references keep some compilers from vectorising.
D3DFP_INLINE constexpr i16 min16(i16 a, i16 b) { return a < b ? a : b; }
D3DFP_INLINE constexpr i32 min32(i32 a, i32 b) { return a < b ? a : b; }
D3DFP_INLINE constexpr i16 max16(i16 a, i16 b) { return a > b ? a : b; }
D3DFP_INLINE constexpr i16 mask_if(bool condition) { return condition ? i16{-1} : i16{0}; }

// Not every instruction set counts leading zeros in vectors, but all convert to float.
D3DFP_INLINE constexpr i16 bit_width_of(i16 positive) {
  return narrow((std::bit_cast<i32>(static_cast<float>(positive)) >> 23) - 126);
}

template <u32 Dimension, size_t Count>
struct Lanes {
  static constexpr bool is_volume = Dimension == dimension::texture3d;
  static constexpr size_t count = Count;
  static constexpr const LaneTables& tables = lane_tables<Dimension>;

  // Whether the lanes give this descriptor's answer, be it valid or not.
  D3DFP_INLINE static bool takes(const Desc& desc) {
    constexpr Pattern common(plain_texture(Dimension, 0), [] {
      Desc free_bits{};
      free_bits.alignment = default_alignment;
      free_bits.width = free_bits.height = Word::max;
      free_bits.depth_or_array_size = free_bits.mip_levels = Word::max;
      free_bits.format = 0xFF;
      free_bits.flags = lane_flags;
      return free_bits;
    }());
    // With the most padding that any sum adds, a volume's texels must still fit 32 bits.
    const bool fits =
        !is_volume ||
        (desc.width + 256) * (desc.height + 128U) * (desc.depth_or_array_size + 32U) < (1U << 31U);
    return common.matches(desc) & fits & (tables.formats[desc.format & 0xFF].traits != 0);
  }

  // A descriptor that is not taken loses its size, and so counts as invalid.
  D3DFP_INLINE void load(size_t lane, const Desc& desc, bool is_taken) {
    // The height, slices and mips are adjacent, and the width goes in the height's empty half.
    static_assert(std::endian::native == std::endian::little);
    u64 sizes = 0;
    std::memcpy(&sizes, reinterpret_cast<const std::byte*>(&desc) + offsetof(Desc, height), 8);
    sizes = (sizes | (desc.width << 16U)) & (0 - u64{is_taken});
    const LaneFormat format = tables.formats[desc.format & 0xFF];
    std::memcpy(&loaded_sizes[lane], &sizes, 8);
    std::memcpy(&loaded_formats[lane], &format, 8);
    flags[lane] = static_cast<i16>(desc.flags);
    if constexpr (is_volume) {
      volume_shapes[lane] = tables.volume_shapes[desc.format & 0xFF];
    }
  }

  // Unpacks what was loaded, resolves the mips, and leaves an invalid lane with none. Returns the
  // number of valid lanes.
  template <bool Warns>
  D3DFP_INLINE size_t validate(const Device& device) {
    for (size_t i = 0; i < Count; ++i) {  // vectorised
      width[i] = loaded_sizes[i].width;
      height[i] = loaded_sizes[i].height;
      depth_or_array_size[i] = loaded_sizes[i].depth_or_array_size;
      mips[i] = loaded_sizes[i].mip_levels;
      traits[i] = loaded_formats[i].traits;
      pitch_mask[i] = loaded_formats[i].pitch;
      tile_width_mask[i] = loaded_formats[i].tile_width;
      tile_height_mask[i] = loaded_formats[i].tile_height;
      element_mask[i] = narrow(~(mask_if((traits[i] & trait::bc) != 0) & 3));
      full_chain[i] = bit_width_of(narrow(width[i] | height[i] | depth(i)));
    }
    i16 valid_count = Count;
    for (size_t i = 0; i < Count; ++i) {  // vectorised
      const Word unit = Word::of(negated(element_mask[i]));
      const Facts<Word> facts{
          .dimension = Dimension,
          .width = Word::of(width[i]),
          .height = Word::of(height[i]),
          .depth_or_array_size = Word::of(depth_or_array_size[i]),
          .mip_levels = Word::of(mips[i]),
          .flags = Word::of(flags[i]) & lane_flags,
          // Every format of the lanes has 2D; saying so drops the rules that ask.
          .format_traits = Word::of((traits[i] & ((1 << log2_bits_shift) - 1)) | trait::texture2d),
          .unit_width = unit,
          .unit_height = unit,
          .full_chain = Word::of(full_chain[i]),
      };
      const auto verdict = judge(facts, device);
      if constexpr (Warns) {
        warned[i] = verdict.has_warning.mask();
      }
      mips[i] = narrow((mips[i] == 0 ? full_chain[i] : mips[i]) & ~verdict.has_error.mask());
      valid_count = narrow(valid_count + verdict.has_error.mask());
    }
    return static_cast<size_t>(valid_count);
  }

  D3DFP_INLINE void make_outlines(Outline* out) const {
    constexpr i16 usual = Outline::valid | Outline::copyable | Outline::tileable;
    for (size_t i = 0; i < Count; ++i) {
      out[i] = {static_cast<u16>(mips[i] * slices(i)), static_cast<u8>(mips[i]),
                static_cast<u8>((usual | (warned[i] & Outline::warned)) & mask_if(mips[i] != 0))};
    }
  }

  [[nodiscard]] D3DFP_INLINE i16 depth(size_t i) const {
    return is_volume ? depth_or_array_size[i] : i16{1};
  }
  [[nodiscard]] D3DFP_INLINE i16 slices(size_t i) const {
    return is_volume ? i16{1} : depth_or_array_size[i];
  }

  struct Sizes {
    i16 height, width, depth_or_array_size, mip_levels;
  };
  Sizes loaded_sizes[Count];
  LaneFormat loaded_formats[Count];
  VolumeShapes volume_shapes[Count];

  i16 width[Count], height[Count], depth_or_array_size[Count], mips[Count], flags[Count];
  i16 traits[Count], full_chain[Count], warned[Count];
  // An element is 4 texels wide and high for BC, and otherwise 1.
  i16 element_mask[Count], pitch_mask[Count], tile_width_mask[Count], tile_height_mask[Count];
};

}  // namespace d3dfp::lanes
