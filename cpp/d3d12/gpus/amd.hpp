// An estimate of what AMD's driver allocates on RDNA2, RDNA3 and RDNA4, based on its published
// layout library. docs/accuracy.md says which steps are measured and which are assumed.
//
// A surface is either linear or a grid of equal blocks. A "thin" block covers one slice, and a
// "thick" one covers several slices of a volume. The smallest levels share one block, the "tail".
#ifndef D3DFP_D3D12_GPUS_AMD_HPP
#define D3DFP_D3D12_GPUS_AMD_HPP

#include "d3d12/gpus/estimate.hpp"

namespace d3dfp::inline D3DFP_TARGET::amd {

// The block sizes, as log2 of their bytes.
inline constexpr int block_256b = 8, block_4kb = 12, block_64kb = 16, block_256kb = 18;

struct Chip {
  int generation;
  int pipes_log2;  // it matters only to metadata
};

// The chips modelled are the RX 6500 XT (RDNA2), the RX 7900 XTX (RDNA3) and the RX 9070 (RDNA4).
D3DFP_INLINE Chip chip_of(u32 model) {
  if (model == gpu::amd_rdna2) {
    return {2, 2};
  }
  return {model == gpu::amd_rdna3 ? 3 : 4, 5};
}

// A block's sides in elements. The `tail_` fields give the largest level that fits in the tail, and
// how many levels the tail can hold.
struct Block {
  Word bytes_log2;
  Word width_log2, height_log2, depth_log2;
  Word tail_width_log2, tail_height_log2, tail_levels;
};

// One plane. Level m is ceil(width / 2^m) by ceil(height / 2^m) elements, so a width of 5 is
// followed by 3, where Direct3D's mips have 2. The slice count is the same at every level, even for
// a volume.
struct Surface {
  Word width, height, slices, levels;
  Word bytes_log2, samples_log2;
  Truth is_depth_stencil;

  // A linear surface pads each row to a multiple of 256 bytes, and has no tail.
  D3DFP_INLINE Block linear() const { return {block_256b, block_256b - bytes_log2, 0, 0, 0, 0, 0}; }

  D3DFP_INLINE Block thin(Word block_log2, Chip chip) const {
    const Word elements_log2 = max(block_log2 - bytes_log2 - samples_log2, 0);
    const Truth is_turned = ((samples_log2 & 1) != 0) & (chip.generation < 4);
    const Word wide = select(is_turned, elements_log2 >> 1, halve_up(elements_log2)),
               high = elements_log2 - wide;
    // Depth and stencil elements under 4 bytes use the same tail size as 4-byte ones.
    const Truth has_depth_tail = is_depth_stencil & (bytes_log2 < 2) & (chip.generation < 4);
    // The tail holds 8 levels in 4KB, 12 in 64KB and 14 in 256KB.
    return {block_log2,
            wide,
            high,
            0,
            select(has_depth_tail, Word(log2_of(64)), wide - 1),
            select(has_depth_tail, Word(log2_of(128)), high),
            zero_unless(block_log2 > block_256b, block_log2 - 4)};
  }

  D3DFP_INLINE Block thick_4kb() const {
    constexpr PowersOfTwo widths{16, 8, 8, 8, 4}, heights{16, 16, 16, 8, 8},
        depths{16, 16, 8, 8, 8};
    const Word wide = widths.log2_at(bytes_log2), high = heights.log2_at(bytes_log2);
    return {block_4kb, wide, high, depths.log2_at(bytes_log2), wide, high - 1, 5};
  }

  // This is Direct3D's standard tile.
  D3DFP_INLINE Block thick_64kb() const {
    const Word wide = shapes_64kb.volume_width.log2_at(bytes_log2),
               high = shapes_64kb.volume_height.log2_at(bytes_log2);
    return {block_64kb, wide, high, shapes_64kb.volume_depth.log2_at(bytes_log2),
            wide - 1,   high, 10};
  }

  // The first level in the tail, or `levels` if there is no tail. That level must fit the tail's
  // sides, and the tail must have room for all the levels after it. A surface with one level has no
  // tail.
  D3DFP_INLINE Word first_tail_level(const Block& block) const {
    const Word fits =
        max(log2_up(width) - block.tail_width_log2, log2_up(height) - block.tail_height_log2);
    const Word first = max(max(fits, levels - block.tail_levels), 0);
    return select(levels == 1, levels, min(first, levels));
  }

  // Counts the rectangles of this size that cover the levels before the tail, plus one for the
  // tail.
  D3DFP_INLINE Long count(Word width_log2, Word height_log2, Word first_tail) const {
    Length across = Length(width).in_blocks(width_log2),
           down = Length(height).in_blocks(height_log2);
    Long total = widen(zero_unless(first_tail < levels, Word(1)));
    Word level = 0;
    for (int left = largest_lane(first_tail); left > 0; --left, level += 1) {
      total += across * down.only_if(level < first_tail);
      across = across.in_blocks(1);
      down = down.in_blocks(1);
    }
    return total;
  }

  D3DFP_INLINE Wide bytes(const Block& block, Word first_tail) const {
    const Long layers = widen(Length(slices).in_blocks(block.depth_log2).value());
    return wide_product(count(block.width_log2, block.height_log2, first_tail),
                        layers << widen(block.bytes_log2));
  }

  // On RDNA4, a 1D or 2D texture with one slice pads the rows of level 0 to only 128 bytes.
  D3DFP_INLINE Wide linear_bytes(Truth has_narrow_rows) const {
    const Length rows = Length(height).only_if(has_narrow_rows);
    const Long usual = Length(width).in_blocks(block_256b - bytes_log2) * rows;
    const Long narrow = add_half_up(0, Length(width).in_blocks(block_256b - 1 - bytes_log2) * rows);
    return bytes(linear(), levels) - (widen(usual - narrow) << block_256b);
  }
};

// The texture's only plane, or its depth plane if it has stencil too. AMD counts a 96-bit texel as
// three 4-byte elements. Such a surface is always linear, so 1.5 8-byte elements give the same
// size.
D3DFP_INLINE Surface main_surface(const Facts& r) {
  const Elements elements = whole_elements(r);
  return {elements.columns(Length(r.width)).half_again_if(r.element_bytes == 12).value(),
          elements.rows(Length(r.height)).value(),
          r.depth_or_array_size,
          r.mips,
          select(has_stencil(r), Word(2), log2_down(r.element_bytes)),
          log2_down(r.sample_count),
          r.has(flag::depth_stencil)};
}

// Picks a layout. Candidates are offered from the smallest block to the largest, and each replaces
// the current choice if it takes at most 1.5 times as many bytes.
struct Choice {
  Truth is_made = false, is_linear = false, is_thin_64kb = false;
  Wide bytes = 0;
  Word block_log2 = 0, first_tail = 0;

  D3DFP_INLINE Truth take(Truth is_candidate, Wide new_bytes, Word new_block_log2,
                          Word new_first_tail) {
    const Truth wins = is_candidate & !(is_made & (new_bytes + new_bytes > bytes + bytes + bytes));
    is_made = is_made | wins;
    is_linear = is_linear & !wins;
    is_thin_64kb = is_thin_64kb & !wins;
    bytes = select(wins, new_bytes, bytes);
    block_log2 = select(wins, new_block_log2, block_log2);
    first_tail = select(wins, new_first_tail, first_tail);
    return wins;
  }

  // Returns the lanes in which this block became the choice.
  D3DFP_INLINE Truth offer(Truth is_candidate, const Surface& surface, const Block& block) {
    if (!any(is_candidate)) {
      return false;
    }
    const Word tail = surface.first_tail_level(block);
    return take(is_candidate, surface.bytes(block, tail), block.bytes_log2, tail);
  }
};

D3DFP_INLINE Truth has_narrow_linear_rows(const Facts& r, Chip chip) {
  return (r.depth_or_array_size == 1) & !r.is_volume() & (chip.generation == 4);
}

D3DFP_INLINE Choice choose_layout(const Facts& r, const Surface& surface, Chip chip,
                                  Truth is_placed_at_4kb) {
  const bool is_rdna4 = chip.generation == 4;
  const Truth is_96_bit = r.element_bytes == 12, tiled = !is_96_bit;
  // Depth-stencils, and MSAA textures before RDNA4, must use 64KB blocks.
  const Truth may_choose = tiled & !surface.is_depth_stencil & !(r.is_msaa() & !is_rdna4);
  const Truth flat = may_choose & !r.is_volume(), volume = may_choose & r.is_volume();
  const Truth small_thin = flat & !(r.is_1d() & !is_rdna4);
  const Truth bc = r.format_has(trait::bc);
  const Truth thin_volume = volume & (bc | !is_rdna4), thick_volume = volume & !(bc & is_rdna4);
  const Truth has_one_row = (is_rdna4 ? r.height : surface.height) == 1;
  const Truth large = !is_placed_at_4kb;

  Choice choice;
  if (const Truth linear = is_96_bit | (may_choose & has_one_row & !r.is_msaa()); any(linear)) {
    choice.is_linear = choice.take(linear, surface.linear_bytes(has_narrow_linear_rows(r, chip)),
                                   block_256b, r.mips);
  }
  choice.offer(small_thin, surface, surface.thin(block_256b, chip));
  choice.offer(small_thin | (thin_volume & is_rdna4), surface, surface.thin(block_4kb, chip));
  choice.offer(thick_volume, surface, surface.thick_4kb());
  choice.is_thin_64kb = choice.offer((tiled & !may_choose) | (large & (flat | thin_volume)),
                                     surface, surface.thin(block_64kb, chip));
  choice.offer(large & thick_volume, surface, surface.thick_64kb());
  return choice;
}

// The stencil plane takes the depth plane's kind of block, with its own shape and tail.
D3DFP_INLINE Wide stencil_bytes(const Facts& r, Surface plane, const Choice& depth, Chip chip) {
  plane.bytes_log2 = 0;
  const Block block = plane.thin(max(depth.block_log2, block_256b), chip);
  Wide bytes = plane.bytes(block, plane.first_tail_level(block));
  if (any(depth.is_linear)) {
    bytes = select(depth.is_linear, plane.linear_bytes(has_narrow_linear_rows(r, chip)), bytes);
  }
  return zero_unless(has_stencil(r), bytes);
}

// Tracks the end of the allocation as metadata is appended after the surface.
struct Metadata {
  Wide end;

  D3DFP_INLINE void append(Truth is_there, Word alignment_log2, Wide bytes) {
    end = select(is_there, round_up(end, widen(power_of_two(alignment_log2) - 1)) + bytes, end);
  }
  D3DFP_INLINE void append(Truth is_there, Word bytes) {
    end += widen(widen(zero_unless(is_there, bytes)));
  }
};

// The compression tables of RDNA2 and RDNA3: HTILE for depth, and DCC, FMASK and CMASK for colour.
D3DFP_INLINE Wide with_tables(const Facts& r, const Surface& surface, const Choice& layout,
                              Chip chip, Wide surface_bytes) {
  Metadata metadata{surface_bytes};
  // Each 2^bytes_log2 bytes of a table cover 2^elements_log2 elements. A header follows the table.
  const auto append_table = [&](Truth is_there, Word bytes_log2, Word elements_log2) D3DFP_INLINED {
    constexpr int header_bytes = 340;
    const Long count =
        surface.count(halve_up(elements_log2), elements_log2 >> 1, layout.first_tail);
    metadata.append(is_there, bytes_log2,
                    wide_product(count, widen(surface.slices) << widen(bytes_log2)) + header_bytes);
  };
  // All logarithms: p of the pipes, c of the bytes in a block of DCC or CMASK, e of the bytes in an
  // element, and s of the samples.
  const int p = chip.pipes_log2, c = p + 9 > 12 ? p + 9 : 12;
  const Word e = surface.bytes_log2, s = surface.samples_log2;
  const Truth is_compressed = !r.has(flag::simultaneous_access);
  const Truth depth = is_compressed & surface.is_depth_stencil,
              colour = is_compressed & r.has(flag::render_target);

  append_table(depth, p + 12, p + 16);
  metadata.append(depth, r.mips * select(has_stencil(r), Word(16), Word(8)));

  const Truth dcc = colour & layout.is_thin_64kb & (wide_product(r.width, r.height) > Long(16384));
  if (chip.generation == 3) {
    const Word b = c + max(p + e + s - 9, 0);
    append_table(dcc, b, b + 8 - e - s);
  } else {
    append_table(dcc, c, c + 8 - e - min(s, 1));
    if (const Truth msaa = colour & r.is_msaa(); any(msaa)) {
      const Surface fmask{r.width, r.height, surface.slices, 1, zero_unless(s == 3, Word(2)),
                          0,       false};
      metadata.append(msaa, block_64kb, fmask.bytes(fmask.thin(block_64kb, chip), 1));
      append_table(msaa, c, c + 7);
    }
    metadata.append(dcc, r.mips * 8);
  }
  metadata.append(dcc, log2_of(16), widen(wide_product(r.mips * 16, r.slices)));
  return metadata.end;
}

// On RDNA4 only depth has metadata: a HiZ surface with an element for 8x8 texels, and HiS for
// stencil.
D3DFP_INLINE Wide with_hierarchical_depth(const Facts& r, const Surface& surface, Chip chip,
                                          Wide surface_bytes) {
  // The HiZ levels halve exactly, so level 0 must be long enough that every later level still
  // covers its mip.
  const auto side = [&r](Word texels) D3DFP_INLINED {
    Word length = round_up(Length(texels).in_blocks(3).value(), Word(1));
    for (int level = 1, end = largest_lane(r.mips); level < end; ++level) {
      const Word tiles = Length(texels >> level).in_blocks(3).value();
      length = max(length, zero_unless((r.mips > level) & (tiles > 1), tiles << level));
    }
    return length;
  };
  const Truth hiz = surface.is_depth_stencil & (wide_product(r.width, r.height) > Long(1023)),
              his = hiz & has_stencil(r);
  Surface coarse{side(r.width),        side(r.height), surface.slices, surface.levels, 0,
                 surface.samples_log2, false};
  const auto choose = [&](Truth is_there, int element_bytes_log2) D3DFP_INLINED {
    coarse.bytes_log2 = element_bytes_log2;
    Choice choice;
    for (const int block : {block_256b, block_4kb, block_64kb, block_256kb}) {
      choice.offer(is_there, coarse, coarse.thin(block, chip));
    }
    return choice;
  };
  const Choice depth = choose(hiz, 2), stencil = choose(his, 1);
  const Word alignment_log2 = max(depth.block_log2, stencil.block_log2);
  Metadata metadata{surface_bytes};
  metadata.append(hiz, alignment_log2, depth.bytes);
  metadata.append(his, alignment_log2, stencil.bytes);
  metadata.append(his, r.mips * 4);
  return metadata.end;
}

D3DFP_INLINE Truth is_covered(const Facts& r) {
  // A 96-bit texture must be linear, and a linear surface has no room for samples.
  const Truth has_a_layout = (r.element_bytes != 12) | !r.is_msaa();
  return has_plain_format(r) & has_a_layout & !r.is_tight() & has_one_bit(r.sample_count) &
         (r.sample_count <= 8) & (r.layout != layout::row_major) &
         (r.layout != layout::standard_swizzle);
}

D3DFP_NOINLINE inline Estimate heap_bytes(const Facts& r, u32 model, Truth is_placed_at_4kb) {
  const Chip chip = chip_of(model);
  const Surface surface = main_surface(r);
  const Choice layout = choose_layout(r, surface, chip, is_placed_at_4kb);
  Wide bytes = layout.bytes;
  if (any(has_stencil(r))) {
    bytes += stencil_bytes(r, surface, layout, chip);
  }
  const Truth is_under_4_gib = Wide(i64{1} << 32) > bytes;
  if (chip.generation < 4 && any(r.is_target())) {
    bytes = with_tables(r, surface, layout, chip, bytes);
  } else if (any(surface.is_depth_stencil)) {
    bytes = with_hierarchical_depth(r, surface, chip, bytes);
  }
  return {Truth(is_covered(r) & is_under_4_gib), bytes};
}

// A reserved texture always uses 64KB blocks. They have the shape of Direct3D's tile, except with 2
// or 8 samples, or with 4 samples of 16 bytes each. The model does not cover those cases.
D3DFP_INLINE Truth covers_tiling(const Facts& r) {
  return is_covered(r) & ((r.sample_count == 1) | ((r.sample_count == 4) & (r.element_bytes < 16)));
}

// A mip stays standard until it fits in half a tile, which is often later than Direct3D guarantees.
D3DFP_NOINLINE inline Word standard_mips(const Facts& r, u32 model) {
  const Surface surface = main_surface(r);
  return select(r.is_volume(), surface.first_tail_level(surface.thick_64kb()),
                surface.first_tail_level(surface.thin(block_64kb, chip_of(model))));
}

// The tiles in one array slice: those of its standard mips, plus a tail one tile wide and high.
D3DFP_NOINLINE inline Long tiles_per_slice(const Facts& r, const TileShape& shape,
                                           Word standard_mips) {
  Long tiles = widen(
      shape.cover(mip_at(r, min(standard_mips, 14))).depth.only_if(standard_mips < r.mips).value());
  for_each_mip(r, [&](const auto& mip, Word level)
                      D3DFP_INLINED { tiles += shape.count(mip.only_if(level < standard_mips)); });
  return tiles;
}

}  // namespace d3dfp::inline D3DFP_TARGET::amd

#endif
