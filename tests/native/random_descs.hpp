// Seeded descriptors that are the same with every compiler and on every architecture.
#pragma once

#include <d3dfootprint.h>

#include <cstring>
#include <initializer_list>
#include <random>

class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t bits() { return engine_(); }
  uint32_t below(uint64_t limit) { return static_cast<uint32_t>(bits() % limit); }
  uint32_t pick(std::initializer_list<uint32_t> values) {
    return values.begin()[below(values.size())];
  }
  uint32_t mostly(uint32_t usual, std::initializer_list<uint32_t> others) {
    return below(8) != 0 ? usual : pick(others);
  }

  // Often a power of two, or next to one.
  uint32_t side(uint32_t max_bits) {
    const uint32_t power = 1U << below(max_bits + 1);
    return below(2) != 0 ? power + pick({0, 0, 0, 1, 4, ~0U}) : (below(power) | 3U) + 1;
  }

  d3dfp_desc plausible_desc() {
    d3dfp_desc desc{};
    desc.dimension = pick({1, 2, 3, 3, 3, 3, 4, 4});
    const bool is_buffer = desc.dimension == 1, is_volume = desc.dimension == 4;
    desc.width = side(is_volume ? 11 : 14);
    desc.width <<= is_buffer ? below(28) : 0;
    desc.height = desc.dimension < 3 ? 1 : side(is_volume ? 11 : 14);
    desc.depth_or_array_size = static_cast<uint16_t>(is_volume ? side(11) : mostly(1, {2, 6}));
    desc.sample_count = mostly(1, {2, 3, 4, 4, 8, 32});
    desc.mip_levels = static_cast<uint16_t>(
        is_buffer || desc.sample_count > 1 ? 1 : pick({0, 0, 1, 1, 2, 5, 9, 15}));
    desc.format = is_buffer ? 0 : mostly(below(116), {130, 131, 132, 189, 190, 191});
    desc.layout = is_buffer ? 1 : mostly(0, {1, 2, 3});
    desc.flags = mostly(desc.sample_count > 1 ? 1 : 0, {1, 2, 4, 10, 0x10, 0x20, 0x400});
    desc.alignment = mostly(0, {8, 4096, 65536, 4194304});
    desc.mip_region_width = desc.mip_region_height = pick({0, 4, 16});
    return desc;
  }

  // Sets a few of a record's 32-bit words to extremes, or to anything.
  template <class Record>
  void damage(Record& record, size_t usable_bytes = sizeof(Record)) {
    for (uint32_t left = pick({0, 0, 0, 0, 1, 1, 2, 30}); left > 0; --left) {
      const uint32_t any = below(uint64_t{1} << 32U);
      const uint32_t word =
          pick({0, 1, 0x7FFF, 0x8000, 0xFFFF, 0x10000, 0x7FFF7FFF, 0x80000000, ~0U, any, any});
      std::memcpy(reinterpret_cast<char*>(&record) + (size_t{4} * below(usable_bytes / 4)), &word,
                  4);
    }
  }

 private:
  std::mt19937_64 engine_;
};
