// Asks this machine's Direct3D 12 driver for the heap size of each descriptor in a raw dump, and
// prints a CSV for `d3dfootprint measured`.
//
// Usage: measure DUMP RESOURCE_DESC|RESOURCE_DESC1 > sizes.csv
#define INITGUID
#ifdef _WIN32
#include <d3d12.h>
#else
#include <vkd3d_utils.h>
#endif

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>

namespace {

// A RESOURCE_DESC1 is a RESOURCE_DESC and then a mip region, which only feedback maps use.
constexpr std::streamsize desc_bytes = 56, desc1_bytes = 64;
static_assert(sizeof(D3D12_RESOURCE_DESC) == desc_bytes);

int fail(const std::string& message) {
  std::cerr << "measure: " << message << '\n';
  return 2;
}

// UINT64_MAX if the driver refuses the descriptor.
uint64_t heap_bytes(ID3D12Device* device, const D3D12_RESOURCE_DESC& desc) {
#ifdef _MSC_VER
  return device->GetResourceAllocationInfo(0, 1, &desc).SizeInBytes;
#else
  D3D12_RESOURCE_ALLOCATION_INFO info{};  // outside MSVC, the result is an out parameter
  return device->GetResourceAllocationInfo(&info, 0, 1, &desc)->SizeInBytes;
#endif
}

}  // namespace

int main(int count, char** arguments) {
  const std::string record = count == 3 ? arguments[2] : "";
  if (record != "RESOURCE_DESC" && record != "RESOURCE_DESC1") {
    return fail("usage: measure DUMP RESOURCE_DESC|RESOURCE_DESC1 > sizes.csv");
  }
  const std::string path = arguments[1];
  const std::streamsize record_bytes = record == "RESOURCE_DESC" ? desc_bytes : desc1_bytes;
  std::ifstream dump(path, std::ios::binary);
  std::error_code error;
  const uintmax_t dump_bytes = std::filesystem::file_size(path, error);
  if (!dump || error) {
    return fail("cannot read " + path);
  }
  if (dump_bytes % record_bytes != 0) {
    return fail(path + " is not a whole number of " + record + " records");
  }
  ID3D12Device* device = nullptr;
  if (FAILED(D3D12CreateDevice(nullptr, D3D_FEATURE_LEVEL_11_0, IID_ID3D12Device,
                               reinterpret_cast<void**>(&device)))) {
    return fail("this machine has no Direct3D 12 device");
  }

  std::cout << "dimension,alignment,width,height,depth_or_array_size,mip_levels,format,"
               "sample_count,sample_quality,layout,flags,measured_bytes\n";
  char bytes[desc1_bytes];
  for (size_t row = 0; dump.read(bytes, record_bytes); ++row) {
    D3D12_RESOURCE_DESC desc;
    std::memcpy(&desc, bytes, sizeof desc);
    const uint64_t size = heap_bytes(device, desc);
    if (size == UINT64_MAX || size == 0) {
      std::cerr << "measure: row " << row << " is left out because the driver refused it\n";
      continue;
    }
    std::cout << desc.Dimension << ',' << desc.Alignment << ',' << desc.Width << ',' << desc.Height
              << ',' << desc.DepthOrArraySize << ',' << desc.MipLevels << ',' << desc.Format << ','
              << desc.SampleDesc.Count << ',' << desc.SampleDesc.Quality << ',' << desc.Layout
              << ',' << desc.Flags << ',' << size << '\n';
  }
  device->Release();
  return std::cout.flush() ? 0 : fail("cannot write the table");
}
