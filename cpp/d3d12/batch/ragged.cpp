#include "d3d12/batch/ragged.hpp"

#include "d3d12/footprints.hpp"

namespace d3dfp {
namespace {

// `count_rows(row, desc, fields)` gives a descriptor's number of rows, or `bad_row`.
template <class Fields, class CountRows>
size_t make_plan(const Batch& batch, Plan plan, CountRows count_rows) {
  return plan_by_blocks(batch, plan, [&batch, count_rows](const Block block, i64* counts) {
    Fields fields[max_block_rows];
    batch.analyze_into(block.descs, block.count, fields);
    const CountRows count_of = count_rows;  // a copy, which need not be reloaded after each store
    for (size_t at = 0; at < block.count; ++at) {
      counts[at] = count_of(block.first_row + at, block.descs[at], fields[at]);
    }
  });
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

size_t plan_by_blocks(const Batch& batch, Plan plan,
                      const std::function<void(const Block&, i64*)>& count_rows) {
  batch.sum_over_blocks([&](const Block& block) {
    count_rows(block, plan.starts + block.first_row + 1);
    return size_t{0};
  });
  size_t bad_rows = 0;
  i64 total = plan.starts[0] = 0;
  for (size_t row = 0, row_count = batch.size(); row < row_count; ++row) {
    const i64 count = plan.starts[row + 1];
    plan.valid[row] = count != bad_row;
    bad_rows += count == bad_row ? 1 : 0;
    total += std::max<i64>(count, 0);
    plan.starts[row + 1] = total;
  }
  return bad_rows;
}

size_t plan_mip_chains(const Batch& batch, Plan plan) {
  struct Fields {
    i32 resolved_mip_levels;
  };
  return make_plan<Fields>(batch, plan, [](size_t, const Desc&, Fields of) {
    return of.resolved_mip_levels != 0 ? of.resolved_mip_levels : bad_row;
  });
}

size_t plan_tilings(const Batch& batch, Plan plan) {
  return make_plan<TilingFields>(batch.for_tilings(), plan,
                                 [](size_t, const Desc& desc, TilingFields of) {
                                   return has_tiling(desc, of) ? of.subresource_count : bad_row;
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
  return make_plan<Fields>(
      batch, plan, [ranges, pitch = batch.pitch](size_t row, const Desc& desc, Fields of) {
        const i64 first = ranges.first_subresource[row];
        const i64 asked = ranges.num_subresources[row];
        const i64 base = ranges.base_offset[row];
        if (!of.has_footprint || first < 0 || asked < all_subresources || base < 0) {
          return bad_row;
        }
        const i64 left = of.subresource_count - first;
        const i64 count = asked == all_subresources ? std::max<i64>(left, 1) : asked;
        const bool is_past_limit =
            count <= left && base > safe_base_offset &&
            range_bytes(desc, first, count, pitch) > i64{max_result_bytes} - base;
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
