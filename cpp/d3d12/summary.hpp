// The fields of `analyze`, and where a caller wants them written.
#pragma once

#include <type_traits>

#include "common/integers.hpp"

namespace d3dfp {

// The optional steps of `analyze`, as bits. A call does only those that its fields need.
namespace work {
inline constexpr u32 none = 0, texels = 1, copies = 2, alignments = 4, shapes = 8,
                     tiles = 16 | shapes, heap = 32 | alignments, all = 63;
}

// The only list of result fields. The dtype, `Answers` and the conversion to C are generated from
// it. The columns are the type in Python, the type in the lanes, the name, and the work that the
// field needs.
// clang-format off
#define D3DFP_SUMMARY_FIELDS(FIELD)                     \
  FIELD(i64,  Wide,  texel_bytes,          texels)      \
  FIELD(i64,  Wide,  copyable_bytes,       copies)      \
  FIELD(i64,  Wide,  allocation_bytes,     heap)        \
  FIELD(i64,  Wide,  min_allocation_bytes, heap)        \
  FIELD(i64,  Wide,  tile_count,           tiles)       \
  FIELD(i64,  Long,  resolved_alignment,   alignments)  \
  FIELD(i64,  Long,  min_alignment,        alignments)  \
  FIELD(i64,  Long,  small_tile_count,     alignments)  \
  FIELD(i32,  Long,  subresource_count,    none)        \
  FIELD(i32,  Word,  resolved_mip_levels,  none)        \
  FIELD(i32,  Word,  standard_mips,        shapes)      \
  FIELD(i32,  Word,  packed_mips,          shapes)      \
  FIELD(i32,  Long,  tile_width,           shapes)      \
  FIELD(i32,  Word,  tile_height,          shapes)      \
  FIELD(i32,  Word,  tile_depth,           shapes)      \
  FIELD(bool, Truth, allocation_is_exact,  none)        \
  FIELD(bool, Truth, tile_count_is_exact,  shapes)      \
  FIELD(bool, Truth, has_footprint,        none)        \
  FIELD(bool, Truth, valid,                none)
// clang-format on

struct Summary {
#define D3DFP_DECLARE(Type, Lanes, name, needs) Type name;
  D3DFP_SUMMARY_FIELDS(D3DFP_DECLARE)
#undef D3DFP_DECLARE
};

// The commonest choices of fields. Each has a kernel of its own, which does only their work.
struct CopyableBytes {
  i64 copyable_bytes;
};
struct FootprintFields {
  i32 subresource_count;
  bool has_footprint;
};

enum class SummaryField : u8 {
#define D3DFP_DECLARE(Type, Lanes, name, needs) name,
  D3DFP_SUMMARY_FIELDS(D3DFP_DECLARE) count
#undef D3DFP_DECLARE
};

// Which fields a row of results has, and where in it they lie.
struct RowLayout {
  struct Place {
    SummaryField field;
    u8 offset_bytes, size_bytes;

    D3DFP_INLINE constexpr bool is(Place other) const {
      return field == other.field && offset_bytes == other.offset_bytes &&
             size_bytes == other.size_bytes;
    }
  };

  Place places[static_cast<size_t>(SummaryField::count)]{};
  size_t place_count = 0;
  size_t row_bytes = 0;
  u32 needed_work = work::none;
  bool is_summary = false;  // the rows are Summary itself

  // The layout of a struct whose members are named after the fields. It may leave any of them out.
  template <class Row>
  static constexpr RowLayout of() {
    static_assert(sizeof(Row) <= sizeof(Summary));
    RowLayout layout{.row_bytes = sizeof(Row), .is_summary = std::is_same_v<Row, Summary>};
#define D3DFP_PLACE(Type, Lanes, name, needs)                                              \
  if constexpr (requires { &Row::name; }) {                                                \
    layout.add({SummaryField::name, offsetof(Row, name), sizeof(Row::name)}, work::needs); \
  }
    D3DFP_SUMMARY_FIELDS(D3DFP_PLACE)
#undef D3DFP_PLACE
    return layout;
  }

  // Appends a field, with the type that it has in Summary. Does nothing if the name is unknown or
  // `places` is full.
  void append(std::string_view field) {
#define D3DFP_APPEND(Type, Lanes, name, needs)                                        \
  if (field == #name && place_count < std::size(places)) {                            \
    add({SummaryField::name, static_cast<u8>(row_bytes), sizeof(Type)}, work::needs); \
    row_bytes += sizeof(Type);                                                        \
  }
    D3DFP_SUMMARY_FIELDS(D3DFP_APPEND)
#undef D3DFP_APPEND
  }

  template <class Row>
  D3DFP_INLINE bool is() const {
    constexpr RowLayout other = of<Row>();
    bool is_same = place_count == other.place_count && row_bytes == other.row_bytes;
    for (size_t at = 0; at < other.place_count; ++at) {
      is_same = is_same && places[at].is(other.places[at]);
    }
    return is_same;
  }

  constexpr void add(Place place, u32 needs) {
    places[place_count++] = place;
    needed_work |= needs;
  }
};

}  // namespace d3dfp
