// Every instruction set and thread count must give the same bytes as the scalar reference, for
// plausible, boundary and random descriptors. Outputs are allocated to the exact size, so that a
// sanitizer sees any overrun.
//
// Usage: targets_test COUNT [DUMP OF RESOURCE_DESC1]. It prints a checksum, which must be the same
// on every architecture.
#include <cinttypes>
#include <fstream>
#include <string>
#include <vector>

#include "check.h"
#include "random_descs.hpp"

namespace {

class Checksum {
 public:
  template <class Value>
  void add(const std::vector<Value>& values) {
    const auto* bytes = reinterpret_cast<const char*>(values.data());
    const size_t size = values.size() * sizeof(Value);
    for (size_t at = 0; at < size; at += 8) {
      uint64_t word = 0;
      std::memcpy(&word, bytes + at, std::min<size_t>(8, size - at));
      add(word);
    }
  }
  void add(uint64_t word) {
    value_ = (value_ ^ word) * 0x9E3779B97F4A7C15;
    value_ ^= value_ >> 29U;
  }
  [[nodiscard]] uint64_t value() const { return value_; }

 private:
  uint64_t value_ = 1;
};

void check_ran(d3dfp_status status) { CHECK(status == D3DFP_OK || status == D3DFP_BAD_ROWS); }

template <class Row, class Call>
void add_ragged(Checksum& sum, size_t count, Call call) {
  std::vector<int64_t> starts(count + 1);
  std::vector<uint8_t> valid(count);
  check_ran(call(starts.data(), valid.data(), static_cast<Row*>(nullptr), 0));
  std::vector<Row> rows(static_cast<size_t>(starts.back()));
  check_ran(call(starts.data(), valid.data(), rows.data(), rows.size()));
  sum.add(starts);
  sum.add(valid);
  sum.add(rows);
}

uint64_t checksum_of(const d3dfp_descs& descs, const d3dfp_options& options) {
  Checksum sum;
  std::vector<d3dfp_summary> summaries(descs.count);
  d3dfp_device device = *options.device;
  d3dfp_options on_each_gpu = options;
  on_each_gpu.device = &device;
  for (device.gpu = D3DFP_GPU_NVIDIA; device.gpu <= D3DFP_GPU_INTEL_XE_HPG; ++device.gpu) {
    sum.add(static_cast<uint64_t>(d3dfp_analyze(&descs, &on_each_gpu, summaries.data())));
    sum.add(summaries);
  }

  size_t needed = 0;
  check_ran(d3dfp_validate(&descs, nullptr, &options, nullptr, 0, &needed));
  std::vector<d3dfp_finding> findings(needed);
  check_ran(d3dfp_validate(&descs, nullptr, &options, findings.data(), needed, &needed));
  for (const d3dfp_finding& finding : findings) {
    sum.add((static_cast<uint64_t>(finding.row) << 8U) | finding.rule);
  }

  std::vector<int64_t> numbers(descs.count);
  add_ragged<d3dfp_mip>(sum, descs.count,
                        [&](auto... out) { return d3dfp_mip_chains(&descs, &options, out...); });
  add_ragged<d3dfp_tiling>(sum, descs.count,
                           [&](auto... out) { return d3dfp_tilings(&descs, &options, out...); });
  for (const d3dfp_range range :
       {d3dfp_range{0, D3DFP_ALL_SUBRESOURCES, 0}, {0, 3, INT64_MAX - 99999}, {2, 1, 7}}) {
    add_ragged<d3dfp_footprint>(sum, descs.count, [&](auto... out) {
      return d3dfp_copyable_footprints(&descs, &range, 1, &options, out..., numbers.data());
    });
    sum.add(numbers);
  }
  d3dfp_allocation allocation{};
  check_ran(d3dfp_allocation_info(&descs, &options, numbers.data(), nullptr, &allocation));
  sum.add(numbers);

  std::vector<d3dfp_desc> dropped(descs.count);
  check_ran(d3dfp_drop_mips(&descs, 2, 100, &options, dropped.data(), nullptr));
  sum.add(dropped);
  return sum.value();
}

// These calls are the same code for every instruction set, so there is nothing to compare. They
// run so that the sanitizers can watch them.
void exercise_the_rest(const d3dfp_descs& descs, const d3dfp_options& options) {
  for (size_t row = 0; row < descs.count; row += 50) {
    size_t text_bytes = 0, data_bytes = 0, staging_bytes = 0;
    check_ran(d3dfp_explain(&descs, row, nullptr, &options, nullptr, 0, &text_bytes));
    check_ran(d3dfp_explain_alignment(&descs, row, &options, nullptr, 0, &text_bytes));
    check_ran(d3dfp_unpack(&descs, row, &options, nullptr, 0, nullptr, 0, &data_bytes));
    if (d3dfp_pack(&descs, row, &options, nullptr, 0, nullptr, 0, &staging_bytes) == D3DFP_OK &&
        staging_bytes < 99999) {
      std::vector<char> data(data_bytes, 'x'), staging(staging_bytes), again(data_bytes);
      CHECK(d3dfp_pack(&descs, row, &options, data.data(), data_bytes, staging.data(),
                       staging_bytes, nullptr) == D3DFP_OK);
      CHECK(d3dfp_unpack(&descs, row, &options, staging.data(), staging_bytes, again.data(),
                         data_bytes, nullptr) == D3DFP_OK);
      CHECK(again == data);
    }
  }
}

d3dfp_device device_for(size_t round) {
  d3dfp_device device;
  CHECK(d3dfp_device_init(&device, sizeof device, round % 4 == 1 ? 0xA000 : 0xC000) == D3DFP_OK);
  device.gpu = round % 3 == 0 ? D3DFP_GPU_NVIDIA : D3DFP_GPU_AMD_RDNA3;
  if (round % 4 >= 2) {
    device.tiled_tier = round % 4 == 2 ? 1 : 4;
    device.address_bits_per_process = 64;
    device.unaligned_block_textures = device.excess_mips = device.tight_alignment =
        device.tight_alignment_floor = device.standard_swizzle = device.large_msaa_64kb_alignment =
            1;
  }
  return device;
}

uint64_t compare_targets(const std::vector<d3dfp_desc>& records, size_t round) {
  const d3dfp_descs descs = D3DFP_DESCS(records.data(), records.size());
  const d3dfp_device device = device_for(round);
  const d3dfp_options reference{sizeof reference, 1, "reference", &device, 0};
  const uint64_t expected = checksum_of(descs, reference);
  for (uint32_t index = 0; std::string(d3dfp_target_name(index)) != "reference"; ++index) {
    const d3dfp_options options{sizeof options, 3 - index, d3dfp_target_name(index), &device, 0};
    CHECK(checksum_of(descs, options) == expected);
  }
  exercise_the_rest(descs, reference);
  return expected;
}

}  // namespace

int main(int count, char** arguments) {
  CHECK(count >= 2);
  constexpr size_t rows_a_round = 50001;
  Random random(1);
  Checksum all;
  for (size_t round = 0; round * rows_a_round < std::stoul(arguments[1]); ++round) {
    std::vector<d3dfp_desc> records(rows_a_round);
    for (d3dfp_desc& desc : records) {
      desc = random.plausible_desc();
      random.damage(desc);
    }
    all.add(compare_targets(records, round));
  }
  if (count > 2) {
    std::vector<d3dfp_desc> records;
    std::ifstream dump(arguments[2], std::ios::binary);
    for (d3dfp_desc desc; dump.read(reinterpret_cast<char*>(&desc), sizeof desc);) {
      records.push_back(desc);
    }
    CHECK(!records.empty());
    for (size_t round = 0; round < 4; ++round) {
      all.add(compare_targets(records, round));
    }
  }
  printf("%s %016" PRIx64 "\n", d3dfp_target_name(0), all.value());
}
