// Our footprints against a real Direct3D 12 device: Debian's vkd3d, on a software Vulkan driver.
#define INITGUID
#include <vkd3d/vkd3d_utils.h>

#include <algorithm>
#include <cinttypes>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "check.h"
#include "random_descs.hpp"

namespace {

ID3D12Device* device;

template <class Interface>
void** out(Interface*& pointer) {
  return reinterpret_cast<void**>(&pointer);
}

std::vector<d3dfp_footprint> our_footprints(const D3D12_RESOURCE_DESC& desc, d3dfp_range range,
                                            int64_t& total_bytes) {
  const d3dfp_descs descs = D3DFP_DESCS(&desc, 1);
  std::vector<d3dfp_footprint> rows(static_cast<size_t>(range.num_subresources));
  int64_t starts[2];
  CHECK(d3dfp_copyable_footprints(&descs, &range, 1, nullptr, starts, nullptr, rows.data(),
                                  rows.size(), &total_bytes) == D3DFP_OK);
  return rows;
}

// Where vkd3d 1.2 is known not to answer as Windows does. Null where it should.
const char* known_gap(const D3D12_RESOURCE_DESC& desc, const d3dfp_summary& summary) {
  const auto format_in = [&desc](unsigned first, unsigned last) {
    return desc.Format >= first && desc.Format <= last;
  };
  if (format_in(19, 22) || format_in(44, 47)) {
    return "it gives depth-stencil formats one plane";
  }
  if (desc.Format >= 100 || format_in(67, 69) || format_in(85, 86) || desc.Format == 89) {
    return "it lacks the shared-exponent, 2x1, 16-bit BGR and XR formats, and those from 100 on";
  }
  if (summary.copyable_bytes >= int64_t{1} << 32) {
    return "its sizes wrap at 4 GiB";
  }
  return nullptr;
}

void compare_footprints() {
  Random random(2);
  std::map<std::string, int> counts;
  while (counts["compared"] < 100000) {
    const d3dfp_desc generated = random.plausible_desc();
    D3D12_RESOURCE_DESC desc;
    std::memcpy(&desc, &generated, sizeof desc);
    const d3dfp_descs descs = D3DFP_DESCS(&desc, 1);
    d3dfp_summary summary;
    if (d3dfp_analyze(&descs, nullptr, &summary) != D3DFP_OK || !summary.has_footprint) {
      continue;
    }
    if (const char* gap = known_gap(desc, summary)) {
      ++counts[std::string("left out, as ") + gap];
      continue;
    }
    const auto all = static_cast<uint32_t>(summary.subresource_count);
    const uint32_t first = random.below(2) == 0 ? 0 : random.below(all);
    const uint32_t count = 1 + random.below(all - first), base = random.below(5000);
    int64_t our_total = 0;
    const auto ours = our_footprints(desc, {first, count, base}, our_total);

    // Two more gaps, neither of which changes a footprint: it refuses 0 mips, and it judges
    // alignments by bytes, not tiles.
    desc.MipLevels = static_cast<UINT16>(summary.resolved_mip_levels);
    desc.Alignment = 0;
    std::vector<D3D12_PLACED_SUBRESOURCE_FOOTPRINT> theirs(count);
    std::vector<UINT> num_rows(count);
    std::vector<uint64_t> row_sizes(count);
    UINT64 total = 0;
    device->GetCopyableFootprints(&desc, first, count, base, theirs.data(), num_rows.data(),
                                  row_sizes.data(), &total);
    bool agrees = total == static_cast<UINT64>(our_total);
    for (size_t at = 0; at < count; ++at) {
      agrees = agrees &&
               std::memcmp(&ours[at], &theirs[at], offsetof(d3dfp_footprint, num_rows)) == 0 &&
               ours[at].num_rows == num_rows[at] && ours[at].row_size == row_sizes[at];
    }
    if (!agrees) {
      printf("differs: %s, %" PRIu64 "x%ux%u, subresources %u+%u\n",
             d3dfp_format_name(generated.format), generated.width, generated.height,
             generated.depth_or_array_size, first, count);
    }
    CHECK(agrees);
    ++counts["compared"];
  }
  for (const auto& [what, count] : counts) {
    printf("%d %s\n", count, what.c_str());
  }
}

ID3D12Resource* create(const D3D12_RESOURCE_DESC& desc, D3D12_HEAP_TYPE heap,
                       D3D12_RESOURCE_STATES state) {
  D3D12_HEAP_PROPERTIES properties{};
  properties.Type = heap;
  ID3D12Resource* resource = nullptr;
  CHECK(SUCCEEDED(device->CreateCommittedResource(&properties, D3D12_HEAP_FLAG_NONE, &desc, state,
                                                  nullptr, IID_ID3D12Resource, out(resource))));
  return resource;
}

struct MappedBuffer {
  MappedBuffer(UINT64 size, D3D12_HEAP_TYPE heap, D3D12_RESOURCE_STATES state)
      : resource(create({D3D12_RESOURCE_DIMENSION_BUFFER,
                         0,
                         size,
                         1,
                         1,
                         1,
                         DXGI_FORMAT_UNKNOWN,
                         {1, 0},
                         D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
                         D3D12_RESOURCE_FLAG_NONE},
                        heap, state)) {
    CHECK(SUCCEEDED(resource->Map(0, nullptr, out(bytes))));
  }
  ID3D12Resource* resource;
  char* bytes = nullptr;
};

template <class Record>
void run_on_gpu(Record record) {
  const D3D12_COMMAND_QUEUE_DESC direct{};
  ID3D12CommandQueue* queue = nullptr;
  ID3D12CommandAllocator* allocator = nullptr;
  ID3D12GraphicsCommandList* list = nullptr;
  ID3D12Fence* fence = nullptr;
  CHECK(SUCCEEDED(device->CreateCommandQueue(&direct, IID_ID3D12CommandQueue, out(queue))));
  CHECK(SUCCEEDED(
      device->CreateCommandAllocator(direct.Type, IID_ID3D12CommandAllocator, out(allocator))));
  CHECK(SUCCEEDED(device->CreateCommandList(0, direct.Type, allocator, nullptr,
                                            IID_ID3D12GraphicsCommandList, out(list))));
  CHECK(SUCCEEDED(device->CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_ID3D12Fence, out(fence))));
  record(*list);
  CHECK(SUCCEEDED(list->Close()));
  ID3D12CommandList* lists[] = {list};
  queue->ExecuteCommandLists(1, lists);
  CHECK(SUCCEEDED(queue->Signal(fence, 1)));
  while (fence->GetCompletedValue() < 1) {
    std::this_thread::yield();
  }
}

// Uploads by our layout, and reads back by another, so that an error cannot cancel itself.
void round_trip(const D3D12_RESOURCE_DESC& desc) {
  const d3dfp_descs descs = D3DFP_DESCS(&desc, 1);
  d3dfp_summary summary;
  CHECK(d3dfp_analyze(&descs, nullptr, &summary) == D3DFP_OK);
  int64_t total = 0;
  const auto ours = our_footprints(desc, {0, summary.subresource_count, 0}, total);
  std::vector<char> texels(static_cast<size_t>(summary.texel_bytes));
  Random random(3);
  std::generate(texels.begin(), texels.end(),
                [&random] { return static_cast<char>(random.bits()); });

  constexpr UINT wide_pitch = 2048, slot_bytes = 1U << 20U;
  const MappedBuffer upload(static_cast<UINT64>(total), D3D12_HEAP_TYPE_UPLOAD,
                            D3D12_RESOURCE_STATE_GENERIC_READ);
  const MappedBuffer readback(ours.size() * slot_bytes, D3D12_HEAP_TYPE_READBACK,
                              D3D12_RESOURCE_STATE_COPY_DEST);
  ID3D12Resource* texture = create(desc, D3D12_HEAP_TYPE_DEFAULT, D3D12_RESOURCE_STATE_COPY_DEST);
  CHECK(d3dfp_pack(&descs, 0, nullptr, texels.data(), texels.size(), upload.bytes,
                   static_cast<size_t>(total), nullptr) == D3DFP_OK);
  upload.resource->Unmap(0, nullptr);

  run_on_gpu([&](ID3D12GraphicsCommandList& list) {
    for (UINT index = 0; index < ours.size(); ++index) {
      D3D12_TEXTURE_COPY_LOCATION image{texture, D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX, {}};
      D3D12_TEXTURE_COPY_LOCATION buffer{
          upload.resource, D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT, {}};
      image.SubresourceIndex = index;
      std::memcpy(&buffer.PlacedFootprint, &ours[index], offsetof(d3dfp_footprint, num_rows));
      list.CopyTextureRegion(&image, 0, 0, 0, &buffer, nullptr);

      D3D12_RESOURCE_BARRIER barrier{};
      barrier.Transition = {texture, index, D3D12_RESOURCE_STATE_COPY_DEST,
                            D3D12_RESOURCE_STATE_COPY_SOURCE};
      list.ResourceBarrier(1, &barrier);
      buffer.pResource = readback.resource;
      buffer.PlacedFootprint.Offset = UINT64{index} * slot_bytes;
      buffer.PlacedFootprint.Footprint.RowPitch = wide_pitch;
      list.CopyTextureRegion(&buffer, 0, 0, 0, &image, nullptr);
    }
  });

  std::vector<char> returned;
  for (size_t index = 0; index < ours.size(); ++index) {
    for (size_t row = 0; row < size_t{ours[index].num_rows} * ours[index].depth; ++row) {
      const char* start = readback.bytes + (index * slot_bytes) + (row * wide_pitch);
      returned.insert(returned.end(), start, start + ours[index].row_size);
    }
  }
  CHECK(returned == texels);
  printf("%zu bytes of %s came back whole\n", texels.size(), d3dfp_format_name(desc.Format));
}

}  // namespace

int main() {
  CHECK(
      SUCCEEDED(D3D12CreateDevice(nullptr, D3D_FEATURE_LEVEL_11_0, IID_ID3D12Device, out(device))));
  compare_footprints();
  round_trip({D3D12_RESOURCE_DIMENSION_TEXTURE2D,
              0,
              100,
              60,
              3,
              7,
              DXGI_FORMAT_BC3_UNORM,
              {1, 0},
              {},
              {}});
  round_trip({D3D12_RESOURCE_DIMENSION_TEXTURE3D,
              0,
              67,
              13,
              5,
              4,
              DXGI_FORMAT_R8G8B8A8_UNORM,
              {1, 0},
              {},
              {}});
}
