#include <d3d12.h>

#include <cstdio>
#include <d3dfootprint_d3d12.hpp>

int main() {
  const d3dfp::OfflineDevice device;  // was: ID3D12Device* device
  const D3D12_RESOURCE_DESC desc{
      D3D12_RESOURCE_DIMENSION_TEXTURE2D, 0, 1920, 1080, 1, 3, DXGI_FORMAT_BC7_UNORM, {1, 0}};
  D3D12_PLACED_SUBRESOURCE_FOOTPRINT mips[3];
  UINT64 total_bytes;
  device->GetCopyableFootprints(&desc, 0, 3, 0, mips, nullptr, nullptr, &total_bytes);
  std::printf("mip 2 is %u high, of %llu bytes in all\n", mips[2].Footprint.Height,
              static_cast<unsigned long long>(total_bytes));
}
