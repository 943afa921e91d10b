// Everything about a resource in one row: the definition of `analyze`.
#pragma once

#include "d3d12/copyable.hpp"
#include "d3d12/gpus/nvidia.hpp"
#include "d3d12/summary.hpp"
#include "d3d12/validate.hpp"

namespace d3dfp::inline D3DFP_TARGET {

// A Summary in each lane. A field whose work was not asked for is left as it was.
struct Answers {
#define D3DFP_DECLARE(Type, Lanes, name, needs) Lanes name;
  D3DFP_SUMMARY_FIELDS(D3DFP_DECLARE)
#undef D3DFP_DECLARE
};

D3DFP_INLINE constexpr bool includes(u32 needed_work, u32 step) {
  return (needed_work & step) == step;
}

// The sums over a texture's mips.
struct Sizes {
  Wide texel_bytes = 0, copyable_bytes = 0;
  Wide heap_bytes = 0;  // an estimate, before any alignment
  Wide tile_count = 0;
};

// What the planes after the first add. Depth and stencil are stored together, unlike video's.
D3DFP_INLINE void add_later_planes(const Facts& r, u32 sums, Sizes& sizes) {
  Elements plane = plane_elements(r, true);
  TexelSum texels(r, plane, r.slices);
  CopySum copies(r, plane, true);
  add_mips(r, texels, copies);
  sizes.texel_bytes += texels.bytes();
  sizes.copyable_bytes += copies.bytes();
  if (includes(sums, work::heap) && any(r.format_has(trait::video))) {
    plane.copies = zero_unless(r.format_has(trait::video), plane.copies);
    nvidia::HeapSum heap(r, plane);
    add_mips(r, heap);
    sizes.heap_bytes += heap.bytes();
  }
}

// A feedback map's width and height are those of the texture that it tracks. It stores a byte for
// each mip region.
D3DFP_INLINE void size_feedback_maps(Facts r, Sizes& sizes) {
  const Truth is_feedback = r.format_has(trait::feedback) & (r.mips > 0);
  const auto in_regions = [is_feedback](Word side, Word region) D3DFP_INLINED {
    return Length(side).in_blocks(zero_unless(is_feedback, log2_down(region))).value();
  };
  r.width = in_regions(r.width, r.mip_region().width);
  r.height = in_regions(r.height, r.mip_region().height);
  nvidia::HeapSum heap(r, whole_elements(r));
  add_mips(r, heap);
  sizes.heap_bytes = select(is_feedback, heap.bytes(), sizes.heap_bytes);
}

// The sums of the first plane that `Sums` names, in one walk down the chain.
template <u32 Sums>
D3DFP_INLINE void measure(const Facts& r, const TileShape& shape, Word standard_mips,
                          Sizes& sizes) {
  nvidia::HeapSum heap(r, whole_elements(r));
  const Elements plane = first_plane(r);
  TexelSum texels(r, plane, r.slices);
  CopySum copies(r, plane, !r.format_has(trait::several_planes));
  nvidia::TileSum tiles(r, shape, standard_mips);
  // The compiler drops each sum that is not read below.
  add_mips(r, texels, copies, heap, tiles);
  if constexpr (includes(Sums, work::texels)) {
    sizes.texel_bytes = texels.bytes();
  }
  if constexpr (includes(Sums, work::copies)) {
    sizes.copyable_bytes = copies.bytes();
  }
  if constexpr (includes(Sums, work::heap)) {
    sizes.heap_bytes = heap.bytes();
  }
  if constexpr (includes(Sums, work::tiles)) {
    sizes.tile_count = wide_product(tiles.tiles(), widen(zero_unless(shape.exists, r.slices)));
  }
}

template <u32... Each>
D3DFP_INLINE void measure_each(const Facts& r, u32 sums, const TileShape& shape, Word standard_mips,
                               Sizes& sizes) {
  ((includes(sums, Each) ? measure<Each>(r, shape, standard_mips, sizes) : void()), ...);
}

D3DFP_INLINE TileShape answer_shapes(const Facts& r, const Device& device, Answers& out) {
  TileShape shape = tile_shape(r);
  shape.exists = shape.exists & out.valid;
  const Word one = zero_unless(shape.exists, Word(1));
  out.tile_width = widen(one << shape.width_log2);
  out.tile_height = one << shape.height_log2;
  out.tile_depth = one << shape.depth_log2;
  out.standard_mips = guaranteed_standard_mips(r, shape, device);
  out.packed_mips = zero_unless(shape.exists, r.mips - out.standard_mips);
  out.tile_count_is_exact = out.valid & (out.packed_mips == 0);
  return shape;
}

// Returns the size in a heap before any alignment.
D3DFP_INLINE Wide answer_textures(const Facts& r, const Device& device, u32 needed_work,
                                  Answers& out) {
  // A layout other than UNKNOWN takes the bytes of its rows, or of its tiles.
  const bool needs_heap = includes(needed_work, work::heap);
  const bool has_layouts = needs_heap && any(r.layout != layout::unknown);
  const u32 sums = needed_work | (has_layouts ? work::copies | work::tiles : 0);
  const TileShape shape =
      includes(sums, work::shapes) ? answer_shapes(r, device, out) : TileShape{};

  Sizes sizes;
  if (needed_work == work::all) {
    measure<work::all>(r, shape, out.standard_mips, sizes);
  } else {
    measure_each<work::texels, work::copies, work::heap, work::tiles>(r, sums, shape,
                                                                      out.standard_mips, sizes);
  }
  out.has_footprint = out.valid;
  if (any(r.format_has(trait::several_planes | trait::feedback))) {
    out.has_footprint = out.valid & texture_has_footprint(r);
    if ((sums & ~(work::alignments | work::tiles)) != 0) {
      add_later_planes(r, sums, sizes);
    }
    if (needs_heap && any(r.format_has(trait::feedback))) {
      size_feedback_maps(r, sizes);
    }
    sizes.copyable_bytes = zero_unless(out.has_footprint, sizes.copyable_bytes);
  }
  out.texel_bytes = sizes.texel_bytes;
  out.copyable_bytes = sizes.copyable_bytes;
  out.tile_count = sizes.tile_count;
  out.allocation_is_exact = false;
  if (!has_layouts) {
    return sizes.heap_bytes;
  }
  return select(r.has_64kb_layout() & shape.exists, sizes.tile_count << log2_of(tile_bytes),
                select(r.layout == layout::row_major, sizes.copyable_bytes, sizes.heap_bytes));
}

// A buffer is one row of bytes, with the same answers on every adapter unless it is tight.
D3DFP_INLINE Wide answer_buffers(const Facts& r, Answers& out) {
  const Wide bytes = zero_unless(out.valid, r.buffer_bytes());
  const Word one = zero_unless(out.valid, Word(1));
  out.texel_bytes = bytes;
  out.has_footprint = out.valid & buffer_has_footprint(r);
  out.copyable_bytes = zero_unless(out.has_footprint, bytes);
  out.tile_width = widen(one) << log2_of(tile_bytes);
  out.tile_height = out.tile_depth = out.standard_mips = one;
  out.packed_mips = 0;
  out.tile_count = (bytes + (tile_bytes - 1)) >> log2_of(tile_bytes);
  out.tile_count_is_exact = out.valid;
  out.allocation_is_exact = out.valid & !r.is_tight();
  return bytes;
}

// The lanes must hold only buffers, or none. An invalid descriptor gets zeros.
D3DFP_INLINE void answer(Facts& r, const Device& device, u32 needed_work, Answers& out) {
  out.valid = !judge(r, device).has_error;
  if (lane_count == 1 && !any(out.valid)) {
    return;  // one lane's arithmetic is signed, and must not overflow
  }
  // Every size is a sum over mips times the slices, so these two make an invalid lane's 0.
  r.mips = zero_unless(out.valid, r.mips);
  r.slices = zero_unless(out.valid, r.slices);
  out.resolved_mip_levels = r.mips;
  out.subresource_count = subresource_count(r);

  Long resolved_slack = 0, min_slack = 0;
  if (includes(needed_work, work::alignments)) {
    const SmallTiles tiles = small_tiles(r);
    const Long one = widen(zero_unless(out.valid, Word(1)));
    out.small_tile_count = zero_unless(out.valid, tiles.count);
    out.resolved_alignment = one << widen(resolved_alignment_log2(r, tiles));
    out.min_alignment = one << widen(min_alignment_log2(r, tiles, device));
    resolved_slack = out.resolved_alignment - one;
    min_slack = out.min_alignment - one;
  }
  const Wide heap_bytes =
      any(r.is_buffer()) ? answer_buffers(r, out) : answer_textures(r, device, needed_work, out);
  out.allocation_bytes = round_up(heap_bytes, widen(resolved_slack));
  out.min_allocation_bytes = round_up(heap_bytes, widen(min_slack));
}

}  // namespace d3dfp::inline D3DFP_TARGET
