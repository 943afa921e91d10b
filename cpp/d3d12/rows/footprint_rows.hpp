// The rows of `copyable_footprints`, worked out as in mip_rows.hpp.
#pragma once

#include "d3d12/copyable.hpp"
#include "d3d12/row_types.hpp"

namespace d3dfp::inline D3DFP_TARGET {

// Gives a member its value, whichever width this kind of row has for it.
#define D3DFP_SET(member, value) member = static_cast<decltype(member)>(value)

// The rows of one subresource, or of a box in one.
struct CopyShape {
  i64 row_bytes;
  i64 span_bytes;  // what the last row takes, which is more only for NV11's chroma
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

class FootprintRows {
 public:
  // `end_of(lane)` is one past the last subresource that will be asked for.
  template <class EndOf>
  D3DFP_INLINE FootprintRows(const Facts& r, EndOf end_of)
      : mips_(r.mips), slices_(r.slices), height_log2_(r.element_height_log2) {
    const Word last_level = collect<Word>([&](size_t lane) D3DFP_INLINED -> i64 {
      const i64 last = end_of(lane) - 1, mips = stored_lane(mips_, lane);
      if (last < 0) {
        return 0;
      }
      return last < mips ? last : last % mips;  // a division is slow, and seldom needed
    });
    const Mip<> last_mip = mip_at(r, last_level);
    for (size_t at = 0; at < (has_later_planes(r) ? 2U : 1U); ++at) {
      const Elements plane = plane_elements(r, at != 0);
      const CopyLayout layout(r, plane);
      planes_[at].format = plane.format;
      planes_[at].column_bytes = plane.bytes >> r.element_width_log2;
      planes_[at].span_log2 = plane.span_log2;
      planes_[at].end_padding_bytes = layout.end_padding_bytes(last_mip);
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

  // Fills `rows` from subresource `first` on, and returns their total bytes. The first sits exactly
  // at `base_offset`, which is neither aligned nor counted.
  template <class Row>
  D3DFP_INLINE i64 write(size_t lane, std::span<Row> rows, i64 first, i64 base_offset) const {
    // The mip varies fastest and the plane slowest.
    const i64 mips = stored_lane(mips_, lane), slices = stored_lane(slices_, lane);
    i64 mip = 0, slice = 0, plane_index = 0, start = 0;
    if (first != 0) {
      mip = first % mips;
      slice = first / mips % slices;
      plane_index = first / mips / slices;
    }
    for (;; mip = 0) {
      const Plane& plane = planes_[plane_index == 0 ? 0 : 1];
      const auto end_of = [&](i64 level) D3DFP_INLINED {
        return i64{stored_lane(plane.levels[level].end_in_512s, lane)} * subresource_alignment;
      };
      const i64 slice_start = mip == 0 ? start : -end_of(mip - 1);
      const i64 column_bytes = stored_lane(plane.column_bytes, lane),
                height_log2 = stored_lane(height_log2_, lane);
      const size_t count = static_cast<size_t>(mips - mip) < rows.size()
                               ? static_cast<size_t>(mips - mip)
                               : rows.size();
      Row made{};  // it is stored whole, which takes fewer instructions than field by field
      D3DFP_SET(made.format, stored_lane(plane.format, lane));
      D3DFP_SET(made.array_slice, slice);
      D3DFP_SET(made.plane, plane_index);
      for (Row& row : rows.first(count)) {
        const Level& level = plane.levels[mip];
        D3DFP_SET(made.offset, base_offset + start);
        D3DFP_SET(made.width, stored_lane(level.width, lane));
        D3DFP_SET(made.num_rows, stored_lane(level.rows, lane));
        D3DFP_SET(made.height, made.num_rows << height_log2);
        D3DFP_SET(made.depth, stored_lane(level.depth, lane));
        D3DFP_SET(made.row_pitch,
                  i64{stored_lane(level.pitch_in_256s, lane)} * row_pitch_alignment);
        D3DFP_SET(made.row_size, made.width * column_bytes);
        D3DFP_SET(made.mip, mip);
        start = slice_start + end_of(mip++);
        row = made;
      }
      rows = rows.subspan(count);
      if (rows.empty()) {
        return start - stored_lane(plane.end_padding_bytes, lane);
      }
      if (++slice == slices) {
        slice = 0;
        ++plane_index;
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

  // All the mips of one array slice in one plane. `end_of` must have reached the last of them.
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
  } planes_[2];  // the first, and the others
  Word mips_, slices_, height_log2_;
};

template <class Row>
D3DFP_INLINE i64 unpadded_bytes_of(const Row& row) {
  return i64{row.row_size} * row.num_rows * row.depth;
}

// Turns footprints into those of unrestricted pitch, and returns their total bytes. Every plane's
// size is a multiple of the next one's element, so nothing lies between subresources either.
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
