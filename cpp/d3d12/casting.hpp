// Finds a castable format through which a resource can be a render target, depth-stencil or UAV.
// The source is the section on RelaxedFormatCastingSupported in DirectX-Specs, "VulkanOn12".
#ifndef D3DFP_D3D12_CASTING_HPP
#define D3DFP_D3D12_CASTING_HPP

#include "d3d12/facts.hpp"

namespace d3dfp::inline D3DFP_TARGET {

// A castable format must not be planar, and must have as many bytes per element as the resource
// (for BC, an element is a block). So one candidate of each size is enough, and every adapter
// supports these.
inline constexpr u8 color_casts[] = {dxgi("R8_UINT"), dxgi("R16_UINT"), dxgi("R32_UINT"),
                                     dxgi("R32G32_UINT"), dxgi("R32G32B32A32_UINT")};
inline constexpr u8 depth_casts[] = {dxgi("D16_UNORM"), dxgi("D32_FLOAT")};

// The candidate that has the resource's element size, or UNKNOWN. Pass `color_casts` for a render
// target or UAV, and `depth_casts` for a depth-stencil.
template <size_t Count>
D3DFP_INLINE Word castable_format(const Facts& r, const u8 (&casts)[Count]) {
  Word found = format_unknown;
  for (const u8 format : casts) {
    found += zero_unless(r.element_bytes == Word{format_words.wholes[format].element_bytes},
                         Word{format});
  }
  return zero_unless(!r.format_has(trait::several_planes | trait::feedback), found);
}

}  // namespace d3dfp::inline D3DFP_TARGET

#endif
