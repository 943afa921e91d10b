// The rows of `tilings`, worked out as in mip_rows.hpp.
#pragma once

#include "d3d12/gpus/tiling.hpp"
#include "d3d12/row_types.hpp"

namespace d3dfp::inline D3DFP_TARGET {

// The first slice's. Both are 0 where no mip is packed.
struct PackedTail {
  u32 tiles, start_tile;
};

// Each slice holds its standard tiles and then its own tail, as D3D12_PACKED_MIP_INFO says.
class TilingRows {
 public:
  D3DFP_INLINE TilingRows(const Facts& r, const Device& device) : mips_(r.mips) {
    const TileShape shape = tile_shape(r);
    const Word standard_mips = standard_mips_on(device, r, shape);
    Long start_tile = 0;
    Level* next = levels_;
    for_each_mip(r, [&](const auto& mip, Word level) D3DFP_INLINED {
      const Truth is_standard = level < standard_mips;
      const auto tiles = shape.cover(mip);
      *next++ = {zero_unless(is_standard, tiles.width.value()),
                 zero_unless(is_standard, tiles.height.value()),
                 zero_unless(is_standard, tiles.depth.value()),
                 start_tile | zero_unless(!is_standard, Long(packed_tile))};
      start_tile += zero_unless(is_standard, shape.count(mip));
    });
    const Truth has_tail = shape.exists & (standard_mips < r.mips);
    tiles_per_slice_ = start_tile;
    if (any(has_tail)) {
      tiles_per_slice_ =
          select(has_tail, tiles_per_slice_on(device, r, shape, standard_mips), start_tile);
    }
    tail_tiles_ = tiles_per_slice_ - start_tile;
    tail_start_tile_ = zero_unless(has_tail, start_tile);
  }

  D3DFP_INLINE u32 tiles_per_slice(size_t lane) const { return of(tiles_per_slice_, lane); }
  D3DFP_INLINE u32 start_tile(size_t lane, u32 mip) const {
    return of(levels_[mip].start_tile, lane);
  }
  D3DFP_INLINE PackedTail tail(size_t lane) const {
    return {of(tail_tiles_, lane), of(tail_start_tile_, lane)};
  }

  template <class Row>
  D3DFP_INLINE void write(size_t lane, std::span<Row> rows) const {
    const auto mips = static_cast<size_t>(stored_lane(mips_, lane));
    for (u32 slice_start = 0; rows.size() >= mips;
         rows = rows.subspan(mips), slice_start += tiles_per_slice(lane)) {
      const Level* level = levels_;
      for (Row& row : rows.first(mips)) {
        const u32 width = of(level->width, lane);
        row = {width, of(level->height, lane), of(level->depth, lane),
               of(level->start_tile, lane) + (width == 0 ? 0 : slice_start)};
        ++level;
      }
    }
  }

  template <class Row>
  D3DFP_INLINE static void write_buffer(u64 bytes, Row& row) {
    row = {tiles_in(bytes), 1, 1, 0};
  }

  D3DFP_INLINE static u32 tiles_in(u64 buffer_bytes) {
    return static_cast<u32>((buffer_bytes + tile_bytes - 1) / tile_bytes);
  }

 private:
  template <class Number>
  D3DFP_INLINE static u32 of(const Number& number, size_t lane) {
    return static_cast<u32>(stored_lane(number, lane));
  }

  struct Level {
    Word width, height, depth;
    Long start_tile;
  } levels_[max_mip_levels];
  Word mips_;
  Long tiles_per_slice_, tail_tiles_, tail_start_tile_;
};

}  // namespace d3dfp::inline D3DFP_TARGET
