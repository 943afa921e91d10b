// The records that calculations take as arguments, and the rows that they return to Python (apart
// from `analyze`). The C header has narrower row types, with members of the same names.
#pragma once

#include "common/integers.hpp"
#include "include/d3dfootprint.h"

namespace d3dfp {

// These are the same in Python and in C.
using SubresourceRange = d3dfp_range;
using TexelBox = d3dfp_box;

// The arguments of `drop_mips`.
struct MipDrop {
  i64 count;
  i64 max_size;
};

// With UnrestrictedBufferTextureCopyPitchSupported, a pitch and an offset need only be multiples of
// the element's bytes. That is from DirectX-Specs, "VulkanOn12".
enum class Pitch : u8 { aligned, unrestricted };

// Formats with several planes keep the aligned layout, which is always legal. Microsoft's
// D3D12TranslationLayer does the same, since tight NV12 copies failed its tests.
D3DFP_INLINE constexpr Pitch pitch_for(bool has_several_planes, Pitch asked) {
  return has_several_planes ? Pitch::aligned : asked;
}

struct MipRow {
  i64 width;
  i32 height;
  i32 depth;
  i64 texel_bytes;

  // Passes every field in order, so that a caller can keep only some of them.
  D3DFP_INLINE void pass_fields(auto visit) const { visit(width, height, depth, texel_bytes); }
};

struct TilingRow {
  i64 width_in_tiles;
  i64 height_in_tiles;
  i64 depth_in_tiles;
  i64 start_tile;

  D3DFP_INLINE void pass_fields(auto visit) const {
    visit(width_in_tiles, height_in_tiles, depth_in_tiles, start_tile);
  }
};

struct UploadRequest {
  i32 first_subresource, num_subresources;
  i32 top, bottom, front, back;
  i64 total_bytes, offset;
  i64 left, right;
};

struct TileCoordinate {
  i32 subresource, x, y, z;
};

#pragma pack(push, 1)  // results have no hidden padding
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

  D3DFP_INLINE void pass_fields(auto visit) const {
    visit(offset, format, width, height, depth, row_pitch, num_rows, row_size, array_slice, mip,
          plane);
  }
};

struct RegionRow : FootprintRow {
  i64 total_bytes;
  bool valid;
};
static_assert(sizeof(RegionRow) == sizeof(FootprintRow) + sizeof(i64) + sizeof(bool));

struct TileRow {
  i64 x;
  i64 y;
  i64 z;
  i64 tile;
  bool is_packed;
};
#pragma pack(pop)

// Rows that have only some of a row type's fields, in any order. With none, nothing is written.
struct PartialRows {
  static constexpr size_t max_fields = 11;

  std::byte* first = nullptr;
  size_t row_bytes = 0;
  u32 wanted = 0;  // a bit for each field, in the order of `pass_fields`
  u8 offsets[max_fields]{};
};

// The tiles that a box touches, in a subresource or a tail whose first tile is `start_tile`.
struct TileBox {
  struct Range {
    u32 begin, end, side;
  } x, y, z;
  u32 start_tile;
  bool is_packed;

  [[nodiscard]] i64 count() const {
    return i64{x.end - x.begin} * (y.end - y.begin) * (z.end - z.begin);
  }
};

}  // namespace d3dfp
