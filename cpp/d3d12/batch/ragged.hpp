// The calculations with several rows for each descriptor. Each has two steps, so that the caller
// can allocate between them: `plan` counts the rows and returns the number of bad descriptors, and
// `fill` writes the rows.
#pragma once

#include "d3d12/batch/placing.hpp"
#include "d3d12/footprints.hpp"
#include "d3d12/tiles.hpp"

namespace d3dfp {

struct Plan {
  i64* starts;  // has one more entry than there are descriptors
  bool* valid;
};

// `count_rows(block, row_counts)` writes each descriptor's number of rows, or `bad_row`.
size_t plan_by_blocks(const Batch& batch, Plan plan,
                      const std::function<void(const Block&, i64*)>& count_rows);

// The fields of `analyze`, on the device `for_tilings`, that say whether a resource has a tiling.
struct TilingFields {
  i32 subresource_count, tile_height;
};
inline constexpr auto has_tiling = [](const Desc& desc, TilingFields fields) {
  return fields.tile_height != 0 && desc.width <= max_tiled_buffer_bytes;
};

size_t plan_mip_chains(const Batch& batch, Plan plan);
size_t plan_tilings(const Batch& batch, Plan plan);

size_t plan_footprints(const Batch& batch, const Arguments<SubresourceRange>& ranges, Plan plan);

// Also places the descriptors' footprints one after another in one staging buffer, at `offsets`.
Placed plan_staging(const Batch& batch, Plan plan, i64* offsets);

// Visits every block, from several threads. The work is split by the rows to be written, since one
// descriptor can have a single row and the next 61,440.
void for_each_planned_block(const Batch& batch, const i64* starts,
                            const std::function<void(const Block&)>& visit);

template <class Rows>
PlannedBlock<Rows> planned(const Block& block, const i64* starts, Rows rows) {
  return {block.descs, block.count, starts + block.first_row, rows};
}

template <class Rows>
void fill_mip_chains(const Batch& batch, const i64* starts, Rows rows) {
  for_each_planned_block(batch, starts, [&](const Block& block) {
    std::get<MipWriter<Rows>>(batch.target.row_kernel->mip_chains)(planned(block, starts, rows));
  });
}

template <class Rows>
void fill_tilings(const Batch& batch, const i64* starts, Rows rows, Tails tails) {
  for_each_planned_block(batch, starts, [&](const Block& block) {
    const size_t skipped = tails.tiles == nullptr ? 0 : block.first_row;
    std::get<TilingWriter<Rows>>(batch.target.row_kernel->tilings)(
        planned(block, starts, rows), batch.device,
        {tails.tiles + skipped, tails.start_tiles + skipped});
  });
}

template <class Rows>
void write_block_footprints(const PlannedBlock<Rows>& block, PerRow<SubresourceRange> ranges,
                            Pitch pitch, i64* total_bytes);

template <class Rows>
void fill_footprints(const Batch& batch, const Arguments<SubresourceRange>& ranges,
                     const i64* starts, Rows rows, i64* total_bytes) {
  for_each_planned_block(batch, starts, [&](const Block& block) {
    write_block_footprints(planned(block, starts, rows), BlockArguments(ranges, block).records,
                           batch.pitch, total_bytes + block.first_row);
  });
}

template <class Rows>
void fill_staging(const Batch& batch, const i64* offsets, const i64* starts, Rows rows,
                  i64* total_bytes) {
  const SubresourceRange everything{0, all_subresources, 0};
  const Chunk cells{.count = batch.size(),
                    .cells = reinterpret_cast<const std::byte*>(offsets),
                    .stride_bytes = sizeof *offsets,
                    .type = CellType::int64};
  const Column base_offsets[]{{offsetof(SubresourceRange, base_offset), CellType::int64, {cells}}};
  fill_footprints(batch, {{&everything, 0}, base_offsets}, starts, rows, total_bytes);
}

}  // namespace d3dfp
