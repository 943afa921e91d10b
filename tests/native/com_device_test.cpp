// Calls the ID3D12Device of d3dfootprint_com.hpp through ComPtr. With DIRECTX_HEADERS it uses
// Microsoft's DirectX-Headers and their d3dx12.h, and otherwise the compiler's own d3d12.h.
// clang-format off
#ifndef _WIN32
#include <wsl/winadapter.h>
#endif
#ifdef DIRECTX_HEADERS
#include <directx/d3dx12.h>
#include <dxguids/dxguids.h>
#else
#include <d3d12.h>
#endif
#include <wrl/client.h>
// clang-format on

#include <d3dfootprint_com.hpp>
#include <initializer_list>

#include "check.h"

namespace {

using Microsoft::WRL::ComPtr;

// Calls a method that returns a struct. Under MinGW it takes a pointer to its result instead.
#ifdef __MINGW32__
#define CALL(Result, device, method, ...)                         \
  [&] {                                                           \
    Result result;                                                \
    return *(device)->method(&result __VA_OPT__(, ) __VA_ARGS__); \
  }()
#else
#define CALL(Result, device, method, ...) (device)->method(__VA_ARGS__)
#endif

D3D12_RESOURCE_ALLOCATION_INFO allocation(const ComPtr<ID3D12Device>& device, UINT count,
                                          const D3D12_RESOURCE_DESC* descs) {
  return CALL(D3D12_RESOURCE_ALLOCATION_INFO, device, GetResourceAllocationInfo, 0, count, descs);
}

D3D12_RESOURCE_DESC texture(DXGI_FORMAT format, UINT16 mips) {
  D3D12_RESOURCE_DESC desc{};
  desc.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE2D;
  desc.Width = 1920;
  desc.Height = 1080;
  desc.DepthOrArraySize = 1;
  desc.MipLevels = mips;
  desc.Format = format;
  desc.SampleDesc.Count = 1;
  return desc;
}

D3D12_RESOURCE_DESC buffer(UINT64 bytes) {
  D3D12_RESOURCE_DESC desc = texture(DXGI_FORMAT_UNKNOWN, 1);
  desc.Dimension = D3D12_RESOURCE_DIMENSION_BUFFER;
  desc.Width = bytes;
  desc.Height = 1;
  desc.Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR;
  return desc;
}

d3dfp_device settings_at(uint32_t feature_level) {
  d3dfp_device settings;
  CHECK(d3dfp_device_init(&settings, sizeof settings, feature_level) == D3DFP_OK);
  return settings;
}

ComPtr<ID3D12Device> create(const d3dfp_device* settings) {
  ComPtr<ID3D12Device> device;
  CHECK(d3dfp::CreateDevice(settings, IID_PPV_ARGS(&device)) == S_OK);
  return device;
}

void test_creation_and_references() {
  ComPtr<ID3D12Device> device = create(nullptr);
  {
    ComPtr<IUnknown> unknown;
    ComPtr<ID3D12Object> object;
    ComPtr<ID3D12Device> again;
    CHECK(device.As(&unknown) == S_OK && unknown.As(&object) == S_OK && object.As(&again) == S_OK);
    CHECK(again.Get() == device.Get() && device.Get()->AddRef() == 5 &&
          again.Get()->Release() == 4);
  }
  void* other = &other;
  CHECK(device->QueryInterface(__uuidof(ID3D12Device1), &other) == E_NOINTERFACE && !other);
  CHECK(device->QueryInterface(__uuidof(IUnknown), nullptr) == E_POINTER);
  CHECK(device.Detach()->Release() == 0);

  other = &other;
  CHECK(d3dfp::CreateDevice(nullptr, __uuidof(ID3D12Fence), &other) == E_NOINTERFACE && !other);
  CHECK(d3dfp::CreateDevice(nullptr, __uuidof(ID3D12Device), nullptr) == S_FALSE);
  d3dfp_device bad = settings_at(D3DFP_FEATURE_LEVEL_12_0);
  bad.tiled_tier = 9;
  other = &other;
  CHECK(d3dfp::CreateDevice(&bad, __uuidof(ID3D12Device), &other) == E_INVALIDARG && !other);
}

void test_footprints_follow_the_settings() {
  D3D12_RESOURCE_DESC desc = texture(DXGI_FORMAT_BC7_UNORM, 3);
  D3D12_PLACED_SUBRESOURCE_FOOTPRINT layouts[3];
  UINT rows[3];
  UINT64 sizes[3];
  UINT64 total = 0;
  create(nullptr)->GetCopyableFootprints(&desc, 0, 3, 512, layouts, rows, sizes, &total);
  CHECK(total == 2731392 && layouts[0].Offset == 512 && layouts[2].Footprint.Height == 272);
  CHECK(rows[2] == 68 && sizes[2] == 1920);

  desc.Height = 1081;
  create(nullptr)->GetCopyableFootprints(&desc, 0, 1, 0, nullptr, nullptr, nullptr, &total);
  CHECK(total == UINT64_MAX);
  d3dfp_device settings = settings_at(D3DFP_FEATURE_LEVEL_12_2);
  const ComPtr<ID3D12Device> newer = create(&settings);
  settings = {};  // the device has its own copy
  newer->GetCopyableFootprints(&desc, 0, 1, 0, nullptr, nullptr, nullptr, &total);
  CHECK(total == 271 * 7680);
}

void test_an_estimate_must_be_asked_for() {
  d3dfp_device settings = settings_at(D3DFP_FEATURE_LEVEL_12_0);
  settings.tight_alignment = 1;
  const ComPtr<ID3D12Device> exact = create(&settings);
  ComPtr<ID3D12Device> estimating;
  CHECK(d3dfp::CreateEstimatingDevice(&settings, IID_PPV_ARGS(&estimating)) == S_OK);

  D3D12_RESOURCE_DESC descs[] = {buffer(1), buffer(70000), texture(DXGI_FORMAT_BC7_UNORM, 3)};
  const D3D12_RESOURCE_ALLOCATION_INFO buffers = allocation(exact, 2, descs);
  CHECK(buffers.SizeInBytes == 3 * 65536 && buffers.Alignment == 65536);
  CHECK(allocation(exact, 3, descs).SizeInBytes == UINT64_MAX);
  const UINT64 estimate = allocation(estimating, 3, descs).SizeInBytes;
  CHECK(estimate != UINT64_MAX);
  CHECK(estimate == d3dfp::OfflineDevice().EstimateResourceAllocationInfo(0, 3, descs).SizeInBytes);

  descs[0].Flags = static_cast<D3D12_RESOURCE_FLAGS>(D3DFP_RESOURCE_FLAG_USE_TIGHT_ALIGNMENT);
  CHECK(allocation(exact, 1, descs).SizeInBytes == UINT64_MAX);
  CHECK(allocation(estimating, 1, descs).SizeInBytes < 65536);
}

void test_formats(ID3D12Device* device) {
  D3D12_FEATURE_DATA_FORMAT_INFO info{DXGI_FORMAT_NV12, 0};
  CHECK(device->CheckFeatureSupport(D3D12_FEATURE_FORMAT_INFO, &info, sizeof info) == S_OK);
  CHECK(info.PlaneCount == 2);
  CHECK(device->CheckFeatureSupport(D3D12_FEATURE_FORMAT_INFO, &info, 1) == E_INVALIDARG);
  CHECK(device->CheckFeatureSupport(D3D12_FEATURE_FORMAT_INFO, nullptr, 8) == E_INVALIDARG);
  info.Format = static_cast<DXGI_FORMAT>(120);
  CHECK(device->CheckFeatureSupport(D3D12_FEATURE_FORMAT_INFO, &info, sizeof info) == E_INVALIDARG);
  CHECK(info.PlaneCount == 0);

  // These use the SDK's names, so they also check our header's numbers.
  const auto has_support = [device](DXGI_FORMAT format, std::initializer_list<UINT> first,
                                    UINT second) {
    UINT expected = 0;
    for (const UINT bits : first) {
      expected |= bits;
    }
    D3D12_FEATURE_DATA_FORMAT_SUPPORT data;
    std::memset(&data, 0xFF, sizeof data);
    data.Format = format;
    const HRESULT result =
        device->CheckFeatureSupport(D3D12_FEATURE_FORMAT_SUPPORT, &data, sizeof data);
    return result == (expected == 0 ? E_FAIL : S_OK) && UINT(data.Support1) == expected &&
           UINT(data.Support2) == second;
  };
  const UINT line = D3D12_FORMAT_SUPPORT1_TEXTURE1D;
  const UINT flat = UINT(D3D12_FORMAT_SUPPORT1_TEXTURE2D) | UINT(D3D12_FORMAT_SUPPORT1_MIP);
  const UINT volume = D3D12_FORMAT_SUPPORT1_TEXTURE3D;
  const UINT target = D3D12_FORMAT_SUPPORT1_RENDER_TARGET;
  const UINT depth = D3D12_FORMAT_SUPPORT1_DEPTH_STENCIL;
  const UINT msaa = D3D12_FORMAT_SUPPORT1_MULTISAMPLE_RENDERTARGET;
  const UINT uav = D3D12_FORMAT_SUPPORT1_TYPED_UNORDERED_ACCESS_VIEW;
  const UINT display = D3D12_FORMAT_SUPPORT1_DISPLAY;
  const UINT tiled = D3D12_FORMAT_SUPPORT2_TILED;
  CHECK(has_support(DXGI_FORMAT_UNKNOWN, {D3D12_FORMAT_SUPPORT1_BUFFER}, tiled));
  CHECK(has_support(DXGI_FORMAT_BC7_UNORM, {flat, volume}, tiled));
  CHECK(has_support(DXGI_FORMAT_R32_FLOAT, {line, flat, volume, target, msaa, uav}, tiled));
  CHECK(has_support(DXGI_FORMAT_R32_TYPELESS, {line, flat, volume}, tiled));
  CHECK(has_support(DXGI_FORMAT_D32_FLOAT, {line, flat, depth, msaa}, tiled));
  CHECK(has_support(DXGI_FORMAT_R24_UNORM_X8_TYPELESS, {line, flat}, 0));
  CHECK(has_support(DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, {line, flat, volume, target, msaa, display},
                    tiled));
  CHECK(has_support(DXGI_FORMAT_R9G9B9E5_SHAREDEXP, {line, flat, volume}, tiled));
  CHECK(has_support(DXGI_FORMAT_P010, {}, 0));
  CHECK(has_support(DXGI_FORMAT_R1_UNORM, {}, 0));
}

// A loop that halves SampleCount until the call succeeds must find its own numbers there.
void test_a_refused_feature_keeps_its_inputs(ID3D12Device* device) {
  D3D12_FEATURE_DATA_MULTISAMPLE_QUALITY_LEVELS msaa{DXGI_FORMAT_R8_UNORM, 8,
                                                     D3D12_MULTISAMPLE_QUALITY_LEVELS_FLAG_NONE, 7};
  CHECK(device->CheckFeatureSupport(D3D12_FEATURE_MULTISAMPLE_QUALITY_LEVELS, &msaa, 4) ==
        E_NOTIMPL);
  CHECK(msaa.NumQualityLevels == 7);
  CHECK(device->CheckFeatureSupport(D3D12_FEATURE_MULTISAMPLE_QUALITY_LEVELS, &msaa, sizeof msaa) ==
        E_NOTIMPL);
  CHECK(msaa.Format == DXGI_FORMAT_R8_UNORM && msaa.SampleCount == 8 && msaa.NumQualityLevels == 0);

  const D3D_FEATURE_LEVEL asked = D3D_FEATURE_LEVEL_12_0;
  D3D12_FEATURE_DATA_FEATURE_LEVELS levels{1, &asked, asked};
  CHECK(device->CheckFeatureSupport(D3D12_FEATURE_FEATURE_LEVELS, &levels, sizeof levels) ==
        E_NOTIMPL);
  CHECK(levels.NumFeatureLevels == 1 && levels.pFeatureLevelsRequested == &asked);
  CHECK(levels.MaxSupportedFeatureLevel == 0);
}

void test_the_rest_fails_cleanly(ID3D12Device* device) {
  D3D12_FEATURE_DATA_D3D12_OPTIONS options;
  std::memset(&options, 0xFF, sizeof options);
  CHECK(device->CheckFeatureSupport(D3D12_FEATURE_D3D12_OPTIONS, &options, sizeof options) ==
        E_NOTIMPL);
  CHECK(options.TiledResourcesTier == 0 && options.MaxGPUVirtualAddressBitsPerResource == 0);

  const D3D12_HEAP_PROPERTIES heap =
      CALL(D3D12_HEAP_PROPERTIES, device, GetCustomHeapProperties, 0, D3D12_HEAP_TYPE_UPLOAD);
  const LUID adapter = CALL(LUID, device, GetAdapterLuid);
  CHECK(heap.Type == 0 && adapter.LowPart == 0);
  const D3D12_RESOURCE_DESC desc = buffer(1);
  void* object = &object;
  CHECK(device->CreateCommittedResource(&heap, D3D12_HEAP_FLAG_NONE, &desc,
                                        D3D12_RESOURCE_STATE_COMMON, nullptr,
                                        __uuidof(ID3D12Resource), &object) == E_NOTIMPL);
  CHECK(object == nullptr);
  CHECK(device->CreateFence(0, D3D12_FENCE_FLAG_NONE, __uuidof(ID3D12Fence), nullptr) == E_NOTIMPL);

  UINT tiles = 7;
  UINT count = 1;
  D3D12_TILE_SHAPE shape{7, 7, 7};
  D3D12_SUBRESOURCE_TILING tilings[2] = {{7, 7, 7, 7}, {7, 7, 7, 7}};
  device->GetResourceTiling(nullptr, &tiles, nullptr, &shape, &count, 0, tilings);
  CHECK(tiles == 0 && count == 0 && shape.DepthInTexels == 0);
  CHECK(tilings[0].WidthInTiles == 0 && tilings[1].WidthInTiles == 7);
}

}  // namespace

int main() {
  test_creation_and_references();
  test_footprints_follow_the_settings();
  test_an_estimate_must_be_asked_for();
  const ComPtr<ID3D12Device> device = create(nullptr);
  test_formats(device.Get());
  test_a_refused_feature_keeps_its_inputs(device.Get());
  test_the_rest_fails_cleanly(device.Get());
#ifdef DIRECTX_HEADERS
  CHECK(D3D12GetFormatPlaneCount(device.Get(), DXGI_FORMAT_D24_UNORM_S8_UINT) == 2);
  CHECK(CD3DX12_RESOURCE_DESC::Tex2D(DXGI_FORMAT_NV12, 64, 64, 3, 1).Subresources(device.Get()) ==
        6);
#endif
}
