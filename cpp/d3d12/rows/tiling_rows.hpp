// The rows of `tilings`. mip_rows.hpp describes the method.
#ifndef D3DFP_D3D12_ROWS_TILING_ROWS_HPP
#define D3DFP_D3D12_ROWS_TILING_ROWS_HPP

#include "d3d12/gpus/tiling.hpp"
#include "d3d12/row_types.hpp"

namespace d3dfp::inline D3DFP_TARGET {

// The packed tail of the first array slice. Both members are 0 if no mip is packed.
struct PackedTail {
  u32 tiles, start_tile;
};

// Each slice holds its standard tiles and then its own tail, as D3D12_PACKED_MIP_INFO says.
class TilingTable {
 public:
  D3DFP_INLINE TilingTable(const Facts& r, const Device& device) : mips_(r.mips) {
    const TileShape shape = tile_shape(r);
    const Word standard_mips = standard_mips_on(device, r, shape);
    Long start_tile = 0;
    Level* next = levels_;
    // Every packed mip has the same row, so the walk covers only the standard ones.
    Facts standard = r;
    standard.mips = standard_mips;
    for_each_mip(standard, [&](const auto& mip, Word level) D3DFP_INLINED {
      const Truth is_standard = level < standard_mips;
      const auto tiles = shape.cover(mip);
      *next++ = {zero_unless(is_standard, tiles.width.value()), tiles.height.value(),
                 zero_unless(is_standard, tiles.depth.value()),
                 start_tile | zero_unless(!is_standard, Long(packed_tile))};
      start_tile += shape.count(mip);
    });
    while (next != levels_ + max_mip_levels) {
      *next++ = {0, 0, 0, packed_tile};
    }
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

  // A later slice repeats the first, further along. Its packed mips stay as they are.
  D3DFP_INLINE TilingRow row(size_t lane, i64 slice, i64 mip) const {
    const Level& level = levels_[mip];
    const u32 width = of(level.width, lane);
    return {width, of(level.height, lane), of(level.depth, lane),
            of(level.start_tile, lane) + (width == 0 ? 0 : slice * tiles_per_slice(lane))};
  }

  template <class Sink>
  D3DFP_INLINE void write(size_t lane, i64 count, Sink sink) const {
    const i64 mips = stored_lane(mips_, lane);
    for (i64 slice = 0; count > 0; ++slice, count -= mips) {
      for (i64 mip = 0, end_mip = count < mips ? count : mips; mip < end_mip; ++mip) {
        sink.put(row(lane, slice, mip));
      }
    }
  }

  D3DFP_INLINE static TilingRow of_buffer(u64 bytes) { return {tiles_in(bytes), 1, 1, 0}; }

  D3DFP_INLINE static u32 tiles_in(u64 buffer_bytes) {
    return static_cast<u32>(tiles_to_hold(buffer_bytes));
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

#endif
