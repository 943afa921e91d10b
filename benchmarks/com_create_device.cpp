// D3D12CreateDevice for our ID3D12Device. Link this in place of vkd3d, and vkd3d_peer.cpp's loop
// makes the same virtual calls on our device.
#include <vkd3d/vkd3d_utils.h>

#include <d3dfootprint_com.hpp>

// In vkd3d, D3D12CreateDevice is a macro for this.
HRESULT WINAPI D3D12CreateDeviceVKD3D(IUnknown* /*adapter*/, D3D_FEATURE_LEVEL /*level*/, REFIID id,
                                      void** device, vkd3d_api_version /*version*/) {
  return d3dfp::CreateDevice(nullptr, id, device);
}
