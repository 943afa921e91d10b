// Calls OfflineDevice with the SDK's own types. With no argument it checks the device's contract.
// Given a file of questions, it prints the answers, which check_offline_device.py compares.
#ifdef _WIN32
#include <d3d12.h>
#else
#include <wsl/winadapter.h>
// The adapter must come first.
#include <directx/d3d12.h>
#endif

#include <d3dfootprint_d3d12.hpp>
#include <fstream>
#include <iostream>
#include <new>
#include <vector>

#include "check.h"
#include "random_descs.hpp"

static size_t allocation_count = 0;

// A Windows DLL keeps its own operator new, so there this sees only a static library's.
void* operator new(size_t bytes) {
  ++allocation_count;
  return malloc(bytes);
}
void operator delete(void* block) noexcept { free(block); }
void operator delete(void* block, size_t /*bytes*/) noexcept { free(block); }

namespace {

using Layout = D3D12_PLACED_SUBRESOURCE_FOOTPRINT;
constexpr UINT64 all_ones = ~UINT64{0};

D3D12_RESOURCE_DESC sdk_desc(const d3dfp_desc& ours) {
  D3D12_RESOURCE_DESC desc;
  std::memcpy(&desc, &ours, sizeof desc);
  return desc;
}

// MinGW's header does not define this struct.
const D3D12_RESOURCE_DESC1* as_desc1(const d3dfp_desc& desc) {
  return reinterpret_cast<const D3D12_RESOURCE_DESC1*>(&desc);
}

D3D12_RESOURCE_DESC texture(UINT side, UINT16 slices = 1) {
  return {D3D12_RESOURCE_DIMENSION_TEXTURE2D,
          0,
          side,
          side,
          slices,
          0,
          DXGI_FORMAT_R8G8B8A8_UNORM,
          {1, 0},
          D3D12_TEXTURE_LAYOUT_UNKNOWN,
          D3D12_RESOURCE_FLAG_NONE};
}

void test_null_outputs_and_failure_values(const d3dfp::OfflineDevice& device) {
  const D3D12_RESOURCE_DESC desc = texture(4);
  for (unsigned given = 0; given < 16; ++given) {
    for (const UINT first : {1U, 2U}) {  // the second range goes past the last mip
      Layout layouts[3] = {};
      UINT rows[3] = {};
      UINT64 sizes[3] = {}, total = 0;
      device->GetCopyableFootprints(&desc, first, 2, all_ones, given & 1 ? layouts : nullptr,
                                    given & 2 ? rows : nullptr, given & 4 ? sizes : nullptr,
                                    given & 8 ? &total : nullptr);
      const auto expected = [&](unsigned bit, UINT64 value) {
        return (given & bit) == 0 ? 0 : first == 1 ? value : all_ones;
      };
      CHECK(layouts[1].Offset == expected(1, 511) && total == expected(8, 516));
      CHECK(UINT(layouts[1].Footprint.Format) == UINT(expected(1, DXGI_FORMAT_R8G8B8A8_UNORM)));
      CHECK(rows[0] == UINT(expected(2, 2)) && sizes[0] == expected(4, 8));
      CHECK(layouts[2].Offset == 0 && rows[2] == 0 && sizes[2] == 0);
    }
  }
  CHECK(device.GetRequiredIntermediateSize(&desc, 0, 3) == 1540);
  CHECK(device.GetRequiredIntermediateSize(&desc, 0, 4) == all_ones);
  CHECK(device.GetRequiredIntermediateSize(&desc, 1, ~0U) == all_ones);
}

void test_allocations(const d3dfp::OfflineDevice& device) {
  D3D12_RESOURCE_DESC descs[2] = {texture(4), texture(256)};
  descs[0].Alignment = 4096;
  UINT64 each[2][3];  // D3D12_RESOURCE_ALLOCATION_INFO1, which MinGW's header lacks
  const auto whole = device.EstimateResourceAllocationInfo1(
      0, 2, descs, reinterpret_cast<D3D12_RESOURCE_ALLOCATION_INFO1*>(each));
  CHECK(each[0][0] == 0 && each[0][1] == 4096 && each[0][2] == 4096 && each[1][0] == 65536);
  CHECK(whole.SizeInBytes == 65536 + each[1][2] && whole.Alignment == 65536);
  const auto none = device.EstimateResourceAllocationInfo(0, 0, nullptr);
  CHECK(none.SizeInBytes == 0 && none.Alignment == 1);
  descs[1].Width = 0;
  const auto failed = device.EstimateResourceAllocationInfo(0, 2, descs);
  CHECK(failed.SizeInBytes == all_ones && failed.Alignment == 65536);
}

void test_castable_formats() {
  d3dfp_device settings;
  CHECK(d3dfp_device_init(&settings, sizeof settings, D3DFP_FEATURE_LEVEL_12_0) == D3DFP_OK);
  const d3dfp::OfflineDevice strict(settings);
  settings.relaxed_format_casting = 1;
  const d3dfp::OfflineDevice relaxed(settings);

  constexpr UINT target = 1, depth = 2, uav = 4;
  const struct {
    DXGI_FORMAT format;
    UINT flags;
    std::vector<DXGI_FORMAT> listed;
    bool is_allowed;
  } cases[] = {
      {DXGI_FORMAT_BC1_UNORM, 0, {}, true},
      {DXGI_FORMAT_BC1_UNORM, target, {}, false},
      {DXGI_FORMAT_BC1_UNORM, uav, {DXGI_FORMAT_R32G32_UINT}, true},
      {DXGI_FORMAT_BC1_UNORM, uav, {DXGI_FORMAT_BC4_UNORM}, false},
      {DXGI_FORMAT_BC1_UNORM, uav, {DXGI_FORMAT_BC4_UNORM, DXGI_FORMAT_R32G32_UINT}, true},
      {DXGI_FORMAT_BC1_UNORM, uav, {DXGI_FORMAT_R32G32_UINT, DXGI_FORMAT_R32_UINT}, false},
      {DXGI_FORMAT_R32G32_UINT, 0, {DXGI_FORMAT_BC1_UNORM}, false},
      {DXGI_FORMAT_R8G8B8A8_UINT, depth, {}, false},
      {DXGI_FORMAT_R8G8B8A8_UINT, depth, {DXGI_FORMAT_D32_FLOAT}, true},
      {DXGI_FORMAT_R8G8B8A8_UINT, depth, {DXGI_FORMAT_R16G16_UINT}, false},
      {DXGI_FORMAT_R8G8B8A8_UINT, depth, {DXGI_FORMAT_D24_UNORM_S8_UINT}, false},
      {DXGI_FORMAT_R8G8B8A8_UINT, depth, {DXGI_FORMAT_R32_UINT}, false},
      {DXGI_FORMAT_R8G8B8A8_UINT, depth, {DXGI_FORMAT_R32_UINT, DXGI_FORMAT_D32_FLOAT}, true},
      {DXGI_FORMAT_R32_FLOAT, depth, {DXGI_FORMAT_R32_UINT}, true},
      {DXGI_FORMAT_B8G8R8X8_UNORM, uav, {DXGI_FORMAT_R8G8B8A8_UNORM}, true},
      {DXGI_FORMAT_B8G8R8X8_UNORM, uav, {DXGI_FORMAT_R8G8B8A8_UNORM_SRGB}, false},
      {DXGI_FORMAT_B8G8R8X8_UNORM, uav, {DXGI_FORMAT_D32_FLOAT}, false},
      {DXGI_FORMAT_BC1_UNORM, target, {DXGI_FORMAT_R32G32_TYPELESS}, false},
      {DXGI_FORMAT_R8_UINT, 0, {DXGI_FORMAT_UNKNOWN}, false},
      {DXGI_FORMAT_R8_UINT, 0, {static_cast<DXGI_FORMAT>(120)}, false},
      {DXGI_FORMAT_UNKNOWN, uav, {DXGI_FORMAT_UNKNOWN}, true},
      {DXGI_FORMAT_UNKNOWN, 0, {DXGI_FORMAT_R8_UINT}, false},
  };
  for (const auto& [format, flags, listed, is_allowed] : cases) {
    const bool is_buffer = format == DXGI_FORMAT_UNKNOWN;
    d3dfp_desc descs[2] = {};
    for (d3dfp_desc& desc : descs) {
      desc.dimension = is_buffer ? D3DFP_DIMENSION_BUFFER : D3DFP_DIMENSION_TEXTURE2D;
      desc.layout = is_buffer ? D3DFP_LAYOUT_ROW_MAJOR : D3DFP_LAYOUT_UNKNOWN;
      desc.width = 64;
      desc.height = is_buffer ? 1 : 64;
      desc.depth_or_array_size = desc.mip_levels = 1;
      desc.sample_count = 1;
      desc.format = format;
    }
    descs[1].flags = flags;
    const UINT32 counts[] = {0, static_cast<UINT32>(listed.size())};
    const DXGI_FORMAT* const lists[] = {nullptr, listed.data()};
    const auto succeeds = [&](const d3dfp::OfflineDevice& device) {
      return device
                 .EstimateResourceAllocationInfo3(0, 2, as_desc1(descs[0]), counts, lists, nullptr)
                 .SizeInBytes != all_ones;
    };
    CHECK(succeeds(relaxed) == is_allowed);
    CHECK(succeeds(strict) == (is_allowed && listed.empty()));
    CHECK(relaxed.EstimateResourceAllocationInfo2(0, 2, as_desc1(descs[0]), nullptr).SizeInBytes ==
          strict.EstimateResourceAllocationInfo2(0, 2, as_desc1(descs[0]), nullptr).SizeInBytes);
  }
}

void test_tiling(const d3dfp::OfflineDevice& device) {
  D3D12_RESOURCE_DESC desc = texture(256);
  UINT tiles = 0, count = 12;
  D3D12_PACKED_MIP_INFO packed;
  D3D12_TILE_SHAPE shape;
  D3D12_SUBRESOURCE_TILING tilings[12] = {};
  device.EstimateResourceTiling(&desc, &tiles, &packed, &shape, &count, 1, tilings);
  CHECK(tiles == 6 && count == 8 && shape.WidthInTexels == 128 && packed.NumPackedMips == 7);
  CHECK(packed.StartTileIndexInOverallResource == 5 && packed.NumTilesForPackedMips == 1);
  CHECK(tilings[0].StartTileIndexInOverallResource == 4 && tilings[0].HeightInTiles == 1);
  CHECK(tilings[7].StartTileIndexInOverallResource == ~0U);
  CHECK(tilings[8].StartTileIndexInOverallResource == 0);
  device.EstimateResourceTiling(&desc, nullptr, nullptr, nullptr, &count, 20, tilings);
  CHECK(count == 0);
  device.EstimateResourceTiling(&desc, nullptr, nullptr, nullptr, nullptr, 0, nullptr);
  desc.Width = 0;
  device.EstimateResourceTiling(&desc, &tiles, &packed, &shape, nullptr, 0, nullptr);
  CHECK(tiles == 0 && packed.NumStandardMips == 0 && shape.DepthInTexels == 0);
}

// A batch goes through the vector kernels, and one descriptor does not.
void test_one_agrees_with_a_batch(const d3dfp::OfflineDevice& device) {
  Random random(5);
  std::vector<d3dfp_desc> descs(50000);
  for (d3dfp_desc& desc : descs) {
    desc = random.plausible_desc();
    random.damage(desc);
  }
  std::vector<d3dfp_summary> summaries(descs.size());
  const d3dfp_descs all = D3DFP_DESCS(descs.data(), descs.size());
  CHECK(d3dfp_analyze(&all, nullptr, summaries.data()) == D3DFP_BAD_ROWS);
  std::vector<Layout> layouts(1 << 17);
  const size_t allocations_before = allocation_count;
  for (size_t row = 0; row < descs.size(); ++row) {
    const d3dfp_summary& batch = summaries[row];
    const auto* desc = as_desc1(descs[row]);
    const auto count = UINT(batch.subresource_count);
    UINT64 total = 0;
    device.GetCopyableFootprints1(desc, 0, count, 0, layouts.data(), nullptr, nullptr, &total);
    CHECK(total == (batch.has_footprint ? UINT64(batch.copyable_bytes) : all_ones));
    CHECK(device.GetRequiredIntermediateSize(desc, 0, count) == total);
    CHECK(device.EstimateResourceAllocationInfo2(0, 1, desc, nullptr).SizeInBytes ==
          (batch.valid ? UINT64(batch.allocation_bytes) : all_ones));
    UINT tiles = 0;
    device.EstimateResourceTiling(desc, &tiles, nullptr, nullptr, nullptr, 0, nullptr);
    CHECK(tiles == UINT(batch.tile_count) || batch.tile_count > ~0U);
  }
  CHECK(allocation_count == allocations_before);
}

struct Question {
  d3dfp_desc desc;
  UINT64 first, count, base_offset, tiled_tier, tight_alignment;
};

void print_answer(const Question& asked) {
  d3dfp_device settings;
  CHECK(d3dfp_device_init(&settings, sizeof settings, D3DFP_FEATURE_LEVEL_12_0) == D3DFP_OK);
  settings.tiled_tier = UINT(asked.tiled_tier);
  settings.tight_alignment = asked.tight_alignment != 0;
  const d3dfp::OfflineDevice device(settings);
  const D3D12_RESOURCE_DESC desc = sdk_desc(asked.desc);

  std::vector<Layout> layouts(asked.count);
  std::vector<UINT> rows(asked.count);
  std::vector<UINT64> sizes(asked.count);
  UINT64 total = 0;
  device->GetCopyableFootprints(&desc, UINT(asked.first), UINT(asked.count), asked.base_offset,
                                layouts.data(), rows.data(), sizes.data(), &total);
  const auto heap = device.EstimateResourceAllocationInfo(0, 1, &desc);
  UINT tiles = 0;
  D3D12_PACKED_MIP_INFO packed;
  D3D12_TILE_SHAPE shape;
  device.EstimateResourceTiling(&desc, &tiles, &packed, &shape, nullptr, 0, nullptr);

  const auto print = [](auto... numbers) { ((std::cout << UINT64(numbers) << ' '), ...); };
  print(total, heap.SizeInBytes, heap.Alignment, tiles, packed.NumStandardMips,
        packed.NumPackedMips, shape.WidthInTexels, shape.HeightInTexels, shape.DepthInTexels);
  for (size_t at = 0; at < asked.count; ++at) {
    const auto& [format, width, height, depth, pitch] = layouts[at].Footprint;
    print(layouts[at].Offset, format, width, height, depth, pitch, rows[at], sizes[at]);
  }
  std::cout << '\n';
}

}  // namespace

int main(int argument_count, char** arguments) {
  if (argument_count > 1) {
    std::ios::sync_with_stdio(false);
    std::ifstream file(arguments[1], std::ios::binary);
    for (Question asked; file.read(reinterpret_cast<char*>(&asked), sizeof asked);) {
      print_answer(asked);
    }
    return 0;
  }
  const d3dfp::OfflineDevice device;
  test_null_outputs_and_failure_values(device);
  test_allocations(device);
  test_castable_formats();
  test_tiling(device);
  test_one_agrees_with_a_batch(device);
}
