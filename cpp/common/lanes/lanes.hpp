// SIMD number types. Each holds one value for each of several rows, and a row's slot is its "lane".
// This folder knows nothing of Direct3D. docs/kernel.md is the introduction.
//
// A formula is written once on these types, as if for one row. The build compiles it for each
// target (instruction set) in a separate namespace, so the linker cannot mix up their functions.
//
//   Word   a signed number that fits 16 bits    Long   an unsigned one that fits 32
//   Truth  the result of a comparison           Wide   one that fits 63
//
// Lanes cannot branch separately, so combine conditions with & and |, and choose between values
// with `select`. `if (any(condition))` skips work that no lane needs.
//
// Without D3DFP_VECTORS there is one lane, and the types are plain i64 and bool. That is the
// `reference` target, and also what code that handles one resource at a time gets. scalar.hpp
// defines every operation in its plainest form, so read that first.
#pragma once

#include "common/integers.hpp"

#ifndef D3DFP_TARGET
#define D3DFP_TARGET reference
#endif

namespace d3dfp::inline D3DFP_TARGET {

// A loop that is always unrolled. An array that it indexes can then live in registers.
template <size_t Count, size_t At = 0, class Visit>
D3DFP_INLINE void for_each_index(const Visit& visit) {
  if constexpr (At < Count) {
    visit(At);
    for_each_index<Count, At + 1>(visit);
  }
}

}  // namespace d3dfp::inline D3DFP_TARGET

#ifdef D3DFP_VECTORS
#include "common/lanes/vector.hpp"
#else
#include "common/lanes/scalar.hpp"
#endif

#include "common/lanes/lengths.hpp"
#include "common/lanes/record.hpp"
