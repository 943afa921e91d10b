// Where rows go. A writer builds each row in Python's type and hands it to a sink's `put`. The
// compiler then drops the work for any field that the sink does not keep.
#pragma once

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
  if constexpr (requires { to.num_rows; }) {  // the SDK's struct ends before this
    D3DFP_COPY(num_rows);
    D3DFP_COPY(row_size);
    D3DFP_COPY(array_slice);
    D3DFP_COPY(mip);
    D3DFP_COPY(plane);
  }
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
  D3DFP_INLINE NoRows from(i64 /*row*/) const { return {}; }
  D3DFP_INLINE static void put(const auto& /*row*/) {}
};

// Where one field of the next row goes. A field that nobody wants is written to the same spare
// bytes again and again, which costs less than a branch.
struct Cursor {
  std::byte* next;
  size_t step_bytes;

  template <class Value>
  D3DFP_INLINE void put(const Value value) {
    std::memcpy(next, &value, sizeof value);
    next += step_bytes;
  }
};

// The fields that are not among the bits of `Possible` are known at compile time to be unwanted.
template <u32 Possible>
class SomeFields {
 public:
  D3DFP_INLINE SomeFields(const PartialRows& rows, i64& spare) {
    for_each_index<PartialRows::max_fields>([&](size_t field) D3DFP_INLINED {
      cursors_[field] = has(rows.wanted, field)
                            ? Cursor{rows.first + rows.offsets[field], rows.row_bytes}
                            : Cursor{reinterpret_cast<std::byte*>(&spare), 0};
    });
  }

  D3DFP_INLINE SomeFields from(i64 row) const {
    SomeFields moved = *this;
    for_each_index<PartialRows::max_fields>([&](size_t field) D3DFP_INLINED {
      moved.cursors_[field].next += static_cast<size_t>(row) * cursors_[field].step_bytes;
    });
    return moved;
  }

  D3DFP_INLINE void put(const auto& row) {
    row.pass_fields([this](auto... values) D3DFP_INLINED {
      size_t field = 0;
      ((has(Possible, field) ? cursors_[field].put(values) : void(), ++field), ...);
    });
  }

 private:
  D3DFP_INLINE static bool has(u32 fields, size_t field) { return ((fields >> field) & 1U) != 0; }

  Cursor cursors_[PartialRows::max_fields];
};

}  // namespace d3dfp::inline D3DFP_TARGET
