// Cuts the upload of a valid texture into copies that each fit a staging buffer.
//
// Whole subresources go together while they fit. One that is too large is cut into depth slices,
// or into rows if a slice is too large. Every copy has the full width, and so is one run of the
// bytes of the whole texture's staging buffer.
#pragma once

#include "d3d12/rows.hpp"

namespace d3dfp::inline D3DFP_TARGET {

// What cannot be cut any smaller, and is too large. `bytes` is 0 if there is no such thing.
struct Obstacle {
  i32 subresource = 0;
  i64 bytes = 0;
};

class UploadRequests {
 public:
  D3DFP_INLINE explicit UploadRequests(const Facts& r)
      : footprints_(r, [](size_t /*lane*/) D3DFP_INLINED { return i64{1}; }),
        mips_(r.mips),
        slices_(r.slices),
        planes_(r.plane_count),
        height_(r.height),
        row_height_log2_(r.element_height_log2),
        is_only_whole_(zero_unless(is_copied_only_whole(r), Word(1))) {}

  // Calls emit(count, next_request) on each run of requests, in order. That makes one a call, so
  // counting them costs nothing for each. `total_bytes` is the whole texture's.
  template <class Emit>
  D3DFP_INLINE Obstacle cut(size_t lane, i64 total_bytes, i64 max_bytes, Pitch pitch,
                            Emit emit) const {
    const auto field = [lane](const Word& number)
                           D3DFP_INLINED { return static_cast<i32>(stored_lane(number, lane)); };
    const i32 mips = field(mips_), plane_size = mips * field(slices_),
              end = plane_size * field(planes_);
    i32 index = 0, mip = 0;
    i64 offset = 0;
    const auto current = [&]() D3DFP_INLINED {
      return footprints_.at(lane, index >= plane_size, mip, pitch);
    };
    const auto advance = [&](i64 stride_bytes) D3DFP_INLINED {
      offset += stride_bytes;
      mip = mip + 1 == mips ? 0 : mip + 1;
      ++index;
    };
    while (index < end) {
      const auto [shape, stride_bytes] = current();
      // The last row of blocks may reach past the mip, and a plane may have fewer rows than it.
      const i32 row_height = 1 << field(row_height_log2_), height = field(height_) >> mip;
      UploadRequest request{index,
                            1,
                            0,
                            least(shape.rows * row_height, height > 1 ? height : 1),
                            0,
                            static_cast<i32>(shape.depth),
                            shape.bytes(),
                            offset};
      advance(stride_bytes);
      if (request.total_bytes > max_bytes) {
        const i64 least_bytes = field(is_only_whole_) != 0 ? request.total_bytes : shape.span_bytes;
        if (least_bytes > max_bytes) {
          return {request.first_subresource, least_bytes};
        }
        cut_subresource(request, shape, row_height, max_bytes, emit);
        continue;
      }
      if (total_bytes - request.offset <= max_bytes) {
        request.total_bytes = total_bytes - request.offset;
        index = end;
      }
      while (index < end) {
        const auto next = current();
        const i64 bytes = offset + next.shape.bytes() - request.offset;
        if (bytes > max_bytes) {
          break;
        }
        request.total_bytes = bytes;
        advance(next.stride_bytes);
      }
      request.num_subresources = index - request.first_subresource;
      emit(1, [&]() D3DFP_INLINED { return request; });
    }
    return {};
  }

 private:
  D3DFP_INLINE static i32 least(i64 a, i64 b) { return static_cast<i32>(a < b ? a : b); }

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
    emit(parts_down * ((depth + part_depth - 1) / part_depth), [&]() D3DFP_INLINED {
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

  FootprintRows footprints_;
  Word mips_, slices_, planes_, height_, row_height_log2_, is_only_whole_;
};

}  // namespace d3dfp::inline D3DFP_TARGET
