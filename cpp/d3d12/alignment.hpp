// Placement alignment: the small-resource rule of D3D12_RESOURCE_DESC1, and tight alignment.
// Eligibility is exact, though a driver may still answer with the larger alignment.
#ifndef D3DFP_D3D12_ALIGNMENT_HPP
#define D3DFP_D3D12_ALIGNMENT_HPP

#include "d3d12/tiles.hpp"

namespace d3dfp::inline D3DFP_TARGET {

inline constexpr int max_small_tiles = 16, max_small_msaa_tiles = 64;

// A 4KB 1D tile of 96-bit texels is 341 wide. It is the only tile side that is not a power of two.
inline constexpr int texels_in_96_bit_1d_tile = small_alignment / 12;

// The small-resource rule counts the tiles that mip 0 covers, not its bytes. Array size and mip
// count do not matter. The tiles are 4KB, or 64KB for MSAA. For example, 260x252 BC7 is under 64KB,
// but covers 5x4 tiles of 64x64 texels, which is more than the 16 allowed.
struct SmallTiles {
  TileShape shape;
  Long count;     // 0 where there is no shape
  Truth are_few;  // the count is within the limit
};

D3DFP_INLINE SmallTiles small_tiles(const Facts& r) {
  TileShape shape = shape_from(shapes_4kb, r);
  Word limit = max_small_tiles;
  const Truth is_1d = r.is_1d(), is_msaa = r.is_msaa();
  const auto replace_where = [&shape](Truth condition, const TileShape& other) D3DFP_INLINED {
    shape.exists = (condition & other.exists) | (shape.exists & !condition);
    shape.width_log2 = select(condition, other.width_log2, shape.width_log2);
    shape.height_log2 = select(condition, other.height_log2, shape.height_log2);
  };
  if (any(is_1d | is_msaa)) {
    replace_where(is_1d, {shape.exists, log2_of(small_alignment) - log2_up(r.element_bytes), 0, 0});
    replace_where(is_msaa, shape_64kb(r));
    limit = select(is_msaa, Word(max_small_msaa_tiles), limit);
  }
  Mip<> tiles = shape.cover(top_mip(r));
  if (const Truth is_odd_shape = is_1d & (r.element_bytes == 12); any(is_odd_shape)) {
    const Word across = collect<Word>([&](size_t lane) D3DFP_INLINED {
      return ((lane_of(r.width, lane) - 1) / texels_in_96_bit_1d_tile) + 1;
    });
    tiles.width = Length(select(is_odd_shape, across, tiles.width.value()));
  }
  const Long count = tiles.width * tiles.height.only_if(shape.exists) * tiles.depth;
  const Truth are_few = shape.exists & !(count > widen(limit));
  return {shape, count, are_few};
}

// For a format with no known tile shape: whether mip 0 is over 16 x 4KB, and so too large for the
// small alignment whatever the shape is.
D3DFP_INLINE Truth outgrows_any_small_shape(const Facts& r, Truth is_asked) {
  if (!any(is_asked)) {
    return false;
  }
  // Clamp the sides, so that a huge width cannot overflow the product.
  const Mip<> top{Length(min(r.width, 32767)), Length(min(r.height, 32767)), Length(r.depth)};
  const Wide bytes = TexelSum(r, plane_elements(r, false), 1).bytes_of(top) +
                     TexelSum(r, plane_elements(r, true), 1).bytes_of(top);
  return is_asked & (bytes > Wide(i64{max_small_tiles} * small_alignment));
}

// These rule out the small alignment, whatever the texture's size.
D3DFP_INLINE Truth layout_bars_small(const Facts& r) { return r.layout != layout::unknown; }
D3DFP_INLINE Truth use_bars_small(const Facts& r) { return r.is_target() & !r.is_msaa(); }

D3DFP_INLINE Truth is_small(const Facts& r, const SmallTiles& tiles) {
  return tiles.are_few & !(layout_bars_small(r) | use_bars_small(r));
}

// What Alignment 0 means without USE_TIGHT_ALIGNMENT: 64KB, or 4MB for MSAA. It never selects the
// small alignment.
D3DFP_INLINE Word usual_alignment_log2(const Facts& r) {
  return select(r.is_msaa() & !r.has_64kb_layout(), Word(log2_of(msaa_alignment)),
                Word(log2_of(default_alignment)));
}

D3DFP_INLINE Word alignment_by_size_log2(const Facts& r, const SmallTiles& tiles) {
  const Word small =
      select(r.is_msaa(), Word(log2_of(default_alignment)), Word(log2_of(small_alignment)));
  return select(is_small(r, tiles), small, usual_alignment_log2(r));
}

// The largest alignment that a driver may pick for a placed resource with USE_TIGHT_ALIGNMENT.
D3DFP_INLINE Word max_tight_alignment_log2(const Facts& r, const SmallTiles& tiles) {
  return select(r.is_buffer(), Word(log2_of(tight_buffer_alignment)),
                alignment_by_size_log2(r, tiles));
}

D3DFP_INLINE Word resolved_alignment_log2(const Facts& r, const SmallTiles& tiles) {
  return select(r.is_tight(), max_tight_alignment_log2(r, tiles),
                select(r.has_alignment(), r.alignment_log2, usual_alignment_log2(r)));
}

D3DFP_INLINE Truth has_large_msaa_exemption(const Facts& r, const Device& device) {
  return device.large_msaa_64kb_alignment ? r.is_msaa() & (r.sample_count < max_sample_count)
                                          : Truth(false);
}

D3DFP_INLINE Word min_alignment_log2(const Facts& r, const SmallTiles& tiles,
                                     const Device& device) {
  const Word eligible = select(has_large_msaa_exemption(r, device),
                               Word(log2_of(default_alignment)), alignment_by_size_log2(r, tiles));
  return min(eligible, resolved_alignment_log2(r, tiles));
}

}  // namespace d3dfp::inline D3DFP_TARGET

#endif
