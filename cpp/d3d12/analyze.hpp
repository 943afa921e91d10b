// Computes every field of `analyze`. Start at `answer`, at the end of the file.
#ifndef D3DFP_D3D12_ANALYZE_HPP
#define D3DFP_D3D12_ANALYZE_HPP

#include "d3d12/gpus/intel.hpp"
#include "d3d12/gpus/tiling.hpp"
#include "d3d12/sizes.hpp"
#include "d3d12/validate.hpp"

namespace d3dfp::inline D3DFP_TARGET {

// One Summary per lane. Fields that the caller did not ask for may be left unchanged.
struct Answers {
#define D3DFP_DECLARE(Type, Lanes, name, needs) Lanes name;
  D3DFP_SUMMARY_FIELDS(D3DFP_DECLARE)
#undef D3DFP_DECLARE
};

// A resource's heap size at its own alignment and at the smallest one that it is eligible for.
// Neither is rounded up to that alignment yet.
struct HeapBytes {
  Wide as_given, at_smallest;
};

// AMD's or Intel's estimate, or `by_default` for a texture that the model does not cover. These
// drivers may choose a different layout for a 4KB-aligned texture, so the two sizes can differ.
D3DFP_NOINLINE inline HeapBytes vendor_heap_bytes(const Facts& r, const Device& device,
                                                  Wide by_default, Long alignment,
                                                  Long smallest_alignment) {
  const auto estimate = [&](Truth is_placed_at_4kb) D3DFP_INLINED {
    const auto [is_covered, bytes] = is_amd(device)
                                         ? amd::heap_bytes(r, device.gpu, is_placed_at_4kb)
                                         : intel::heap_bytes(r, device.gpu, is_placed_at_4kb);
    return select(is_covered & (r.mips > 0) & (r.layout == layout::unknown), bytes, by_default);
  };
  const Truth is_at_4kb = Long(default_alignment) > alignment,
              may_be_at_4kb = Long(default_alignment) > smallest_alignment;
  const Wide as_given = estimate(is_at_4kb);
  return {as_given, any(is_at_4kb != may_be_at_4kb) ? estimate(may_be_at_4kb) : as_given};
}

D3DFP_INLINE TileShape answer_shapes(const Facts& r, const Device& device, Answers& out) {
  TileShape shape = tile_shape(r);
  shape.exists = shape.exists & out.valid;
  const Word one = zero_unless(shape.exists, Word(1));
  out.tile_width = widen(one << shape.width_log2);
  out.tile_height = one << shape.height_log2;
  out.tile_depth = one << shape.depth_log2;
  out.standard_mips = standard_mips_on(device, r, shape);
  out.packed_mips = zero_unless(shape.exists, r.mips - out.standard_mips);
  out.tile_count_is_exact =
      out.valid & (device.gpu == gpu::nvidia ? out.packed_mips == 0 : !shape.exists);
  return shape;
}

D3DFP_INLINE HeapBytes answer_textures(const Facts& r, const Device& device, u32 needed_work,
                                       Answers& out) {
  // The heap size of a ROW_MAJOR texture is its copyable bytes, and that of a 64KB layout is its
  // tiles, so those sums are needed too.
  const bool needs_heap = includes(needed_work, work::heap);
  const bool has_layouts = needs_heap && any(r.layout != layout::unknown);
  const u32 sums = needed_work | (has_layouts ? work::copies | work::tiles : 0);
  const TileShape shape =
      includes(sums, work::shapes) ? answer_shapes(r, device, out) : TileShape{};
  out.has_footprint = out.valid & texture_has_footprint(r);
  out.allocation_is_exact = false;

  const Sizes sizes = measure(r, sums, shape, out.standard_mips);
  out.texel_bytes = sizes.texel_bytes;
  out.copyable_bytes = sizes.copyable_bytes;
  if (includes(sums, work::tiles)) {
    out.tile_count =
        wide_product(tiles_per_slice_on(device, r, shape, out.standard_mips, sizes.tiles_per_slice),
                     widen(zero_unless(shape.exists, r.slices)));
  }
  Wide bytes = sizes.heap_bytes;
  if (has_layouts) {
    bytes = select(r.layout == layout::row_major, out.copyable_bytes, bytes);
    bytes =
        select(r.has_64kb_layout() & shape.exists, out.tile_count << log2_of(tile_bytes), bytes);
  }
  if (needs_heap && device.gpu != gpu::nvidia) {
    return vendor_heap_bytes(Facts(r), Device(device), bytes, out.resolved_alignment,
                             out.min_alignment);
  }
  if (needs_heap && any(r.is_volume())) {
    const Truth is_small = r.is_volume() & (Long(default_alignment) > out.min_alignment);
    if (any(is_small)) {
      bytes = select(is_small, nvidia::small_volume_bytes(Facts(r)), bytes);
    }
  }
  return {bytes, bytes};
}

// A buffer is one row of bytes. Its answers are the same on every adapter, unless it has
// USE_TIGHT_ALIGNMENT.
D3DFP_INLINE HeapBytes answer_buffers(const Facts& r, Answers& out) {
  const Wide bytes = zero_unless(out.valid, r.buffer_bytes());
  const Word one = zero_unless(out.valid, Word(1));
  out.texel_bytes = bytes;
  out.has_footprint = out.valid & buffer_has_footprint(r);
  out.copyable_bytes = zero_unless(out.has_footprint, bytes);
  out.tile_width = widen(one) << log2_of(tile_bytes);
  out.tile_height = out.tile_depth = out.standard_mips = one;
  out.packed_mips = 0;
  out.tile_count = tiles_to_hold(bytes);
  out.tile_count_is_exact = out.valid;
  out.allocation_is_exact = out.valid & !r.is_tight();
  return {bytes, bytes};
}

// Either every lane holds a buffer, or none does. An invalid descriptor gets zeros.
D3DFP_INLINE void answer(Facts& r, const Device& device, u32 needed_work, Answers& out) {
  out.valid = !judge(r, device).has_error;
  if (lane_count == 1 && !any(out.valid)) {
    out = {};  // stop early: scalar arithmetic is signed, and a bad size could overflow it
    return;
  }
  // Every size is a sum over mips times the slice count, so zeroing these two makes all the sizes
  // of an invalid lane 0. The slices are enough for upload bytes, whose walk then need not wait for
  // the rules.
  out.resolved_mip_levels = zero_unless(out.valid, r.mips);
  r.mips = needed_work == work::copies ? min(r.mips, max_mip_levels) : out.resolved_mip_levels;
  r.slices = zero_unless(out.valid, r.slices);
  out.subresource_count = subresource_count(r);

  if (includes(needed_work, work::alignments)) {
    const SmallTiles tiles = small_tiles(r);
    const Long one = widen(zero_unless(out.valid, Word(1)));
    out.small_tile_count = zero_unless(out.valid, tiles.count);
    out.resolved_alignment = one << widen(resolved_alignment_log2(r, tiles));
    out.min_alignment = one << widen(min_alignment_log2(r, tiles, device));
  }
  const HeapBytes heap =
      any(r.is_buffer()) ? answer_buffers(r, out) : answer_textures(r, device, needed_work, out);
  if (includes(needed_work, work::heap)) {
    out.allocation_bytes = round_up(heap.as_given, widen(out.resolved_alignment - 1));
    out.min_allocation_bytes = round_up(heap.at_smallest, widen(out.min_alignment - 1));
  }
}

}  // namespace d3dfp::inline D3DFP_TARGET

#endif
