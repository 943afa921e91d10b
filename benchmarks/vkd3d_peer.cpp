// The peer: ID3D12Device::GetCopyableFootprints on vkd3d, a real Direct3D 12 implementation,
// called in a native loop. Load it with ctypes. On Debian, with no GPU:
//
//   apt-get install libvkd3d-dev libvkd3d-utils1 libvulkan-dev mesa-vulkan-drivers
//   g++ -O2 -shared -fPIC -fpermissive -w -I/usr/include/vkd3d vkd3d_peer.cpp -lvkd3d-utils -o
//   peer.so
//
// vkd3d 1.2 needs mip_levels written out (not 0), and gives two-plane depth formats one plane.
// On every other row of both workloads its totals equal those of Microsoft's own helper.
//
// With OFFLINE defined, the same loop calls our OfflineDevice instead.
#define INITGUID
#include <vkd3d/vkd3d_utils.h>

#include <cstddef>
#include <cstdint>

constexpr std::size_t desc1_bytes = 64;

#ifdef OFFLINE
#include <d3dfootprint_d3d12.hpp>
static const d3dfp::OfflineDevice device;

extern "C" int peer_open() { return 0; }
#else
static ID3D12Device* device;

extern "C" int peer_open() {
  return D3D12CreateDevice(nullptr, D3D_FEATURE_LEVEL_11_0, IID_ID3D12Device,
                           reinterpret_cast<void**>(&device));
}
#endif

// With `layouts` null only the totals are computed.
extern "C" void peer_footprints(const char* descs, std::size_t count, const UINT* subresources,
                                D3D12_PLACED_SUBRESOURCE_FOOTPRINT* layouts, UINT* num_rows,
                                UINT64* row_sizes, UINT64* totals) {
  for (std::size_t i = 0; i < count; ++i) {
    const auto* desc = reinterpret_cast<const D3D12_RESOURCE_DESC*>(descs + i * desc1_bytes);
    device->GetCopyableFootprints(desc, 0, subresources[i], 0, layouts, num_rows, row_sizes,
                                  totals + i);
    if (layouts) {
      layouts += subresources[i];
      num_rows += subresources[i];
      row_sizes += subresources[i];
    }
  }
}
