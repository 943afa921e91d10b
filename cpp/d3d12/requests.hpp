// Splits the upload of a valid resource into copies that each fit a staging buffer.
//
// Whole subresources are grouped for as long as they fit. A subresource that is too large is split
// into depth slices, or into rows if one slice is too large. Every copy has the full width, so it
// is one contiguous range of the staging data of the subresources that were asked for.
#pragma once

#include "d3d12/footprints.hpp"

namespace d3dfp {

// A range of subresources, and the size of the staging buffer that it must go through.
using Upload = d3dfp_upload;

D3DFP_INLINE i32 least(i64 a, i64 b) { return static_cast<i32>(a < b ? a : b); }

// A piece that is too large and cannot be split further. `bytes` is 0 if there is none.
struct Obstacle {
  i32 subresource = 0;
  i64 bytes = 0;
};

// The box is a whole subresource, rounded up to whole blocks as Direct3D requires.
D3DFP_INLINE UploadRequest whole_request(i64 width, i64 height, i64 depth, i32 first, i32 count,
                                         i64 bytes, i64 offset) {
  return {.first_subresource = first,
          .num_subresources = count,
          .top = 0,
          .bottom = static_cast<i32>(height),
          .front = 0,
          .back = static_cast<i32>(depth),
          .total_bytes = bytes,
          .offset = offset,
          .left = 0,
          .right = width};
}

// A buffer can be cut at any byte.
struct BufferRequests {
  static constexpr i64 max_count = std::numeric_limits<i32>::max();
  i64 bytes, max_bytes;

  // 0 if it cannot be cut that small.
  D3DFP_INLINE i64 count() const {
    const i64 more = max_bytes > 0 ? (bytes - 1) / max_bytes : max_count;
    return more < max_count ? more + 1 : 0;
  }

  D3DFP_INLINE UploadRequest operator[](i64 at) const {
    const i64 left = at * max_bytes, size = bytes - left < max_bytes ? bytes - left : max_bytes;
    UploadRequest part = whole_request(left + size, 1, 1, 0, 1, size, left);
    part.left = left;
    return part;
  }
};

// Steps through a texture's subresources in order, from `first` up to `end`. All array slices have
// the same size, so it can skip many of them at once.
class SubresourceWalk {
 public:
  D3DFP_INLINE SubresourceWalk(const Facts& r, i32 first, i32 end, Pitch pitch)
      : texture_{r},
        pitch_(pitch_for(r.format_has(trait::several_planes), pitch)),
        end_(end),
        mips_(static_cast<i32>(texture_.mips)),
        slices_left_(static_cast<i32>(texture_.slices)),
        later_slices_(slices_left_ * static_cast<i32>(r.plane_count - 1)) {
    measure_plane();
    while (!is_done() && index() < first) {
      if (const i32 whole_slices = (first - index()) / mips_; whole_slices > 0) {
        pass_slices(least(whole_slices, slices_left_));
      } else {
        pass_one();
      }
    }
    slice_offset_ -= offset_;  // offsets count from the first subresource of the range
    offset_ = 0;
  }

  D3DFP_INLINE bool is_done() const { return slices_left_ <= 0 || index() >= end_; }
  D3DFP_INLINE i32 index() const { return slice_index_ + mip_; }
  D3DFP_INLINE i64 offset() const { return offset_; }
  D3DFP_INLINE CopyShape current() const {
    return texture_.plane(is_later_plane_)(mip_).with(pitch_);
  }

  D3DFP_INLINE void pass_one() {
    offset_ += mip_sizes_[mip_].stride_bytes;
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
          to_slice_end <= max_bytes && slice_index_ + mips_ <= end_) {
        const i64 spare_bytes = max_bytes - to_slice_end;
        const i64 stride_bytes = slice_.stride_bytes;
        const i32 more = stride_bytes > 0 && spare_bytes >= stride_bytes
                             ? least(spare_bytes / stride_bytes, slices_in_range() - 1)
                             : 0;
        bytes = to_slice_end + (more * stride_bytes);
        pass_slices(more + 1);
        continue;
      }
      const i64 to_mip_end = offset_ + mip_sizes_[mip_].bytes - start;
      if (to_mip_end > max_bytes) {
        break;
      }
      bytes = to_mip_end;
      pass_one();
    }
    return bytes;
  }

 private:
  // Of one mip, or of all the mips of an array slice, in the current plane.
  struct Size {
    i64 bytes, stride_bytes;
  };

  // The array slices of this plane that end within the range, from the current one on.
  D3DFP_INLINE i32 slices_in_range() const {
    return least(slices_left_, (end_ - slice_index_) / mips_);
  }

  D3DFP_INLINE void measure_plane() {
    const auto shape_of = texture_.plane(is_later_plane_);
    slice_ = {};
    for (i32 mip = 0; mip < mips_; ++mip) {
      const CopyShape shape = shape_of(mip).with(pitch_);
      mip_sizes_[mip] = {shape.bytes(), shape.stride_bytes};
      slice_ = {slice_.stride_bytes + shape.bytes(), slice_.stride_bytes + shape.stride_bytes};
    }
  }

  D3DFP_INLINE void pass_slices(i32 count) {
    mip_ = 0;
    slice_index_ += count * mips_;
    offset_ = slice_offset_ += count * slice_.stride_bytes;
    slices_left_ -= count;
    if (slices_left_ == 0 && later_slices_ > 0 && !is_later_plane_) {
      is_later_plane_ = true;
      slices_left_ = later_slices_;
      measure_plane();
    }
  }

  OneTexture<true> texture_;
  Pitch pitch_;
  i32 end_;
  bool is_later_plane_ = false;
  i32 mips_, slices_left_;
  i32 later_slices_;  // of all the planes after the first, which are alike
  Size slice_{}, mip_sizes_[max_mip_levels];
  i32 slice_index_ = 0, mip_ = 0;
  i64 slice_offset_ = 0, offset_ = 0;
};

template <class Emit>
D3DFP_INLINE void cut_subresource(const UploadRequest& whole, const CopyShape& shape,
                                  i32 row_height, i64 max_bytes, Emit emit) {
  const i32 rows = static_cast<i32>(shape.rows), depth = whole.back;
  // The last row takes no padding.
  const i32 fitting_rows = static_cast<i32>((max_bytes - shape.span_bytes) / shape.pitch_bytes) + 1;
  const i32 part_rows = least(fitting_rows, rows);
  const i32 part_depth = fitting_rows < rows ? 1 : fitting_rows / rows;
  const i32 parts_down = (rows + part_rows - 1) / part_rows;
  i32 row = 0, front = 0;
  const i32 parts_deep = part_depth == 1 ? depth : (depth + part_depth - 1) / part_depth;
  emit(parts_down * parts_deep, [&]() D3DFP_INLINED {
    const i32 end_row = least(row + part_rows, rows), back = least(front + part_depth, depth);
    UploadRequest part = whole;
    part.top = row * row_height;
    part.bottom = end_row * row_height;
    part.front = front;
    part.back = back;
    part.total_bytes = shape.bytes_of_rows(i64{end_row - row} * (back - front));
    part.offset += ((i64{front} * rows) + row) * shape.pitch_bytes;
    front = end_row == rows ? back : front;
    row = end_row == rows ? 0 : end_row;
    return part;
  });
}

// Calls emit(count, next_request) for each run of requests, in order. Each call of next_request()
// builds the next one, so a caller that only counts never pays for building them. The upload's
// range must lie within the texture.
template <class Emit>
D3DFP_INLINE Obstacle cut_upload(const Desc& texture, const Upload upload, Pitch pitch, Emit emit) {
  const auto [max_bytes, first, count] = upload;
  const i64 end = count == all_subresources ? std::numeric_limits<i32>::max() : first + count;
  Facts r = facts_for_copying(texture);
  r.flags = texture.flags;
  const bool is_only_whole = is_copied_only_whole(r);
  SubresourceWalk walk(r, static_cast<i32>(first), static_cast<i32>(end), pitch);
  while (!walk.is_done()) {
    const CopyShape shape = walk.current();
    UploadRequest request = whole_request(shape.width, shape.height, shape.depth, walk.index(), 1,
                                          shape.bytes(), walk.offset());
    if (request.total_bytes <= max_bytes) {
      request.total_bytes = walk.pass_within(max_bytes);
      request.num_subresources = walk.index() - request.first_subresource;
      emit(1, [&]() D3DFP_INLINED { return request; });
      continue;
    }
    const i64 least_bytes = is_only_whole ? request.total_bytes : shape.span_bytes;
    if (least_bytes > max_bytes) {
      return {request.first_subresource, least_bytes};
    }
    cut_subresource(request, shape, 1 << r.element_height_log2, max_bytes, emit);
    walk.pass_one();
  }
  return {};
}

}  // namespace d3dfp
