// The operations of scalar.hpp on vector registers. neon.hpp or x86.hpp supplies the instructions
// for a single register.
#pragma once

#include <array>
#include <concepts>
#include <cstring>
#include <type_traits>

#ifdef __aarch64__
#include "common/lanes/neon.hpp"
#else
#include "common/lanes/x86.hpp"
#endif

namespace d3dfp::inline D3DFP_TARGET {

// A Word is one register. A Long is two and a Wide is four, with their lanes in order.
inline constexpr size_t lane_count = sizeof(native::Register<i16>) / 2;

template <class Lane>
struct Vector {
  static constexpr size_t part_count = sizeof(Lane) / 2;
  native::Register<Lane> parts[part_count];

  Vector() = default;

  // NOLINTNEXTLINE(misc-explicit-constructor): formulas mix vectors with constants
  D3DFP_INLINE Vector(i64 constant) {
    for_each_index<part_count>(
        [&](size_t at) D3DFP_INLINED { parts[at] = native::splat(static_cast<Lane>(constant)); });
  }
};

using Word = Vector<i16>;
using Long = Vector<u32>;
using Wide = Vector<u64>;

// A function body that computes a `Result` one register at a time. `at` is the register's index.
#define D3DFP_BY_PARTS(Result, part)                                                               \
  {                                                                                                \
    Result result;                                                                                 \
    for_each_index<Result::part_count>([&](size_t at) D3DFP_INLINED { result.parts[at] = part; }); \
    return result;                                                                                 \
  }

#define D3DFP_BINARY(name, Number, operation)  \
  D3DFP_INLINE Number name(Number a, Number b) \
      D3DFP_BY_PARTS(Number, native::operation(a.parts[at], b.parts[at]))

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
// clang-format off
#define D3DFP_ARITHMETIC(Number, Lane)                                       \
  D3DFP_BINARY(operator+, Number, add<Lane>)                                 \
  D3DFP_BINARY(operator-, Number, subtract<Lane>)                            \
  D3DFP_BINARY(operator&, Number, bit_and)                                   \
  D3DFP_BINARY(operator|, Number, bit_or)                                    \
  D3DFP_BINARY(operator^, Number, bit_xor)                                   \
  D3DFP_INLINE Number operator<<(Number a, int count)                        \
      D3DFP_BY_PARTS(Number, native::shift_left<Lane>(a.parts[at], count))   \
  D3DFP_INLINE Number operator>>(Number a, int count)                        \
      D3DFP_BY_PARTS(Number, native::shift_right<Lane>(a.parts[at], count))  \
  D3DFP_INLINE Number operator-(Number a) { return Number(0) - a; }          \
  D3DFP_INLINE Number operator~(Number a) { return a ^ Number(-1); }         \
  D3DFP_INLINE void operator+=(Number& a, Number b) { a = a + b; }
// NOLINTEND(bugprone-macro-parentheses)

D3DFP_ARITHMETIC(Word, i16)
D3DFP_ARITHMETIC(Long, u32)
D3DFP_ARITHMETIC(Wide, u64)
D3DFP_BINARY(operator*, Word, multiply<i16>)
D3DFP_BINARY(product, Long, multiply<u32>)
D3DFP_BINARY(operator<<, Word, shift_words_left)
D3DFP_BINARY(operator>>, Word, shift_words_right)
D3DFP_BINARY(operator<<, Long, shift_longs_left)
D3DFP_BINARY(min, Word, minimum)
D3DFP_BINARY(max, Word, maximum)
D3DFP_BINARY(add_half_up, Long, add_half_up)
D3DFP_BINARY(equal_mask, Word, equal)
D3DFP_BINARY(greater_mask, Word, greater)
D3DFP_BINARY(greater_mask, Long, greater_longs)

D3DFP_INLINE Word bit_width(Word a) D3DFP_BY_PARTS(Word, native::bit_width(a.parts[0]))
D3DFP_INLINE Word count_ones(Word a) D3DFP_BY_PARTS(Word, native::count_ones(a.parts[0]))
D3DFP_INLINE Word halve_up(Word a)  D3DFP_BY_PARTS(Word, native::halve_up(a.parts[0]))
D3DFP_INLINE Word saturated(Word a) D3DFP_BY_PARTS(Word, native::saturated(a.parts[0]))
D3DFP_INLINE Word halve_up_below_zero(Word a) { return min(halve_up(a), -1); }
D3DFP_INLINE int largest_lane(Word a) { return native::largest_lane(a.parts[0]); }

D3DFP_INLINE Long join_words(Word low, Word high) D3DFP_BY_PARTS(Long, native::join_words(low.parts[0], high.parts[0], at))
D3DFP_INLINE Wide join_longs(Long low, Long high) D3DFP_BY_PARTS(Wide, native::join_longs(low.parts[at / 2], high.parts[at / 2], at % 2))
D3DFP_INLINE Long wide_product(Word a, Word b)    D3DFP_BY_PARTS(Long, native::product_of_words(a.parts[0], b.parts[0], at))
D3DFP_INLINE Wide wide_product(Long a, Long b)    D3DFP_BY_PARTS(Wide, native::product_of_longs(a.parts[at / 2], b.parts[at / 2], at % 2))
D3DFP_INLINE Word narrow(Long a)                  D3DFP_BY_PARTS(Word, native::narrow_longs(a.parts[0], a.parts[1]))
D3DFP_INLINE Long narrow(Wide a)                  D3DFP_BY_PARTS(Long, native::narrow_wides(a.parts[2 * at], a.parts[(2 * at) + 1]))
D3DFP_INLINE Long widen(Word a) { return join_words(a, 0); }
D3DFP_INLINE Wide widen(Long a) { return join_longs(a, 0); }

// Each lane is all ones or all zeros.
struct Truth {
  Word mask;

  Truth() = default;
  D3DFP_INLINE explicit Truth(Word lanes) : mask(lanes) {}
  // NOLINTNEXTLINE(misc-explicit-constructor): rules mix truths with the device's switches
  D3DFP_INLINE Truth(bool constant) : mask(-i64{constant}) {}
};

D3DFP_INLINE bool any(Truth a) { return native::any(a.mask.parts[0]); }
D3DFP_INLINE Truth operator&(Truth a, Truth b)  { return Truth(a.mask & b.mask); }
D3DFP_INLINE Truth operator|(Truth a, Truth b)  { return Truth(a.mask | b.mask); }
D3DFP_INLINE Truth operator!=(Truth a, Truth b) { return Truth(a.mask ^ b.mask); }
D3DFP_INLINE Truth operator!(Truth a)           { return Truth(~a.mask); }
D3DFP_INLINE Truth operator==(Word a, Word b)   { return Truth(equal_mask(a, b)); }
D3DFP_INLINE Truth operator!=(Word a, Word b)   { return !(a == b); }
D3DFP_INLINE Truth operator>(Word a, Word b)    { return Truth(greater_mask(a, b)); }
D3DFP_INLINE Truth operator<(Word a, Word b)    { return b > a; }
D3DFP_INLINE Truth operator<=(Word a, Word b)   { return !(a > b); }
D3DFP_INLINE Truth operator>=(Word a, Word b)   { return !(b > a); }
D3DFP_INLINE Truth operator>(Long a, Long b)    { return Truth(narrow(greater_mask(a, b))); }
D3DFP_INLINE Truth operator>(Wide a, Wide b)    { return Truth(-narrow(narrow((b - a) >> 63))); }
// clang-format on

D3DFP_INLINE Word zero_unless(Truth condition, Word value) { return value & condition.mask; }
D3DFP_INLINE Long zero_unless(Truth condition, Long value) {
  return value & join_words(condition.mask, condition.mask);
}
D3DFP_INLINE Wide zero_unless(Truth condition, Wide value) {
  const Long mask = join_words(condition.mask, condition.mask);
  return value & join_longs(mask, mask);
}

template <class Lane>
D3DFP_INLINE Vector<Lane> select(Truth condition, Vector<Lane> yes, Vector<Lane> no) {
  return no ^ zero_unless(condition, yes ^ no);
}

D3DFP_INLINE Word saturated(Word low, Word high) { return saturated(low | (high != 0).mask); }

template <class Lane>
D3DFP_INLINE Lane lane_of(Vector<Lane> number, size_t lane) {
  Lane values[lane_count];
  std::memcpy(values, &number, sizeof values);
  return values[lane];
}

template <class Lane>
D3DFP_INLINE auto stored_lane(const Vector<Lane>& number, size_t lane) {
  std::make_unsigned_t<Lane> value;
  std::memcpy(&value, reinterpret_cast<const std::byte*>(&number) + (lane * sizeof value),
              sizeof value);
  return value;
}

D3DFP_INLINE bool stored_lane(const Truth& truth, size_t lane) {
  return (stored_lane(truth.mask, lane) & 1U) != 0;
}

D3DFP_INLINE bool lane_of(Truth truth, size_t lane) { return (lane_of(truth.mask, lane) & 1) != 0; }

template <class Number, class ValueOf>
D3DFP_INLINE Number collect(ValueOf value_of) {
  using Lane = decltype(lane_of(Number(), 0));
  Lane values[lane_count];
  for_each_index<lane_count>(
      [&](size_t lane) D3DFP_INLINED { values[lane] = static_cast<Lane>(value_of(lane)); });
  Number number;
  std::memcpy(&number, values, sizeof number);
  return number;
}

D3DFP_INLINE Word load_lanes(const u16* values) {
  Word number;
  std::memcpy(&number, values, sizeof number);
  return number;
}

template <class Cell, class Lane>
D3DFP_INLINE void store_lanes(std::byte* cells, Vector<Lane> number) {
  if constexpr (sizeof(Lane) < sizeof(Cell)) {
    store_lanes<Cell>(cells, widen(number));
  } else {
    static_assert(sizeof(Lane) == sizeof(Cell));
    for_each_index<Vector<Lane>::part_count>([&](size_t at) D3DFP_INLINED {
      std::memcpy(cells + (at * sizeof(Word)), &number.parts[at], sizeof(Word));
    });
  }
}

template <std::same_as<bool> Cell>
D3DFP_INLINE void store_lanes(std::byte* cells, Truth truth) {
  const native::Register<i16> bytes = native::low_bytes((truth.mask & 1).parts[0]);
  std::memcpy(cells, &bytes, lane_count);
}

// Turns eight rows of eight fields into eight fields of eight rows, by interleaving pairs of
// registers three times: aaaa and bbbb become abab and abab, and so on. The compiler drops the
// steps for fields that nobody reads.
template <class RowAt>
D3DFP_INLINE std::array<Word, 8> transposed(RowAt row_at) {
  std::array<Word, 8> rows;
  for_each_index<8>([&](size_t at) D3DFP_INLINED { rows[at].parts[0] = row_at(at); });
  for_each_index<3>([&](size_t /*step*/) D3DFP_INLINED {
    std::array<Word, 8> next;
    for_each_index<8>([&](size_t at) D3DFP_INLINED {
      next[at].parts[0] =
          native::interleave(rows[at / 2].parts[0], rows[(at / 2) + 4].parts[0], at % 2);
    });
    rows = next;
  });
  return rows;
}

template <class AddressOf>
D3DFP_INLINE std::array<Word, 8> load_words(AddressOf address_of) {
  return transposed([&](size_t lane) D3DFP_INLINED { return native::load(address_of, lane, 0); });
}

template <class AddressOf>
D3DFP_INLINE std::array<Word, 8> load_saturated(AddressOf address_of, size_t gap_bytes) {
  std::array<Word, 8> fields = transposed([&](size_t lane) D3DFP_INLINED {
    return native::pack(native::load(address_of, lane, 0),
                        native::load(address_of, lane, gap_bytes));
  });
  for_each_index<8>([&](size_t at) D3DFP_INLINED { fields[at] = saturated(fields[at]); });
  return fields;
}

template <class AddressOf>
D3DFP_INLINE void store_pair(AddressOf address_of, Wide a, Wide b) {
  for_each_index<Wide::part_count>([&](size_t at) D3DFP_INLINED {
    native::store_pairs(address_of, at * lane_count / Wide::part_count, a.parts[at], b.parts[at]);
  });
}

#undef D3DFP_ARITHMETIC
#undef D3DFP_BINARY
#undef D3DFP_BY_PARTS

}  // namespace d3dfp::inline D3DFP_TARGET
