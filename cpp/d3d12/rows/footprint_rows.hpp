// The rows of `copyable_footprints`: a resource's subresources, one after another.
#pragma once

#include "d3d12/rows/copy_shapes.hpp"
#include "d3d12/rows/sinks.hpp"

namespace d3dfp {

// The first row sits exactly at `base_offset`, which is not rounded up and is not part of the
// total. As in Direct3D, an offset may wrap.
D3DFP_INLINE i64 placed_at(const SubresourceRange& range, i64 bytes) {
  return static_cast<i64>(static_cast<u64>(range.base_offset) + static_cast<u64>(bytes));
}

// Puts a row for each subresource of a range that is not empty, and returns the bytes that they
// span. A `Texture` has `mips`, `slices` and `plane(is_later)`, which gives each mip's CopyShape.
template <Pitch Kind, class Texture, class Sink>
D3DFP_INLINE i64 write_footprints(const Texture texture, const SubresourceRange range, Sink& sink) {
  // The mip varies fastest and the plane slowest.
  i64 mip = 0, slice = 0, plane = 0;
  if (const i64 first = range.first_subresource; first != 0) [[unlikely]] {
    mip = first % texture.mips;
    slice = first / texture.mips % texture.slices;
    plane = first / texture.mips / texture.slices;
  }
  auto shape_of = texture.plane(plane != 0);
  for (i64 bytes = 0, left = range.num_subresources;; mip = 0) {
    const i64 end_mip = left < texture.mips - mip ? mip + left : texture.mips;
    left -= end_mip - mip;
    CopyShape shape;
    do {
      shape = shape_of(mip).with(Kind);
      sink.put(shape.row(placed_at(range, bytes), slice, mip, plane));
      bytes += shape.stride_bytes;
    } while (++mip < end_mip);
    if (left == 0) [[likely]] {
      return bytes - shape.stride_bytes + shape.bytes();
    }
    if (++slice == texture.slices) {
      slice = 0;
      ++plane;
      shape_of = texture.plane(true);
    }
  }
}

template <class Texture, class Sink>
D3DFP_INLINE i64 write_footprints(const Texture& texture, SubresourceRange range, Pitch pitch,
                                  Sink sink) {
  return pitch == Pitch::aligned ? write_footprints<Pitch::aligned>(texture, range, sink)
                                 : write_footprints<Pitch::unrestricted>(texture, range, sink);
}

template <class Sink>
D3DFP_INLINE i64 write_buffer_footprint(u64 bytes, i64 base_offset, Pitch pitch, Sink& sink) {
  const CopyShape shape = CopyShape::of_buffer(static_cast<u32>(bytes)).with(pitch);
  sink.put(shape.row(base_offset));
  return shape.bytes();
}

}  // namespace d3dfp
