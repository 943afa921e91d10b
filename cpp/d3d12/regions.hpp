// A box in one subresource of a valid resource: its staging footprint, and the tiles that it
// touches. The source is the reference for CopyTextureRegion and D3D12_TILE_REGION_SIZE.
#ifndef D3DFP_D3D12_REGIONS_HPP
#define D3DFP_D3D12_REGIONS_HPP

#include "d3d12/rows/copy_shapes.hpp"
#include "d3d12/rows/sinks.hpp"
#include "d3d12/rows/tiling_rows.hpp"

namespace d3dfp::inline D3DFP_TARGET {

// A box along one axis. `edge` is the subresource's side.
template <class Number>
struct Interval {
  Number begin, end, edge;

  D3DFP_INLINE auto fits() const { return (begin < end) & (end <= edge); }
  D3DFP_INLINE auto is_whole() const { return (begin == 0) & (end == edge); }
  D3DFP_INLINE auto starts_on(Number unit) const { return (begin & (unit - 1)) == 0; }
  D3DFP_INLINE auto ends_on(Number unit) const { return ((end & (unit - 1)) == 0) | (end == edge); }
  D3DFP_INLINE auto is_aligned_to(Number unit) const { return starts_on(unit) & ends_on(unit); }
};

// Direct3D takes a box that runs on to the end of the mip's last block. That means the edge.
D3DFP_INLINE Truth is_rounded_edge(Word end, Word edge, Word unit_log2) {
  return end == Length(edge).rounded_up(Grain::of_log2(unit_log2)).value();
}

// A box in a buffer. This is scalar code, since a buffer's width does not fit a lane.
struct BufferRegion {
  Interval<u64> x;
  bool fits;

  D3DFP_INLINE BufferRegion(u64 bytes, const TexelBox& box)
      : x{box.left, (box.to_edges & D3DFP_TO_RIGHT_EDGE) != 0 ? bytes : box.right, bytes},
        fits(x.fits() && (box.subresource | box.top | box.front) == 0 &&
             (box.bottom == 1 || (box.to_edges & D3DFP_TO_BOTTOM_EDGE) != 0) &&
             (box.back == 1 || (box.to_edges & D3DFP_TO_BACK_EDGE) != 0)) {}
};

// A box is in the texels of its own plane, so NV12's chroma has half the texture's sides.
struct Region {
  Word mip, slice = 0, plane_index = 0;
  Elements plane;
  Word subsampling_x_log2, subsampling_y_log2;
  Interval<Word> x, y, z;

  // `box_of(lane)` gives a TexelBox.
  template <class BoxOf>
  D3DFP_INLINE Region(const Facts& r, BoxOf box_of) : plane(plane_elements(r, false)) {
    const auto address_of = [&](size_t offset_bytes) D3DFP_INLINED {
      return [=](size_t lane) D3DFP_INLINED -> const void* {
        return reinterpret_cast<const std::byte*>(&box_of(lane)) + offset_bytes;
      };
    };
    const auto [left_low, left_high, right_low, right_high, top, bottom, front, back] =
        load_saturated(address_of(0), offsetof(TexelBox, top));
    const auto [same_front, same_back, subresource, clamped_flags] =
        load_saturated(address_of(offsetof(TexelBox, front)));
    mip = subresource;
    if (any(mip >= r.mips)) {
      find_subresource(r, box_of);
    }
    subsampling_x_log2 = plane.width_log2 - r.element_width_log2;
    subsampling_y_log2 = plane.height_log2 - r.element_height_log2;
    // Load the low 16 bits without clamping. Clamping would turn an unknown high bit into 32767,
    // which sets every edge flag.
    struct LastWords {
      Word front, front_16, back, back_16, subresource, subresource_16, to_edges, to_edges_16;
    };
    const Word to_edges = load_words_as<LastWords>(address_of(offsetof(TexelBox, front))).to_edges;
    const auto along = [to_edges](Word begin, Word end, u32 to_edge, Length side,
                                  Word unit_log2) D3DFP_INLINED {
      const Word edge = side.value();
      const Truth is_edge = ((to_edges & to_edge) != 0) | is_rounded_edge(end, edge, unit_log2);
      return Interval<Word>{begin, select(is_edge, edge, end), edge};
    };
    const Mip<> whole = mip_at(r, mip);
    x = along(saturated(left_low, left_high), saturated(right_low, right_high), D3DFP_TO_RIGHT_EDGE,
              whole.width.in_blocks(subsampling_x_log2), r.element_width_log2);
    y = along(top, bottom, D3DFP_TO_BOTTOM_EDGE, whole.height.in_blocks(subsampling_y_log2),
              r.element_height_log2);
    z = along(front, back, D3DFP_TO_BACK_EDGE, whole.depth, 0);
  }

  D3DFP_INLINE Truth fits(const Facts& r) const {
    return (plane_index < r.plane_count) & x.fits() & y.fits() & z.fits();
  }
  D3DFP_INLINE Truth is_whole() const { return x.is_whole() & y.is_whole() & z.is_whole(); }
  D3DFP_INLINE Truth can_be_copied(const Facts& r) const {
    return fits(r) & x.is_aligned_to(Word{1} << r.element_width_log2) &
           y.is_aligned_to(Word{1} << r.element_height_log2) &
           (is_whole() | !is_copied_only_whole(r));
  }

 private:
  // Splits a subresource index into mip, slice and plane, where the mip varies fastest and the
  // plane slowest. There is no vector division, so that step goes lane by lane.
  template <class BoxOf>
  D3DFP_INLINE void find_subresource(const Facts& r, BoxOf box_of) {
    const auto field = [](const Word& number, size_t lane)
                           D3DFP_INLINED { return static_cast<u32>(stored_lane(number, lane)); };
    // A chain is one slice of one plane. There are at most 3 * 2048, so 32767 is past the last.
    const Word chain = collect<Word>([&](size_t lane) D3DFP_INLINED {
      const u32 index = box_of(lane).subresource / field(r.mips, lane);
      return index < 32767 ? index : 32767;
    });
    // The index and the product may each overflow a Word, but their difference is still right.
    mip = collect<Word>([&](size_t lane) D3DFP_INLINED { return box_of(lane).subresource; }) -
          (chain * r.mips);
    mip = zero_unless(chain < 32767, mip);
    slice = chain;
    for (int step = 0; step < 3 && any(slice >= r.slices); ++step) {
      const Truth is_later = slice >= r.slices;
      plane_index += zero_unless(is_later, Word{1});
      slice = slice - zero_unless(is_later, r.slices);
    }
    if (const Truth is_later = plane_index > 0; any(is_later)) {
      const Elements later = plane_elements(r, true);
      for (const auto member : {&Elements::format, &Elements::width_log2, &Elements::height_log2,
                                &Elements::bytes, &Elements::span_log2}) {
        plane.*member = select(is_later, later.*member, plane.*member);
      }
    }
  }
};

// A box's footprint is that of a one-mip texture of its size.
class RegionFootprints {
 public:
  D3DFP_INLINE RegionFootprints(const Facts& r, const Region& region)
      : plane_shapes_(r, region.plane),
        slice_(region.slice),
        mip_(region.mip),
        plane_(region.plane_index),
        plane_count_(r.plane_count) {
    const Truth is_valid = region.can_be_copied(r);
    const auto side = [is_valid](const Interval<Word>& along)
                          D3DFP_INLINED { return zero_unless(is_valid, along.end - along.begin); };
    box_ = plane_shapes_.of(Mip<>{Length(side(region.x) << region.subsampling_x_log2),
                                  Length(side(region.y) << region.subsampling_y_log2),
                                  Length(side(region.z))});
  }

  // Returns whether the box can be copied. If not, the row is left as it was.
  template <class Row>
  D3DFP_INLINE bool write(size_t lane, Pitch pitch, Row& row) const {
    const bool has_several_planes = stored_lane(plane_count_, lane) > 1;
    const CopyShape shape =
        plane_shapes_.in_lane(lane, box_).with(pitch_for(has_several_planes, pitch));
    if (shape.depth != 0) {
      fill(row, shape, stored_lane(slice_, lane), stored_lane(mip_, lane),
           stored_lane(plane_, lane));
    }
    return shape.depth != 0;
  }

  template <class Row>
  D3DFP_INLINE static bool write_buffer(const BufferRegion& region, Pitch pitch, Row& row) {
    if (region.fits) {
      const auto bytes = static_cast<u32>(region.x.end - region.x.begin);
      fill(row, CopyShape::of_buffer(bytes).with(pitch), 0, 0, 0);
    }
    return region.fits;
  }

 private:
  template <class Row>
  D3DFP_INLINE static void fill(Row& row, const CopyShape& shape, i64 slice, i64 mip, i64 plane) {
    store(row, shape.row(0, slice, mip, plane));
    row.total_bytes = shape.bytes();
    row.valid = true;
  }

  PlaneShapes plane_shapes_;
  MipShapes box_;
  Word slice_, mip_, plane_, plane_count_;
};

// The tiles that a box touches. The box need not be aligned to blocks. A box in a packed mip
// touches every tile of its array slice's packed tail.
class RegionTiles {
 public:
  D3DFP_INLINE RegionTiles(const Facts& r, const Region& region, const Device& device)
      : tiling_(r, device), mip_(region.mip), slice_(region.slice), fits_(region.fits(r)) {
    const TileShape shape = tile_shape(r);
    const auto in_tiles = [](const Interval<Word>& along, Word side_log2) D3DFP_INLINED {
      return Interval<Word>{along.begin >> side_log2,
                            Length(along.end).in_blocks(side_log2).value(),
                            Length(along.edge).in_blocks(side_log2).value()};
    };
    x_ = in_tiles(region.x, shape.width_log2);
    y_ = in_tiles(region.y, shape.height_log2);
    z_ = in_tiles(region.z, shape.depth_log2);
  }

  D3DFP_INLINE TileBox at(size_t lane) const {
    if (!lane_of(fits_, lane)) {
      return {};
    }
    const auto field = [lane](const Word& number)
                           D3DFP_INLINED { return static_cast<u32>(stored_lane(number, lane)); };
    const auto range = [&](const Interval<Word>& along) D3DFP_INLINED {
      return TileBox::Range{field(along.begin), field(along.end), field(along.edge)};
    };
    const u32 slice_start = field(slice_) * tiling_.tiles_per_slice(lane);
    if (const u32 start = tiling_.start_tile(lane, field(mip_)); start != packed_tile) {
      return {range(x_), range(y_), range(z_), slice_start + start, false};
    }
    const PackedTail tail = tiling_.tail(lane);
    return {{0, tail.tiles, tail.tiles}, {0, 1, 1}, {0, 1, 1}, slice_start + tail.start_tile, true};
  }

  D3DFP_INLINE static TileBox of_buffer(const BufferRegion& region) {
    const Interval<u64>& x = region.x;
    const TileBox::Range tiles{static_cast<u32>(x.begin / tile_bytes), TilingTable::tiles_in(x.end),
                               TilingTable::tiles_in(x.edge)};
    return region.fits ? TileBox{tiles, {0, 1, 1}, {0, 1, 1}, 0, false} : TileBox{};
  }

 private:
  TilingTable tiling_;
  Word mip_, slice_;
  Truth fits_;
  Interval<Word> x_, y_, z_;
};

}  // namespace d3dfp::inline D3DFP_TARGET

#endif
