// ID3D12Device's size calls, with the SDK's own types and no device. Include your d3d12.h first.
// This header needs C++11, and adds nothing to the rules: it only calls d3dfootprint.h.
#ifndef D3DFOOTPRINT_D3D12_HPP
#define D3DFOOTPRINT_D3D12_HPP

#include "d3dfootprint.h"

#ifndef D3D12_TEXTURE_DATA_PITCH_ALIGNMENT
#error "Include d3d12.h before d3dfootprint_d3d12.hpp"
#endif

// Older SDKs lack these. A pointer to one can be declared all the same.
struct D3D12_RESOURCE_DESC1;
struct D3D12_RESOURCE_ALLOCATION_INFO1;

namespace d3dfp {

// The parameters and failure values are the device's own. A method is named Estimate where the
// answer for a texture is a driver's choice: never size a real heap by it. An invalid d3dfp_device
// makes every call fail.
class OfflineDevice {
 public:
  // What feature level 12_0 guarantees.
  OfflineDevice() noexcept : device_(), has_device_(false) {}
  explicit OfflineDevice(const d3dfp_device& device) noexcept
      : device_(device), has_device_(true) {}

  // So that `device->` still compiles where `device` was a pointer.
  const OfflineDevice* operator->() const noexcept { return this; }

  void GetCopyableFootprints(const D3D12_RESOURCE_DESC* desc, UINT first_subresource,
                             UINT num_subresources, UINT64 base_offset,
                             D3D12_PLACED_SUBRESOURCE_FOOTPRINT* layouts, UINT* num_rows,
                             UINT64* row_sizes, UINT64* total_bytes) const noexcept {
    footprints(view(desc, 1), first_subresource, num_subresources, base_offset, layouts, num_rows,
               row_sizes, total_bytes);
  }

  void GetCopyableFootprints1(const D3D12_RESOURCE_DESC1* desc, UINT first_subresource,
                              UINT num_subresources, UINT64 base_offset,
                              D3D12_PLACED_SUBRESOURCE_FOOTPRINT* layouts, UINT* num_rows,
                              UINT64* row_sizes, UINT64* total_bytes) const noexcept {
    footprints(view(desc, 1), first_subresource, num_subresources, base_offset, layouts, num_rows,
               row_sizes, total_bytes);
  }

  // Where D3DX12 and the device take a resource, these take a pointer to either kind of descriptor.
  template <class Desc>
  UINT64 GetRequiredIntermediateSize(const Desc* desc, UINT first_subresource,
                                     UINT num_subresources) const noexcept {
    UINT64 total_bytes = 0;
    footprints(view(desc, 1), first_subresource, num_subresources, 0, nullptr, nullptr, nullptr,
               &total_bytes);
    return total_bytes;
  }

  template <class Desc>
  void EstimateResourceTiling(const Desc* desc, UINT* tile_count, D3D12_PACKED_MIP_INFO* packed,
                              D3D12_TILE_SHAPE* shape, UINT* tiling_count, UINT first_subresource,
                              D3D12_SUBRESOURCE_TILING* tilings) const noexcept {
    const d3dfp_descs descs = view(desc, 1);
    d3dfp_options storage;
    d3dfp_estimate_tiling(&descs, options(storage), as<uint32_t>(tile_count),
                          as<d3dfp_packed_mip_info>(packed), as<d3dfp_tile_shape>(shape),
                          as<uint32_t>(tiling_count), first_subresource,
                          as<d3dfp_subresource_tiling>(tilings));
  }

  D3D12_RESOURCE_ALLOCATION_INFO EstimateResourceAllocationInfo(
      UINT /*visible_mask*/, UINT count, const D3D12_RESOURCE_DESC* descs) const noexcept {
    return allocation(view(descs, count), nullptr);
  }

  D3D12_RESOURCE_ALLOCATION_INFO EstimateResourceAllocationInfo1(
      UINT /*visible_mask*/, UINT count, const D3D12_RESOURCE_DESC* descs,
      D3D12_RESOURCE_ALLOCATION_INFO1* each) const noexcept {
    return allocation(view(descs, count), each);
  }

  D3D12_RESOURCE_ALLOCATION_INFO EstimateResourceAllocationInfo2(
      UINT /*visible_mask*/, UINT count, const D3D12_RESOURCE_DESC1* descs,
      D3D12_RESOURCE_ALLOCATION_INFO1* each) const noexcept {
    return allocation(view(descs, count), each);
  }

  // The only form that allows a resource which needs a castable format.
  D3D12_RESOURCE_ALLOCATION_INFO EstimateResourceAllocationInfo3(
      UINT /*visible_mask*/, UINT count, const D3D12_RESOURCE_DESC1* descs,
      const UINT32* castable_counts, const DXGI_FORMAT* const* castable_formats,
      D3D12_RESOURCE_ALLOCATION_INFO1* each) const noexcept {
    return allocation(view(descs, count), each, castable_counts, castable_formats);
  }

 protected:
  static d3dfp_descs view(const D3D12_RESOURCE_DESC* first, UINT count) noexcept {
    return {first, count, 0, sizeof(D3D12_RESOURCE_DESC)};
  }
  static d3dfp_descs view(const D3D12_RESOURCE_DESC1* first, UINT count) noexcept {
    return {first, count, 0, sizeof(d3dfp_desc)};
  }

  const d3dfp_options* options(d3dfp_options& storage) const noexcept {
    if (!has_device_) {
      return nullptr;
    }
    storage = {sizeof storage, 0, nullptr, &device_, 0};
    return &storage;
  }

 private:
  // The library writes these outputs with memcpy, so the two types never alias.
  template <class Ours, class Theirs>
  static Ours* as(Theirs* output) noexcept {
    static_assert(sizeof(Ours) == sizeof(Theirs), "d3d12.h has an unknown layout");
    return reinterpret_cast<Ours*>(output);
  }

  void footprints(const d3dfp_descs& descs, UINT first, UINT count, UINT64 base_offset,
                  D3D12_PLACED_SUBRESOURCE_FOOTPRINT* layouts, UINT* num_rows, UINT64* row_sizes,
                  UINT64* total_bytes) const noexcept {
    d3dfp_options storage;
    d3dfp_get_copyable_footprints(&descs, options(storage), first, count, base_offset,
                                  as<d3dfp_placed_footprint>(layouts), as<uint32_t>(num_rows),
                                  as<uint64_t>(row_sizes), as<uint64_t>(total_bytes));
  }

  D3D12_RESOURCE_ALLOCATION_INFO allocation(
      const d3dfp_descs& descs, D3D12_RESOURCE_ALLOCATION_INFO1* each,
      const UINT32* castable_counts = nullptr,
      const DXGI_FORMAT* const* castable_formats = nullptr) const noexcept {
    static_assert(sizeof(DXGI_FORMAT) == sizeof(uint32_t), "d3d12.h has an unknown layout");
    d3dfp_options storage;
    d3dfp_placed_allocation whole;
    d3dfp_estimate_allocation_info3(
        &descs, castable_counts, reinterpret_cast<const uint32_t* const*>(castable_formats),
        options(storage), reinterpret_cast<d3dfp_placed_allocation*>(each), &whole, nullptr);
    return {whole.size, whole.alignment};
  }

  d3dfp_device device_;
  bool has_device_;
};

}  // namespace d3dfp

#endif
