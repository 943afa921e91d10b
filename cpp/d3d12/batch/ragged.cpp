#include "d3d12/batch/ragged.hpp"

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

bool is_everything_from_zero(const Arguments<SubresourceRange>& ranges) {
  if (ranges.records.step != 0 || !ranges.columns.empty()) {
    return false;
  }
  const auto [first, count, base] = ranges.records[0];
  return first == 0 && count == all_subresources && base == 0;
}

// With unrestricted pitch, a resource starts on a multiple of its element's size.
i64 staging_alignment(const Desc& desc, Pitch pitch) {
  const auto& format = format_words.wholes[format_index(desc.format)];
  if (pitch_for(format.plane_count > 1, pitch) == Pitch::aligned) {
    return subresource_alignment;
  }
  return format.element_bytes;
}

}  // namespace

void Batch::analyze_into(const Desc* descs, size_t count, StagingFields* rows) const {
  analyze_into<StagingFields>(descs, count, rows);
  if (pitch == Pitch::aligned) {
    return;
  }
  for (size_t at = 0; at < count; ++at) {
    const i64 subresources = rows[at].has_footprint ? rows[at].subresource_count : 0;
    rows[at].copyable_bytes = range_bytes(descs[at], 0, subresources, Pitch::unrestricted);
  }
}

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
      row_counts[at] = asked.has_bad_cell[at] || !fields[at].has_footprint
                           ? bad_row
                           : count_in_range(block.descs[at], fields[at].subresource_count,
                                            asked.records[at], batch.pitch);
    }
  });
}

Placed plan_staging(const Batch& batch, Plan plan, i64* offsets) {
  const auto piece_of = [&](size_t row, const Desc& desc, const StagingFields& of) {
    plan.starts[row + 1] = of.subresource_count;
    return Piece{of.copyable_bytes, of.has_footprint ? staging_alignment(desc, batch.pitch) : 0,
                 true};
  };
  const Placed staging = place<StagingFields>(batch, offsets, plan.valid, piece_of);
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
