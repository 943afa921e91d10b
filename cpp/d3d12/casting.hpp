// What a resource may be used as through a castable format. The source is DirectX-Specs,
// "VulkanOn12", on RelaxedFormatCastingSupported.
#pragma once

#include "d3d12/facts.hpp"

namespace d3dfp::inline D3DFP_TARGET {

// A castable format has the bytes of the resource's element, which for BC is a block, and is not
// planar. These stand for all of them: one of each size that has the use on every adapter.
inline constexpr u8 color_casts[] = {dxgi("R8_UINT"), dxgi("R16_UINT"), dxgi("R32_UINT"),
                                     dxgi("R32G32_UINT"), dxgi("R32G32B32A32_UINT")};
inline constexpr u8 depth_casts[] = {dxgi("D16_UNORM"), dxgi("D32_FLOAT")};

// UNKNOWN where there is none. `color_casts` are for RT and UAV, and `depth_casts` for DS.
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
