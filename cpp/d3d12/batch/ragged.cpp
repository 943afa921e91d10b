#include "d3d12/batch/ragged.hpp"

#include "d3d12/footprints.hpp"

namespace d3dfp {
namespace {

// `count_rows(desc, fields)` gives a descriptor's number of rows, or `bad_row`.
template <class Fields, class CountRows>
size_t make_plan(const Batch& batch, Plan plan, CountRows count_rows) {
  return plan_by_blocks(batch, plan, [&batch, count_rows](const Block block, i64* row_counts) {
    Fields fields[max_block_rows];
    batch.analyze_into(block.descs, block.count, fields);
    for (size_t at = 0; at < block.count; ++at) {
      row_counts[at] = count_rows(block.descs[at], fields[at]);
    }
  });
}

struct FootprintFields {
  i32 subresource_count;
  bool has_footprint;
};

// The number of subresources in a range, or `bad_row`.
i64 count_in_range(const Desc& desc, FootprintFields of, SubresourceRange range, Pitch pitch) {
  // No resource with a footprint is this large, so a smaller base offset cannot overflow.
  constexpr i64 safe_base_offset = i64{1} << 62;
  const auto [first, asked, base] = range;
  if (!of.has_footprint || first < 0 || asked < all_subresources || base < 0) {
    return bad_row;
  }
  const i64 left = of.subresource_count - first;
  const i64 count = asked == all_subresources ? std::max<i64>(left, 1) : asked;
  const bool is_past_limit = count <= left && base > safe_base_offset &&
                             range_bytes(desc, first, count, pitch) > i64{max_result_bytes} - base;
  return count > left || is_past_limit ? bad_row : count;
}

bool is_everything_from_zero(const Arguments<SubresourceRange>& ranges) {
  if (ranges.records.step != 0 || !ranges.columns.empty()) {
    return false;
  }
  const auto [first, count, base] = ranges.records[0];
  return first == 0 && count == all_subresources && base == 0;
}

// These two leave each descriptor's number of rows in `row_counts`.
Placed place_padded(const Batch& batch, i64* offsets, bool* valid, i64* row_counts) {
  struct Fields {
    i64 copyable_bytes;
    i32 subresource_count;
    bool has_footprint;
  };
  return place<Fields>(batch, offsets, valid, [=](size_t row, const Desc&, const Fields& of) {
    row_counts[row] = of.subresource_count;
    return Piece{of.copyable_bytes, of.has_footprint ? subresource_alignment : 0, true};
  });
}

// A resource starts on a multiple of its largest element, which aligns every one of its planes.
Placed place_unpadded(const Batch& batch, i64* offsets, bool* valid, i64* row_counts) {
  struct Fields {
    i64 texel_bytes;
    i32 subresource_count;
    bool has_footprint;
  };
  return place<Fields>(batch, offsets, valid, [=](size_t row, const Desc& desc, const Fields& of) {
    row_counts[row] = of.subresource_count;
    const auto& [first, later] = format_words.planes[format_index(desc.format)];
    return Piece{unpadded_bytes(desc, of.texel_bytes),
                 of.has_footprint ? std::max(first.element_bytes, later.element_bytes) : 0, true};
  });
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
  return make_plan<Fields>(batch, plan, [](const Desc&, Fields of) {
    return of.resolved_mip_levels != 0 ? of.resolved_mip_levels : bad_row;
  });
}

size_t plan_tilings(const Batch& batch, Plan plan) {
  return make_plan<TilingFields>(batch.for_tilings(), plan, [](const Desc& desc, TilingFields of) {
    return has_tiling(desc, of) ? of.subresource_count : bad_row;
  });
}

size_t plan_footprints(const Batch& batch, const Arguments<SubresourceRange>& ranges, Plan plan) {
  if (is_everything_from_zero(ranges)) {
    return make_plan<FootprintFields>(batch, plan, [](const Desc&, FootprintFields of) {
      return of.has_footprint ? of.subresource_count : bad_row;
    });
  }
  return plan_by_blocks(batch, plan, [&](const Block block, i64* row_counts) {
    FootprintFields fields[max_block_rows];
    batch.analyze_into(block.descs, block.count, fields);
    const BlockArguments asked(ranges, block);
    for (size_t at = 0; at < block.count; ++at) {
      row_counts[at] = asked.has_bad_cell[at] ? bad_row
                                              : count_in_range(block.descs[at], fields[at],
                                                               asked.records[at], batch.pitch);
    }
  });
}

Placed plan_staging(const Batch& batch, Plan plan, i64* offsets) {
  const auto place_all = batch.pitch == Pitch::aligned ? place_padded : place_unpadded;
  const Placed staging = place_all(batch, offsets, plan.valid, plan.starts + 1);
  i64 total = plan.starts[0] = 0;
  for (size_t row = 0, row_count = batch.size(); row < row_count; ++row) {
    total += plan.valid[row] ? plan.starts[row + 1] : 0;
    plan.starts[row + 1] = total;
  }
  return staging;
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
