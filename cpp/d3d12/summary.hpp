// The fields of `analyze`, and where a caller wants them written.
#pragma once

#include <type_traits>

#include "common/integers.hpp"

namespace d3dfp {

// The sums over mips, which a call does only if one of its fields needs them.
namespace work {
inline constexpr u32 none = 0, texels = 1, copies = 2, alignments = 4, shapes = 8,
                     tiles = 16 | shapes, heap = 32 | alignments, all = 63;
}

// The one list of result fields, from which the dtype, the lanes' results and the conversion to C
// are made. Each is: its type in Python, its type in the lanes, its name, and the work it needs.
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
  };

  Place places[static_cast<size_t>(SummaryField::count)]{};
  size_t place_count = 0;
  size_t row_bytes = 0;
  u32 needed_work = work::none;
  bool is_summary = false;  // the rows are Summary itself

  // That of a struct whose members are named as the fields are. It may lack any of them.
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

  // Puts a field at the end of the row, with the type that Summary has for it. Any other name, or
  // one too many, adds nothing.
  void append(std::string_view field) {
#define D3DFP_APPEND(Type, Lanes, name, needs)                                        \
  if (field == #name && place_count < std::size(places)) {                            \
    add({SummaryField::name, static_cast<u8>(row_bytes), sizeof(Type)}, work::needs); \
    row_bytes += sizeof(Type);                                                        \
  }
    D3DFP_SUMMARY_FIELDS(D3DFP_APPEND)
#undef D3DFP_APPEND
  }

  constexpr void add(Place place, u32 needs) {
    places[place_count++] = place;
    needed_work |= needs;
  }
};

}  // namespace d3dfp
