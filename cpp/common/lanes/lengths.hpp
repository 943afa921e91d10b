// Cheap size arithmetic, built from shifts and masks. It works the same on one lane as on many.
#ifndef D3DFP_COMMON_LANES_LENGTHS_HPP
#define D3DFP_COMMON_LANES_LENGTHS_HPP

#include <bit>

namespace d3dfp::inline D3DFP_TARGET {

// The logarithm of a power of two: 4096 gives 12.
consteval int log2_of(u64 power_of_two) { return std::countr_zero(power_of_two); }

D3DFP_INLINE Truth has_one_bit(Word value) { return (value != 0) & ((value & (value - 1)) == 0); }

// 5 and 7 give 2, and 8 gives 3.
D3DFP_INLINE Word log2_down(Word value) { return bit_width(value) - 1; }

// 5 and 8 give 3, and 9 gives 4.
D3DFP_INLINE Word log2_up(Word value) { return bit_width(value - 1); }

// Rounds up to a multiple of a power of two. `slack` is that power minus 1: round_up(100, 63) is
// 128.
template <class Number>
D3DFP_INLINE Number round_up(Number value, Number slack) {
  return (value + slack) & ~slack;
}

// A power of two that lengths are rounded up to.
struct Grain {
  Word mask;  // the grain, negated: 4 is ...11100

  D3DFP_INLINE static Grain of_log2(Word log2) { return {Word(-1) << log2}; }

  D3DFP_INLINE Grain one_unless(Truth condition) const {
    return {mask | zero_unless(!condition, Word(-1))};
  }

  // 8 becomes 4, and 1 stays 1.
  D3DFP_INLINE Grain halved() const { return {mask >> 1}; }
  D3DFP_INLINE Grain clamped(Grain least, Grain most) const {
    return {(mask & least.mask) | most.mask};
  }
};

// A length from 0 to 32767, such as a width in texels or in blocks. Dividing it rounds up.
//
// Shifts and masks round down, so the length is stored negated, and rounding up then takes one
// instruction: 10 in blocks of 4 is -10 >> 2 = -3, and 10 rounded up to a multiple of 4 is -10 & -4
// = -12. The two signs cancel when lengths are multiplied into an area.
class Length {
 public:
  Length() = default;
  D3DFP_INLINE explicit Length(Word value) : negated_(-value) {}

  D3DFP_INLINE Word value() const { return -negated_; }
  D3DFP_INLINE Length in_blocks(Word block_log2) const { return of(negated_ >> block_log2); }
  D3DFP_INLINE Length rounded_up(Grain grain) const { return of(negated_ & grain.mask); }
  D3DFP_INLINE Length only_if(Truth condition) const {
    return of(zero_unless(condition, negated_));
  }

  // Rounded down, but never below 1: 5 becomes 2, and 1 stays 1.
  D3DFP_INLINE Length halved() const { return of(halve_up_below_zero(negated_)); }

  // One and a half times as long where the condition holds, rounded up: 5 becomes 8.
  D3DFP_INLINE Length half_again_if(Truth condition) const {
    return of(negated_ + (zero_unless(condition, negated_) >> 1));
  }

  D3DFP_INLINE friend Long operator*(Length a, Length b) {
    return wide_product(a.negated_, b.negated_);
  }
  D3DFP_INLINE friend Long operator*(Long area, Length depth) {
    return product(area, widen(depth.value()));
  }

 private:
  D3DFP_INLINE static Length of(Word negated) {
    Length length;
    length.negated_ = negated;
    return length;
  }

  Word negated_;
};

// A length that is known at compile time to be 1, and so costs nothing: a 1D or 2D texture's depth.
struct UnitLength {
  D3DFP_INLINE static Word value() { return 1; }
  D3DFP_INLINE UnitLength halved() const { return *this; }
  D3DFP_INLINE UnitLength in_blocks(Word /*block_log2*/) const { return *this; }
  D3DFP_INLINE UnitLength rounded_up(Grain /*grain*/) const { return *this; }
  D3DFP_INLINE friend Long operator*(Long area, UnitLength /*depth*/) { return area; }
};

// A table of five powers of two, each from 4 to 512, which every lane can index separately.
//
// Each is stored in three bits as its logarithm minus 2, so a look-up is a shift and a mask: {4, 8,
// 16, ...} is stored as ...010 001 000.
class PowersOfTwo {
 public:
  consteval PowersOfTwo(u32 a, u32 b, u32 c, u32 d, u32 e) {
    for (const u32 power : {e, d, c, b, a}) {
      packed_ = (packed_ << 3) | (std::countr_zero(power) - 2);
    }
  }

  D3DFP_INLINE Word log2_at(Word index) const { return ((Word(packed_) >> (index * 3)) & 7) + 2; }

 private:
  int packed_ = 0;
};

// table[index] for each lane. The index must be within the table.
template <class Table>
D3DFP_INLINE Word look_up(const Table& table, Word index) {
  return collect<Word>(
      [&](size_t lane) D3DFP_INLINED { return table[static_cast<size_t>(lane_of(index, lane))]; });
}

}  // namespace d3dfp::inline D3DFP_TARGET

#endif
