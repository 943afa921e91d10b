// D3D12CreateDevice for our ID3D12Device. Link this in place of vkd3d, and vkd3d_peer.cpp's loop
// makes the same virtual calls on our device.
#include <vkd3d/vkd3d_utils.h>

#include <d3dfootprint_com.hpp>

HRESULT WINAPI D3D12CreateDevice(IUnknown* /*adapter*/, D3D_FEATURE_LEVEL /*level*/, REFIID id,
                                 void** device) {
  return d3dfp::CreateDevice(nullptr, id, device);
}
