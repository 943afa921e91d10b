// Lays resources out one after another, in a heap or in a staging buffer.
#pragma once

#include "d3d12/batch/batch.hpp"

namespace d3dfp {

// The space that one resource needs.
struct Piece {
  i64 bytes;
  i64 alignment;  // 0 for a bad row
  bool is_exact;
};

// The space that all of them take together.
struct Placed {
  i64 size = 0;
  i64 alignment = 1;  // the largest of any piece
  bool is_exact = true;
  size_t bad_rows = 0;

  // Places one more piece, and returns its offset. A piece that would end past 2^63 bytes is a bad
  // row too, and gives -1.
  i64 add(u64 bytes, u64 own_alignment) {
    const auto end = static_cast<u64>(size);
    // The 12 bytes of a 96-bit texel are the only alignment that is not a power of two.
    const u64 start = own_alignment == 12 ? divide_up(end, 12) * 12 : align_up(end, own_alignment);
    if (own_alignment == 0 || start + bytes > max_result_bytes - msaa_alignment) {
      ++bad_rows;
      return -1;
    }
    size = static_cast<i64>(start + bytes);
    alignment = std::max(alignment, static_cast<i64>(own_alignment));
    return static_cast<i64>(start);
  }

  // A heap's size is a multiple of its alignment, like a struct's.
  void pad_end() {
    size = static_cast<i64>(align_up(static_cast<u64>(size), static_cast<u64>(alignment)));
  }
};

// `piece_of(row, desc, fields)` gives a descriptor's Piece from the `Fields` of `analyze`. A bad
// row's offset is 0.
template <class Fields, class PieceOf>
Placed place(const Batch& batch, i64* offsets, bool* valid, PieceOf piece_of) {
  // First the threads measure the pieces, and keep each size where its offset will go.
  const auto alignments = uninitialized<u32>(batch.size());
  const size_t estimates = batch.sum_over_blocks([&](const Block block) {
    Fields fields[max_block_rows];
    batch.analyze_into(block.descs, block.count, fields);
    size_t inexact = 0;
    for (size_t at = 0, row = block.first_row; at < block.count; ++at, ++row) {
      const Piece piece = piece_of(row, block.descs[at], fields[at]);
      offsets[row] = piece.bytes;
      alignments[row] = static_cast<u32>(piece.alignment);
      inexact += ((piece.alignment != 0) & !piece.is_exact) ? 1 : 0;
    }
    return inexact;
  });

  // Each offset depends on the one before it, so one thread adds them up.
  Placed all{.is_exact = estimates == 0};
  for (size_t row = 0, row_count = batch.size(); row < row_count; ++row) {
    const i64 start = all.add(static_cast<u64>(offsets[row]), alignments[row]);
    valid[row] = start >= 0;
    offsets[row] = std::max<i64>(start, 0);
  }
  return all;
}

}  // namespace d3dfp
