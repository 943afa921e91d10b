#include "d3d12/batch/regions.hpp"

namespace d3dfp {
namespace {

// One block's boxes, and which of its rows are usable: those that meet a condition on some fields
// of `analyze`, and have no bad cell.
template <class Fields>
class BlockOfBoxes {
 public:
  template <class Condition>
  BlockOfBoxes(const Batch& batch, const Block& block, const Boxes& boxes, Condition condition)
      : checked{block.descs, block.count, is_usable_}, asked(boxes.records.from(block.first_row)) {
    const size_t count = block.count;
    Fields fields[max_block_rows];
    batch.analyze_into(block.descs, count, fields);
    bool is_bad[max_block_rows]{};
    if (!boxes.columns.empty()) {
      std::fill_n(read_, count, TexelBox{asked[0]});
      asked = {read_, 1};
    }
    for (const Column& column : boxes.columns) {
      read_column(column, block.first_row, count, reinterpret_cast<std::byte*>(read_),
                  sizeof(TexelBox), is_bad);
    }
    for (size_t at = 0; at < count; ++at) {
      is_usable_[at] = condition(block.descs[at], fields[at]) & !is_bad[at];
    }
  }

  CheckedBlock checked;
  PerRow<TexelBox> asked;

 private:
  bool is_usable_[max_block_rows];
  TexelBox read_[max_block_rows];
};

template <class Row>
void write_tiles(const TileBox box, Row* row) {
  for (u32 z = box.z.begin; z < box.z.end; ++z) {
    for (u32 y = box.y.begin; y < box.y.end; ++y) {
      const u32 row_start = box.start_tile + (box.x.side * (y + (box.y.side * z)));
      for (u32 x = box.x.begin; x < box.x.end; ++x) {
        *row++ = {x, y, z, row_start + x, box.is_packed};
      }
    }
  }
}

struct PaddedUpload {
  i64 copyable_bytes;
  i32 subresource_count;
  bool has_footprint;

  [[nodiscard]] i64 bytes(const Desc& /*desc*/) const { return copyable_bytes; }
};

struct UnpaddedUpload {
  i64 texel_bytes;
  i32 subresource_count;
  bool has_footprint;

  [[nodiscard]] i64 bytes(const Desc& desc) const { return unpadded_bytes(desc, texel_bytes); }
};

// Most resources fit one request, which `analyze` shows. Only the others go through the lanes
// again. It writes each descriptor's number of requests to `counts`, or if that is null, the
// requests.
template <class Fields>
void cut_block_by(const Batch& batch, const PlannedBlock<UploadRequest> block,
                  PerRow<i64> max_bytes, i64* counts) {
  Fields fields[max_block_rows];
  batch.analyze_into(block.descs, block.count, fields);
  u16 large[max_block_rows];
  size_t large_count = 0;
  for (size_t at = 0; at < block.count; ++at) {
    const Desc& desc = block.descs[at];
    const i64 bytes = fields[at].bytes(desc);
    const bool fits = bytes <= max_bytes[at];
    large[large_count] = static_cast<u16>(at);
    large_count += fields[at].has_footprint & !fits & !desc.is_buffer() ? 1 : 0;
    if (counts != nullptr) {
      counts[at] = fields[at].has_footprint & fits ? 1 : bad_row;
    } else if (block.starts[at] != block.starts[at + 1]) {  // a large one's is overwritten below
      block.rows[block.starts[at]] = {
          0, fields[at].subresource_count,   0,     static_cast<i32>(desc.height),
          0, static_cast<i32>(desc.depth()), bytes, 0};
    }
  }

  constexpr size_t step = 64;
  for (size_t first = 0; first < large_count; first += step) {
    const std::span<const u16> rows(large + first, std::min(step, large_count - first));
    Desc textures[step];
    Upload uploads[step];
    for (size_t at = 0; const size_t row : rows) {
      textures[at] = block.descs[row];
      uploads[at] = {fields[row].bytes(textures[at]), max_bytes[row], nullptr, 0};
      if (counts == nullptr) {
        uploads[at].rows = block.rows + block.starts[row];
        uploads[at].count = block.starts[row + 1] - block.starts[row];
      }
      ++at;
    }
    batch.target.row_kernel->cut_uploads(textures, {uploads, rows.size()}, batch.pitch);
    for (size_t at = 0; counts != nullptr && at < rows.size(); ++at) {
      counts[rows[at]] = uploads[at].count != 0 ? uploads[at].count : bad_row;
    }
  }
}

void cut_block(const Batch& batch, PlannedBlock<UploadRequest> block, PerRow<i64> max_bytes,
               i64* counts) {
  const auto cut =
      batch.pitch == Pitch::aligned ? cut_block_by<PaddedUpload> : cut_block_by<UnpaddedUpload>;
  cut(batch, block, max_bytes, counts);
}

}  // namespace

template <class Row>
size_t region_footprints(const Batch& batch, const Boxes& boxes, Row* rows) {
  struct Fields {
    bool has_footprint;
  };
  const auto write = std::get<RegionWriter<Row>>(batch.target.row_kernel->region_footprints);
  return batch.sum_over_blocks([&](const Block& block) {
    const BlockOfBoxes<Fields> input(batch, block, boxes,
                                     [](const Desc&, Fields of) { return of.has_footprint; });
    return write(input.checked, input.asked, batch.pitch, rows + block.first_row);
  });
}
template size_t region_footprints(const Batch&, const Boxes&, RegionRow*);
template size_t region_footprints(const Batch&, const Boxes&, d3dfp_region_footprint*);

size_t plan_region_tiles(const Batch& batch, const Boxes& boxes, Plan plan, TileBox* found) {
  const Batch reserved = batch.for_tilings();
  return plan_by_blocks(batch, plan, [&](const Block& block, i64* counts) {
    const BlockOfBoxes<TilingFields> input(reserved, block, boxes, has_tiling);
    const std::span own(found + block.first_row, block.count);
    std::ranges::fill(own, TileBox{});
    batch.target.row_kernel->region_tiles(input.checked, input.asked, batch.device, own.data());
    std::ranges::transform(own, counts, [](const TileBox& tiles) {
      return tiles.count() != 0 ? tiles.count() : bad_row;
    });
  });
}

template <class Row>
void fill_region_tiles(const Batch& batch, const TileBox* found, const i64* starts, Row* rows) {
  for_each_planned_block(batch, starts, [&](const Block& block) {
    for (size_t row = block.first_row; row < block.first_row + block.count; ++row) {
      write_tiles(found[row], rows + starts[row]);
    }
  });
}
template void fill_region_tiles(const Batch&, const TileBox*, const i64*, TileRow*);
template void fill_region_tiles(const Batch&, const TileBox*, const i64*, d3dfp_tile*);

size_t plan_upload_requests(const Batch& batch, PerRow<i64> max_bytes, Plan plan) {
  return plan_by_blocks(batch, plan, [&](const Block& block, i64* counts) {
    cut_block(batch, {block.descs, block.count, nullptr, nullptr}, max_bytes.from(block.first_row),
              counts);
  });
}

void fill_upload_requests(const Batch& batch, PerRow<i64> max_bytes, const i64* starts,
                          UploadRequest* rows) {
  for_each_planned_block(batch, starts, [&](const Block& block) {
    cut_block(batch, planned(block, starts, rows), max_bytes.from(block.first_row), nullptr);
  });
}

}  // namespace d3dfp
