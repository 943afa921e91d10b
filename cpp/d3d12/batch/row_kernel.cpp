// Feeds a block of descriptors through the writers of ragged rows. The build compiles this file for
// each target.
#include "common/prefetch.hpp"
#include "d3d12/batch/kernel.hpp"
#include "d3d12/rows.hpp"

namespace d3dfp::inline D3DFP_TARGET {
namespace {

// Goes through the descriptors in order. For each group it calls prepare(facts, row_of_lane), and
// then write(what that gave, lane, row, its rows) on each texture that has rows, and
// write_buffer(row, its one row) on each such buffer.
template <class Row, class Prepare, class Write, class WriteBuffer>
D3DFP_INLINE void for_each_with_rows(const PlannedBlock<Row> block, Prepare prepare, Write write,
                                     WriteBuffer write_buffer) {
  for (size_t first = 0; first < block.count; first += lane_count) {
    const size_t used = block.count - first < lane_count ? block.count - first : lane_count;
    u16 lanes[lane_count];
    for_each_index<lane_count>(
        [&](size_t lane) D3DFP_INLINED { lanes[lane] = static_cast<u16>(lane < used ? lane : 0); });
    const i64* const starts = block.starts + first;
    if (starts[0] == starts[used]) {
      continue;
    }
    prefetch(block.descs, first + 32, lane_count);
    Facts facts(Descs{block.descs + first, lanes});
    // Some lanes may be invalid, or changed by another thread since they were validated.
    facts.mips = max(min(facts.mips, max_mip_levels), 1);
    facts.width = min(facts.width, 32767);  // a buffer's, which is not used
    facts.slices = max(facts.slices, 1);
    const auto slice =
        prepare(facts, [&](size_t lane) D3DFP_INLINED { return first + lanes[lane]; });
    for (size_t lane = 0; lane < used; ++lane) {
      const std::span rows(block.rows + starts[lane], block.rows + starts[lane + 1]);
      if (rows.empty()) {
        continue;
      }
      if (block.descs[first + lane].dimension == dimension::buffer) {
        write_buffer(first + lane, rows[0]);
      } else {
        write(slice, lane, first + lane, rows);
      }
    }
  }
}

template <class Slice, class Row, class... Options>
D3DFP_INLINE void write_whole(const PlannedBlock<Row> block, const Options&... options) {
  for_each_with_rows(
      block,
      [&](const Facts& r, auto /*row_of_lane*/) D3DFP_INLINED { return Slice(r, options...); },
      [](const Slice& slice, size_t lane, size_t /*row*/, std::span<Row> rows)
          D3DFP_INLINED { slice.write(lane, rows); },
      [block](size_t row, Row& only)
          D3DFP_INLINED { Slice::write_buffer(block.descs[row].width, only); });
}

template <class Row>
void write_mips(const PlannedBlock<Row> block) {
  write_whole<MipRows>(block);
}

template <class Row>
void write_tilings(const PlannedBlock<Row> block, const Device device) {
  write_whole<TilingRows>(block, device);
}

template <class Row>
void write_footprints(const PlannedBlock<Row> block, PerRow<i64> firsts, PerRow<i64> base_offsets,
                      i64* total_bytes) {
  std::memset(total_bytes, 0, block.count * sizeof *total_bytes);
  for_each_with_rows(
      block,
      [=](const Facts& r, auto row_of_lane) D3DFP_INLINED {
        return FootprintRows(r, [&](size_t lane) D3DFP_INLINED {
          const size_t row = row_of_lane(lane);
          const i64 count = block.starts[row + 1] - block.starts[row];
          return count == 0 ? 0 : firsts[row] + count;
        });
      },
      [=](const FootprintRows& slice, size_t lane, size_t row, std::span<Row> rows) D3DFP_INLINED {
        total_bytes[row] = slice.write(lane, rows, firsts[row], base_offsets[row]);
      },
      [=](size_t row, Row& only) D3DFP_INLINED {
        total_bytes[row] =
            FootprintRows::write_buffer(block.descs[row].width, only, base_offsets[row]);
      });
}

}  // namespace

extern const RowKernel row_kernel;
const RowKernel row_kernel{
    {write_mips<MipRow>, write_mips<d3dfp_mip>},
    {write_tilings<TilingRow>, write_tilings<d3dfp_tiling>},
    {write_footprints<FootprintRow>, write_footprints<d3dfp_footprint>},
};

}  // namespace d3dfp::inline D3DFP_TARGET
