// Where rows go. A writer builds each row in Python's type and hands it to a sink's `put`. The
// compiler then drops the work for any field that the sink does not keep.
#ifndef D3DFP_D3D12_ROWS_SINKS_HPP
#define D3DFP_D3D12_ROWS_SINKS_HPP

#include <cstring>

#include "common/lanes/lanes.hpp"
#include "d3d12/row_types.hpp"

namespace d3dfp::inline D3DFP_TARGET {

// Assigns to a member whose integer type differs between Python's rows and C's.
#define D3DFP_COPY(member) to.member = static_cast<decltype(to.member)>(from.member)

template <class Row>
D3DFP_INLINE void store(Row& to, const MipRow& from) {
  to = {from.width, from.height, from.depth, from.texel_bytes};
}

template <class Row>
D3DFP_INLINE void store(Row& to, const TilingRow& from) {
  D3DFP_COPY(width_in_tiles);
  D3DFP_COPY(height_in_tiles);
  D3DFP_COPY(depth_in_tiles);
  D3DFP_COPY(start_tile);
}

template <class Row>
D3DFP_INLINE void store(Row& to, const FootprintRow& from) {
  D3DFP_COPY(offset);
  D3DFP_COPY(format);
  D3DFP_COPY(width);
  D3DFP_COPY(height);
  D3DFP_COPY(depth);
  D3DFP_COPY(row_pitch);
  D3DFP_COPY(num_rows);
  D3DFP_COPY(row_size);
  D3DFP_COPY(array_slice);
  D3DFP_COPY(mip);
  D3DFP_COPY(plane);
}

template <class Row>
D3DFP_INLINE void store(Row& to, const UploadRequest& from) {
  D3DFP_COPY(first_subresource);
  D3DFP_COPY(num_subresources);
  D3DFP_COPY(top);
  D3DFP_COPY(bottom);
  D3DFP_COPY(front);
  D3DFP_COPY(back);
  D3DFP_COPY(total_bytes);
  D3DFP_COPY(offset);
  if constexpr (requires { to.left; }) {  // C's struct was released without these
    D3DFP_COPY(left);
    D3DFP_COPY(right);
  }
}
#undef D3DFP_COPY

template <class Row>
struct WholeRows {
  Row* next;

  D3DFP_INLINE WholeRows from(i64 row) const { return {next + row}; }
  D3DFP_INLINE void put(const auto& row) { store(*next++, row); }
};

struct NoRows {
  D3DFP_INLINE static void put(const auto& /*row*/) {}
};

// Only the fields among the bits of `Possible` can be wanted. With `IsExact`, all of those are.
template <u32 Possible = ~0U, bool IsExact = false>
struct SomeFields {
  PartialRows rows;

  D3DFP_INLINE SomeFields from(i64 row) const {
    SomeFields moved = *this;
    moved.rows.first += static_cast<size_t>(row) * rows.row_bytes;
    return moved;
  }

  D3DFP_INLINE void put(const auto& row) {
    const auto put_field = [this](size_t field, const auto value) D3DFP_INLINED {
      if ((((Possible & (IsExact ? ~0U : rows.wanted)) >> field) & 1U) != 0) {
        std::memcpy(rows.first + rows.offsets[field], &value, sizeof value);
      }
    };
    row.pass_fields([&](auto... values) D3DFP_INLINED {
      size_t field = 0;
      (put_field(field++, values), ...);
    });
    rows.first += rows.row_bytes;
  }
};

template <class Row>
D3DFP_INLINE WholeRows<Row> sink_for(Row* rows) {
  return {rows};
}
D3DFP_INLINE SomeFields<> sink_for(const PartialRows& rows) { return {rows}; }

}  // namespace d3dfp::inline D3DFP_TARGET

#endif
