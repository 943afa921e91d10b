// The footprints of one resource, for code that handles one at a time.
#pragma once

#include <vector>

#include "d3d12/rows/footprint_rows.hpp"

namespace d3dfp {

// Any other negative value in a range makes a bad row.
inline constexpr i64 all_subresources = -1;
inline constexpr i64 bad_row = -1;

// A valid resource's alignment, sampling, layout and flags do not change its footprints, so they
// are not loaded.
D3DFP_INLINE Facts facts_for_copying(const Desc& desc) {
  const u32 kind = desc.is_buffer() || desc.is_volume() ? desc.dimension : dimension::texture2d;
  return {desc, Facts::WithoutOptions{kind}};
}

// A valid texture, as `write_footprints` takes it.
template <bool MayBeRare>
struct OneTexture {
  const Facts& r;
  // Another thread may have changed the descriptor since it was validated.
  i64 mips = max(min(r.mips, max_mip_levels), 1), slices = max(r.slices, 1);

  struct Plane {
    PlaneShapes shapes;
    Word width, height, depth;

    D3DFP_INLINE CopyShape operator()(i64 level) const {
      const Mip<> mip{side_at(width, level), side_at(height, level), side_at(depth, level)};
      return shapes.in_lane(0, shapes.of(mip));
    }
  };

  D3DFP_INLINE Plane plane(bool is_later) const {
    return {{r, plane_elements(r, MayBeRare && is_later), MayBeRare}, r.width, r.height, r.depth};
  }
};

// Puts the rows of a range of a valid resource, and returns the bytes that they span.
template <class Sink>
D3DFP_INLINE i64 write_range(const Facts& r, SubresourceRange range, Pitch pitch, Sink sink) {
  if (range.num_subresources == 0) {
    return 0;
  }
  if (r.is_buffer()) {
    return write_buffer_footprint(r.descs[0].width, range.base_offset, pitch, sink);
  }
  return pitch == Pitch::aligned && !CopyLayout::has_rare_pitch(r)
             ? write_footprints<Pitch::aligned>(OneTexture<false>{r}, range, sink)
             : write_footprints(OneTexture<true>{r}, range,
                                pitch_for(r.format_has(trait::several_planes), pitch), sink);
}

D3DFP_NOINLINE inline i64 range_bytes(const Desc& desc, i64 first, i64 count,
                                      Pitch pitch = Pitch::aligned) {
  return write_range(facts_for_copying(desc), {first, count, 0}, pitch, NoRows{});
}

// The number of subresources in a range of a resource that has a footprint, or `bad_row`.
D3DFP_INLINE i64 count_in_range(const Desc& desc, i64 subresource_count, SubresourceRange range,
                                Pitch pitch) {
  // No resource with a footprint is this large, so a smaller base offset cannot overflow.
  constexpr i64 safe_base_offset = i64{1} << 62;
  const auto [first, asked, base] = range;
  if (first < 0 || asked < all_subresources || base < 0) {
    return bad_row;
  }
  const i64 left = subresource_count - first;
  const i64 count = asked == all_subresources ? std::max<i64>(left, 1) : asked;
  const bool is_past_limit = count <= left && base > safe_base_offset &&
                             range_bytes(desc, first, count, pitch) > i64{max_result_bytes} - base;
  return count > left || is_past_limit ? bad_row : count;
}

inline i64 unpadded_bytes_of(const FootprintRow& row) {
  return row.row_size * row.num_rows * row.depth;
}

// The rows of a range of a valid resource.
struct Footprints {
  std::vector<FootprintRow> rows;
  i64 total_bytes;
  i64 unpadded_bytes = 0;  // with one sample for each texel, as in a footprint

  explicit Footprints(const Desc& desc, Pitch pitch = Pitch::aligned)
      : Footprints(desc, 0, subresource_count(Facts(desc)), pitch) {}

  Footprints(const Desc& desc, i64 first, i64 count, Pitch pitch = Pitch::aligned)
      : rows(static_cast<size_t>(count)),
        total_bytes(write_range(Facts(desc), {first, count, 0}, pitch,
                                WholeRows<FootprintRow>{rows.data()})) {
    for (const FootprintRow& row : rows) {
      unpadded_bytes += unpadded_bytes_of(row);
    }
  }
};

}  // namespace d3dfp
