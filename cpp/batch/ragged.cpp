#include "batch/ragged.hpp"

#include <numeric>

#include "kernel/chains.hpp"

namespace d3dfp {
namespace {

constexpr i64 bad_row = -1;

// `count_rows(row, desc, outline)` gives a descriptor's number of rows, or `bad_row`.
template <class CountRows>
size_t make_plan(const Batch& batch, Plan plan, CountRows count_rows) {
  const size_t bad_rows = batch.sum_over_blocks([&](const Block& block) {
    Outline outlines[max_block_rows];
    batch.kernel->outline(block.descs, block.count, batch.device, outlines);
    size_t bad = 0;
    for (size_t at = 0, row = block.first_row; at < block.count; ++at, ++row) {
      const i64 count = count_rows(row, block.descs[at], outlines[at]);
      plan.starts[row + 1] = std::max<i64>(count, 0);
      plan.valid[row] = count != bad_row;
      bad += count == bad_row ? 1 : 0;
    }
    return bad;
  });
  plan.starts[0] = 0;
  std::partial_sum(plan.starts, plan.starts + batch.size() + 1, plan.starts);
  return bad_rows;
}

// Splits the work by rows written, not by descriptors: one can have 61,440 times another's.
template <class FillBlock>
void fill_blocks(const Batch& batch, const i64* starts, FillBlock fill_block) {
  const auto work_before = [starts](size_t row) { return static_cast<size_t>(starts[row]) + row; };
  const auto row_at = [&](size_t work) {
    const i64* found = std::partition_point(starts, starts + batch.size(), [&](const i64& start) {
      return work_before(static_cast<size_t>(&start - starts)) < work;
    });
    return static_cast<size_t>(found - starts);
  };
  const auto fill_range = [&](size_t begin, size_t end) {
    return batch.source.sum_over_blocks(row_at(begin), row_at(end), [&](const Block& block) {
      fill_block(block);
      return size_t{0};
    });
  };
  parallel_sum(work_before(batch.size()), batch.threads, fill_range, 4 * min_rows_per_thread);
}

template <class Row>
std::span<Row> rows_of(size_t row, const i64* starts, Row* rows) {
  return {rows + starts[row], rows + starts[row + 1]};
}

// No resource with a footprint is this large, so a smaller base offset cannot overflow.
constexpr i64 safe_base_offset = i64{1} << 62;

}  // namespace

size_t plan_mip_chains(const Batch& batch, Plan plan) {
  return make_plan(batch, plan, [](size_t, const Desc&, Outline outline) {
    return outline.is(Outline::valid) ? outline.mip_levels : bad_row;
  });
}

void fill_mip_chains(const Batch& batch, const i64* starts, MipRow* rows) {
  fill_blocks(batch, starts, [=, walks = batch.kernel->walks_chains](const Block block) {
    for (size_t at = 0; at < block.count; ++at) {
      const auto own = rows_of(block.first_row + at, starts, rows);
      walks ? chains::write_mip_rows(block.descs[at], own) : write_mip_rows(block.descs[at], own);
    }
  });
}

size_t plan_tilings(const Batch& batch, Plan plan) {
  return make_plan(batch, plan, [](size_t, const Desc&, Outline outline) {
    return outline.is(Outline::tileable) ? outline.subresource_count : bad_row;
  });
}

void fill_tilings(const Batch& batch, const i64* starts, TilingRow* rows) {
  fill_blocks(batch, starts, [&batch, starts, rows](const Block block) {
    const Device device = batch.device;
    const bool walks = batch.kernel->walks_chains;
    const TilingRow* block_end = rows + starts[block.first_row + block.count];
    for (size_t at = 0; at < block.count; ++at) {
      const auto own = rows_of(block.first_row + at, starts, rows);
      if (!own.empty()) {
        walks ? chains::write_tiling_rows(block.descs[at], device, own, block_end)
              : write_tiling_rows(block.descs[at], device, own);
      }
    }
  });
}

size_t plan_footprints(const Batch& batch, const Ranges& ranges, Plan plan) {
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
  fill_blocks(batch, starts, [=, walks = batch.kernel->walks_chains](const Block block) {
    for (size_t at = 0, row = block.first_row; at < block.count; ++at, ++row) {
      const Desc& desc = block.descs[at];
      const auto first = static_cast<u32>(ranges.first_subresource[row]);
      const auto base = static_cast<u64>(ranges.base_offset[row]);
      const auto own = rows_of(row, starts, rows);
      total_bytes[row] =
          static_cast<i64>(walks ? chains::write_footprint_rows(desc, first, base, own)
                                 : write_footprint_rows(desc, first, base, own));
    }
  });
}

}  // namespace d3dfp
