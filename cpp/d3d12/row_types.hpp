// The rows of results other than `analyze`, as Python has them. The C header has narrower ones,
// with members of the same names.
#pragma once

#include "common/integers.hpp"
#include "include/d3dfootprint.h"

namespace d3dfp {

// These two are the same in Python and in C.
using TexelBox = d3dfp_box;
using UploadRequest = d3dfp_upload_request;

// With UnrestrictedBufferTextureCopyPitchSupported, a pitch and an offset need only be multiples of
// the element's bytes. That is from DirectX-Specs, "VulkanOn12".
enum class Pitch : u8 { aligned, unrestricted };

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

#pragma pack(push, 1)
struct RegionRow {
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
  i64 total_bytes;
  bool valid;
};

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
