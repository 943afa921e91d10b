// The shapes of every mip of a group of textures. mip_rows.hpp describes the method.
#pragma once

#include "d3d12/rows/copy_shapes.hpp"

namespace d3dfp::inline D3DFP_TARGET {

class FootprintTable {
 public:
  D3DFP_INLINE explicit FootprintTable(const Facts& r) : mips_(r.mips), slices_(r.slices) {
    for (size_t at = 0; at < (has_later_planes(r) ? 2U : 1U); ++at) {
      const PlaneShapes shapes(r, plane_elements(r, at != 0));
      planes_[at].shapes = shapes;
      MipShapes* next = planes_[at].mips;
      for_each_mip(
          r, [&](const auto& mip, Word /*level*/) D3DFP_INLINED { *next++ = shapes.of(mip); });
    }
  }

  // One texture of the table, as `write_footprints` takes it.
  struct Texture {
    const FootprintTable& table;
    size_t lane;
    i64 mips, slices;

    // Returns a function from a mip to its CopyShape.
    D3DFP_INLINE auto plane(bool is_later) const {
      const Plane& stored = table.planes_[is_later ? 1 : 0];
      return [shape = stored.shapes.in_lane(lane), &stored](i64 mip)
                 D3DFP_INLINED { return shape.of(stored.mips[mip]); };
    }
  };

  D3DFP_INLINE Texture operator[](size_t lane) const {
    return {*this, lane, stored_lane(mips_, lane), stored_lane(slices_, lane)};
  }

 private:
  struct Plane {
    PlaneShapes shapes;
    MipShapes mips[max_mip_levels];
  } planes_[2];  // the first plane, and every later one
  Word mips_, slices_;
};

}  // namespace d3dfp::inline D3DFP_TARGET
