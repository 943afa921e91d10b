// Which mips of a reserved texture the device's GPU packs, and into how many tiles. NVIDIA's model
// is the default. It is also used for Intel, and for textures that AMD's model does not cover.
#ifndef D3DFP_D3D12_GPUS_TILING_HPP
#define D3DFP_D3D12_GPUS_TILING_HPP

#include "d3d12/gpus/amd.hpp"
#include "d3d12/gpus/nvidia.hpp"

namespace d3dfp::inline D3DFP_TARGET {

D3DFP_INLINE bool is_amd(const Device& device) {
  return device.gpu >= gpu::amd_rdna2 && device.gpu <= gpu::amd_rdna4;
}

// The vendors' functions are not inlined. They get a copy of the facts, so that the caller's can
// stay in registers.
D3DFP_INLINE Word standard_mips_on(const Device& device, const Facts& r, const TileShape& shape) {
  const Word guaranteed = guaranteed_standard_mips(r, shape, device);
  return is_amd(device) ? select(shape.exists & amd::covers_tiling(r),
                                 amd::standard_mips(Facts(r), device.gpu), guaranteed)
                        : guaranteed;
}

// The tiles in one array slice, packed tail included. `by_default` is the default model's count.
D3DFP_INLINE Long tiles_per_slice_on(const Device& device, const Facts& r, const TileShape& shape,
                                     Word standard_mips, Long by_default) {
  return is_amd(device)
             ? select(amd::covers_tiling(r),
                      amd::tiles_per_slice(Facts(r), TileShape(shape), standard_mips), by_default)
             : by_default;
}

D3DFP_INLINE Long tiles_per_slice_on(const Device& device, const Facts& r, const TileShape& shape,
                                     Word standard_mips) {
  nvidia::TileSum slice(r, shape, standard_mips);
  add_mips(r, slice);
  return tiles_per_slice_on(device, r, shape, standard_mips, slice.tiles());
}

}  // namespace d3dfp::inline D3DFP_TARGET

#endif
