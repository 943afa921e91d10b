// An ID3D12Device with no GPU, for code that only asks its device about sizes and formats. Include
// your d3d12.h first. This header needs C++11, and neither d3d12.lib nor dxguid.lib.
#ifndef D3DFOOTPRINT_COM_HPP
#define D3DFOOTPRINT_COM_HPP

#include <atomic>
#include <cstddef>
#include <cstring>
#include <new>

#include "d3dfootprint_d3d12.hpp"

namespace d3dfp {
namespace detail {

enum class Accuracy { only_exact, also_estimates };

// Only its count of references ever changes, so any thread may use it.
class ComDevice final : public ID3D12Device, private OfflineDevice {
 public:
  static HRESULT create(const d3dfp_device* settings, Accuracy accuracy, REFIID id,
                        void** object) noexcept {
    clear(object);
    const d3dfp_options given = {sizeof given, 0, nullptr, settings, 0};
    d3dfp_format_facts unused;
    if (d3dfp_format_info(D3DFP_FORMAT_UNKNOWN, &given, &unused) != D3DFP_OK) {
      return E_INVALIDARG;
    }
    if (!has_interface(id)) {
      return E_NOINTERFACE;
    }
    if (object == nullptr) {
      return S_FALSE;  // as D3D12CreateDevice says that it could have made one
    }
    const OfflineDevice offline = settings == nullptr ? OfflineDevice() : OfflineDevice(*settings);
    ID3D12Device* const device = new (std::nothrow) ComDevice(offline, accuracy);
    *object = device;
    return device == nullptr ? E_OUTOFMEMORY : S_OK;
  }

  // ---- IUnknown ----

  HRESULT STDMETHODCALLTYPE QueryInterface(REFIID id, void** object) noexcept override {
    if (object == nullptr) {
      return E_POINTER;
    }
    if (!has_interface(id)) {
      *object = nullptr;
      return E_NOINTERFACE;
    }
    *object = static_cast<ID3D12Device*>(this);
    AddRef();
    return S_OK;
  }

  ULONG STDMETHODCALLTYPE AddRef() noexcept override { return ++references_; }

  ULONG STDMETHODCALLTYPE Release() noexcept override {
    const ULONG left = --references_;
    if (left == 0) {
      delete this;
    }
    return left;
  }

  // ---- The calls that it answers ----

  void STDMETHODCALLTYPE GetCopyableFootprints(const D3D12_RESOURCE_DESC* desc,
                                               UINT first_subresource, UINT num_subresources,
                                               UINT64 base_offset,
                                               D3D12_PLACED_SUBRESOURCE_FOOTPRINT* layouts,
                                               UINT* num_rows, UINT64* row_sizes,
                                               UINT64* total_bytes) noexcept override {
    OfflineDevice::GetCopyableFootprints(desc, first_subresource, num_subresources, base_offset,
                                         layouts, num_rows, row_sizes, total_bytes);
  }

  HRESULT STDMETHODCALLTYPE CheckFeatureSupport(D3D12_FEATURE feature, void* data,
                                                UINT data_size) noexcept override {
    if (data == nullptr) {
      return E_INVALIDARG;
    }
    if (feature == D3D12_FEATURE_FORMAT_INFO) {
      using Data = D3D12_FEATURE_DATA_FORMAT_INFO;
      return data_size == sizeof(Data) ? format_info(*static_cast<Data*>(data)) : E_INVALIDARG;
    }
    if (feature == D3D12_FEATURE_FORMAT_SUPPORT) {
      using Data = D3D12_FEATURE_DATA_FORMAT_SUPPORT;
      return data_size == sizeof(Data) ? format_support(*static_cast<Data*>(data)) : E_INVALIDARG;
    }
    const size_t kept_bytes = input_bytes(feature);
    if (data_size > kept_bytes) {
      std::memset(static_cast<char*>(data) + kept_bytes, 0, data_size - kept_bytes);
    }
    return E_NOTIMPL;
  }

  UINT STDMETHODCALLTYPE GetNodeCount() noexcept override { return 1; }
  HRESULT STDMETHODCALLTYPE GetDeviceRemovedReason() noexcept override { return S_OK; }

  // ---- The calls that return a struct. Only the first has an answer. ----

// These headers give such a method a pointer to its result, to match MSVC's calling convention.
#if defined(WIDL_EXPLICIT_AGGREGATE_RETURNS) || (defined(_WIN32) && !defined(_MSC_VER))
  D3D12_RESOURCE_ALLOCATION_INFO* STDMETHODCALLTYPE
  GetResourceAllocationInfo(D3D12_RESOURCE_ALLOCATION_INFO* result, UINT, UINT count,
                            const D3D12_RESOURCE_DESC* descs) noexcept override {
    *result = allocation_info(count, descs);
    return result;
  }
  D3D12_HEAP_PROPERTIES* STDMETHODCALLTYPE
  GetCustomHeapProperties(D3D12_HEAP_PROPERTIES* result, UINT, D3D12_HEAP_TYPE) noexcept override {
    clear(result);
    return result;
  }
  LUID* STDMETHODCALLTYPE GetAdapterLuid(LUID* result) noexcept override {
    clear(result);
    return result;
  }
#else
  D3D12_RESOURCE_ALLOCATION_INFO STDMETHODCALLTYPE
  GetResourceAllocationInfo(UINT, UINT count, const D3D12_RESOURCE_DESC* descs) noexcept override {
    return allocation_info(count, descs);
  }
  D3D12_HEAP_PROPERTIES STDMETHODCALLTYPE
  GetCustomHeapProperties(UINT, D3D12_HEAP_TYPE) noexcept override {
    return {};
  }
  LUID STDMETHODCALLTYPE GetAdapterLuid() noexcept override { return {}; }
#endif

  // ---- All other calls fail or do nothing, and clear their outputs. ----

  HRESULT STDMETHODCALLTYPE CreateCommandQueue(const D3D12_COMMAND_QUEUE_DESC*, REFIID,
                                               void** object) noexcept override {
    return refuse(object);
  }
  HRESULT STDMETHODCALLTYPE CreateCommandAllocator(D3D12_COMMAND_LIST_TYPE, REFIID,
                                                   void** object) noexcept override {
    return refuse(object);
  }
  HRESULT STDMETHODCALLTYPE CreateGraphicsPipelineState(const D3D12_GRAPHICS_PIPELINE_STATE_DESC*,
                                                        REFIID, void** object) noexcept override {
    return refuse(object);
  }
  HRESULT STDMETHODCALLTYPE CreateComputePipelineState(const D3D12_COMPUTE_PIPELINE_STATE_DESC*,
                                                       REFIID, void** object) noexcept override {
    return refuse(object);
  }
  HRESULT STDMETHODCALLTYPE CreateCommandList(UINT, D3D12_COMMAND_LIST_TYPE,
                                              ID3D12CommandAllocator*, ID3D12PipelineState*, REFIID,
                                              void** object) noexcept override {
    return refuse(object);
  }
  HRESULT STDMETHODCALLTYPE CreateDescriptorHeap(const D3D12_DESCRIPTOR_HEAP_DESC*, REFIID,
                                                 void** object) noexcept override {
    return refuse(object);
  }
  HRESULT STDMETHODCALLTYPE CreateRootSignature(UINT, const void*, SIZE_T, REFIID,
                                                void** object) noexcept override {
    return refuse(object);
  }
  HRESULT STDMETHODCALLTYPE CreateCommittedResource(const D3D12_HEAP_PROPERTIES*, D3D12_HEAP_FLAGS,
                                                    const D3D12_RESOURCE_DESC*,
                                                    D3D12_RESOURCE_STATES, const D3D12_CLEAR_VALUE*,
                                                    REFIID, void** object) noexcept override {
    return refuse(object);
  }
  HRESULT STDMETHODCALLTYPE CreateHeap(const D3D12_HEAP_DESC*, REFIID,
                                       void** object) noexcept override {
    return refuse(object);
  }
  HRESULT STDMETHODCALLTYPE CreatePlacedResource(ID3D12Heap*, UINT64, const D3D12_RESOURCE_DESC*,
                                                 D3D12_RESOURCE_STATES, const D3D12_CLEAR_VALUE*,
                                                 REFIID, void** object) noexcept override {
    return refuse(object);
  }
  HRESULT STDMETHODCALLTYPE CreateReservedResource(const D3D12_RESOURCE_DESC*,
                                                   D3D12_RESOURCE_STATES, const D3D12_CLEAR_VALUE*,
                                                   REFIID, void** object) noexcept override {
    return refuse(object);
  }
  HRESULT STDMETHODCALLTYPE CreateFence(UINT64, D3D12_FENCE_FLAGS, REFIID,
                                        void** object) noexcept override {
    return refuse(object);
  }
  HRESULT STDMETHODCALLTYPE CreateQueryHeap(const D3D12_QUERY_HEAP_DESC*, REFIID,
                                            void** object) noexcept override {
    return refuse(object);
  }
  HRESULT STDMETHODCALLTYPE CreateCommandSignature(const D3D12_COMMAND_SIGNATURE_DESC*,
                                                   ID3D12RootSignature*, REFIID,
                                                   void** object) noexcept override {
    return refuse(object);
  }
  HRESULT STDMETHODCALLTYPE OpenSharedHandle(HANDLE, REFIID, void** object) noexcept override {
    return refuse(object);
  }
  HRESULT STDMETHODCALLTYPE CreateSharedHandle(ID3D12DeviceChild*, const SECURITY_ATTRIBUTES*,
                                               DWORD, const WCHAR*,
                                               HANDLE* handle) noexcept override {
    return refuse(handle);
  }
  HRESULT STDMETHODCALLTYPE OpenSharedHandleByName(const WCHAR*, DWORD,
                                                   HANDLE* handle) noexcept override {
    return refuse(handle);
  }
  HRESULT STDMETHODCALLTYPE GetPrivateData(REFGUID, UINT* data_size, void*) noexcept override {
    return refuse(data_size);
  }

  HRESULT STDMETHODCALLTYPE SetPrivateData(REFGUID, UINT, const void*) noexcept override {
    return E_NOTIMPL;
  }
  HRESULT STDMETHODCALLTYPE SetPrivateDataInterface(REFGUID, const IUnknown*) noexcept override {
    return E_NOTIMPL;
  }
  HRESULT STDMETHODCALLTYPE SetName(const WCHAR*) noexcept override { return E_NOTIMPL; }
  HRESULT STDMETHODCALLTYPE MakeResident(UINT, ID3D12Pageable* const*) noexcept override {
    return E_NOTIMPL;
  }
  HRESULT STDMETHODCALLTYPE Evict(UINT, ID3D12Pageable* const*) noexcept override {
    return E_NOTIMPL;
  }
  HRESULT STDMETHODCALLTYPE SetStablePowerState(BOOL) noexcept override { return E_NOTIMPL; }

  void STDMETHODCALLTYPE CreateConstantBufferView(const D3D12_CONSTANT_BUFFER_VIEW_DESC*,
                                                  D3D12_CPU_DESCRIPTOR_HANDLE) noexcept override {}
  void STDMETHODCALLTYPE CreateShaderResourceView(ID3D12Resource*,
                                                  const D3D12_SHADER_RESOURCE_VIEW_DESC*,
                                                  D3D12_CPU_DESCRIPTOR_HANDLE) noexcept override {}
  void STDMETHODCALLTYPE CreateUnorderedAccessView(ID3D12Resource*, ID3D12Resource*,
                                                   const D3D12_UNORDERED_ACCESS_VIEW_DESC*,
                                                   D3D12_CPU_DESCRIPTOR_HANDLE) noexcept override {}
  void STDMETHODCALLTYPE CreateRenderTargetView(ID3D12Resource*,
                                                const D3D12_RENDER_TARGET_VIEW_DESC*,
                                                D3D12_CPU_DESCRIPTOR_HANDLE) noexcept override {}
  void STDMETHODCALLTYPE CreateDepthStencilView(ID3D12Resource*,
                                                const D3D12_DEPTH_STENCIL_VIEW_DESC*,
                                                D3D12_CPU_DESCRIPTOR_HANDLE) noexcept override {}
  void STDMETHODCALLTYPE CreateSampler(const D3D12_SAMPLER_DESC*,
                                       D3D12_CPU_DESCRIPTOR_HANDLE) noexcept override {}
  void STDMETHODCALLTYPE CopyDescriptors(UINT, const D3D12_CPU_DESCRIPTOR_HANDLE*, const UINT*,
                                         UINT, const D3D12_CPU_DESCRIPTOR_HANDLE*, const UINT*,
                                         D3D12_DESCRIPTOR_HEAP_TYPE) noexcept override {}
  void STDMETHODCALLTYPE CopyDescriptorsSimple(UINT, D3D12_CPU_DESCRIPTOR_HANDLE,
                                               D3D12_CPU_DESCRIPTOR_HANDLE,
                                               D3D12_DESCRIPTOR_HEAP_TYPE) noexcept override {}

  UINT STDMETHODCALLTYPE
  GetDescriptorHandleIncrementSize(D3D12_DESCRIPTOR_HEAP_TYPE) noexcept override {
    return 0;
  }

  // It takes a resource, which this device cannot have made.
  void STDMETHODCALLTYPE GetResourceTiling(ID3D12Resource*, UINT* tile_count,
                                           D3D12_PACKED_MIP_INFO* packed, D3D12_TILE_SHAPE* shape,
                                           UINT* tiling_count, UINT,
                                           D3D12_SUBRESOURCE_TILING* tilings) noexcept override {
    if (tiling_count != nullptr && tilings != nullptr) {
      std::memset(tilings, 0, *tiling_count * sizeof *tilings);
    }
    clear(tile_count);
    clear(packed);
    clear(shape);
    clear(tiling_count);
  }

 private:
  ComDevice(const OfflineDevice& offline, Accuracy accuracy) noexcept
      : OfflineDevice(offline), accuracy_(accuracy), references_(1) {}

  // The numbers are written out, since each toolchain has its own way to look them up.
  static bool has_interface(REFIID id) noexcept {
    static const GUID known[] = {
        {0x00000000, 0x0000, 0x0000, {0xc0, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x46}},  // IUnknown
        {0xc4fec28f, 0x7966, 0x4e95, {0x9f, 0x94, 0xf4, 0x31, 0xcb, 0x56, 0xc3, 0xb8}},  // Object
        {0x189819f1, 0x1db6, 0x4b57, {0xbe, 0x54, 0x18, 0x21, 0x33, 0x9b, 0x85, 0xf7}},  // Device
    };
    for (const GUID& each : known) {
      if (std::memcmp(&each, &id, sizeof each) == 0) {
        return true;
      }
    }
    return false;
  }

  template <class Value>
  static void clear(Value* output) noexcept {
    if (output != nullptr) {
      *output = Value();
    }
  }

  template <class Value>
  static HRESULT refuse(Value* output) noexcept {
    clear(output);
    return E_NOTIMPL;
  }

  // These features' structs start with the caller's question, which it may ask again in a loop.
  static size_t input_bytes(D3D12_FEATURE feature) noexcept {
    if (feature == D3D12_FEATURE_FEATURE_LEVELS) {
      return offsetof(D3D12_FEATURE_DATA_FEATURE_LEVELS, MaxSupportedFeatureLevel);
    }
    if (feature == D3D12_FEATURE_MULTISAMPLE_QUALITY_LEVELS) {
      return offsetof(D3D12_FEATURE_DATA_MULTISAMPLE_QUALITY_LEVELS, NumQualityLevels);
    }
    return 0;
  }

  // Zeros if the number is not a format.
  d3dfp_format_facts facts_of(DXGI_FORMAT format) const noexcept {
    d3dfp_options storage;
    d3dfp_format_facts facts;
    d3dfp_format_info(static_cast<uint32_t>(format), options(storage), &facts);
    return facts;
  }

  HRESULT format_info(D3D12_FEATURE_DATA_FORMAT_INFO& data) const noexcept {
    data.PlaneCount = static_cast<UINT8>(facts_of(data.Format).planes);
    return data.PlaneCount != 0 ? S_OK : E_INVALIDARG;
  }

  HRESULT format_support(D3D12_FEATURE_DATA_FORMAT_SUPPORT& data) const noexcept {
    const d3dfp_format_facts facts = facts_of(data.Format);
    data.Support1 = static_cast<D3D12_FORMAT_SUPPORT1>(facts.support1);
    data.Support2 = static_cast<D3D12_FORMAT_SUPPORT2>(facts.support2);
    return facts.support1 != 0 ? S_OK : E_FAIL;
  }

  D3D12_RESOURCE_ALLOCATION_INFO allocation_info(UINT count,
                                                 const D3D12_RESOURCE_DESC* descs) const noexcept {
    const d3dfp_descs all = view(descs, count);
    d3dfp_options storage;
    d3dfp_placed_allocation whole;
    uint8_t is_exact = 0;
    d3dfp_estimate_allocation_info3(&all, nullptr, nullptr, options(storage), nullptr, &whole,
                                    &is_exact);
    if (is_exact == 0 && accuracy_ == Accuracy::only_exact) {
      return {UINT64_MAX, D3D12_DEFAULT_RESOURCE_PLACEMENT_ALIGNMENT};
    }
    return {whole.size, whole.alignment};
  }

  const Accuracy accuracy_;
  std::atomic<ULONG> references_;
};

}  // namespace detail

// Use this in place of D3D12CreateDevice. Null `settings` are what feature level 12_0 guarantees.
// The device gives only exact answers, so GetResourceAllocationInfo fails for a texture, and for a
// buffer with USE_TIGHT_ALIGNMENT.
inline HRESULT CreateDevice(const d3dfp_device* settings, REFIID id, void** device) noexcept {
  return detail::ComDevice::create(settings, detail::Accuracy::only_exact, id, device);
}

// The same, but GetResourceAllocationInfo gives an estimate for those. Never size a real heap by
// it.
inline HRESULT CreateEstimatingDevice(const d3dfp_device* settings, REFIID id,
                                      void** device) noexcept {
  return detail::ComDevice::create(settings, detail::Accuracy::also_estimates, id, device);
}

}  // namespace d3dfp

#endif
