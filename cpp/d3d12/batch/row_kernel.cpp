// Feeds a block of descriptors through the writers of rows. The build compiles this file for each
// target. Each writer prepares a table for a group of lanes, and then writes one lane at a time.
#include "common/prefetch.hpp"
#include "d3d12/batch/kernel.hpp"
#include "d3d12/regions.hpp"
#include "d3d12/rows/mip_rows.hpp"

namespace d3dfp::inline D3DFP_TARGET {
namespace {

// Up to `lane_count` consecutive descriptors of a block. Spare lanes repeat the first.
class Group {
 public:
  D3DFP_INLINE Group(const Desc* descs, size_t count) : descs_(descs), count_(count) { fill(); }

  D3DFP_INLINE explicit operator bool() const { return first < count_; }
  D3DFP_INLINE void operator++() {
    first += lane_count;
    fill();
  }

  D3DFP_INLINE size_t row_of(size_t lane) const { return first + lanes_[lane]; }

  D3DFP_INLINE Facts facts() const {
    prefetch(descs_, first + 32, lane_count);
    Facts r(Descs{descs_ + first, lanes_});
    // Some lanes may be invalid, or changed by another thread since they were validated.
    r.mips = max(min(r.mips, max_mip_levels), 1);
    r.width = min(r.width, 32767);  // only a buffer's can be larger, and it is not used
    r.slices = max(r.slices, 1);
    return r;
  }

  size_t first = 0, end = 0;  // its rows in the block

 private:
  D3DFP_INLINE void fill() {
    end = first + lane_count < count_ ? first + lane_count : count_;
    for_each_index<lane_count>([this](size_t lane) D3DFP_INLINED {
      lanes_[lane] = static_cast<u16>(first + lane < end ? lane : 0);
    });
  }

  const Desc* descs_;
  size_t count_;
  u16 lanes_[lane_count];
};

template <class Rows>
D3DFP_INLINE i64 rows_between(const PlannedBlock<Rows>& block, size_t first, size_t end) {
  return block.starts[end] - block.starts[first];
}

D3DFP_INLINE bool has_usable(const CheckedBlock& block, const Group& group) {
  bool found = false;
  for (size_t row = group.first; row < group.end && !found; ++row) {
    found = block.is_usable[row];
  }
  return found;
}

D3DFP_INLINE bool is_buffer(const Desc& desc) { return desc.dimension == dimension::buffer; }

template <class Rows>
void write_mips(const PlannedBlock<Rows> block) {
  const auto sink = sink_for(block.rows);
  for (Group group(block.descs, block.count); group; ++group) {
    if (rows_between(block, group.first, group.end) == 0) {
      continue;
    }
    const MipTable table(group.facts());
    for (size_t row = group.first; row < group.end; ++row) {
      const i64 count = rows_between(block, row, row + 1);
      if (count != 0 && is_buffer(block.descs[row])) {
        sink.from(block.starts[row]).put(MipTable::of_buffer(block.descs[row].width));
      } else {
        table.write(row - group.first, count, sink.from(block.starts[row]));
      }
    }
  }
}

template <class Rows>
void write_tilings(const PlannedBlock<Rows> block, const Device device, const Tails tails) {
  if (tails.tiles != nullptr) {
    std::memset(tails.tiles, 0, block.count * sizeof *tails.tiles);
    std::memset(tails.start_tiles, 0, block.count * sizeof *tails.start_tiles);
  }
  const auto sink = sink_for(block.rows);
  for (Group group(block.descs, block.count); group; ++group) {
    if (rows_between(block, group.first, group.end) == 0) {
      continue;
    }
    const TilingTable table(group.facts(), device);
    for (size_t row = group.first, lane = 0; row < group.end; ++row, ++lane) {
      const i64 count = rows_between(block, row, row + 1);
      if (count == 0) {
        continue;
      }
      if (is_buffer(block.descs[row])) {
        sink.from(block.starts[row]).put(TilingTable::of_buffer(block.descs[row].width));
        continue;
      }
      table.write(lane, count, sink.from(block.starts[row]));
      if (tails.tiles != nullptr) {
        tails.tiles[row] = table.tail(lane).tiles;
        tails.start_tiles[row] = table.tail(lane).start_tile;
      }
    }
  }
}

D3DFP_INLINE Region region_of(const Facts& r, const Group& group, PerRow<TexelBox> boxes) {
  return {r, [&group, boxes](size_t lane) D3DFP_INLINED -> const TexelBox& {
            return *boxes.from(group.row_of(lane)).values;
          }};
}

template <class Row>
size_t write_regions(const CheckedBlock block, PerRow<TexelBox> boxes, Pitch pitch, Row* rows) {
  std::memset(rows, 0, block.count * sizeof *rows);
  size_t bad_rows = block.count;
  for (Group group(block.descs, block.count); group; ++group) {
    if (!has_usable(block, group)) {
      continue;
    }
    const Facts r = group.facts();
    const RegionFootprints table(r, region_of(r, group, boxes));
    for (size_t row = group.first; row < group.end; ++row) {
      const Desc& desc = block.descs[row];
      const bool is_good = block.is_usable[row] &&
                           (is_buffer(desc) ? RegionFootprints::write_buffer(
                                                  {desc.width, boxes[row]}, pitch, rows[row])
                                            : table.write(row - group.first, pitch, rows[row]));
      bad_rows -= is_good ? 1 : 0;
    }
  }
  return bad_rows;
}

void find_tiles(const CheckedBlock block, PerRow<TexelBox> boxes, const Device device,
                TileBox* tiles) {
  for (Group group(block.descs, block.count); group; ++group) {
    if (!has_usable(block, group)) {
      continue;
    }
    const Facts r = group.facts();
    const RegionTiles table(r, region_of(r, group, boxes), device);
    for (size_t row = group.first; row < group.end; ++row) {
      if (const Desc& desc = block.descs[row]; block.is_usable[row]) {
        tiles[row] = is_buffer(desc) ? RegionTiles::of_buffer({desc.width, boxes[row]})
                                     : table.at(row - group.first);
      }
    }
  }
}

}  // namespace

extern const RowKernel row_kernel;
const RowKernel row_kernel{
    {write_mips<MipRow*>, write_mips<d3dfp_mip*>, write_mips<PartialRows>},
    {write_tilings<TilingRow*>, write_tilings<d3dfp_tiling*>, write_tilings<PartialRows>},
    {write_regions<RegionRow>, write_regions<d3dfp_region_footprint>},
    find_tiles,
};

}  // namespace d3dfp::inline D3DFP_TARGET
