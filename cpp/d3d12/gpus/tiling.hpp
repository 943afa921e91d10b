// Which mips of a reserved texture the device's GPU packs, and into how many tiles.
#pragma once

#include "d3d12/gpus/nvidia.hpp"

namespace d3dfp::inline D3DFP_TARGET {

D3DFP_INLINE Word standard_mips_on(const Device& device, const Facts& r, const TileShape& shape) {
  return guaranteed_standard_mips(r, shape, device);
}

// One array slice's standard tiles, and then its tail.
D3DFP_INLINE Long tiles_per_slice_on(const Device& /*device*/, const Facts& r,
                                     const TileShape& shape, Word standard_mips) {
  nvidia::TileSum slice(r, shape, standard_mips);
  add_mips(r, slice);
  return slice.tiles();
}

}  // namespace d3dfp::inline D3DFP_TARGET
