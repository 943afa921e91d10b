// What the GPU models share: the result type, and a few tests of a format.
#ifndef D3DFP_D3D12_GPUS_ESTIMATE_HPP
#define D3DFP_D3D12_GPUS_ESTIMATE_HPP

#include "d3d12/tiles.hpp"

namespace d3dfp::inline D3DFP_TARGET {

struct Estimate {
  Truth is_covered;  // if false, the default model is used instead
  Wide bytes;        // before any alignment
};

// False for video, 2x1 packed and feedback formats, which the vendors' published layout code mostly
// does not cover.
D3DFP_INLINE Truth has_plain_format(const Facts& r) {
  return r.format_has(trait::has_tile_shapes) & !r.format_has(trait::video);
}

D3DFP_INLINE Truth has_stencil(const Facts& r) {
  return r.format_has(trait::several_planes) & !r.format_has(trait::video);
}

// 2^exponent, up to 2^31.
D3DFP_INLINE Long power_of_two(Word exponent) { return Long(1) << widen(exponent); }

}  // namespace d3dfp::inline D3DFP_TARGET

#endif
