// The back end for Arm64. It uses the vector operators of GCC and Clang, so the build chooses it
// only for those compilers. x86.hpp has the same functions.
#pragma once

#include <arm_neon.h>

#include <cstring>
#include <type_traits>

#include "common/integers.hpp"

namespace d3dfp::inline D3DFP_TARGET::native {

using Words = int16x8_t;
using Longs = uint32x4_t;
using Wides = uint64x2_t;

template <class Lane>
struct RegisterOf {
  using Type __attribute__((vector_size(16))) = Lane;
};
template <class Lane>
using Register = typename RegisterOf<Lane>::Type;

// Arithmetic is done on unsigned lanes, since a lane that nobody reads may overflow.
template <class Lane>
D3DFP_INLINE auto wrapping(Register<Lane> a) {
  return reinterpret_cast<Register<std::make_unsigned_t<Lane>>>(a);
}

#define D3DFP_WRAPPING(name, operation)                                                     \
  template <class Lane>                                                                     \
  D3DFP_INLINE Register<Lane> name(Register<Lane> a, Register<Lane> b) {                    \
    return reinterpret_cast<Register<Lane>>(wrapping<Lane>(a) operation wrapping<Lane>(b)); \
  }
D3DFP_WRAPPING(add, +)
D3DFP_WRAPPING(subtract, -)
D3DFP_WRAPPING(multiply, *)
#undef D3DFP_WRAPPING

// clang-format off
template <class Lane> D3DFP_INLINE Register<Lane> splat(Lane value) { return Register<Lane>{} + value; }
template <class Lane> D3DFP_INLINE Register<Lane> shift_left(Register<Lane> a, int count) { return reinterpret_cast<Register<Lane>>(wrapping<Lane>(a) << count); }
template <class Lane> D3DFP_INLINE Register<Lane> shift_right(Register<Lane> a, int count) { return a >> count; }
D3DFP_INLINE auto bit_and(auto a, auto b) { return a & b; }
D3DFP_INLINE auto bit_or(auto a, auto b) { return a | b; }
D3DFP_INLINE auto bit_xor(auto a, auto b) { return a ^ b; }
D3DFP_INLINE Words equal(Words a, Words b) { return a == b; }
D3DFP_INLINE Words greater(Words a, Words b) { return a > b; }
D3DFP_INLINE Longs greater_longs(Longs a, Longs b) { return vcgtq_u32(a, b); }
D3DFP_INLINE Words minimum(Words a, Words b) { return a < b ? a : b; }
D3DFP_INLINE Words maximum(Words a, Words b) { return a > b ? a : b; }
D3DFP_INLINE Words bit_width(Words a) { return 16 - vclzq_s16(a); }
D3DFP_INLINE Words count_ones(Words a) { return vpaddlq_s8(vcntq_s8(vreinterpretq_s8_s16(a))); }
D3DFP_INLINE Words saturated(Words a) { return vreinterpretq_s16_u16(vminq_u16(wrapping<i16>(a), vdupq_n_u16(32767))); }
D3DFP_INLINE Words shift_words_left(Words a, Words counts) { return vshlq_s16(a, counts); }
D3DFP_INLINE Words shift_words_right(Words a, Words counts) { return vshlq_s16(a, subtract<i16>(Words{}, counts)); }
D3DFP_INLINE Longs shift_longs_left(Longs a, Longs counts) { return vshlq_u32(a, vreinterpretq_s32_u32(counts)); }
D3DFP_INLINE Words halve_up(Words a) { return vrhaddq_s16(a, Words{}); }
D3DFP_INLINE Longs add_half_up(Longs sum, Longs a) { return vrsraq_n_u32(sum, a, 1); }
D3DFP_INLINE int largest_lane(Words a) { return vmaxvq_s16(a); }
D3DFP_INLINE bool any(Words a) { return reinterpret_cast<u64>(__builtin_convertvector(a, int8x8_t)) != 0; }
D3DFP_INLINE Words interleave(Words a, Words b, size_t half) { return half == 0 ? vzip1q_s16(a, b) : vzip2q_s16(a, b); }
D3DFP_INLINE Longs join_words(Words low, Words high, size_t half) { return vreinterpretq_u32_s16(interleave(low, high, half)); }
D3DFP_INLINE Wides join_longs(Longs low, Longs high, size_t half) { return vreinterpretq_u64_u32(half == 0 ? vzip1q_u32(low, high) : vzip2q_u32(low, high)); }
D3DFP_INLINE Words low_bytes(Words a) { return vreinterpretq_s16_s8(vuzp1q_s8(vreinterpretq_s8_s16(a), vreinterpretq_s8_s16(a))); }
D3DFP_INLINE Words narrow_longs(Longs a, Longs b) { return vuzp1q_s16(vreinterpretq_s16_u32(a), vreinterpretq_s16_u32(b)); }
D3DFP_INLINE Longs narrow_wides(Wides a, Wides b) { return vuzp1q_u32(vreinterpretq_u32_u64(a), vreinterpretq_u32_u64(b)); }
// clang-format on

D3DFP_INLINE Longs product_of_words(Words a, Words b, size_t half) {
  return vreinterpretq_u32_s32(half == 0 ? vmull_s16(vget_low_s16(a), vget_low_s16(b))
                                         : vmull_high_s16(a, b));
}

D3DFP_INLINE Wides product_of_longs(Longs a, Longs b, size_t half) {
  return half == 0 ? vmull_u32(vget_low_u32(a), vget_low_u32(b)) : vmull_high_u32(a, b);
}

// Narrows eight 32-bit numbers to 16 bits each. Any above 32767 gets its top bit set.
D3DFP_INLINE Words pack(Words a, Words b) {
  return vreinterpretq_s16_u16(
      vqmovn_high_u32(vqmovn_u32(vreinterpretq_u32_s16(a)), vreinterpretq_u32_s16(b)));
}

template <class AddressOf>
D3DFP_INLINE Words load(AddressOf address_of, size_t lane, size_t offset_bytes) {
  Words loaded;
  std::memcpy(&loaded, static_cast<const std::byte*>(address_of(lane)) + offset_bytes, 16);
  return loaded;
}

// For each 64-bit lane of the registers, stores a and then b at that lane's address. The first of
// those lanes is number `lane`.
template <class AddressOf>
D3DFP_INLINE void store_pairs(AddressOf address_of, size_t lane, Wides a, Wides b) {
  const Wides first = vzip1q_u64(a, b), second = vzip2q_u64(a, b);
  std::memcpy(address_of(lane), &first, 16);
  std::memcpy(address_of(lane + 1), &second, 16);
}

}  // namespace d3dfp::inline D3DFP_TARGET::native
