// What every layer of the core shares: integer names, rounding, and named values.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>

// Vectors stay in registers only if every small function on the way is inlined. D3DFP_INLINE goes
// before a function, and D3DFP_INLINED after a lambda's parameters.
#if defined(__GNUC__) && (defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__))
#define D3DFP_INLINED  // forced inlining would take minutes to compile here
#define D3DFP_INLINE inline
#define D3DFP_NOINLINE
#elif defined(__GNUC__) && !defined(__OPTIMIZE__) && \
    (defined(D3DFP_SINGLE_FILE) || !defined(__AVX2__))
// Without optimisation it would take gigabytes too. Only the separate AVX2 kernel keeps it, so that
// the linker never picks an AVX2 copy of a function that other files share.
#define D3DFP_INLINED
#define D3DFP_INLINE inline
#define D3DFP_NOINLINE
#elif defined(__GNUC__) || defined(__clang__)
#define D3DFP_INLINED __attribute__((always_inline))
#define D3DFP_INLINE D3DFP_INLINED inline
#define D3DFP_NOINLINE __attribute__((noinline))
#else
#define D3DFP_NOINLINE __declspec(noinline)
#define D3DFP_INLINED
#define D3DFP_INLINE __forceinline
#endif

namespace d3dfp {

using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using std::size_t;

// Results hold byte counts as int64, so that users can subtract them.
inline constexpr u64 max_result_bytes = std::numeric_limits<i64>::max();

constexpr u64 divide_up(u64 value, u64 divisor) { return (value + divisor - 1) / divisor; }

constexpr u64 align_up(u64 value, u64 power_of_two) {
  return (value + power_of_two - 1) & ~(power_of_two - 1);
}

constexpr bool is_power_of_two(u64 value) { return (value != 0) & ((value & (value - 1)) == 0); }

struct Named {
  const char* name;
  u32 value;
};

constexpr bool is_named(std::span<const Named> names, u32 value) {
  return std::ranges::find(names, value, &Named::value) != names.end();
}

}  // namespace d3dfp
