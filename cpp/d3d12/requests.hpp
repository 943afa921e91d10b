// Splits the upload of a valid texture into copies that each fit a staging buffer.
//
// Whole subresources are grouped for as long as they fit. A subresource that is too large is split
// into depth slices, or into rows if one slice is too large. Every copy has the full width, so it
// is one contiguous range of the whole texture's staging data.
#pragma once

#include "d3d12/rows/footprint_rows.hpp"

namespace d3dfp::inline D3DFP_TARGET {

D3DFP_INLINE i32 least(i64 a, i64 b) { return static_cast<i32>(a < b ? a : b); }

// A piece that is too large and cannot be split further. `bytes` is 0 if there is none.
struct Obstacle {
  i32 subresource = 0;
  i64 bytes = 0;
};

// Steps through one lane's subresources in order. All array slices have the same size, so it can
// skip many of them at once.
class SubresourceWalk {
 public:
  D3DFP_INLINE SubresourceWalk(const FootprintTable& footprints, size_t lane, Pitch pitch, i32 mips,
                               i32 slices, i32 planes)
      : footprints_(footprints),
        lane_(lane),
        pitch_(pitch),
        mips_(mips),
        slices_left_(slices),
        later_slices_(slices * (planes - 1)),
        slice_(footprints.slice(lane, false, pitch)) {}

  D3DFP_INLINE bool is_done() const { return slices_left_ <= 0; }
  D3DFP_INLINE i32 index() const { return slice_index_ + mip_; }
  D3DFP_INLINE i32 mip() const { return mip_; }
  D3DFP_INLINE i64 offset() const { return offset_; }
  D3DFP_INLINE FootprintTable::Subresource current() const {
    return footprints_.at(lane_, is_later_plane_, mip_, pitch_);
  }

  D3DFP_INLINE void pass_one(i64 stride_bytes) {
    offset_ += stride_bytes;
    if (++mip_ == mips_) {
      pass_slices(1);
    }
  }

  // Steps past as many subresources as fit in `max_bytes`, and returns their total bytes.
  D3DFP_INLINE i64 pass_within(i64 max_bytes) {
    const i64 start = offset_;
    i64 bytes = 0;
    while (!is_done()) {
      if (const i64 to_slice_end = slice_offset_ + slice_.bytes - start;
          to_slice_end <= max_bytes) {
        const i64 spare_bytes = max_bytes - to_slice_end;
        const i64 stride_bytes = slice_.stride_bytes;
        const i32 more = stride_bytes > 0 && spare_bytes >= stride_bytes
                             ? least(spare_bytes / stride_bytes, slices_left_ - 1)
                             : 0;
        bytes = to_slice_end + (more * stride_bytes);
        pass_slices(more + 1);
        continue;
      }
      const auto [shape, stride_bytes] = current();
      if (offset_ + shape.bytes() - start > max_bytes) {
        break;
      }
      bytes = offset_ + shape.bytes() - start;
      pass_one(stride_bytes);
    }
    return bytes;
  }

 private:
  D3DFP_INLINE void pass_slices(i32 count) {
    mip_ = 0;
    slice_index_ += count * mips_;
    offset_ = slice_offset_ += count * slice_.stride_bytes;
    slices_left_ -= count;
    if (slices_left_ == 0 && later_slices_ > 0 && !is_later_plane_) {
      is_later_plane_ = true;
      slices_left_ = later_slices_;
      slice_ = footprints_.slice(lane_, true, pitch_);
    }
  }

  const FootprintTable& footprints_;
  size_t lane_;
  Pitch pitch_;
  bool is_later_plane_ = false;
  i32 mips_, slices_left_;
  i32 later_slices_;  // of all the planes after the first, which are alike
  FootprintTable::Slice slice_;
  i32 slice_index_ = 0, mip_ = 0;
  i64 slice_offset_ = 0, offset_ = 0;
};

class UploadRequests {
 public:
  D3DFP_INLINE explicit UploadRequests(const Facts& r)
      : footprints_(r),
        mips_(r.mips),
        slices_(r.slices),
        planes_(r.plane_count),
        height_(r.height),
        row_height_log2_(r.element_height_log2),
        is_only_whole_(zero_unless(is_copied_only_whole(r), Word{1})) {}

  // Calls emit(count, next_request) for each run of requests, in order. Each call of next_request()
  // builds the next one, so a caller that only counts never pays for building them.
  template <class Emit>
  D3DFP_INLINE Obstacle cut(size_t lane, i64 max_bytes, Pitch pitch, Emit emit) const {
    const auto field = [lane](const Word& number)
                           D3DFP_INLINED { return static_cast<i32>(stored_lane(number, lane)); };
    SubresourceWalk walk(footprints_, lane, pitch, field(mips_), field(slices_), field(planes_));
    while (!walk.is_done()) {
      const auto [shape, stride_bytes] = walk.current();
      // `bottom` is the smaller of two heights, because the last row of blocks may extend past the
      // mip, and a chroma plane may be shorter than the mip.
      const i32 row_height = 1 << field(row_height_log2_), height = field(height_) >> walk.mip();
      UploadRequest request{walk.index(),
                            1,
                            0,
                            least(shape.rows * row_height, height > 1 ? height : 1),
                            0,
                            static_cast<i32>(shape.depth),
                            shape.bytes(),
                            walk.offset()};
      if (request.total_bytes <= max_bytes) {
        request.total_bytes = walk.pass_within(max_bytes);
        request.num_subresources = walk.index() - request.first_subresource;
        emit(1, [&]() D3DFP_INLINED { return request; });
        continue;
      }
      const i64 least_bytes = field(is_only_whole_) != 0 ? request.total_bytes : shape.span_bytes;
      if (least_bytes > max_bytes) {
        return {request.first_subresource, least_bytes};
      }
      cut_subresource(request, shape, row_height, max_bytes, emit);
      walk.pass_one(stride_bytes);
    }
    return {};
  }

 private:
  template <class Emit>
  D3DFP_INLINE static void cut_subresource(const UploadRequest& whole, const CopyShape& shape,
                                           i32 row_height, i64 max_bytes, Emit emit) {
    const i32 rows = static_cast<i32>(shape.rows), depth = whole.back;
    // The last row takes no padding.
    const i32 fitting_rows =
        static_cast<i32>((max_bytes - shape.span_bytes) / shape.pitch_bytes) + 1;
    const i32 part_rows = least(fitting_rows, rows);
    const i32 part_depth = fitting_rows < rows ? 1 : fitting_rows / rows;
    const i32 parts_down = (rows + part_rows - 1) / part_rows;
    i32 row = 0, front = 0;
    const i32 parts_deep = part_depth == 1 ? depth : (depth + part_depth - 1) / part_depth;
    emit(parts_down * parts_deep, [&]() D3DFP_INLINED {
      const i32 end_row = least(row + part_rows, rows), back = least(front + part_depth, depth);
      const UploadRequest part{whole.first_subresource,
                               1,
                               row * row_height,
                               least(i64{end_row} * row_height, whole.bottom),
                               front,
                               back,
                               shape.bytes_of_rows(i64{end_row - row} * (back - front)),
                               whole.offset + (((i64{front} * rows) + row) * shape.pitch_bytes)};
      front = end_row == rows ? back : front;
      row = end_row == rows ? 0 : end_row;
      return part;
    });
  }

  FootprintTable footprints_;
  Word mips_, slices_, planes_, height_, row_height_log2_, is_only_whole_;
};

}  // namespace d3dfp::inline D3DFP_TARGET
