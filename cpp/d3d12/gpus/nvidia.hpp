// An estimate of what NVIDIA's driver allocates, from its block-linear layout. docs/accuracy.md
// says which steps are measured and which are assumed.
//
// Memory is made of GOBs (NVIDIA's "groups of bytes"), each 64 bytes wide and 8 rows high. A block
// is one GOB wide and from 8 to 128 rows high. Every mip is padded to whole blocks.
#ifndef D3DFP_D3D12_GPUS_NVIDIA_HPP
#define D3DFP_D3D12_GPUS_NVIDIA_HPP

#include "d3d12/tiles.hpp"

namespace d3dfp::inline D3DFP_TARGET::nvidia {

inline constexpr int gob_width_bytes = 64, gob_rows = 8;

// From this many rows on, the tallest block is used however much it pads.
inline constexpr u32 tall_rows = 512;

// The block height of mip 0. The padding limits are fitted to measured sizes. For example, 70 rows
// would be padded to 128 by blocks of 64, which is over 20% more, so they get blocks of 32.
constexpr u32 top_block_rows(u32 rows, bool is_written_by_gpu) {
  u32 block = is_written_by_gpu ? 128 : 64;
  while (block > 8 && rows <= block / 2) {
    block /= 2;
  }
  while (rows < tall_rows && block > 32 && 5 * align_up(rows, block) > u64{6} * rows) {
    block /= 2;  // it pads by more than 20%
  }
  while (block > 8 && block <= 32 && 4 * align_up(rows, block) > u64{7} * rows) {
    block /= 2;  // by more than 75%
  }
  return block;
}

// A table of log2(top_block_rows), indexed by 2 x rows + is_written_by_gpu.
inline constexpr auto top_block_rows_log2 = [] {
  std::array<u8, size_t{2} * (tall_rows + 1)> table{};
  for (u32 at = 0; at < table.size(); ++at) {
    table[at] = static_cast<u8>(std::countr_zero(top_block_rows(at / 2, at % 2 != 0)));
  }
  return table;
}();

// MSAA stores each pixel as a grid of samples: 2x1, 2x2, 4x2 or 4x4, or 4x8 for 32 samples. Any
// other sample count is rounded up to a power of two.
struct SampleGrid {
  Word width_log2 = 0, height_log2 = 0;

  D3DFP_INLINE explicit SampleGrid(const Facts& r) {
    if (any(r.is_msaa())) {
      width_log2 = min(halve_up(log2_up(r.sample_count)), 2);
      height_log2 = log2_up(r.sample_count) - width_log2;
    }
  }
};

// Pads one side of each mip in turn to whole blocks. The block shrinks with the mips: it is the
// smallest power of two that holds the whole side, clamped to the range from `least` to `most`.
//
// Rounding a side up to a multiple of its own highest bit gives the same length and is cheaper,
// since that bit just halves with each mip. So 100, 50 and 25 are rounded up to multiples of 64, 32
// and 16, which gives 128, 64 and 32.
class ShrinkingBlock {
 public:
  D3DFP_INLINE ShrinkingBlock(Word top_side, Word least_log2, Word most_log2)
      : highest_bit_(Grain::of_log2(log2_down(top_side | 1))),
        least_(Grain::of_log2(least_log2)),
        most_(Grain::of_log2(most_log2)) {}

  template <class Side>
  D3DFP_INLINE Side pad(Side side) {
    const Grain block = highest_bit_.clamped(least_, most_);
    highest_bit_ = highest_bit_.halved();
    return side.rounded_up(block);
  }

 private:
  Grain highest_bit_, least_, most_;
};

// The size of a GOB in a plane's texels: 16x8 for RGBA8, and 16x32 for BC7. Converting the GOB to
// texels once is cheaper than converting every mip to elements and samples. So the sums below count
// (GOBs across) x (rows of texels).
struct Gobs {
  RowBlocks across;
  Word row_log2;  // log2 of the texel rows in one row of memory; negative for MSAA

  D3DFP_INLINE Gobs(const Facts& r, const Elements& plane)
      : across(r, plane, log2_of(gob_width_bytes) - SampleGrid(r).width_log2),
        row_log2(plane.height_log2 - SampleGrid(r).height_log2) {}

  D3DFP_INLINE Word height_log2() const { return log2_of(gob_rows) + row_log2; }

  // The bytes in one unit of those sums: 64 for RGBA8, and 16 for BC7.
  D3DFP_INLINE Word unit_bytes() const { return Word(1) << (log2_of(gob_width_bytes) - row_log2); }
};

// A plane's bytes in a heap, before any alignment. Nothing is added for compression or fast clears.
class HeapSum {
 public:
  D3DFP_INLINE HeapSum(const Facts& r, const Elements& plane)
      : gobs_(r, plane),
        top_block_log2_(top_block_log2(r, plane) + gobs_.row_log2),
        heights_(r.height, gobs_.height_log2(), top_block_log2_),
        slices_(r.slices),
        unit_bytes_(gobs_.unit_bytes() * plane.copies) {}

  // A volume's depth is not padded.
  template <class Depth>
  D3DFP_INLINE void add(const Mip<Depth>& mip, Word /*level*/) {
    slice_ += gobs_.across(mip.width) * heights_.pad(mip.height) * mip.depth;
  }

  // Each slice of an array starts on a whole block.
  D3DFP_INLINE Wide bytes() const {
    const Word slack = zero_unless(slices_ > 1, (Word(1) << top_block_log2_) - 1);
    return wide_product(round_up(slice_, widen(slack)), wide_product(slices_, unit_bytes_));
  }

 private:
  D3DFP_INLINE static Word top_block_log2(const Facts& r, const Elements& plane) {
    const Word rows = min(plane.rows(Length(r.height)).value(), tall_rows)
                      << SampleGrid(r).height_log2;
    const Truth is_written_by_gpu = r.is_target() | r.has(flag::unordered_access);
    // Masked, since an invalid lane may hold anything.
    return look_up(top_block_rows_log2,
                   (min(rows & 0x7FFF, tall_rows) << 1) + zero_unless(is_written_by_gpu, Word(1)));
  }

  Gobs gobs_;
  Word top_block_log2_;
  ShrinkingBlock heights_;
  Word slices_, unit_bytes_;
  Long slice_ = 0;
};

// A volume that may be placed at 4KB is also padded in depth, to blocks of up to 16. This is fitted
// to two measurements. The measured volumes that are not padded are all render targets.
D3DFP_NOINLINE inline Wide small_volume_bytes(const Facts& r) {
  HeapSum heap(r, whole_elements(r));
  ShrinkingBlock depths(r.depth, 0, log2_of(16));
  for_each_mip(r, [&]<class Depth>(const Mip<Depth>& mip, Word level) D3DFP_INLINED {
    heap.add(Mip<Depth>{mip.width, mip.height, depths.pad(mip.depth)}, level);
  });
  return heap.bytes();
}

// The 64KB tiles of one array slice of a reserved texture.
//
// In a reserved texture, the largest block has the height and depth of a tile. A standard mip is
// also padded to whole tiles in width, so its count is exact. The packed mips follow the standard
// ones and share tiles.
class TileSum {
 public:
  D3DFP_INLINE TileSum(const Facts& r, const TileShape& shape, Word standard_mips)
      : gobs_(r, whole_elements(r)),
        tile_in_gobs_(Grain::of_log2(max(shape.width_log2 - gobs_.across.texels_log2(), 0))),
        heights_(r.height, gobs_.height_log2(), shape.height_log2),
        depths_(r.depth, 0, shape.depth_log2),
        standard_mips_(standard_mips) {}

  template <class Depth>
  D3DFP_INLINE void add(const Mip<Depth>& mip, Word level) {
    const Length width =
        gobs_.across(mip.width).rounded_up(tile_in_gobs_.one_unless(level < standard_mips_));
    slice_ += width * heights_.pad(mip.height) * depths_.pad(mip.depth);
  }

  D3DFP_INLINE Long tiles() const {
    return narrow(tiles_to_hold(wide_product(slice_, widen(gobs_.unit_bytes()))));
  }

 private:
  Gobs gobs_;
  Grain tile_in_gobs_;
  ShrinkingBlock heights_, depths_;
  Word standard_mips_;
  Long slice_ = 0;
};

}  // namespace d3dfp::inline D3DFP_TARGET::nvidia

#endif
