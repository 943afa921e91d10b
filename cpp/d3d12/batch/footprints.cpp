// Writes the footprints of a block, one descriptor at a time. Storing the rows is most of the work,
// and the arithmetic hides behind it, so vector lanes made this slower.
#include "d3d12/batch/ragged.hpp"

namespace d3dfp {
namespace {

template <class Sink>
D3DFP_NOINLINE i64 write_any(const Desc& desc, SubresourceRange range, Pitch pitch, Sink sink) {
  return write_range(facts_for_copying(desc), range, pitch, sink);
}

template <class Rows, class Sink>
D3DFP_NOINLINE void write_to(const Sink sink, const PlannedBlock<Rows>& given,
                             PerRow<SubresourceRange> ranges, Pitch pitch, i64* total_bytes) {
  const PlannedBlock<Rows> block = given;  // the compiler need not reload a copy after each store
  for (size_t row = 0; row < block.count; ++row) {
    const Desc& desc = block.descs[row];
    SubresourceRange range = ranges[row];
    range.num_subresources = block.starts[row + 1] - block.starts[row];
    const Sink rows = sink.from(block.starts[row]);
    total_bytes[row] = desc.dimension == dimension::texture2d
                           ? write_range(Facts(desc, Facts::WithoutOptions{dimension::texture2d}),
                                         range, pitch, rows)
                           : write_any(desc, range, pitch, rows);
  }
}

}  // namespace

template <class Rows>
void write_block_footprints(const PlannedBlock<Rows>& block, PerRow<SubresourceRange> ranges,
                            Pitch pitch, i64* total_bytes) {
  const auto write = [&](auto sink) { write_to(sink, block, ranges, pitch, total_bytes); };
  if constexpr (std::is_same_v<Rows, PartialRows>) {
    // offset, row_pitch, num_rows and row_size are all that copying the texels needs.
    constexpr u32 for_copying = 0b1110'0001;
    if ((block.rows.wanted & ~for_copying) == 0) {
      block.rows.wanted == for_copying ? write(SomeFields<for_copying, true>{block.rows})
                                       : write(SomeFields<for_copying>{block.rows});
      return;
    }
  }
  write(sink_for(block.rows));
}
template void write_block_footprints(const PlannedBlock<FootprintRow*>&, PerRow<SubresourceRange>,
                                     Pitch, i64*);
template void write_block_footprints(const PlannedBlock<d3dfp_footprint*>&,
                                     PerRow<SubresourceRange>, Pitch, i64*);
template void write_block_footprints(const PlannedBlock<PartialRows>&, PerRow<SubresourceRange>,
                                     Pitch, i64*);

}  // namespace d3dfp
