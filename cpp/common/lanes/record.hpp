// Builds one struct per lane in registers, so that each is stored 16 bytes at a time instead of
// field by field.
#ifndef D3DFP_COMMON_LANES_RECORD_HPP
#define D3DFP_COMMON_LANES_RECORD_HPP

#include <bit>

namespace d3dfp::inline D3DFP_TARGET {

// Each `put` takes a field's byte offset and a value that is not negative. A field may be wider
// than its value: bytes that are never set stay 0, and the compiler drops the work for them.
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

  D3DFP_INLINE void put_Truth(size_t offset, Truth value) {
    put_Word(offset, zero_unless(value, Word(1)));
  }
  D3DFP_INLINE void put_Word(size_t offset, Word value) {
    words_[offset / 2] = words_[offset / 2] | (value << static_cast<int>(offset % 2 * 8));
  }
  D3DFP_INLINE void put_Long(size_t offset, Long value) { longs_[offset / 4] = value; }
  D3DFP_INLINE void put_Wide(size_t offset, Wide value) { wides_[offset / 8] = value; }

  template <class AddressOf>
  D3DFP_INLINE void store(AddressOf address_of) const {
    std::byte* starts[lane_count];
    for_each_index<lane_count>([&](size_t lane) D3DFP_INLINED {
      starts[lane] = reinterpret_cast<std::byte*>(address_of(lane));
    });
    for_each_index<Bytes / 16>([&](size_t at) D3DFP_INLINED {
      const size_t offset = at * 16;
      store_pair([&](size_t lane) D3DFP_INLINED -> void* { return starts[lane] + offset; },
                 wide_at(offset), wide_at(offset + 8));
    });
  }

 private:
  D3DFP_INLINE Long long_at(size_t offset) const {
    return longs_[offset / 4] | join_words(words_[offset / 2], words_[(offset / 2) + 1]);
  }
  D3DFP_INLINE Wide wide_at(size_t offset) const {
    return wides_[offset / 8] | join_longs(long_at(offset), long_at(offset + 4));
  }

  Word words_[Bytes / 2];
  Long longs_[Bytes / 4];
  Wide wides_[Bytes / 8];
};

}  // namespace d3dfp::inline D3DFP_TARGET

#endif
