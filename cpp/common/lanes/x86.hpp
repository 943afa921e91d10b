// The back end for x86-64, in the intrinsics that every compiler has: AVX2 where the compiler is
// told to use it, and otherwise SSE2. neon.hpp has the same functions.
#pragma once

#include <immintrin.h>

#include <cstring>

#include "common/integers.hpp"

namespace d3dfp::inline D3DFP_TARGET::native {

// An AVX2 register is two SSE2 ones side by side, and most instructions differ only in name.
#ifdef __AVX2__
#define D3DFP_X86(name) _mm256_##name
#define D3DFP_X86_WHOLE(name) _mm256_##name##si256
using Bits = __m256i;
#else
#define D3DFP_X86(name) _mm_##name
#define D3DFP_X86_WHOLE(name) _mm_##name##si128
using Bits = __m128i;
#endif

template <class Lane>
using Register = Bits;

// The instruction for the width of `Lane`.
#define D3DFP_BY_WIDTH(name, ...)                             \
  (sizeof(Lane) == 2   ? D3DFP_X86(name##_epi16)(__VA_ARGS__) \
   : sizeof(Lane) == 4 ? D3DFP_X86(name##_epi32)(__VA_ARGS__) \
                       : D3DFP_X86(name##_epi64)(__VA_ARGS__))

// clang-format off
D3DFP_INLINE Bits splat(i16 value) { return D3DFP_X86(set1_epi16)(value); }
D3DFP_INLINE Bits splat(u32 value) { return D3DFP_X86(set1_epi32)(static_cast<i32>(value)); }
D3DFP_INLINE Bits splat(u64 value) { return D3DFP_X86(set1_epi64x)(static_cast<i64>(value)); }
template <class Lane> D3DFP_INLINE Bits add(Bits a, Bits b) { return D3DFP_BY_WIDTH(add, a, b); }
template <class Lane> D3DFP_INLINE Bits subtract(Bits a, Bits b) { return D3DFP_BY_WIDTH(sub, a, b); }
template <class Lane> D3DFP_INLINE Bits shift_left(Bits a, int count) { return D3DFP_BY_WIDTH(slli, a, count); }
D3DFP_INLINE Bits bit_and(Bits a, Bits b) { return D3DFP_X86_WHOLE(and_)(a, b); }
D3DFP_INLINE Bits bit_or(Bits a, Bits b) { return D3DFP_X86_WHOLE(or_)(a, b); }
D3DFP_INLINE Bits bit_xor(Bits a, Bits b) { return D3DFP_X86_WHOLE(xor_)(a, b); }
D3DFP_INLINE Bits equal(Bits a, Bits b) { return D3DFP_X86(cmpeq_epi16)(a, b); }
D3DFP_INLINE Bits greater(Bits a, Bits b) { return D3DFP_X86(cmpgt_epi16)(a, b); }
D3DFP_INLINE Bits minimum(Bits a, Bits b) { return D3DFP_X86(min_epi16)(a, b); }
D3DFP_INLINE Bits maximum(Bits a, Bits b) { return D3DFP_X86(max_epi16)(a, b); }
D3DFP_INLINE bool any(Bits a) { return D3DFP_X86(movemask_epi8)(a) != 0; }
// clang-format on

template <class Lane>
D3DFP_INLINE Bits shift_right(Bits a, int count) {
  return sizeof(Lane) == 2 ? D3DFP_X86(srai_epi16)(a, count) : D3DFP_BY_WIDTH(srli, a, count);
}

D3DFP_INLINE Bits halve_up(Bits a) { return shift_right<i16>(add<i16>(a, splat(i16{1})), 1); }

D3DFP_INLINE Bits add_half_up(Bits sum, Bits a) {
  return add<u32>(sum, subtract<u32>(a, shift_right<u32>(a, 1)));
}

D3DFP_INLINE Bits greater_longs(Bits a, Bits b) {
  const Bits top_bit = splat(u32{1} << 31U);
  return D3DFP_X86(cmpgt_epi32)(bit_xor(a, top_bit), bit_xor(b, top_bit));
}

D3DFP_INLINE Bits saturated(Bits a) {
  return bit_and(bit_or(a, shift_right<i16>(a, 15)), splat(i16{32767}));
}

// Interleaves the lower (half 0) or upper (half 1) Words of each 128 bits of a and b: a0 b0 a1 b1.
D3DFP_INLINE Bits interleave(Bits a, Bits b, size_t half) {
  return half == 0 ? D3DFP_X86(unpacklo_epi16)(a, b) : D3DFP_X86(unpackhi_epi16)(a, b);
}

// Narrows eight 32-bit numbers to 16 bits each. Any above 32767 becomes 32767, or negative.
D3DFP_INLINE Bits pack(Bits a, Bits b) { return D3DFP_X86(packs_epi32)(a, b); }

template <class AddressOf>
D3DFP_INLINE __m128i load_row(AddressOf address_of, size_t lane, size_t offset_bytes) {
  const std::byte* start = static_cast<const std::byte*>(address_of(lane)) + offset_bytes;
  return _mm_loadu_si128(reinterpret_cast<const __m128i*>(start));
}

#ifdef __AVX2__
// AVX2 widens and narrows within each 128 bits. Exchanging the middle quarters keeps lanes in
// order.
D3DFP_INLINE Bits in_order(Bits a) { return _mm256_permute4x64_epi64(a, 0xD8); }

D3DFP_INLINE __m128i larger_half(Bits a) {
  return _mm_max_epi16(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
}

D3DFP_INLINE Bits multiply_longs(Bits a, Bits b) { return _mm256_mullo_epi32(a, b); }

template <class AddressOf>
D3DFP_INLINE Bits load(AddressOf address_of, size_t lane, size_t offset_bytes) {
  return _mm256_inserti128_si256(_mm256_castsi128_si256(load_row(address_of, lane, offset_bytes)),
                                 load_row(address_of, lane + 8, offset_bytes), 1);
}
#else
D3DFP_INLINE Bits in_order(Bits a) { return a; }
D3DFP_INLINE __m128i larger_half(Bits a) { return a; }

D3DFP_INLINE Bits multiply_longs(Bits a, Bits b) {
  const Bits odd = _mm_mul_epu32(_mm_srli_epi64(a, 32), _mm_srli_epi64(b, 32));
  return bit_or(bit_and(_mm_mul_epu32(a, b), splat(u64{0xFFFFFFFF})), _mm_slli_epi64(odd, 32));
}

template <class AddressOf>
D3DFP_INLINE Bits load(AddressOf address_of, size_t lane, size_t offset_bytes) {
  return load_row(address_of, lane, offset_bytes);
}
#endif

template <class Lane>
D3DFP_INLINE Bits multiply(Bits a, Bits b) {
  return sizeof(Lane) == 2 ? D3DFP_X86(mullo_epi16)(a, b) : multiply_longs(a, b);
}

D3DFP_INLINE int largest_lane(Bits a) {
  __m128i largest = larger_half(a);
  largest = _mm_max_epi16(largest, _mm_srli_si128(largest, 8));
  largest = _mm_max_epi16(largest, _mm_srli_si128(largest, 4));
  largest = _mm_max_epi16(largest, _mm_srli_si128(largest, 2));
  return static_cast<i16>(_mm_cvtsi128_si32(largest));
}

// Joins each low part to its high part, for the lower (half 0) or upper (half 1) lanes.
D3DFP_INLINE Bits join_words(Bits low, Bits high, size_t half) {
  return interleave(in_order(low), in_order(high), half);
}

D3DFP_INLINE Bits join_longs(Bits low, Bits high, size_t half) {
  return half == 0 ? D3DFP_X86(unpacklo_epi32)(in_order(low), in_order(high))
                   : D3DFP_X86(unpackhi_epi32)(in_order(low), in_order(high));
}

D3DFP_INLINE Bits product_of_words(Bits a, Bits b, size_t half) {
  return join_words(multiply<i16>(a, b), D3DFP_X86(mulhi_epi16)(a, b), half);
}

D3DFP_INLINE Bits product_of_longs(Bits a, Bits b, size_t half) {
  return D3DFP_X86(mul_epu32)(join_longs(a, a, half), join_longs(b, b, half));
}

// Narrows Words below 256 to bytes, in the register's lower half.
D3DFP_INLINE Bits low_bytes(Bits a) { return in_order(D3DFP_X86(packus_epi16)(a, a)); }

D3DFP_INLINE Bits narrow_longs(Bits a, Bits b) {
  return in_order(pack(D3DFP_X86(srai_epi32)(shift_left<u32>(a, 16), 16),
                       D3DFP_X86(srai_epi32)(shift_left<u32>(b, 16), 16)));
}

D3DFP_INLINE Bits narrow_wides(Bits a, Bits b) {
  return in_order(D3DFP_X86(unpacklo_epi64)(D3DFP_X86(shuffle_epi32)(a, 0x08),
                                            D3DFP_X86(shuffle_epi32)(b, 0x08)));
}

// SSE2 and AVX2 cannot find a Word's bit width, or shift each Word by its own count. Converting to
// or from float does both, through the exponent: 8.0 has the exponent 127 + 3. Floats have 32 bits,
// so this applies a function to the even Words and then to the odd ones.
template <class OfLongs>
D3DFP_INLINE Bits through_longs(Bits a, OfLongs of_longs) {
  const Bits low_word = splat(u32{0xFFFF});
  return bit_or(bit_and(of_longs(bit_and(a, low_word)), low_word),
                shift_left<u32>(of_longs(shift_right<u32>(a, 16)), 16));
}

D3DFP_INLINE Bits powers_of_two(Bits exponents) {
  const Bits floats = shift_left<u32>(add<u32>(exponents, splat(u32{127})), 23);
#ifdef __AVX2__
  return _mm256_cvttps_epi32(_mm256_castsi256_ps(floats));
#else
  return _mm_cvttps_epi32(_mm_castsi128_ps(floats));
#endif
}

D3DFP_INLINE Bits bit_width(Bits a) {
  const Bits exponents = through_longs(a, [](Bits longs) {
    return shift_right<u32>(D3DFP_X86_WHOLE(castps_)(D3DFP_X86(cvtepi32_ps)(longs)), 23);
  });
  return D3DFP_X86(subs_epu16)(exponents, splat(i16{126}));
}

// Adds neighbouring bits, then pairs, then nibbles, then bytes.
D3DFP_INLINE Bits count_ones(Bits a) {
  const auto added = [](Bits sums, int bits, i16 mask) {
    return add<i16>(bit_and(sums, splat(mask)), bit_and(shift_right<i16>(sums, bits), splat(mask)));
  };
  return added(added(added(added(a, 1, 0x5555), 2, 0x3333), 4, 0x0F0F), 8, 0x00FF);
}

D3DFP_INLINE Bits shift_words_left(Bits a, Bits counts) {
  return multiply<i16>(a, through_longs(counts, powers_of_two));
}

D3DFP_INLINE Bits shift_longs_left(Bits a, Bits counts) {
  return multiply<u32>(a, powers_of_two(counts));
}

// a >> count is bits 14 to 29 of a x 2^(14 - count). A count of 15 makes that factor 0.
D3DFP_INLINE Bits shift_words_right(Bits a, Bits counts) {
  const Bits factor = through_longs(subtract<i16>(splat(i16{14}), counts), powers_of_two);
  return bit_or(shift_left<i16>(D3DFP_X86(mulhi_epi16)(a, factor), 2),
                D3DFP_X86(srli_epi16)(multiply<i16>(a, factor), 14));
}

// For each 64-bit lane of the registers, stores a and then b at that lane's address. The first of
// those lanes is number `lane`.
template <class AddressOf>
D3DFP_INLINE void store_pairs(AddressOf address_of, size_t lane, Bits a, Bits b) {
  const Bits pairs[] = {D3DFP_X86(unpacklo_epi64)(a, b), D3DFP_X86(unpackhi_epi64)(a, b)};
  const auto store = [&](size_t at, __m128i pair) {
    _mm_storeu_si128(static_cast<__m128i*>(address_of(lane + at)), pair);
  };
#ifdef __AVX2__
  store(0, _mm256_castsi256_si128(pairs[0]));
  store(1, _mm256_castsi256_si128(pairs[1]));
  store(2, _mm256_extracti128_si256(pairs[0], 1));
  store(3, _mm256_extracti128_si256(pairs[1], 1));
#else
  store(0, pairs[0]);
  store(1, pairs[1]);
#endif
}

#undef D3DFP_BY_WIDTH
#undef D3DFP_X86_WHOLE
#undef D3DFP_X86

}  // namespace d3dfp::inline D3DFP_TARGET::native
