// An estimate of what Intel's driver allocates on Xe-LP and Xe-HPG, based on its published layout
// library. None of it is measured on hardware: docs/accuracy.md lists what is assumed.
//
// The mips of a slice share one rectangle, the "sheet": mip 0 on top, mip 1 below it, and the rest
// in a column to the right of mip 1. Every mip of a volume takes the full depth of mip 0.
#ifndef D3DFP_D3D12_GPUS_INTEL_HPP
#define D3DFP_D3D12_GPUS_INTEL_HPP

#include "d3d12/gpus/estimate.hpp"

namespace d3dfp::inline D3DFP_TARGET::intel {

// What each mip's sides are rounded up to, in elements.
struct Cell {
  Word width_log2, height_log2;
};

// A sheet's sides in cells. `top_height` is mip 0's, and `lower_height` holds all the other mips.
struct Sheet {
  Word width, top_height, lower_height;
};

// One of a texture's surfaces: its colour or depth, or its stencil.
struct Surface {
  const Facts& r;
  Word bytes;  // of an element
  Truth is_depth, is_stencil;
  bool is_hpg;

  D3DFP_INLINE Truth is_colour() const { return !(is_depth | is_stencil); }
  D3DFP_INLINE Truth has_side_surfaces() const { return r.is_target() & !is_stencil; }

  // MSAA colour stores a layer for each sample. MSAA depth and stencil instead make the surface
  // larger, by 2x1, 2x2, 4x2 or 4x4.
  D3DFP_INLINE Long layers() const {
    return wide_product(r.depth_or_array_size, select(is_colour(), r.sample_count, Word(1)));
  }
  D3DFP_INLINE Cell growth() const {
    const Word doublings = zero_unless(!is_colour(), log2_down(r.sample_count));
    return {halve_up(doublings), doublings >> 1};
  }

  // The sheet that holds the first `mips` mips. A side that MSAA enlarges is first rounded up to
  // even.
  D3DFP_INLINE Sheet sheet(Cell cell, Cell grown, Word mips) const {
    const Word width_log2 = cell.width_log2 + r.element_width_log2 - grown.width_log2;
    const Word height_log2 = cell.height_log2 + r.element_height_log2 - grown.height_log2;
    const Grain even = Grain::of_log2(min(grown.height_log2, 1));
    const auto width = [&](int level) D3DFP_INLINED {
      return mip_at(r, level).width.in_blocks(width_log2).only_if(mips > level).value();
    };
    Length next(r.height);
    const auto next_height = [&](int level) D3DFP_INLINED {
      const Length side = next;
      next = next.halved();
      return side.rounded_up(even).in_blocks(height_log2).only_if(mips > level).value();
    };
    const Word top = next_height(0), second = next_height(1);
    Word column = 0;
    for (int level = 2, end = largest_lane(mips); level < end; ++level) {
      column += next_height(level);
    }
    return {max(width(0), width(1) + width(2)), top, max(second, column)};
  }

  D3DFP_INLINE Wide linear_bytes() const {
    const Word cell_log2 =
        is_hpg ? log2_of(128) - zero_unless(bytes != 12, log2_down(bytes)) : Word(log2_of(64));
    Long elements = 0;
    for_each_mip(r, [&](const auto& mip, Word /*level*/) D3DFP_INLINED {
      elements += mip.width.rounded_up(Grain::of_log2(cell_log2)) * mip.height;
    });
    return round_up(wide_product(elements, wide_product(bytes, r.slices)), Wide(4095));
  }

  D3DFP_INLINE Cell cell_in_4kb_tiles() const {
    const Truth is_d16 = is_depth & (bytes == 2),
                is_wide_d16 = is_d16 & ((r.sample_count == 2) | (r.sample_count == 8));
    Word width = select(is_depth & !is_wide_d16, Word(8), Word(16));
    width = select(is_colour() & (bytes == 8) & is_hpg, Word(8), width);
    width = select(r.format_has(trait::bc) | ((bytes == 16) & is_hpg), Word(4), width);
    return {log2_down(width),
            log2_down(select(is_stencil | (is_d16 & !is_wide_d16), Word(8), Word(4)))};
  }

  // A tile is 128 bytes by 32 rows.
  D3DFP_INLINE Wide bytes_in_4kb_tiles() const {
    const Cell cell = cell_in_4kb_tiles();
    const Sheet cells = sheet(cell, growth(), r.mips);
    const Word lower =
        round_up(cells.lower_height,
                 zero_unless(r.format_has(trait::bc) & (r.depth_or_array_size == 1), Word(3)));
    const Long height = round_up(widen(cells.top_height + lower) << widen(cell.height_log2),
                                 widen(zero_unless(r.is_volume(), Word(31))));
    const Long rows =
        round_up(product(height, layers()), Long(31)) + widen(zero_unless(bytes == 12, Word(32)));
    const Word pitch_slack = select(has_side_surfaces() & !is_hpg, Word(511), Word(127));
    return wide_product(
        round_up(wide_product(cells.width, bytes << cell.width_log2), widen(pitch_slack)), rows);
  }

  // Direct3D's standard tile shape, in elements. MSAA colour halves its width, and with more than 2
  // samples its height too.
  D3DFP_INLINE TileShape tile_64kb(Word element_bytes, Truth is_msaa_colour) const {
    const Word column = log2_down(element_bytes);
    const auto side = [&](const PowersOfTwo& flat, const PowersOfTwo& volume, Truth is_halved)
                          D3DFP_INLINED {
                            return select(r.is_volume(), volume.log2_at(column),
                                          flat.log2_at(column) - zero_unless(is_halved, Word(1)));
                          };
    return {true, side(shapes_64kb.flat_width, shapes_64kb.volume_width, is_msaa_colour),
            side(shapes_64kb.flat_height, shapes_64kb.volume_height,
                 is_msaa_colour & (r.sample_count > 2)),
            zero_unless(r.is_volume(), shapes_64kb.volume_depth.log2_at(column))};
  }

  // The first mip that fits half a tile takes one tile, which holds the later mips too.
  D3DFP_INLINE Wide bytes_in_64kb_tiles(const TileShape& tile) const {
    const auto first_within = [](Word side, Word limit_log2) D3DFP_INLINED {
      const Word level = max(log2_down(side) - limit_log2, 0);
      return level + zero_unless((side >> level) > (Word(1) << limit_log2), Word(1));
    };
    const Word tail = max(max(first_within(r.width, tile.width_log2 - 1 + r.element_width_log2),
                              first_within(r.height, tile.height_log2 + r.element_height_log2)),
                          first_within(r.depth, tile.depth_log2));
    const Sheet tiles = sheet({tile.width_log2, tile.height_log2}, growth(), min(r.mips, tail + 1));
    const Long layer_bytes = widen(bytes) << widen(tile.width_log2 + tile.height_log2);
    return wide_product(
        wide_product(tiles.width, tiles.top_height + tiles.lower_height),
        product(round_up(layers(), power_of_two(tile.depth_log2) - 1), layer_bytes));
  }

  // Intel's library estimates the size under both tilings from mip 0. It takes 4KB tiles if 64KB
  // tiles would need over 10% more. It keeps each estimate in 32 bits, so this does too.
  D3DFP_INLINE Truth prefers_4kb_tiles(const TileShape& tile) const {
    const Elements elements = whole_elements(r);
    const auto guess = [&](Cell cell, Word pitch_slack, Word layer_count,
                           Word rows_slack) D3DFP_INLINED {
      const Word columns =
          elements.columns(Length(r.width)).rounded_up(Grain::of_log2(cell.width_log2)).value();
      const Word rows =
          elements.rows(Length(r.height)).rounded_up(Grain::of_log2(cell.height_log2)).value();
      return product(round_up(wide_product(columns, bytes), widen(pitch_slack)),
                     round_up(wide_product(rows + zero_unless(r.mips > 2, rows >> 1), layer_count),
                              widen(rows_slack)));
    };
    const Long small = guess(cell_in_4kb_tiles(), 127, r.depth_or_array_size, 31);
    const Long large = guess({tile.width_log2, tile.height_log2}, 0,
                             Length(r.depth_or_array_size).in_blocks(tile.depth_log2).value(),
                             (Word(1) << tile.height_log2) - 1)
                       << widen(tile.depth_log2);
    return wide_product(large & 0xFFFFFFFF, Long(10)) > wide_product(small & 0xFFFFFFFF, Long(11));
  }

  D3DFP_INLINE Wide main_bytes(Truth is_placed_at_4kb) const {
    const Wide small = bytes_in_4kb_tiles();
    const Truth may_be_large = (bytes != 12) & !is_placed_at_4kb & is_hpg;
    if (!any(may_be_large)) {
      return small;
    }
    const TileShape tile = tile_64kb(bytes, is_colour() & r.is_msaa());
    const Truth is_large = may_be_large & (r.is_msaa() | is_depth | !prefers_4kb_tiles(tile));
    return select(is_large, bytes_in_64kb_tiles(tile), small);
  }

  // The extra surfaces of a render target or depth-stencil. Both have compression state (CCS). A
  // render target adds a clear colour, and with MSAA a sample map (MCS). A depth-stencil adds HiZ.
  D3DFP_INLINE Wide side_bytes(Wide main) const {
    const auto padded = [this](Long row_bytes, Word rows) D3DFP_INLINED {
      return wide_product(round_up(row_bytes, Long(127)),
                          round_up(wide_product(rows, r.depth_or_array_size), Long(31)));
    };
    // HPG keeps its CCS outside the heap.
    const Wide ccs = is_hpg ? Wide(0) : round_up(round_up(main, Wide(16383)) >> 8, Wide(4095));

    const Sheet in_8_rows = sheet({0, 3}, {0, 0}, r.mips);
    const Wide hiz =
        padded(widen(r.width), (in_8_rows.top_height + in_8_rows.lower_height) << (is_hpg ? 1 : 2));

    const Word mcs_bytes = select(r.sample_count > 4, r.sample_count >> 1, Word(1));
    const TileShape cell =
        is_hpg ? tile_64kb(mcs_bytes, true) : TileShape{true, log2_of(16), log2_of(4), 0};
    const Wide mcs =
        padded(wide_product(Length(r.width).rounded_up(Grain::of_log2(cell.width_log2)).value(),
                            mcs_bytes),
               Length(r.height).rounded_up(Grain::of_log2(cell.height_log2)).value());
    constexpr int clear_colour_bytes = 4096;
    return ccs + select(is_depth, hiz, zero_unless(r.is_msaa(), mcs) + clear_colour_bytes);
  }

  D3DFP_NOINLINE Wide total_bytes(Truth is_placed_at_4kb) const {
    Wide total = any(!r.is_1d()) ? main_bytes(is_placed_at_4kb) : Wide(0);
    if (any(has_side_surfaces())) {
      total += zero_unless(has_side_surfaces(), side_bytes(total));
    }
    return any(r.is_1d()) ? select(r.is_1d(), linear_bytes(), total) : total;
  }
};

// NV12 and P010 have their chroma rows below their luma rows.
D3DFP_INLINE Wide video_bytes(const Facts& r) {
  const Word rows = round_up(r.height, Word(31)) + round_up(r.height >> 1, Word(31));
  return wide_product(round_up(wide_product(r.width, r.element_bytes), Long(127)),
                      wide_product(rows, r.slices));
}

D3DFP_NOINLINE inline Estimate heap_bytes(const Facts& r, u32 model, Truth is_placed_at_4kb) {
  const bool is_hpg = model == gpu::intel_xe_hpg;
  const Truth is_depth = r.has(flag::depth_stencil) | has_stencil(r);
  const Surface main{r, select(has_stencil(r), Word(4), r.element_bytes), is_depth, false, is_hpg};
  Estimate estimate{
      Truth(has_plain_format(r) & has_one_bit(r.sample_count) & (r.sample_count <= 16)),
      main.total_bytes(is_placed_at_4kb)};
  if (any(has_stencil(r))) {
    const Wide stencil = Surface{r, 1, false, true, is_hpg}.total_bytes(is_placed_at_4kb);
    estimate.bytes =
        select(has_stencil(r), round_up(estimate.bytes, Wide(65535)) + stencil, estimate.bytes);
  }
  if (any(r.format_has(trait::video))) {
    const Truth is_known = (r.format_is(dxgi("NV12")) | r.format_is(dxgi("P010"))) & !r.is_target();
    estimate = {Truth(estimate.is_covered | is_known),
                select(is_known, video_bytes(r), estimate.bytes)};
  }
  return estimate;
}

}  // namespace d3dfp::inline D3DFP_TARGET::intel

#endif
