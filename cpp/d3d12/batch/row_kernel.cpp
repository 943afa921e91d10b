// Feeds a block of descriptors through the writers of rows. The build compiles this file for each
// target.
#include "common/prefetch.hpp"
#include "d3d12/batch/kernel.hpp"
#include "d3d12/regions.hpp"
#include "d3d12/requests.hpp"
#include "d3d12/rows/mip_rows.hpp"

namespace d3dfp::inline D3DFP_TARGET {
namespace {

// Goes through the descriptors in order, a group of lanes at a time. For each group it calls
// prepare(facts, row_of_lane) once. Then, for each row that `is_wanted`, it calls
// write(prepared, lane, row) if that is a texture, or write_buffer(row) if it is a buffer.
template <class IsWanted, class Prepare, class Write, class WriteBuffer>
D3DFP_INLINE void for_each_wanted(const Desc* descs, size_t count, IsWanted is_wanted,
                                  Prepare prepare, Write write, WriteBuffer write_buffer) {
  for (size_t first = 0; first < count; first += lane_count) {
    const size_t used = count - first < lane_count ? count - first : lane_count;
    size_t lane = 0;
    while (lane < used && !is_wanted(first + lane)) {
      ++lane;
    }
    if (lane == used) {
      continue;
    }
    u16 lanes[lane_count];
    for_each_index<lane_count>(
        [&](size_t at) D3DFP_INLINED { lanes[at] = static_cast<u16>(at < used ? at : 0); });
    prefetch(descs, first + 32, lane_count);
    Facts facts(Descs{descs + first, lanes});
    // Some lanes may be invalid, or changed by another thread since they were validated.
    facts.mips = max(min(facts.mips, max_mip_levels), 1);
    facts.width = min(facts.width, 32767);  // only a buffer's can be larger, and it is not used
    facts.slices = max(facts.slices, 1);
    const auto group = prepare(facts, [&](size_t at) D3DFP_INLINED { return first + lanes[at]; });
    for (; lane < used; ++lane) {
      if (!is_wanted(first + lane)) {
        continue;
      }
      if (descs[first + lane].dimension == dimension::buffer) {
        write_buffer(first + lane);
      } else {
        write(group, lane, first + lane);
      }
    }
  }
}

template <class... Steps>
D3DFP_INLINE void for_each_usable(const CheckedBlock block, Steps... steps) {
  for_each_wanted(
      block.descs, block.count, [block](size_t row) D3DFP_INLINED { return block.is_usable[row]; },
      steps...);
}

// Here `write` also gets the texture's output rows, and `write_buffer` the buffer's single row.
template <class Row, class Prepare, class Write, class WriteBuffer>
D3DFP_INLINE void for_each_with_rows(const PlannedBlock<Row> block, Prepare prepare, Write write,
                                     WriteBuffer write_buffer) {
  const auto rows_of = [block](size_t row) D3DFP_INLINED {
    return std::span(block.rows + block.starts[row],
                     static_cast<size_t>(block.starts[row + 1] - block.starts[row]));
  };
  for_each_wanted(
      block.descs, block.count, [=](size_t row) D3DFP_INLINED { return !rows_of(row).empty(); },
      prepare,
      [=](const auto& group, size_t lane, size_t row)
          D3DFP_INLINED { write(group, lane, row, rows_of(row)); },
      [=](size_t row) D3DFP_INLINED { write_buffer(row, rows_of(row)[0]); });
}

template <class Row>
void write_mips(const PlannedBlock<Row> block) {
  for_each_with_rows(
      block, [](const Facts& r, auto /*row_of_lane*/) D3DFP_INLINED { return MipTable(r); },
      [](const MipTable& chain, size_t lane, size_t /*row*/, std::span<Row> rows)
          D3DFP_INLINED { chain.write(lane, rows); },
      [block](size_t row, Row& only)
          D3DFP_INLINED { MipTable::write_buffer(block.descs[row].width, only); });
}

template <class Row>
void write_tilings(const PlannedBlock<Row> block, const Device device, const Tails tails) {
  if (tails.tiles != nullptr) {
    std::memset(tails.tiles, 0, block.count * sizeof *tails.tiles);
    std::memset(tails.start_tiles, 0, block.count * sizeof *tails.start_tiles);
  }
  for_each_with_rows(
      block,
      [&](const Facts& r, auto /*row_of_lane*/) D3DFP_INLINED { return TilingTable(r, device); },
      [tails](const TilingTable& slice, size_t lane, size_t row, std::span<Row> rows)
          D3DFP_INLINED {
            slice.write(lane, rows);
            if (tails.tiles != nullptr) {
              tails.tiles[row] = slice.tail(lane).tiles;
              tails.start_tiles[row] = slice.tail(lane).start_tile;
            }
          },
      [block](size_t row, Row& only)
          D3DFP_INLINED { TilingTable::write_buffer(block.descs[row].width, only); });
}

template <class Row>
void write_footprints(const PlannedBlock<Row> block, PerRow<SubresourceRange> ranges, Pitch pitch,
                      i64* total_bytes) {
  std::memset(total_bytes, 0, block.count * sizeof *total_bytes);
  for_each_with_rows(
      block, [](const Facts& r, auto /*row_of_lane*/) D3DFP_INLINED { return FootprintTable(r); },
      [=](const FootprintTable& slice, size_t lane, size_t row, std::span<Row> rows) D3DFP_INLINED {
        const SubresourceRange range = ranges[row];
        total_bytes[row] = slice.write(lane, rows, range.first_subresource, range.base_offset);
      },
      [=](size_t row, Row& only) D3DFP_INLINED {
        total_bytes[row] =
            FootprintTable::write_buffer(block.descs[row].width, only, ranges[row].base_offset);
      });
  for (size_t row = 0; pitch == Pitch::unrestricted && row < block.count; ++row) {
    total_bytes[row] = remove_padding(
        std::span(block.rows + block.starts[row], block.rows + block.starts[row + 1]),
        ranges[row].base_offset);
  }
}

template <class RowOfLane>
D3DFP_INLINE Region region_of(const Facts& r, PerRow<TexelBox> boxes, RowOfLane row_of_lane) {
  return {r, [=](size_t lane) D3DFP_INLINED -> const TexelBox& {
            return *boxes.from(row_of_lane(lane)).values;
          }};
}

template <class Row>
size_t write_regions(const CheckedBlock block, PerRow<TexelBox> boxes, Pitch pitch, Row* rows) {
  std::memset(rows, 0, block.count * sizeof *rows);
  size_t bad_rows = block.count;
  for_each_usable(
      block,
      [=](const Facts& r, auto row_of_lane)
          D3DFP_INLINED { return RegionFootprints(r, region_of(r, boxes, row_of_lane)); },
      [&](const RegionFootprints& group, size_t lane, size_t row)
          D3DFP_INLINED { bad_rows -= group.write(lane, pitch, rows[row]) ? 1 : 0; },
      [&](size_t row) D3DFP_INLINED {
        const BufferRegion region(block.descs[row].width, boxes[row]);
        bad_rows -= RegionFootprints::write_buffer(region, pitch, rows[row]) ? 1 : 0;
      });
  return bad_rows;
}

void find_tiles(const CheckedBlock block, PerRow<TexelBox> boxes, const Device device,
                TileBox* tiles) {
  for_each_usable(
      block,
      [&](const Facts& r, auto row_of_lane)
          D3DFP_INLINED { return RegionTiles(r, region_of(r, boxes, row_of_lane), device); },
      [=](const RegionTiles& group, size_t lane, size_t row)
          D3DFP_INLINED { tiles[row] = group.at(lane); },
      [=](size_t row) D3DFP_INLINED {
        tiles[row] = RegionTiles::of_buffer({block.descs[row].width, boxes[row]});
      });
}

void cut_uploads(const Desc* textures, std::span<Upload> uploads, Pitch pitch) {
  for_each_wanted(
      textures, uploads.size(), [](size_t /*row*/) D3DFP_INLINED { return true; },
      [](const Facts& r, auto /*row_of_lane*/) D3DFP_INLINED { return UploadRequests(r); },
      [=](const UploadRequests& group, size_t lane, size_t row) D3DFP_INLINED {
        const Upload upload = uploads[row];
        i64 done = 0;
        const auto emit = [&](i32 count, auto next_request) D3DFP_INLINED {
          for (i32 at = 0; at < count && done + at < upload.count; ++at) {
            upload.rows[done + at] = next_request();
          }
          done += count;
        };
        const Obstacle obstacle = group.cut(lane, upload.max_bytes, pitch, emit);
        uploads[row].count = obstacle.bytes == 0 ? done : 0;
      },
      [](size_t /*row*/) D3DFP_INLINED {});
}

}  // namespace

extern const RowKernel row_kernel;
const RowKernel row_kernel{
    {write_mips<MipRow>, write_mips<d3dfp_mip>},
    {write_tilings<TilingRow>, write_tilings<d3dfp_tiling>},
    {write_footprints<FootprintRow>, write_footprints<d3dfp_footprint>},
    {write_regions<RegionRow>, write_regions<d3dfp_region_footprint>},
    find_tiles,
    cut_uploads,
};

}  // namespace d3dfp::inline D3DFP_TARGET
