// A cooker written against ID3D12Device and d3dx12.h, which runs with no GPU. It writes the pixels
// of a DDS or KTX2 file in the layout of an upload buffer. docs/c-api.md shows how to build it.
#ifndef _WIN32
#include <wsl/winadapter.h>
#endif
// clang-format off
#include <directx/d3dx12.h>
#include <dxguids/dxguids.h>
#include <wrl/client.h>
// clang-format on

#include <cstdio>
#include <d3dfootprint_com.hpp>
#include <fstream>
#include <iterator>
#include <vector>

using Bytes = std::vector<char>;

// Nothing in this function knows that the device is not a real one. `images` locates each mip of
// each array slice in the file. Returns no bytes if the device refuses the descriptor.
Bytes cook(ID3D12Device* device, const CD3DX12_RESOURCE_DESC& desc, const Bytes& file,
           std::vector<d3dfp_image> images) {
  const UINT count = desc.Subresources(device);
  std::vector<D3D12_PLACED_SUBRESOURCE_FOOTPRINT> layouts(count);
  std::vector<UINT> num_rows(count);
  std::vector<UINT64> row_sizes(count);
  UINT64 total_bytes = 0;
  device->GetCopyableFootprints(&desc, 0, count, 0, layouts.data(), num_rows.data(),
                                row_sizes.data(), &total_bytes);
  if (total_bytes == UINT64_MAX) {
    return {};
  }

  Bytes upload(total_bytes);
  for (UINT index = 0; index < count; ++index) {
    const D3D12_SUBRESOURCE_FOOTPRINT& footprint = layouts[index].Footprint;
    d3dfp_image& image = images[index % images.size()];
    const D3D12_SUBRESOURCE_DATA from{&file[image.offset], image.row_pitch,
                                      image.row_pitch * num_rows[index]};
    const D3D12_MEMCPY_DEST to{&upload[layouts[index].Offset], footprint.RowPitch,
                               SIZE_T{footprint.RowPitch} * num_rows[index]};
    MemcpySubresource(&to, &from, row_sizes[index], num_rows[index], footprint.Depth);
    image.offset += from.SlicePitch * footprint.Depth;  // where its next plane starts, if any
  }
  return upload;
}

CD3DX12_RESOURCE_DESC stored_desc(const d3dfp_header& header) {
  const d3dfp_desc& desc = header.desc;
  return {static_cast<D3D12_RESOURCE_DIMENSION>(desc.dimension),
          0,
          desc.width,
          desc.height,
          desc.depth_or_array_size,
          static_cast<UINT16>(header.stored_mips),
          static_cast<DXGI_FORMAT>(desc.format),
          1,
          0,
          D3D12_TEXTURE_LAYOUT_UNKNOWN,
          D3D12_RESOURCE_FLAG_NONE};
}

int fail(const char* what, const char* why) {
  std::fprintf(stderr, "%s: %s\n", what, why);
  return 1;
}

int main(int argument_count, char** arguments) {
  if (argument_count != 3) {
    return fail("usage", "cooker TEXTURE OUTPUT");
  }
  const char* const input_path = arguments[1];
  const char* const output_path = arguments[2];

  Microsoft::WRL::ComPtr<ID3D12Device> device;
  // was: D3D12CreateDevice(nullptr, D3D_FEATURE_LEVEL_12_0, IID_PPV_ARGS(&device))
  if (FAILED(d3dfp::CreateDevice(nullptr, IID_PPV_ARGS(&device)))) {
    return fail("cooker", "there is no device");
  }

  std::ifstream input(input_path, std::ios::binary);
  if (!input) {
    return fail(input_path, "it cannot be opened");
  }
  const Bytes file(std::istreambuf_iterator<char>(input), {});
  d3dfp_header header;
  const d3dfp_status status =
      d3dfp_read_header(file.data(), file.size(), file.size(), &header, nullptr, 0);
  if (status != D3DFP_OK) {
    return fail(d3dfp_status_name(status), header.problem);
  }
  if (header.compression != D3DFP_COMPRESSION_NONE) {
    return fail(input_path, "this example does not undo supercompression");
  }
  std::vector<d3dfp_image> images(header.image_count);
  d3dfp_read_header(file.data(), file.size(), file.size(), &header, images.data(), images.size());

  const Bytes upload = cook(device.Get(), stored_desc(header), file, images);
  if (upload.empty()) {
    return fail(input_path, "the device refuses its descriptor");
  }
  std::ofstream output(output_path, std::ios::binary);
  if (!output.write(upload.data(), static_cast<std::streamsize>(upload.size())).flush()) {
    return fail(output_path, "it cannot be written");
  }
}
