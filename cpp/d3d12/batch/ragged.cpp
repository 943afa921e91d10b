#include "d3d12/batch/ragged.hpp"

#include <numeric>

#include "d3d12/kernel/chains.hpp"
#include "d3d12/kernel/prefetch.hpp"

namespace d3dfp {
namespace {

constexpr i64 bad_row = -1;

// `count_rows(row, desc, outline)` gives a descriptor's number of rows, or `bad_row`.
template <class CountRows>
size_t make_plan(const Batch& batch, Plan plan, CountRows count_rows) {
  const size_t bad_rows = batch.sum_over_blocks([&batch, plan, count_rows](const Block block) {
    Outline outlines[max_block_rows];
    batch.kernel->outline(block.descs, block.count, batch.device, outlines);
    // Copies, which the compiler need not reload after each store.
    const CountRows count_of = count_rows;
    const auto [starts, valid] = plan;
    size_t bad = 0;
    for (size_t at = 0, row = block.first_row; at < block.count; ++at, ++row) {
      const i64 count = count_of(row, block.descs[at], outlines[at]);
      starts[row + 1] = std::max<i64>(count, 0);
      valid[row] = count != bad_row;
      bad += count == bad_row ? 1 : 0;
    }
    return bad;
  });
  plan.starts[0] = 0;
  std::partial_sum(plan.starts, plan.starts + batch.size() + 1, plan.starts);
  return bad_rows;
}

// Calls write(row, desc, its rows, the end of this thread's rows) for each descriptor. The work is
// split by rows written, not by descriptors: one can have 61,440 times another's.
template <class Row, class Write>
void fill(const Batch& batch, const i64* starts, Row* rows, Write write) {
  const auto fill_block = [starts, rows, write](const Block block) {
    const Write own_write = write;
    const i64* start = starts + block.first_row;
    Row* const all_rows = rows;
    for (size_t at = 0; at < block.count; ++at) {
      prefetch(block.descs + at, 16);
      own_write(block.first_row + at, block.descs[at],
                std::span(all_rows + start[at], all_rows + start[at + 1]),
                all_rows + start[block.count]);
    }
    return size_t{0};
  };
  const auto work_before = [starts](size_t row) { return static_cast<size_t>(starts[row]) + row; };
  const auto row_at = [&](size_t work) {
    const i64* found = std::partition_point(starts, starts + batch.size(), [&](const i64& start) {
      return work_before(static_cast<size_t>(&start - starts)) < work;
    });
    return static_cast<size_t>(found - starts);
  };
  const auto fill_range = [&](size_t begin, size_t end) {
    return batch.source.sum_over_blocks(row_at(begin), row_at(end), fill_block);
  };
  parallel_sum(work_before(batch.size()), batch.threads, fill_range, 4 * min_rows_per_thread);
}

// No resource with a footprint is this large, so a smaller base offset cannot overflow.
constexpr i64 safe_base_offset = i64{1} << 62;

bool is_everything_from_zero(const Ranges& ranges) {
  const auto is_always = [](PerRow<i64> values, i64 value) {
    return values.step == 0 && values[0] == value;
  };
  return is_always(ranges.first_subresource, 0) &&
         is_always(ranges.num_subresources, all_subresources) && is_always(ranges.base_offset, 0);
}

}  // namespace

size_t plan_mip_chains(const Batch& batch, Plan plan) {
  return make_plan(batch, plan, [](size_t, const Desc&, Outline outline) {
    return outline.is(Outline::valid) ? outline.mip_levels : bad_row;
  });
}

void fill_mip_chains(const Batch& batch, const i64* starts, MipRow* rows) {
  fill(batch, starts, rows,
       [walks = batch.kernel->walks_chains](size_t, const Desc& desc, std::span<MipRow> own,
                                            const MipRow*) {
         walks ? chains::write_mip_rows(desc, own) : write_mip_rows(desc, own);
       });
}

size_t plan_tilings(const Batch& batch, Plan plan) {
  return make_plan(batch, plan, [](size_t, const Desc&, Outline outline) {
    return outline.is(Outline::tileable) ? outline.subresource_count : bad_row;
  });
}

void fill_tilings(const Batch& batch, const i64* starts, TilingRow* rows) {
  fill(batch, starts, rows,
       [walks = batch.kernel->walks_chains, device = batch.device](
           size_t, const Desc& desc, std::span<TilingRow> own, const TilingRow* end) {
         if (!own.empty()) {
           walks ? chains::write_tiling_rows(desc, device, own, end)
                 : write_tiling_rows(desc, device, own);
         }
       });
}

size_t plan_footprints(const Batch& batch, const Ranges& ranges, Plan plan) {
  if (batch.size() != 0 && is_everything_from_zero(ranges)) {
    return make_plan(batch, plan, [](size_t, const Desc&, Outline outline) {
      return outline.is(Outline::copyable) ? outline.subresource_count : bad_row;
    });
  }
  return make_plan(batch, plan, [ranges](size_t row, const Desc& desc, Outline outline) {
    const i64 first = ranges.first_subresource[row];
    const i64 asked = ranges.num_subresources[row];
    const i64 base = ranges.base_offset[row];
    if (!outline.is(Outline::copyable) || first < 0 || asked < all_subresources || base < 0) {
      return bad_row;
    }
    const i64 left = outline.subresource_count - first;
    const i64 count = asked == all_subresources ? std::max<i64>(left, 1) : asked;
    const bool is_past_limit =
        count <= left && base > safe_base_offset &&
        copyable_bytes(desc, static_cast<u32>(first), static_cast<u32>(count)) >
            max_result_bytes - static_cast<u64>(base);
    return count > left || is_past_limit ? bad_row : count;
  });
}

void fill_footprints(const Batch& batch, const Ranges& ranges, const i64* starts,
                     FootprintRow* rows, i64* total_bytes) {
  fill(batch, starts, rows,
       [=, walks = batch.kernel->walks_chains](size_t row, const Desc& desc,
                                               std::span<FootprintRow> own, const FootprintRow*) {
         const auto first = static_cast<u32>(ranges.first_subresource[row]);
         const auto base = static_cast<u64>(ranges.base_offset[row]);
         total_bytes[row] =
             static_cast<i64>(walks ? chains::write_footprint_rows(desc, first, base, own)
                                    : write_footprint_rows(desc, first, base, own));
       });
}

}  // namespace d3dfp
