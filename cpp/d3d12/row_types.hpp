// The records that calculations take as arguments, and the rows that they return to Python (apart
// from `analyze`). The C header has narrower row types, with members of the same names.
#pragma once

#include "common/integers.hpp"
#include "include/d3dfootprint.h"

namespace d3dfp {

// These three are the same in Python and in C.
using SubresourceRange = d3dfp_range;
using TexelBox = d3dfp_box;
using UploadRequest = d3dfp_upload_request;

// The arguments of `drop_mips`.
struct MipDrop {
  i64 count;
  i64 max_size;
};

// With UnrestrictedBufferTextureCopyPitchSupported, a pitch and an offset need only be multiples of
// the element's bytes. That is from DirectX-Specs, "VulkanOn12".
enum class Pitch : u8 { aligned, unrestricted };

struct MipRow {
  i64 width;
  i32 height;
  i32 depth;
  i64 texel_bytes;
};

struct TilingRow {
  i64 width_in_tiles;
  i64 height_in_tiles;
  i64 depth_in_tiles;
  i64 start_tile;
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
