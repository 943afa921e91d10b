// The rows of the ragged results, for one valid resource. They are written one after another, so
// this file takes the formulas a lane at a time.
#pragma once

#include "d3d12/copyable.hpp"
#include "d3d12/tiles.hpp"

namespace d3dfp {

// These are Python's rows. The C header has narrower ones, with members of the same names.
struct MipRow {
  i64 width;
  i32 height;
  i32 depth;
  i64 texel_bytes;
};

#pragma pack(push, 4)  // results have no hidden padding
struct FootprintRow {
  i64 offset;
  i32 format;
  i64 width;
  i32 height;
  i32 depth;
  i64 row_pitch;
  i32 num_rows;
  i64 row_size;
  i32 array_slice;
  i32 mip;
  i32 plane;
};
#pragma pack(pop)

struct TilingRow {
  i64 width_in_tiles;
  i64 height_in_tiles;
  i64 depth_in_tiles;
  i64 start_tile;
};

// Gives a member its value, whichever width the kind of row has for it.
#define D3DFP_SET(member, value) member = static_cast<decltype(member)>(value)

template <class Row>
D3DFP_INLINE void write_mip_rows(const Facts& r, std::span<Row> rows) {
  Mip<> mip = top_mip(r);
  for (Row& row : rows) {
    D3DFP_SET(row.width, mip.width.value());
    D3DFP_SET(row.height, mip.height.value());
    D3DFP_SET(row.depth, mip.depth.value());
    D3DFP_SET(row.texel_bytes, texel_bytes(r, mip));
    mip = mip.next();
  }
}

// Calls visit(row) on `count` footprints from subresource `first` on. The first sits exactly at
// `base_offset`, which is neither aligned nor counted. Returns the total bytes.
template <class Row = FootprintRow, class Visit>
D3DFP_INLINE i64 for_each_footprint(const Facts& r, i64 first, i64 count, i64 base_offset,
                                    Visit visit) {
  // The mip varies fastest and the plane slowest. No divisor is 0, even if the caller changes a
  // descriptor after it was validated.
  const i64 mips = std::clamp<i64>(r.mips, 1, max_mip_levels), slices = max(r.slices, 1);
  i64 level = 0, slice = 0, plane = 0;
  if (first != 0) {
    level = first % mips;
    slice = first / mips % slices;
    plane = first / mips / slices;
  }
  i64 start_in_512s = 0, end_padding_bytes = 0;
  for (i64 left = count; left > 0; level = 0) {
    const Elements elements = plane_elements(r, plane != 0);
    const CopyLayout layout(r, elements);
    const i64 end_level = min(mips, level + left);
    left -= end_level - level;
    for (Mip<> mip = mip_at(r, level);; mip = mip.next()) {
      Row row;
      const i64 num_rows = elements.rows(mip.height).value();
      D3DFP_SET(row.offset, base_offset + (start_in_512s * subresource_alignment));
      D3DFP_SET(row.format, elements.format);
      // A plane's sides are in its own texels. Any other's are rounded up to whole elements.
      D3DFP_SET(row.width, elements.columns(mip.width).value() << r.element_width_log2);
      D3DFP_SET(row.height, num_rows << r.element_height_log2);
      D3DFP_SET(row.depth, mip.depth.value());
      D3DFP_SET(row.row_pitch, layout.pitch_in_256s(mip).value() * row_pitch_alignment);
      D3DFP_SET(row.num_rows, num_rows);
      D3DFP_SET(row.row_size, layout.row_bytes(mip));
      D3DFP_SET(row.array_slice, slice);
      D3DFP_SET(row.mip, level);
      D3DFP_SET(row.plane, plane);
      visit(row);
      start_in_512s = layout.next_start_in_512s(start_in_512s, mip);
      if (++level == end_level) {
        end_padding_bytes = layout.end_padding_bytes(mip);
        break;
      }
    }
    if (++slice == slices) {
      slice = 0;
      ++plane;
    }
  }
  return (start_in_512s * subresource_alignment) - end_padding_bytes;
}

// The staging bytes of `count` subresources from `first`.
inline i64 range_bytes(const Facts& r, i64 first, i64 count) {
  return for_each_footprint(r, first, count, 0, [](const FootprintRow& /*row*/) {});
}

// What `analyze` says of a resource's tiles.
struct TileSummary {
  i64 tile_count;
  i32 standard_mips, tile_width, tile_height, tile_depth;
};

// Each slice holds its standard tiles and then its own tail, as D3D12_PACKED_MIP_INFO says.
template <class Row>
D3DFP_INLINE void write_tiling_rows(const Facts& r, const TileSummary& tiles, std::span<Row> rows) {
  const auto log2 = [](i32 side) { return Word{std::countr_zero(static_cast<u32>(side))}; };
  const TileShape shape{true, log2(tiles.tile_width), log2(tiles.tile_height),
                        log2(tiles.tile_depth)};
  const auto mips = static_cast<size_t>(max(r.mips, 1));
  const size_t standard_mips = std::min(static_cast<size_t>(tiles.standard_mips), mips);
  for (i64 slice = 0; rows.size() >= mips; ++slice, rows = rows.subspan(mips)) {
    i64 start_tile = slice == 0 ? 0 : tiles.tile_count / max(r.slices, 1) * slice;
    Mip<> mip = top_mip(r);
    for (Row& row : rows.first(standard_mips)) {
      const Mip<> size = shape.cover(mip);
      D3DFP_SET(row.width_in_tiles, size.width.value());
      D3DFP_SET(row.height_in_tiles, size.height.value());
      D3DFP_SET(row.depth_in_tiles, size.depth.value());
      D3DFP_SET(row.start_tile, start_tile);
      start_tile += shape.count(mip);
      mip = mip.next();
    }
    std::ranges::fill(rows.first(mips).subspan(standard_mips), Row{0, 0, 0, packed_tile});
  }
}

#undef D3DFP_SET

}  // namespace d3dfp
