// Puts a struct together in the lanes, so that it is written 16 bytes at a time, not field by
// field.
#pragma once

#include <bit>

namespace d3dfp::inline D3DFP_TARGET {

// Each `put` takes a field's offset, and its value, which is not negative. A field may be wider
// than its value: bytes that nothing is put in are 0. The compiler drops the work on those.
template <size_t Bytes>
class Record {
 public:
  static_assert(Bytes % 16 == 0 && std::endian::native == std::endian::little);

  D3DFP_INLINE Record() {
    for_each_index<Bytes / 2>([this](size_t at) D3DFP_INLINED {
      words_[at] = 0;
      longs_[at / 2] = 0;
      wides_[at / 4] = 0;
    });
  }

  template <size_t Offset>
  D3DFP_INLINE void put_Truth(Truth value) {
    words_[Offset / 2] = words_[Offset / 2] | zero_unless(value, Word(1 << (Offset % 2 * 8)));
  }
  template <size_t Offset>
  D3DFP_INLINE void put_Word(Word value) {
    words_[Offset / 2] = value;
  }
  template <size_t Offset>
  D3DFP_INLINE void put_Long(Long value) {
    longs_[Offset / 4] = value;
  }
  template <size_t Offset>
  D3DFP_INLINE void put_Wide(Wide value) {
    wides_[Offset / 8] = value;
  }

  template <class AddressOf>
  D3DFP_INLINE void store(AddressOf address_of) const {
    for_each_index<Bytes / 16>([&](size_t at) D3DFP_INLINED {
      store_pair([&](size_t lane) D3DFP_INLINED -> void* { return address_of(lane) + (at * 16); },
                 wide_at(2 * at), wide_at((2 * at) + 1));
    });
  }

 private:
  D3DFP_INLINE Long long_at(size_t at) const {
    return longs_[at] | join_words(words_[2 * at], words_[(2 * at) + 1]);
  }
  D3DFP_INLINE Wide wide_at(size_t at) const {
    return wides_[at] | join_longs(long_at(2 * at), long_at((2 * at) + 1));
  }

  Word words_[Bytes / 2];
  Long longs_[Bytes / 4];
  Wide wides_[Bytes / 8];
};

}  // namespace d3dfp::inline D3DFP_TARGET
