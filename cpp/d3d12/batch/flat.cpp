#include "d3d12/batch/flat.hpp"

#include <bit>

#include "d3d12/batch/narrowing.hpp"
#include "d3d12/findings.hpp"

namespace d3dfp {
namespace {

// A vector's lanes have 16 bits. That is enough to tell whether any descriptor is valid, but a
// field far beyond its limit can make them name the wrong rules: a width of 40000 reads as 32767,
// which is not a multiple of 4. This says whether every field is small enough to rule that out.
bool fits_vector_lanes(const Desc& desc) {
  const u64 max_side = desc.is_volume() ? max_volume_side : Device{}.max_side();
  const u32 others = desc.depth_or_array_size | desc.mip_levels | desc.sample_count |
                     desc.sample_quality | desc.layout | desc.flags | desc.mip_region_width |
                     desc.mip_region_height | desc.mip_region_depth;
  return (desc.is_buffer() | (desc.width <= max_side)) & (desc.height <= max_side) &
         (others < 2 * max_volume_side);
}

std::vector<Finding> findings_in(const Batch& batch, const Block& block,
                                 PerRow<Placement> placements) {
  RuleSet broken[max_block_rows];
  batch.target.kernel->find_broken_rules(block.descs, block.count, batch.device, placements,
                                         broken);
  // Rows with and without findings come in any order, so they are told apart without a branch.
  u16 rows[max_block_rows];
  size_t row_count = 0;
  for (size_t at = 0; at < block.count; ++at) {
    rows[row_count] = static_cast<u16>(at);
    row_count += (broken[at].bits[0] | broken[at].bits[1]) != 0 ? 1 : 0;
  }

  const Kernel& reference = *available_targets().back().kernel;
  const std::span<const Level> levels = rule_levels();
  std::vector<Finding> found;
  found.reserve(row_count);
  for (const size_t at : std::span(rows, row_count)) {
    if (block.has_bad_cell != nullptr && block.has_bad_cell[at]) {
      broken[at] = {{u64{1} << cell_value_rule.value, 0}};
    } else if (!fits_vector_lanes(block.descs[at])) {
      reference.find_broken_rules(block.descs + at, 1, batch.device, placements.from(at),
                                  broken + at);
    }
    for (u64 low = broken[at].bits[0], high = broken[at].bits[1]; (low | high) != 0;) {
      const int rule = low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(high);
      high &= low != 0 ? high : high - 1;  // these two lines clear that rule's bit
      low &= low - 1;
      found.push_back({static_cast<i64>(block.first_row + at), rule,
                       levels[static_cast<size_t>(rule)] == Level::error});
    }
  }
  return found;
}

size_t count_unknown_heaps(const BlockArguments<Placement>& placements, size_t count,
                           bool has_type_column) {
  // The heap types are numbered without gaps.
  constexpr u32 first_type = heap_type::default_heap, last_type = heap_type::gpu_upload;
  size_t unknown = 0;
  for (size_t at = 0; at < count; ++at) {
    const Placement where = placements.records[at];
    unknown += (placements.has_bad_cell[at] | ((where.heap_flags & ~heap_flag::all) != 0) |
                (has_type_column & (where.heap_type - first_type > last_type - first_type)))
                   ? 1
                   : 0;
  }
  return unknown;
}

size_t analyze_as_records(const Batch& batch, const Results& results, size_t begin, size_t end) {
  return batch.source.sum_over_blocks(begin, end, [&](const Block& block) {
    return batch.target.kernel->analyze_records(block.descs, block.count, batch.device,
                                                results.from(block.first_row), nullptr);
  });
}

// Analyzes a table's plain 2D textures straight from its columns, and its other rows as records.
size_t analyze_table(const Batch& batch, const Results& all_results, size_t begin, size_t end) {
  const Kernel& kernel = *batch.target.kernel;
  Narrower narrower(batch.source);
  RowsLeft left;
  size_t invalid = 0;
  for (size_t row = begin; row < end;) {
    const NarrowColumns& columns = narrower.read(row, std::min(end - row, max_block_rows));
    const Results results = all_results.from(row);
    invalid += kernel.analyze_columns(columns, batch.device, results, left);
    const auto analyze_left = [&](const Desc* descs, std::span<const u16> rows) {
      return kernel.analyze_records(descs, rows.size(), batch.device, results, rows.data());
    };
    invalid += batch.source.sum_over_listed(row, {left.rows, left.count}, analyze_left);
    row += columns.count;

    // With so many rows read twice, records alone are quicker. The next rows are likely the same.
    if (left.count > columns.count / 3) {
      const size_t next_try = std::min(end, row + (31 * max_block_rows));
      invalid += analyze_as_records(batch, all_results, row, next_try);
      row = next_try;
    }
  }
  return invalid;
}

}  // namespace

size_t analyze(const Batch& batch, const Results& results) {
  const auto analyze_range = may_have_plain_rows(batch.source) ? analyze_table : analyze_as_records;
  return parallel_sum(batch.size(), batch.threads, [&](size_t begin, size_t end) {
    return analyze_range(batch, results, begin, end);
  });
}

size_t validate(const Batch& batch, const Arguments<Placement>& placements, Findings& out) {
  const bool has_type_column = has_column(placements.columns, offsetof(Placement, heap_type));
  return batch.sum_over_blocks([&](const Block& block) {
    const BlockArguments where(placements, block);
    out.add(findings_in(batch, block, where.records));
    return placements.columns.empty() ? 0
                                      : count_unknown_heaps(where, block.count, has_type_column);
  });
}

size_t copy_descs(const Batch& batch, Desc* out, bool* valid, MipLevels mip_levels) {
  constexpr size_t step = 256;  // these stay in the cache while each column is written into them
  return parallel_sum(batch.size(), batch.threads, [&](size_t begin, size_t end) {
    size_t bad_rows = 0;
    for (size_t first_row = begin; first_row < end; first_row += step) {
      const std::span descs(out + first_row, std::min(step, end - first_row));
      bool has_bad_cell[step];
      if (batch.source.copy(first_row, descs, has_bad_cell)) {
        bad_rows +=
            static_cast<size_t>(std::count(has_bad_cell, has_bad_cell + descs.size(), true));
      }
      std::transform(has_bad_cell, has_bad_cell + descs.size(), valid + first_row,
                     std::logical_not{});
      if (mip_levels == MipLevels::by_default) {
        set_default_mip_levels(descs);
      }
    }
    return bad_rows;
  });
}

size_t drop_mips(const Batch& batch, const Arguments<MipDrop>& drops, Desc* out, bool* valid) {
  return batch.sum_over_blocks([&](const Block block) {
    const BlockArguments asked(drops, block);
    Desc* const descs = out + block.first_row;
    bool* const is_valid = valid + block.first_row;
    std::copy_n(block.descs, block.count, descs);
    batch.target.kernel->drop_mips(descs, block.count, batch.device, asked.records, is_valid);
    size_t bad_rows = 0;
    for (size_t at = 0; at < block.count; ++at) {
      descs[at].padding = 0;
      if (!is_valid[at] | asked.has_bad_cell[at] | (asked.records[at].max_size < 0)) {
        descs[at] = {};
        is_valid[at] = false;
        ++bad_rows;
      }
    }
    return bad_rows;
  });
}

Placed place_in_heap(const Batch& batch, i64* offsets, bool* valid) {
  struct Fields {
    i64 allocation_bytes;
    i32 resolved_alignment;
    bool allocation_is_exact;
  };
  Placed heap = place<Fields>(batch, offsets, valid, [](size_t, const Desc&, const Fields& of) {
    return Piece{of.allocation_bytes, of.resolved_alignment, of.allocation_is_exact};
  });
  heap.pad_end();
  return heap;
}

size_t tier1_heap_flags(const Batch& batch, u32* heap_flags) {
  constexpr u32 all_kinds =
      heap_flag::deny_buffers | heap_flag::deny_targets | heap_flag::deny_other_textures;
  return batch.sum_over_blocks([&](const Block& block) {
    FootprintFields fields[max_block_rows];
    batch.analyze_into(block.descs, block.count, fields);
    size_t bad_rows = 0;
    for (size_t at = 0; at < block.count; ++at) {
      const Desc& desc = block.descs[at];
      const bool is_target = (desc.flags & (flag::render_target | flag::depth_stencil)) != 0;
      const u32 texture_kind = is_target ? heap_flag::deny_targets : heap_flag::deny_other_textures;
      const u32 own_kind = desc.is_buffer() ? heap_flag::deny_buffers : texture_kind;
      const bool is_valid = fields[at].subresource_count != 0;
      heap_flags[block.first_row + at] = is_valid ? all_kinds & ~own_kind : 0;
      bad_rows += is_valid ? 0 : 1;
    }
    return bad_rows;
  });
}

}  // namespace d3dfp
