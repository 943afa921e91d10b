// Compares our footprints with a Direct3D 12 device: Debian's vkd3d, on a software Vulkan driver.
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

// Returns the reason if vkd3d 1.2 is known to differ from Windows here, and otherwise null.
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

    // vkd3d differs in two more ways, neither of which changes a footprint: it refuses 0 mips,
    // and it decides on small alignments by counting bytes instead of tiles.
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

// The data of one CopyTextureRegion, in a staging buffer of its own.
struct Copy {
  std::vector<char> staging;
  D3D12_PLACED_SUBRESOURCE_FOOTPRINT placed;
  UINT subresource, left, top, front;
};

template <class Footprint>
D3D12_PLACED_SUBRESOURCE_FOOTPRINT as_placed(const Footprint& ours) {
  D3D12_PLACED_SUBRESOURCE_FOOTPRINT placed;
  std::memcpy(&placed, &ours, offsetof(d3dfp_footprint, num_rows));
  return placed;
}

// A texture of random texels, with the layout that the library gives it.
struct Texture {
  explicit Texture(const D3D12_RESOURCE_DESC& given) : desc(given) {
    d3dfp_summary summary;
    CHECK(d3dfp_analyze(&descs, nullptr, &summary) == D3DFP_OK);
    int64_t total = 0;
    footprints = our_footprints(desc, {0, summary.subresource_count, 0}, total);
    texels = noise(summary.texel_bytes);
    staging.resize(static_cast<size_t>(total));
    CHECK(d3dfp_pack(&descs, 0, nullptr, texels.data(), texels.size(), staging.data(),
                     staging.size(), nullptr) == D3DFP_OK);
  }

  std::vector<char> noise(int64_t size) {
    std::vector<char> bytes(static_cast<size_t>(size));
    std::generate(bytes.begin(), bytes.end(), [this] { return static_cast<char>(random.bits()); });
    return bytes;
  }

  d3dfp_region_footprint region(const d3dfp_box& box) const {
    d3dfp_region_footprint found;
    CHECK(d3dfp_region_footprints(&descs, &box, 1, nullptr, &found) == D3DFP_OK);
    return found;
  }

  D3D12_RESOURCE_DESC desc;
  const d3dfp_descs descs = D3DFP_DESCS(&desc, 1);
  Random random{3};
  std::vector<d3dfp_footprint> footprints;
  std::vector<char> texels, staging;
};

std::vector<Copy> copies_for_requests(const Texture& texture, int64_t max_bytes) {
  std::vector<d3dfp_upload_request> requests(1000);
  int64_t starts[2];
  CHECK(d3dfp_upload_requests(&texture.descs, &max_bytes, 1, nullptr, starts, nullptr,
                              requests.data(), requests.size()) == D3DFP_OK);
  requests.resize(static_cast<size_t>(starts[1]));
  std::vector<Copy> copies;
  for (const auto [first, count, top, bottom, front, back, total_bytes, offset] : requests) {
    CHECK(total_bytes <= max_bytes);
    const char* start = texture.staging.data() + offset;
    const d3dfp_box box{0,           0,          UINT(top),   UINT(bottom),
                        UINT(front), UINT(back), UINT(first), D3DFP_TO_RIGHT_EDGE};
    copies.push_back({{start, start + total_bytes},
                      as_placed(texture.region(box)),
                      box.subresource,
                      0,
                      box.top,
                      box.front});
    int64_t total = 0;
    const auto range = our_footprints(texture.desc, {first, count, 0}, total);
    for (UINT at = 1; at < range.size(); ++at) {
      copies.push_back(
          {copies.back().staging, as_placed(range[at]), box.subresource + at, 0, 0, 0});
    }
  }
  printf("%zu requests: ", requests.size());
  return copies;
}

// Makes new texels for a box of mip 0, and writes them into our copy of the texture too. `block` is
// the side of a block in texels.
Copy copy_for_box(Texture& texture, const d3dfp_box& box, UINT block) {
  const d3dfp_region_footprint region = texture.region(box);
  const Copy copy{
      texture.noise(region.total_bytes), as_placed(region), 0, UINT(box.left), box.top, box.front};
  const d3dfp_footprint& mip = texture.footprints[0];
  for (size_t row = 0; row < size_t{region.num_rows} * region.depth; ++row) {
    const size_t y = (box.top / block) + (row % region.num_rows),
                 z = box.front + (row / region.num_rows);
    std::memcpy(&texture.texels[(((z * mip.num_rows) + y) * mip.row_size) +
                                (box.left * mip.row_size / mip.width)],
                &copy.staging[row * region.row_pitch], region.row_size);
  }
  return copy;
}

// Reads back with a layout that the library did not compute, so that an error cannot cancel itself.
void check_round_trip(const Texture& texture, const std::vector<Copy>& copies) {
  constexpr UINT wide_pitch = 2048, slot_bytes = 1U << 20U;
  const std::vector<d3dfp_footprint>& ours = texture.footprints;
  const MappedBuffer readback(ours.size() * slot_bytes, D3D12_HEAP_TYPE_READBACK,
                              D3D12_RESOURCE_STATE_COPY_DEST);
  ID3D12Resource* resource =
      create(texture.desc, D3D12_HEAP_TYPE_DEFAULT, D3D12_RESOURCE_STATE_COPY_DEST);
  const auto image = [resource](UINT subresource) {
    D3D12_TEXTURE_COPY_LOCATION location{resource, D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX, {}};
    location.SubresourceIndex = subresource;
    return location;
  };
  for (const Copy& copy : copies) {
    const MappedBuffer upload(copy.staging.size(), D3D12_HEAP_TYPE_UPLOAD,
                              D3D12_RESOURCE_STATE_GENERIC_READ);
    std::memcpy(upload.bytes, copy.staging.data(), copy.staging.size());
    upload.resource->Unmap(0, nullptr);
    run_on_gpu([&](ID3D12GraphicsCommandList& list) {
      const D3D12_TEXTURE_COPY_LOCATION to = image(copy.subresource),
                                        from{upload.resource,
                                             D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT,
                                             {copy.placed}};
      list.CopyTextureRegion(&to, copy.left, copy.top, copy.front, &from, nullptr);
    });
  }
  run_on_gpu([&](ID3D12GraphicsCommandList& list) {
    for (UINT index = 0; index < ours.size(); ++index) {
      D3D12_RESOURCE_BARRIER barrier{};
      barrier.Transition = {resource, index, D3D12_RESOURCE_STATE_COPY_DEST,
                            D3D12_RESOURCE_STATE_COPY_SOURCE};
      list.ResourceBarrier(1, &barrier);
      D3D12_TEXTURE_COPY_LOCATION from = image(index), to{readback.resource,
                                                          D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT,
                                                          {as_placed(ours[index])}};
      to.PlacedFootprint.Offset = UINT64{index} * slot_bytes;
      to.PlacedFootprint.Footprint.RowPitch = wide_pitch;
      list.CopyTextureRegion(&to, 0, 0, 0, &from, nullptr);
    }
  });

  std::vector<char> returned;
  for (size_t index = 0; index < ours.size(); ++index) {
    for (size_t row = 0; row < size_t{ours[index].num_rows} * ours[index].depth; ++row) {
      const char* start = readback.bytes + (index * slot_bytes) + (row * wide_pitch);
      returned.insert(returned.end(), start, start + ours[index].row_size);
    }
  }
  CHECK(returned == texture.texels);
  printf("%zu bytes of %s came back whole\n", returned.size(),
         d3dfp_format_name(texture.desc.Format));
}

// Uploads a texture in one request, in depth slices and in rows, and each time updates a box of it.
void round_trips(const D3D12_RESOURCE_DESC& desc, const d3dfp_box& box, UINT block) {
  for (const int64_t max_bytes : {1 << 20, 14000, 1500}) {
    Texture texture(desc);
    std::vector<Copy> copies = copies_for_requests(texture, max_bytes);
    copies.push_back(copy_for_box(texture, box, block));
    check_round_trip(texture, copies);
  }
}

}  // namespace

int main() {
  CHECK(
      SUCCEEDED(D3D12CreateDevice(nullptr, D3D_FEATURE_LEVEL_11_0, IID_ID3D12Device, out(device))));
  compare_footprints();
  // clang-format off
  round_trips({D3D12_RESOURCE_DIMENSION_TEXTURE2D, 0, 100, 60, 3, 7, DXGI_FORMAT_BC3_UNORM, {1, 0}, {}, {}},
              {8, 92, 12, 40, 0, 1, 0, 0}, 4);
  round_trips({D3D12_RESOURCE_DIMENSION_TEXTURE3D, 0, 67, 13, 5, 4, DXGI_FORMAT_R8G8B8A8_UNORM, {1, 0}, {}, {}},
              {1, 66, 3, 10, 1, 4, 0, 0}, 1);
  // clang-format on
}
