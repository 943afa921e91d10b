// The rows of the ragged results, as Python has them. The C header has narrower ones, with members
// of the same names.
#pragma once

#include "common/integers.hpp"

namespace d3dfp {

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

}  // namespace d3dfp
