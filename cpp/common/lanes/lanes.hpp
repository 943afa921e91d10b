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
// A header that opens that namespace has an include guard instead of `#pragma once`, because
// d3dfootprint.cpp includes it a second time.
//
// Without D3DFP_VECTORS there is one lane, and the types are plain i64 and bool. That is the
// `reference` target, and also what code that handles one resource at a time gets. scalar.hpp
// defines every operation in its plainest form, so read that first.
#ifndef D3DFP_COMMON_LANES_LANES_HPP
#define D3DFP_COMMON_LANES_LANES_HPP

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

namespace d3dfp::inline D3DFP_TARGET {

// `load_words`, into a struct of eight Words that gives them names.
template <class Fields, class AddressOf>
D3DFP_INLINE Fields load_words_as(AddressOf address_of) {
  static_assert(sizeof(Fields) == 8 * sizeof(Word));
  const auto [a, b, c, d, e, f, g, h] = load_words(address_of);
  return {a, b, c, d, e, f, g, h};
}

// The four 32-bit fields at address_of(lane), as `load_saturated` reads them.
template <class AddressOf>
D3DFP_INLINE std::array<Word, 4> load_saturated(AddressOf address_of) {
  const std::array<Word, 8> twice = load_saturated(address_of, 0);
  return {twice[0], twice[1], twice[2], twice[3]};
}

}  // namespace d3dfp::inline D3DFP_TARGET

#include "common/lanes/lengths.hpp"
#include "common/lanes/record.hpp"

#endif
