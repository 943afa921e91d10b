// The rows of one subresource in a staging buffer, or of a box in one.
#ifndef D3DFP_D3D12_ROWS_COPY_SHAPES_HPP
#define D3DFP_D3D12_ROWS_COPY_SHAPES_HPP

#include "d3d12/copyable.hpp"
#include "d3d12/row_types.hpp"

namespace d3dfp::inline D3DFP_TARGET {

struct CopyShape {
  i64 format, width, height, depth, rows;
  i64 row_bytes;
  i64 span_bytes;  // the space that the last row takes; above row_bytes only for NV11's chroma
  i64 pitch_bytes;
  i64 stride_bytes;  // to the start of the next subresource

  D3DFP_INLINE static CopyShape of_buffer(u64 width_bytes) {
    const auto bytes = static_cast<i64>(width_bytes);
    const i64 pitch_bytes = round_up(bytes, i64{row_pitch_alignment - 1});
    return {format_unknown, bytes, 1, 1, 1, bytes, bytes, pitch_bytes, bytes};
  }

  // With unrestricted pitch there is no padding between subresources either.
  D3DFP_INLINE CopyShape with(Pitch pitch) const {
    CopyShape shape = *this;
    if (pitch == Pitch::unrestricted) {
      shape.span_bytes = shape.pitch_bytes = row_bytes;
      shape.stride_bytes = row_bytes * rows * depth;
    }
    return shape;
  }

  D3DFP_INLINE i64 bytes_of_rows(i64 count) const {
    return ((count - 1) * pitch_bytes) + span_bytes;
  }
  D3DFP_INLINE i64 bytes() const { return bytes_of_rows(rows * depth); }

  D3DFP_INLINE FootprintRow row(i64 offset, i64 slice = 0, i64 mip = 0, i64 plane = 0) const {
    const auto small = [](i64 value) D3DFP_INLINED { return static_cast<i32>(value); };
    return {offset,      small(format), width,        small(height), small(depth), pitch_bytes,
            small(rows), row_bytes,     small(slice), small(mip),    small(plane)};
  }
};

// A mip's part of a CopyShape, for every lane.
struct MipShapes {
  Word width, rows, depth, pitch_in_256s;
  Long row_bytes, stride_in_512s;
};

// Works out the shapes of one plane's mips.
class PlaneShapes {
 public:
  PlaneShapes() = default;
  D3DFP_INLINE PlaneShapes(const Facts& r, const Elements& plane, bool may_be_rare = true)
      : plane_(plane),
        layout_(r, plane, may_be_rare),
        column_width_log2_(r.element_width_log2),
        row_height_log2_(r.element_height_log2) {}

  // A plane's sides are in its own texels. Any other's are rounded up to whole elements.
  D3DFP_INLINE MipShapes of(const Mip<>& mip) const {
    return {plane_.columns(mip.width).value() << column_width_log2_,
            plane_.rows(mip.height).value(),
            mip.depth.value(),
            layout_.pitch_in_256s(mip).value(),
            plane_.row_bytes(mip.width),
            layout_.next_start_in_512s(0, mip)};
  }

  D3DFP_INLINE CopyShape in_lane(size_t lane, const MipShapes& mip) const {
    const auto field = [lane](const auto& number)
                           D3DFP_INLINED { return i64{stored_lane(number, lane)}; };
    return {field(plane_.format),
            field(mip.width),
            field(mip.rows) << field(row_height_log2_),
            field(mip.depth),
            field(mip.rows),
            field(mip.row_bytes),
            field(mip.row_bytes) << field(plane_.span_log2),
            field(mip.pitch_in_256s) * row_pitch_alignment,
            field(mip.stride_in_512s) * subresource_alignment};
  }

 private:
  Elements plane_;
  CopyLayout layout_;
  Word column_width_log2_, row_height_log2_;
};

}  // namespace d3dfp::inline D3DFP_TARGET

#endif
