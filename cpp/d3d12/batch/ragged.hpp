// The calculations with several rows for each descriptor. Each has two steps, so that the caller
// can allocate between them: `plan` counts the rows and returns the number of bad descriptors, and
// `fill` writes the rows.
#pragma once

#include "common/prefetch.hpp"
#include "d3d12/batch/batch.hpp"
#include "d3d12/rows.hpp"

namespace d3dfp {

struct Plan {
  i64* starts;  // one more than there are descriptors
  bool* valid;
};

size_t plan_mip_chains(const Batch& batch, Plan plan);
size_t plan_tilings(const Batch& batch, Plan plan);

// Any other negative value in a range makes a bad row.
inline constexpr i64 all_subresources = -1;

struct Ranges {
  PerRow<i64> first_subresource;
  PerRow<i64> num_subresources;
  PerRow<i64> base_offset;
};

size_t plan_footprints(const Batch& batch, const Ranges& ranges, Plan plan);

inline Batch for_tilings(Batch batch) {
  batch.device = batch.device.for_tilings();
  return batch;
}

// Visits every block, from several threads. The work is split by rows written, not by descriptors:
// one can have 61,440 times another's.
void for_each_planned_block(const Batch& batch, const i64* starts,
                            const std::function<void(const Block&)>& visit);

// Calls write(the descriptor's place in the block, its facts, its rows) for each.
template <class Row, class Write>
D3DFP_INLINE void fill_block(const Block block, const i64* starts, Row* rows, Write write) {
  const i64* const start = starts + block.first_row;
  for (size_t at = 0; at < block.count; ++at) {
    prefetch(block.descs, at + 16, 1);
    write(at, Facts(block.descs[at]), std::span(rows + start[at], rows + start[at + 1]));
  }
}

// `Row` is Python's or C's.
template <class Row>
void fill_mip_chains(const Batch& batch, const i64* starts, Row* rows) {
  for_each_planned_block(batch, starts, [=](const Block& block) {
    fill_block(block, starts, rows, [](size_t, const Facts& r, std::span<Row> own) D3DFP_INLINED {
      write_mip_rows(r, own);
    });
  });
}

template <class Row>
void fill_tilings(const Batch& batch, const i64* starts, Row* rows) {
  for_each_planned_block(batch, starts, [&batch, starts, rows](const Block& block) {
    TileSummary tiles[max_block_rows];
    for_tilings(batch).analyze_into(block.descs, block.count, tiles);
    fill_block(block, starts, rows,
               [&tiles](size_t at, const Facts& r, std::span<Row> own)
                   D3DFP_INLINED { write_tiling_rows(r, tiles[at], own); });
  });
}

template <class Row>
void fill_footprints(const Batch& batch, const Ranges& ranges, const i64* starts, Row* rows,
                     i64* total_bytes) {
  for_each_planned_block(batch, starts, [=](const Block& block) {
    const PerRow<i64> firsts = ranges.first_subresource.from(block.first_row),
                      bases = ranges.base_offset.from(block.first_row);
    i64* const totals = total_bytes + block.first_row;
    fill_block(
        block, starts, rows, [=](size_t at, const Facts& r, std::span<Row> own) D3DFP_INLINED {
          Row* next = own.data();
          totals[at] =
              for_each_footprint<Row>(r, firsts[at], std::ssize(own), bases[at],
                                      [&next](const Row& row) D3DFP_INLINED { *next++ = row; });
        });
  });
}

}  // namespace d3dfp
