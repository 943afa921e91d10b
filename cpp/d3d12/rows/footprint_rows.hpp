// The rows of `copyable_footprints`. mip_rows.hpp describes the method.
#pragma once

#include "d3d12/copyable.hpp"
#include "d3d12/row_types.hpp"

namespace d3dfp::inline D3DFP_TARGET {

// Assigns to a member whose integer type differs between Python's rows and C's.
#define D3DFP_SET(member, value) member = static_cast<decltype(member)>(value)

// The rows of one subresource, or of a box in one.
struct CopyShape {
  i64 row_bytes;
  i64 span_bytes;  // the space that the last row takes; above row_bytes only for NV11's chroma
  i64 pitch_bytes, rows, depth;

  D3DFP_INLINE CopyShape with(Pitch pitch) const {
    return pitch == Pitch::unrestricted ? CopyShape{row_bytes, row_bytes, row_bytes, rows, depth}
                                        : *this;
  }

  D3DFP_INLINE i64 bytes_of_rows(i64 count) const {
    return ((count - 1) * pitch_bytes) + span_bytes;
  }
  D3DFP_INLINE i64 bytes() const { return bytes_of_rows(rows * depth); }
};

class FootprintTable {
 public:
  D3DFP_INLINE explicit FootprintTable(const Facts& r)
      : mips_(r.mips), slices_(r.slices), height_log2_(r.element_height_log2) {
    for (size_t at = 0; at < (has_later_planes(r) ? 2U : 1U); ++at) {
      const Elements plane = plane_elements(r, at != 0);
      const CopyLayout layout(r, plane);
      planes_[at].format = plane.format;
      planes_[at].column_bytes = plane.bytes >> r.element_width_log2;
      planes_[at].span_log2 = plane.span_log2;
      planes_[at].end_padding_bytes = layout.end_padding_bytes(mip_at(r, r.mips - 1));
      Level* next = planes_[at].levels;
      Long start_in_512s = 0;
      for_each_mip(r, [&](const auto& mip, Word /*level*/) D3DFP_INLINED {
        start_in_512s = layout.next_start_in_512s(start_in_512s, mip);
        // A plane's sides are in its own texels. Any other's are rounded up to whole elements.
        *next++ = {plane.columns(mip.width).value() << r.element_width_log2,
                   plane.rows(mip.height).value(), mip.depth.value(),
                   layout.pitch_in_256s(mip).value(), start_in_512s};
      });
    }
  }

  // Fills `rows`, starting at subresource `first`, and returns the bytes that they span. The first
  // row sits exactly at `base_offset`, which is not rounded up and is not part of that total.
  template <class Row>
  D3DFP_INLINE i64 write(size_t lane, std::span<Row> rows, i64 first, i64 base_offset) const {
    const i64 mips = stored_lane(mips_, lane), slices = stored_lane(slices_, lane);
    if (first == 0 && std::ssize(rows) == mips) {  // most textures are one whole slice
      return write_mips(lane, rows, {}, base_offset) -
             stored_lane(planes_[0].end_padding_bytes, lane);
    }
    // The mip varies fastest and the plane slowest.
    Position next{};
    if (first != 0) {
      next = {first % mips, first / mips % slices, first / mips / slices};
    }
    for (i64 bytes = 0;; next.mip = 0) {
      const auto left_in_slice = static_cast<size_t>(mips - next.mip);
      const auto run = rows.first(left_in_slice < rows.size() ? left_in_slice : rows.size());
      bytes += write_mips(lane, run, next, base_offset + bytes);
      rows = rows.subspan(run.size());
      if (rows.empty()) {
        const Subresource last = at(lane, next.plane != 0, run.back().mip, Pitch::aligned);
        return bytes - last.stride_bytes + last.shape.bytes();
      }
      if (++next.slice == slices) {
        next.slice = 0;
        ++next.plane;
      }
    }
  }

  template <class Row>
  D3DFP_INLINE static i64 write_buffer(u64 bytes, Row& row, i64 base_offset) {
    const auto width = static_cast<u32>(bytes);
    row = {};
    row.offset = base_offset;
    row.width = width;
    row.row_size = width;
    row.row_pitch = round_up(width, row_pitch_alignment - 1);
    row.height = 1;
    row.depth = 1;
    row.num_rows = 1;
    return width;
  }

  struct Subresource {
    CopyShape shape;
    i64 stride_bytes;  // to the start of the next
  };

  D3DFP_INLINE Subresource at(size_t lane, bool is_later_plane, i32 mip, Pitch pitch) const {
    const auto field = [lane](const auto& number)
                           D3DFP_INLINED { return i64{stored_lane(number, lane)}; };
    const Plane& plane = planes_[is_later_plane ? 1 : 0];
    const Level& level = plane.levels[mip];
    const i64 row_bytes = field(level.width) * field(plane.column_bytes);
    const CopyShape shape = CopyShape{row_bytes, row_bytes << field(plane.span_log2),
                                      field(level.pitch_in_256s) * row_pitch_alignment,
                                      field(level.rows), field(level.depth)}
                                .with(pitch);
    const i64 start_in_512s = mip == 0 ? 0 : field(plane.levels[mip - 1].end_in_512s);
    return {shape, pitch == Pitch::unrestricted
                       ? shape.bytes()
                       : (field(level.end_in_512s) - start_in_512s) * subresource_alignment};
  }

  // All the mips of one array slice in one plane.
  struct Slice {
    i64 bytes, stride_bytes;
  };

  D3DFP_INLINE Slice slice(size_t lane, bool is_later_plane, Pitch pitch) const {
    const auto mips = static_cast<i32>(stored_lane(mips_, lane));
    i64 bytes = 0;
    if (pitch == Pitch::unrestricted) {
      for (i32 mip = 0; mip < mips; ++mip) {
        bytes += at(lane, is_later_plane, mip, pitch).stride_bytes;
      }
      return {bytes, bytes};
    }
    const Plane& plane = planes_[is_later_plane ? 1 : 0];
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): a valid texture has from 1 to 15 mips
    bytes = stored_lane(plane.levels[mips - 1].end_in_512s, lane);
    bytes *= subresource_alignment;
    return {bytes - stored_lane(plane.end_padding_bytes, lane), bytes};
  }

 private:
  struct Level {
    Word width, rows, depth, pitch_in_256s;
    Long end_in_512s;  // where the next mip starts
  };
  struct Plane {
    Word format, column_bytes, span_log2, end_padding_bytes;
    Level levels[max_mip_levels];
  } planes_[2];  // the first plane, and every later one
  Word mips_, slices_, height_log2_;

  struct Position {
    i64 mip, slice, plane;
  };

  // Writes consecutive mips of one slice, and returns the distance to the next subresource's start.
  template <class Row>
  D3DFP_INLINE i64 write_mips(size_t lane, std::span<Row> rows, Position first, i64 offset) const {
    const Plane& plane = planes_[first.plane == 0 ? 0 : 1];
    const Level* level = plane.levels + first.mip;
    const auto end_of = [lane](const Level& mip) D3DFP_INLINED {
      return i64{stored_lane(mip.end_in_512s, lane)} * subresource_alignment;
    };
    const i64 skipped_bytes = first.mip == 0 ? 0 : end_of(level[-1]);
    const i64 slice_offset = offset - skipped_bytes;
    const i64 column_bytes = stored_lane(plane.column_bytes, lane),
              height_log2 = stored_lane(height_log2_, lane);
    Row made{};
    D3DFP_SET(made.format, stored_lane(plane.format, lane));
    D3DFP_SET(made.array_slice, first.slice);
    D3DFP_SET(made.plane, first.plane);
    D3DFP_SET(made.mip, first.mip);
    i64 start = skipped_bytes;
    for (Row& row : rows) {
      D3DFP_SET(made.offset, slice_offset + start);
      D3DFP_SET(made.width, stored_lane(level->width, lane));
      D3DFP_SET(made.num_rows, stored_lane(level->rows, lane));
      D3DFP_SET(made.height, made.num_rows << height_log2);
      D3DFP_SET(made.depth, stored_lane(level->depth, lane));
      D3DFP_SET(made.row_pitch, i64{stored_lane(level->pitch_in_256s, lane)} * row_pitch_alignment);
      D3DFP_SET(made.row_size, made.width * column_bytes);
      start = end_of(*level++);
      row = made;
      ++made.mip;
    }
    return start - skipped_bytes;
  }
};

template <class Row>
D3DFP_INLINE i64 unpadded_bytes_of(const Row& row) {
  return i64{row.row_size} * row.num_rows * row.depth;
}

// Converts footprints to unrestricted pitch, and returns their total bytes. Every plane's size is a
// multiple of the next plane's element size, so subresources need no padding between them either.
template <class Row>
D3DFP_INLINE i64 remove_padding(std::span<Row> rows, i64 base_offset) {
  i64 bytes = 0;
  for (Row& row : rows) {
    row.offset = base_offset + bytes;
    row.row_pitch = row.row_size;
    bytes += unpadded_bytes_of(row);
  }
  return bytes;
}

}  // namespace d3dfp::inline D3DFP_TARGET
