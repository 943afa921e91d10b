#include "d3d12/batch/ragged.hpp"

#include <numeric>

#include "d3d12/footprints.hpp"

namespace d3dfp {
namespace {

constexpr i64 bad_row = -1;

// `count_rows(row, desc, fields)` gives a descriptor's number of rows, or `bad_row`.
template <class Fields, class CountRows>
size_t make_plan(const Batch& batch, Plan plan, CountRows count_rows) {
  const size_t bad_rows = batch.sum_over_blocks([&batch, plan, count_rows](const Block block) {
    Fields fields[max_block_rows];
    batch.analyze_into(block.descs, block.count, fields);
    // Copies, which the compiler need not reload after each store.
    const CountRows count_of = count_rows;
    const auto [starts, valid] = plan;
    size_t bad = 0;
    for (size_t at = 0, row = block.first_row; at < block.count; ++at, ++row) {
      const i64 count = count_of(row, block.descs[at], fields[at]);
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
  struct Fields {
    i32 resolved_mip_levels;
  };
  return make_plan<Fields>(batch, plan, [](size_t, const Desc&, Fields of) {
    return of.resolved_mip_levels != 0 ? of.resolved_mip_levels : bad_row;
  });
}

size_t plan_tilings(const Batch& batch, Plan plan) {
  struct Fields {
    i32 subresource_count, tile_height;
  };
  Batch reserved = batch;
  reserved.device = batch.device.for_tilings();
  return make_plan<Fields>(reserved, plan, [](size_t, const Desc& desc, Fields of) {
    return of.tile_height != 0 && desc.width <= max_tiled_buffer_bytes ? of.subresource_count
                                                                       : bad_row;
  });
}

size_t plan_footprints(const Batch& batch, const Ranges& ranges, Plan plan) {
  struct Fields {
    i32 subresource_count;
    bool has_footprint;
  };
  if (batch.size() != 0 && is_everything_from_zero(ranges)) {
    return make_plan<Fields>(batch, plan, [](size_t, const Desc&, Fields of) {
      return of.has_footprint ? of.subresource_count : bad_row;
    });
  }
  return make_plan<Fields>(batch, plan, [ranges](size_t row, const Desc& desc, Fields of) {
    const i64 first = ranges.first_subresource[row];
    const i64 asked = ranges.num_subresources[row];
    const i64 base = ranges.base_offset[row];
    if (!of.has_footprint || first < 0 || asked < all_subresources || base < 0) {
      return bad_row;
    }
    const i64 left = of.subresource_count - first;
    const i64 count = asked == all_subresources ? std::max<i64>(left, 1) : asked;
    const bool is_past_limit = count <= left && base > safe_base_offset &&
                               range_bytes(desc, first, count) > i64{max_result_bytes} - base;
    return count > left || is_past_limit ? bad_row : count;
  });
}

void for_each_planned_block(const Batch& batch, const i64* starts,
                            const std::function<void(const Block&)>& visit) {
  const auto work_before = [starts](size_t row) { return static_cast<size_t>(starts[row]) + row; };
  const auto row_at = [&](size_t work) {
    const i64* found = std::partition_point(starts, starts + batch.size(), [&](const i64& start) {
      return work_before(static_cast<size_t>(&start - starts)) < work;
    });
    return static_cast<size_t>(found - starts);
  };
  const auto visit_range = [&](size_t begin, size_t end) {
    return batch.source.sum_over_blocks(row_at(begin), row_at(end), [&](const Block& block) {
      visit(block);
      return size_t{0};
    });
  };
  parallel_sum(work_before(batch.size()), batch.threads, visit_range, 4 * min_rows_per_thread);
}

}  // namespace d3dfp
