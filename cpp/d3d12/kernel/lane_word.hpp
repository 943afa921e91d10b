// The number and truth types in which the lanes evaluate the rule table. Compilers vectorise 16-bit
// arithmetic reliably and logic on `bool` only sometimes, so these never make a `bool`.
#pragma once

#include "common/integers.hpp"

namespace d3dfp::lanes {

D3DFP_INLINE constexpr i16 narrow(i32 value) { return static_cast<i16>(value); }

// Unsigned, as compilers widen a signed negation to guard against overflow.
D3DFP_INLINE constexpr i16 negated(i16 value) {
  return static_cast<i16>(static_cast<u16>(0U - static_cast<u16>(value)));
}

// True where the sign bit is set.
class Truth {
 public:
  // NOLINTNEXTLINE(misc-explicit-constructor): rules mix these with constants
  D3DFP_INLINE constexpr Truth(bool value) : bits_(narrow(-i32{value})) {}
  D3DFP_INLINE static constexpr Truth if_negative(i32 value) { return Truth(narrow(value)); }

  // All ones or all zeros.
  [[nodiscard]] D3DFP_INLINE constexpr i16 mask() const { return narrow(bits_ >> 15); }

  D3DFP_INLINE constexpr Truth operator!() const { return if_negative(~bits_); }
  D3DFP_INLINE friend constexpr Truth operator&(Truth a, Truth b) {
    return if_negative(a.bits_ & b.bits_);
  }
  D3DFP_INLINE friend constexpr Truth operator|(Truth a, Truth b) {
    return if_negative(a.bits_ | b.bits_);
  }
  D3DFP_INLINE friend constexpr Truth operator!=(Truth a, Truth b) {
    return if_negative(a.bits_ ^ b.bits_);
  }

 private:
  D3DFP_INLINE explicit constexpr Truth(i16 bits) : bits_(bits) {}
  i16 bits_;
};

// A number from 0 to 32767, so that a difference's sign is a comparison.
class Word {
 public:
  static constexpr u32 max = 32767;

  // A larger limit is one that no word passes, as is `max`.
  // NOLINTNEXTLINE(misc-explicit-constructor): rules compare these with plain numbers
  D3DFP_INLINE constexpr Word(u64 limit) : value_(static_cast<i16>(limit < max ? limit : max)) {}
  D3DFP_INLINE static constexpr Word of(i32 value) {
    Word word(0);
    word.value_ = narrow(value);
    return word;
  }

  D3DFP_INLINE friend constexpr Truth operator>(Word a, Word b) {
    return Truth::if_negative(b.value_ - a.value_);
  }
  D3DFP_INLINE friend constexpr Truth operator==(Word a, Word b) {
    return Truth::if_negative((a.value_ ^ b.value_) - 1);
  }
  D3DFP_INLINE friend constexpr Truth operator!=(Word a, Word b) {
    return Truth::if_negative(negated(narrow(a.value_ ^ b.value_)));
  }
  D3DFP_INLINE friend constexpr Word operator-(Word a, Word b) { return of(a.value_ - b.value_); }
  D3DFP_INLINE friend constexpr Word operator|(Word a, Word b) { return of(a.value_ | b.value_); }
  D3DFP_INLINE friend constexpr Word operator&(Word a, Word b) { return of(a.value_ & b.value_); }
  D3DFP_INLINE friend constexpr Word operator&(Word a, u32 bits) {
    return of(a.value_ & static_cast<i32>(bits & max));
  }

 private:
  i16 value_;
};

}  // namespace d3dfp::lanes
