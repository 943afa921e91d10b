// A texture's sizes, each a sum over its mips. The heap and tile sums are for the default GPU.
#ifndef D3DFP_D3D12_SIZES_HPP
#define D3DFP_D3D12_SIZES_HPP

#include "d3d12/copyable.hpp"
#include "d3d12/gpus/nvidia.hpp"
#include "d3d12/summary.hpp"

namespace d3dfp::inline D3DFP_TARGET {

D3DFP_INLINE constexpr bool includes(u32 needed_work, u32 step) {
  return (needed_work & step) == step;
}

// Each is 0 unless the caller asked for it.
struct Sizes {
  Wide texel_bytes = 0, copyable_bytes = 0;
  Wide heap_bytes = 0;  // an estimate, before any alignment
  Long tiles_per_slice = 0;
};

// Computes the sums named in `Sums` for the first plane. The compiler removes the code for the
// others.
template <u32 Sums>
D3DFP_INLINE void measure_first_plane(const Facts& r, const TileShape& shape, Word standard_mips,
                                      Sizes& sizes) {
  nvidia::HeapSum heap(r, whole_elements(r));
  const Elements plane = first_plane(r);
  TexelSum texels(r, plane, r.slices);
  nvidia::TileSum tiles(r, shape, standard_mips);
  CopySum copies(r, plane, !r.format_has(trait::several_planes));
  add_mips(r, texels, copies, heap, tiles);
  if constexpr (includes(Sums, work::copies)) {
    sizes.copyable_bytes = copies.bytes();
  }
  if constexpr (includes(Sums, work::texels)) {
    sizes.texel_bytes = texels.bytes();
  }
  if constexpr (includes(Sums, work::heap)) {
    sizes.heap_bytes = heap.bytes();
  }
  if constexpr (includes(Sums, work::tiles)) {
    sizes.tiles_per_slice = tiles.tiles();
  }
}

// Adds the planes after the first. Only video planes add to the heap size, because depth and
// stencil are stored together there and are already counted.
D3DFP_INLINE void add_later_planes(const Facts& r, u32 sums, Sizes& sizes) {
  Elements plane = plane_elements(r, true);
  if (includes(sums, work::texels) || includes(sums, work::copies)) {
    TexelSum texels(r, plane, r.slices);
    CopySum copies(r, plane, true);
    add_mips(r, texels, copies);
    sizes.texel_bytes += texels.bytes();
    sizes.copyable_bytes =
        zero_unless(texture_has_footprint(r), sizes.copyable_bytes + copies.bytes());
  }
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

// Few textures have these formats, so this is not inlined into the hot loop.
D3DFP_NOINLINE inline Sizes with_rare_formats(const Facts& r, u32 sums, Sizes sizes) {
  add_later_planes(r, sums, sizes);
  if (includes(sums, work::heap) && any(r.format_has(trait::feedback))) {
    size_feedback_maps(r, sizes);
  }
  return sizes;
}

template <u32... Each>
D3DFP_INLINE void measure_each(const Facts& r, u32 sums, const TileShape& shape, Word standard_mips,
                               Sizes& sizes) {
  ((includes(sums, Each) ? measure_first_plane<Each>(r, shape, standard_mips, sizes) : void()),
   ...);
}

D3DFP_INLINE Sizes measure(const Facts& r, u32 sums, const TileShape& shape, Word standard_mips) {
  Sizes sizes;
  if (sums == work::copies && !any(CopyLayout::has_rare_pitch(r) | !texture_has_footprint(r))) {
    sizes.copyable_bytes = CopySum(r, whole_elements(r), true, false).add_all(r).bytes();
    return sizes;
  }
  constexpr u32 byte_sums = work::texels | work::copies | work::heap;
  if (sums == work::all) {
    measure_first_plane<work::all>(r, shape, standard_mips, sizes);
  } else if (includes(sums, byte_sums)) {  // the usual choice for a budget, so they share a walk
    measure_first_plane<byte_sums>(r, shape, standard_mips, sizes);
  } else {
    measure_each<work::texels, work::copies, work::heap, work::tiles>(r, sums, shape, standard_mips,
                                                                      sizes);
  }
  if (any(r.format_has(trait::several_planes | trait::feedback))) {
    sizes = with_rare_formats(Facts(r), sums, sizes);
  }
  return sizes;
}

}  // namespace d3dfp::inline D3DFP_TARGET

#endif
