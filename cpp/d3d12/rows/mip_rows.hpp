// The rows of `mip_chains`. Throughout this folder, resources are already known to be valid.
//
// A table's constructor works out every mip of one array slice, for all lanes at once. `write` then
// copies one lane's values into a sink (sinks.hpp). Later slices repeat the first, at later
// offsets.
#ifndef D3DFP_D3D12_ROWS_MIP_ROWS_HPP
#define D3DFP_D3D12_ROWS_MIP_ROWS_HPP

#include "d3d12/planes.hpp"
#include "d3d12/row_types.hpp"

namespace d3dfp::inline D3DFP_TARGET {

class MipTable {
 public:
  D3DFP_INLINE explicit MipTable(const Facts& r) {
    const TexelSum first(r, first_plane(r), 1);
    Level* next = levels_;
    for_each_mip(r, [&](const auto& mip, Word /*level*/) D3DFP_INLINED {
      *next++ = {mip.width.value(), mip.height.value(), mip.depth.value(), first.bytes_of(mip)};
    });
    if (has_later_planes(r)) {
      const TexelSum later(r, plane_elements(r, true), 1);
      next = levels_;
      for_each_mip(r, [&](const auto& mip, Word /*level*/)
                          D3DFP_INLINED { next++->bytes += later.bytes_of(mip); });
    }
  }

  template <class Sink>
  D3DFP_INLINE void write(size_t lane, i64 count, Sink sink) const {
    for (const Level* level = levels_; level != levels_ + count; ++level) {
      sink.put(MipRow{stored_lane(level->width, lane),
                      static_cast<i32>(stored_lane(level->height, lane)),
                      static_cast<i32>(stored_lane(level->depth, lane)),
                      static_cast<i64>(stored_lane(level->bytes, lane))});
    }
  }

  D3DFP_INLINE static MipRow of_buffer(u64 bytes) {
    return {static_cast<i64>(bytes), 1, 1, static_cast<i64>(bytes)};
  }

 private:
  struct Level {
    Word width, height, depth;
    Wide bytes;
  } levels_[max_mip_levels];
};

}  // namespace d3dfp::inline D3DFP_TARGET

#endif
