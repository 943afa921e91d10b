// The input of every rule and formula: the fields of a descriptor and of its format, with one
// descriptor in each lane.
//
// Vector lanes have 16 bits, so a field above 32767 is clamped to 32767. That changes no result: no
// valid texture has such a field, and every rule that refuses a larger value also refuses 32767.
#ifndef D3DFP_D3D12_FACTS_HPP
#define D3DFP_D3D12_FACTS_HPP

#include "common/lanes/lanes.hpp"
#include "d3d12/desc.hpp"
#include "d3d12/device.hpp"
#include "d3d12/format_words.hpp"

namespace d3dfp::inline D3DFP_TARGET {

// A descriptor for each lane.
struct Descs {
  const Desc* first;
  const u16* rows;  // counted from `first`

  D3DFP_INLINE const Desc& operator[](size_t lane) const { return first[rows[lane]]; }

  // A function from a lane to the address of one of its fields.
  D3DFP_INLINE auto at(size_t offset_bytes) const {
    return [*this, offset_bytes](size_t lane) D3DFP_INLINED -> const void* {
      return reinterpret_cast<const std::byte*>(&(*this)[lane]) + offset_bytes;
    };
  }
};

// Whether a descriptor is "plain": it has this dimension, its sizes fit a Word, its format is
// ordinary, and its alignment, sampling, layout and flags are the defaults. Most are. This runs on
// every row, so it tests neighbouring fields with one 8-byte load.
D3DFP_INLINE bool is_plain(const Desc& desc, u32 dimension) {
  const auto eight_bytes = [&desc](size_t offset) D3DFP_INLINED {
    u64 bytes = 0;
    std::memcpy(&bytes, reinterpret_cast<const std::byte*>(&desc) + offset, sizeof bytes);
    return bytes;
  };
  constexpr u64 large_height_slices_or_mips = 0x8000'8000'FFFF'8000;
  constexpr u64 small_format_and_one_sample = (u64{1} << 32U) >> 8U;
  const u64 differences =
      (desc.dimension ^ dimension) | desc.flags | desc.alignment | (desc.width >> 15U) |
      (eight_bytes(offsetof(Desc, height)) & large_height_slices_or_mips) |
      ((eight_bytes(offsetof(Desc, format)) >> 8U) ^ small_format_and_one_sample) |
      eight_bytes(offsetof(Desc, sample_quality));                          // and the layout
  return differences < u64{format_words.is_ordinary[desc.format & 0xFFU]};  // 0 < 1
}

// All that tells one plain descriptor from another, apart from the format.
struct PlainSizes {
  Word width, height, depth_or_array_size, mip_levels;
};

// A row of `format_words.wholes` for each lane.
struct FormatLanes {
  Word traits_low, traits_high, unit_width, unit_height;
  Word element_width_log2, element_height_log2, element_bytes, plane_count;

  template <class FormatOf>
  D3DFP_INLINE static FormatLanes of(FormatOf format_of_lane) {
    return load_words_as<FormatLanes>([&](size_t lane) D3DFP_INLINED -> const void* {
      return &format_words.wholes[format_index(format_of_lane(lane))];
    });
  }

  D3DFP_INLINE Truth has_trait(u32 any_trait) const {
    return ((traits_low & (any_trait & 0xFFFFU)) | (traits_high & (any_trait >> 16U))) != 0;
  }
};

struct Facts : FormatLanes {
  // Special values of `alignment_log2`: for an alignment of 0, and for one that is not a power of
  // two.
  static constexpr int no_alignment = -1, not_a_power_of_two = 99;

  Descs descs;

  Word dimension, alignment_log2, width, height, depth_or_array_size, mip_levels;
  Word sample_count, sample_quality, layout, flags;
  Truth has_options;  // whether its alignment, sampling, layout or flags are not the default

  bool is_ordinary = false;  // true only if every lane's format is known to be ordinary

  Word depth, slices;  // one is depth_or_array_size, and the other is 1
  Word full_chain;
  Word mips;  // mip_levels, with 0 resolved

  // Pass `plain_dimension` only if `is_plain` holds for every descriptor with that dimension. Most
  // fields are then constants, so they are not loaded, and the compiler removes the code for other
  // cases.
  D3DFP_INLINE explicit Facts(Descs group, u32 plain_dimension = dimension::unknown)
      : FormatLanes(formats_of(group)), descs(group) {
    if (plain_dimension == dimension::unknown) {
      load_fields();
    } else {
      load_plain_sizes();
      set_plain_fields(plain_dimension);
      assume_ordinary();
    }
    derive();
  }

  // Plain 2D textures that come from columns, and so have no descriptors.
  D3DFP_INLINE Facts(const PlainSizes& sizes, const FormatLanes& format)
      : FormatLanes(format), descs{&no_desc, first_row_only} {
    set_sizes(sizes);
    set_plain_fields(dimension::texture2d);
    assume_ordinary();
    derive();
  }

  // The same descriptor in every lane.
  D3DFP_INLINE explicit Facts(const Desc& desc, u32 plain_dimension = dimension::unknown)
      : Facts(Descs{&desc, first_row_only}, plain_dimension) {}
  explicit Facts(Desc&&) = delete;

  // A valid descriptor with any format, as if its alignment, sampling, layout and flags were the
  // defaults.
  struct WithoutOptions {
    u32 dimension;
  };
  D3DFP_INLINE Facts(const Desc& desc, WithoutOptions kind)
      : FormatLanes(formats_of({&desc, first_row_only})), descs{&desc, first_row_only} {
    load_plain_sizes();
    set_plain_fields(kind.dimension);
    derive();
  }

  // clang-format off
  D3DFP_INLINE Truth is_buffer() const { return dimension == dimension::buffer; }
  D3DFP_INLINE Truth is_1d() const { return dimension == dimension::texture1d; }
  D3DFP_INLINE Truth is_2d() const { return dimension == dimension::texture2d; }
  D3DFP_INLINE Truth is_volume() const { return dimension == dimension::texture3d; }
  D3DFP_INLINE Truth is_msaa() const { return sample_count > 1; }
  D3DFP_INLINE Truth is_96_bit() const { return is_ordinary ? Truth(false) : element_bytes == 12; }
  D3DFP_INLINE Truth has(u32 any_flag) const { return (flags & any_flag) != 0; }
  D3DFP_INLINE Truth is_target() const { return has(flag::render_target | flag::depth_stencil); }
  D3DFP_INLINE Truth has_alignment() const { return alignment_log2 != no_alignment; }
  D3DFP_INLINE Truth asks_for(u32 alignment) const { return alignment_log2 == std::countr_zero(alignment); }
  // clang-format on

  D3DFP_INLINE Truth has_64kb_layout() const {
    return (layout == layout::undefined_swizzle) | (layout == layout::standard_swizzle);
  }

  // The runtime ignores the tight flag on a cross-adapter resource.
  D3DFP_INLINE Truth is_tight() const {
    return (flags & (flag::tight_alignment | flag::cross_adapter)) == flag::tight_alignment;
  }

  D3DFP_INLINE Truth format_has(u32 any_trait) const {
    if (!is_ordinary) {
      return has_trait(any_trait);
    }
    if ((any_trait & trait::in_every_ordinary) != 0) {
      return true;
    }
    return has_trait(any_trait & ~trait::in_no_ordinary);
  }

  // Only a sampler feedback map has a mip region.
  struct MipRegion {
    Word width, height, depth;
  };
  D3DFP_INLINE MipRegion mip_region() const {
    const auto [flag_bits, region_width, region_height, region_depth] =
        load_saturated(descs.at(offsetof(Desc, flags)));
    return {region_width, region_height, region_depth};
  }

  // `value` must not be an ordinary format.
  D3DFP_INLINE Truth format_is(u32 value) const {
    if (is_ordinary) {
      return false;
    }
    return collect<Word>([&](size_t lane) D3DFP_INLINED { return descs[lane].format == value; }) >
           0;
  }
  D3DFP_INLINE Truth has_no_format() const { return format_is(format_unknown); }

  // These two read the full 64-bit width, since `width` may be clamped.
  D3DFP_INLINE Wide buffer_bytes() const {
    return collect<Wide>([this](size_t lane) D3DFP_INLINED { return descs[lane].width; });
  }
  D3DFP_INLINE Truth is_wider_than(u64 bytes) const {
    return collect<Word>([&](size_t lane) D3DFP_INLINED { return descs[lane].width > bytes; }) > 0;
  }

  D3DFP_INLINE size_t format_index_of(size_t lane) const {
    return format_index(descs[lane].format);
  }

 private:
  static constexpr u16 first_row_only[lane_count]{};
  static constexpr Desc no_desc{};

  D3DFP_INLINE static FormatLanes formats_of(Descs group) {
    return FormatLanes::of([group](size_t lane) D3DFP_INLINED { return group[lane].format; });
  }

  D3DFP_INLINE void assume_ordinary() {
    is_ordinary = true;
    plane_count = 1;
  }

  D3DFP_INLINE void derive() {
    depth = select(is_volume(), depth_or_array_size, Word(1));
    slices = select(is_volume(), Word(1), depth_or_array_size);
    // The full chain depends only on the largest side, so even a BC chain runs down to 1x1.
    full_chain = bit_width(width | height | depth);
    mips = select(mip_levels == 0, full_chain, mip_levels);
  }

  // The 16 bytes from `width` on. `width_16` is the width from bit 16 on, and so on.
  struct SizeWords {
    Word width, width_16, width_32, width_48, height, height_16, depth_or_array_size, mip_levels;
  };
  D3DFP_INLINE SizeWords size_words() const {
    return load_words_as<SizeWords>(descs.at(offsetof(Desc, width)));
  }

  D3DFP_INLINE void load_plain_sizes() { set_sizes(size_words()); }

  // `sizes` is PlainSizes or SizeWords.
  D3DFP_INLINE void set_sizes(const auto& sizes) {
    width = sizes.width;
    height = sizes.height;
    depth_or_array_size = sizes.depth_or_array_size;
    mip_levels = sizes.mip_levels;
  }

  D3DFP_INLINE void set_plain_fields(u32 plain_dimension) {
    dimension = plain_dimension;
    alignment_log2 = no_alignment;
    sample_count = 1;
    sample_quality = layout = flags = 0;
    has_options = false;
  }

  D3DFP_INLINE void load_fields() {
    const auto [kind, padding, alignment_low, alignment_high, flag_bits, region_width,
                region_height, region_depth] = load_saturated(descs.at(0), offsetof(Desc, flags));
    const auto [width_low, width_high, whole_height, slices_and_mips, format, samples, quality,
                texture_layout] = load_saturated(descs.at(offsetof(Desc, width)), 16);
    const SizeWords sizes = size_words();
    dimension = kind;
    width = saturated(width_low, width_high);
    height = whole_height;
    depth_or_array_size = saturated(sizes.depth_or_array_size);
    mip_levels = saturated(sizes.mip_levels);
    sample_count = samples;
    sample_quality = quality;
    layout = texture_layout;
    flags = flag_bits;

    const Word alignment_bits = alignment_low | alignment_high;
    has_options = (alignment_bits | (sample_count - 1) | sample_quality | layout | flags) != 0;
    alignment_log2 = no_alignment;
    if (any(alignment_bits != 0)) {
      alignment_log2 = collect<Word>([this](size_t lane) D3DFP_INLINED {
        const u64 alignment = descs[lane].alignment;
        return (alignment & (alignment - 1)) == 0 ? 63 - std::countl_zero(alignment)
                                                  : not_a_power_of_two;
      });
    }
  }
};

// A Placement for each lane.
struct Placements {
  Word heap_flags, heap_type;
  Truth has_heap_flags, reserved;

  template <class PlacementOf>
  D3DFP_INLINE static Placements of(PlacementOf placement_of) {
    const auto field = [&](auto member) D3DFP_INLINED {
      return collect<Word>([&](size_t lane) D3DFP_INLINED { return placement_of(lane).*member; });
    };
    return {field(&Placement::heap_flags), field(&Placement::heap_type),
            field(&Placement::has_heap_flags) != 0, field(&Placement::reserved) != 0};
  }
};

}  // namespace d3dfp::inline D3DFP_TARGET

#endif
