// The lane operations for a single lane, in plain C++. Every number has 64 bits here, so no input
// is clamped and messages can quote exact values.
#pragma once

#include <array>
#include <bit>
#include <cstring>

#include "common/integers.hpp"

namespace d3dfp::inline D3DFP_TARGET {

inline constexpr size_t lane_count = 1;

using Word = i64;
using Long = i64;
using Wide = i64;
using Truth = bool;

D3DFP_INLINE bool any(Truth truth) { return truth; }
D3DFP_INLINE i64 select(Truth condition, i64 yes, i64 no) { return condition ? yes : no; }
D3DFP_INLINE i64 zero_unless(Truth condition, i64 value) { return condition ? value : 0; }
D3DFP_INLINE Word min(Word a, Word b) { return a < b ? a : b; }
D3DFP_INLINE Word max(Word a, Word b) { return a > b ? a : b; }
D3DFP_INLINE int largest_lane(Word value) { return static_cast<int>(value); }

// 5 has 3 bits, and 0 has none.
D3DFP_INLINE Word bit_width(Word value) {
  return static_cast<i64>(std::bit_width(static_cast<u64>(value)));
}

// 5 has two bits set. The value must not be negative.
D3DFP_INLINE Word count_ones(Word value) { return std::popcount(static_cast<u64>(value)); }

// 5 becomes 3, and -5 becomes -2.
D3DFP_INLINE i64 halve_up(i64 value) { return (value + 1) >> 1; }

// The same for a negative value, but -1 stays -1.
D3DFP_INLINE i64 halve_up_below_zero(i64 value) { return (value + (value != -1 ? 1 : 0)) >> 1; }

// sum + value / 2, rounded up: add_half_up(10, 5) is 13.
D3DFP_INLINE Long add_half_up(Long sum, Long value) { return sum + halve_up(value); }

// Converts a Word to a Long, or a Long to a Wide. The value must not be negative.
D3DFP_INLINE i64 widen(i64 value) { return value; }

// Multiplies into the next wider type: two Words give a Long, and two Longs give a Wide. The Words
// may both be negative.
D3DFP_INLINE i64 wide_product(i64 a, i64 b) {
  return static_cast<i64>(static_cast<u64>(a) * static_cast<u64>(b));
}

// Multiplies two Longs whose product fits a Long.
D3DFP_INLINE Long product(Long a, Long b) { return wide_product(a, b); }

// The opposite of `widen`. The value must fit the narrower type.
D3DFP_INLINE i64 narrow(i64 value) { return value; }

// Builds a number of twice the width from its low and high halves.
D3DFP_INLINE Long join_words(Word low, Word high) { return low | (high << 16); }
D3DFP_INLINE Wide join_longs(Long low, Long high) { return low | (high << 32); }

// `collect` builds a number from value_of(lane), and `lane_of` reads one lane. They work lane by
// lane and are slow, so use them only for rare cases, or where no vector instruction will do.
template <class Number, class ValueOf>
D3DFP_INLINE Number collect(ValueOf value_of) {
  return static_cast<i64>(value_of(0));
}
D3DFP_INLINE i64 lane_of(i64 number, size_t /*lane*/) { return number; }

// Like `lane_of`, for a number that is already in memory. It must not be negative.
D3DFP_INLINE i64 stored_lane(const i64& number, size_t /*lane*/) { return number; }

// Writes two 64-bit fields at address_of(lane).
template <class AddressOf>
D3DFP_INLINE void store_pair(AddressOf address_of, Wide a, Wide b) {
  const i64 pair[] = {a, b};
  std::memcpy(address_of(0), pair, sizeof pair);
}

// One value for each lane, from consecutive values. A vector reads one above 32767 as negative.
D3DFP_INLINE Word load_lanes(const u16* values) { return values[0]; }

// Writes the lanes as consecutive cells, which are at least as wide. None may be negative.
template <class Cell>
D3DFP_INLINE void store_lanes(std::byte* cells, i64 number) {
  const auto cell = static_cast<Cell>(number);
  std::memcpy(cells, &cell, sizeof cell);
}

// The eight 16-bit fields at address_of(lane).
template <class AddressOf>
D3DFP_INLINE std::array<Word, 8> load_words(AddressOf address_of) {
  u16 fields[8];
  std::memcpy(fields, address_of(0), sizeof fields);
  return {fields[0], fields[1], fields[2], fields[3], fields[4], fields[5], fields[6], fields[7]};
}

// Loads four 32-bit fields from address_of(lane), and four more from `gap_bytes` past that address.
// The vector versions of this and of both `saturated` functions clamp each result to 32767.
template <class AddressOf>
D3DFP_INLINE std::array<Word, 8> load_saturated(AddressOf address_of, size_t gap_bytes) {
  const auto field = [start = static_cast<const std::byte*>(address_of(0))](size_t offset) {
    u32 value = 0;
    std::memcpy(&value, start + offset, sizeof value);
    return Word{value};
  };
  return {field(0),
          field(4),
          field(8),
          field(12),
          field(gap_bytes),
          field(gap_bytes + 4),
          field(gap_bytes + 8),
          field(gap_bytes + 12)};
}

// Reads a field from `load_words` as an unsigned number.
D3DFP_INLINE Word saturated(Word field) { return field; }

// Joins the two halves of a 64-bit field. This version clamps below 2^63, so it stays positive.
D3DFP_INLINE Word saturated(Word low, Word high) { return low | (min(high, 0x7FFFFFFF) << 32); }

}  // namespace d3dfp::inline D3DFP_TARGET
