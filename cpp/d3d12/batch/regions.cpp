#include "d3d12/batch/regions.hpp"

#include "d3d12/requests.hpp"

namespace d3dfp {
namespace {

// One block's boxes, and which of its rows are usable. A row is usable if its box has no bad cell,
// and its `Fields` of `analyze` meet the condition.
template <class Fields>
class BlockOfBoxes {
 public:
  template <class Condition>
  BlockOfBoxes(const Batch& batch, const Block block, const Boxes& boxes, Condition condition)
      : checked{block.descs, block.count, is_usable_}, asked(boxes, block) {
    Fields fields[max_block_rows];
    batch.analyze_into(block.descs, block.count, fields);
    for (size_t at = 0; at < block.count; ++at) {
      is_usable_[at] = condition(block.descs[at], fields[at]) & !asked.has_bad_cell[at];
    }
  }

  CheckedBlock checked;
  BlockArguments<TexelBox> asked;

 private:
  bool is_usable_[max_block_rows];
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

// The textures of a block that need cutting. Most do not, so these are gathered to fill the lanes.
class LargeTextures {
 public:
  // There is no branch here, since large and small textures come in an unpredictable order.
  void add_if(bool is_large, size_t at) {
    rows_[count_] = static_cast<u16>(at);
    count_ += is_large ? 1 : 0;
  }

  // `upload_of(at)` supplies each texture's Upload, and `take(at, count)` receives its number of
  // requests.
  template <class Row, class UploadOf, class Take>
  void cut(const Batch& batch, const Block& block, UploadOf upload_of, Take take) const {
    constexpr size_t step = 64;
    for (size_t first = 0; first < count_; first += step) {
      const size_t count = std::min(step, count_ - first);
      Desc textures[step];
      Upload<Row> uploads[step];
      for (size_t at = 0; at < count; ++at) {
        textures[at] = block.descs[rows_[first + at]];
        uploads[at] = upload_of(rows_[first + at]);
      }
      std::get<UploadCutter<Row>>(batch.target.row_kernel->cut_uploads)(textures, {uploads, count},
                                                                        batch.pitch);
      for (size_t at = 0; at < count; ++at) {
        take(rows_[first + at], uploads[at].count);
      }
    }
  }

 private:
  u16 rows_[max_block_rows];
  size_t count_ = 0;
};

void count_requests(const Batch& batch, const Block block, PerRow<i64> max_bytes,
                    StagingFields* found, i64* row_counts) {
  batch.analyze_into(block.descs, block.count, found);
  LargeTextures large;
  for (size_t at = 0; at < block.count; ++at) {
    const Desc& desc = block.descs[at];
    const bool can_copy = found[at].has_footprint & can_copy_through_buffer(desc);
    const bool fits = can_copy & (found[at].copyable_bytes <= max_bytes[at]);
    row_counts[at] = fits ? 1 : bad_row;
    large.add_if(can_copy & !fits & !desc.is_buffer(), at);
    // A valid buffer needs no footprint, so it may pass 4 GiB.
    if (desc.is_buffer() & !fits & (found[at].subresource_count != 0)) {
      found[at].copyable_bytes = static_cast<i64>(desc.width);
      const i64 count = BufferRequests{found[at].copyable_bytes, max_bytes[at]}.count();
      row_counts[at] = count != 0 ? count : bad_row;
    }
  }
  large.cut<UploadRequest>(
      batch, block, [=](size_t at) { return Upload<UploadRequest>{max_bytes[at], nullptr, 0}; },
      [=](size_t at, i64 count) { row_counts[at] = count != 0 ? count : bad_row; });
}

UploadRequest whole_upload(const Desc& desc, const StagingFields& of) {
  const auto& format = format_words.wholes[format_index(desc.format)];
  const auto rounded = [](u64 side, u16 unit_log2) {
    return static_cast<i64>(align_up(side, u64{1} << unit_log2));
  };
  return whole_request(rounded(desc.width, format.element_width_log2),
                       rounded(desc.height, format.element_height_log2), desc.depth(), 0,
                       of.subresource_count, of.copyable_bytes, 0);
}

}  // namespace

template <class Row>
size_t region_footprints(const Batch& batch, const Boxes& boxes, Row* rows) {
  const auto write = std::get<RegionWriter<Row>>(batch.target.row_kernel->region_footprints);
  return batch.sum_over_blocks([&](const Block& block) {
    const BlockOfBoxes<FootprintFields> input(
        batch, block, boxes, [](const Desc& desc, FootprintFields of) {
          return of.has_footprint & can_copy_through_buffer(desc);
        });
    return write(input.checked, input.asked.records, batch.pitch, rows + block.first_row);
  });
}
template size_t region_footprints(const Batch&, const Boxes&, RegionRow*);
template size_t region_footprints(const Batch&, const Boxes&, d3dfp_region_footprint*);

size_t plan_region_tiles(const Batch& batch, const Boxes& boxes, Plan plan, TileBox* found) {
  const Batch reserved = batch.for_tilings();
  return plan_by_blocks(batch, plan, [&](const Block& block, i64* row_counts) {
    const BlockOfBoxes<TilingFields> input(reserved, block, boxes, has_tiling);
    const std::span own(found + block.first_row, block.count);
    std::ranges::fill(own, TileBox{});
    batch.target.row_kernel->region_tiles(input.checked, input.asked.records, batch.device,
                                          own.data());
    std::ranges::transform(own, row_counts, [](const TileBox& tiles) {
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

size_t plan_upload_requests(const Batch& batch, const Arguments<i64>& max_bytes, Plan plan,
                            StagingFields* found) {
  return plan_by_blocks(batch, plan, [&](const Block& block, i64* row_counts) {
    // A bad cell reads as a limit of 0 bytes, which no resource fits.
    count_requests(batch, block, BlockArguments(max_bytes, block).records, found + block.first_row,
                   row_counts);
  });
}

template <class Row>
void fill_upload_requests(const Batch& batch, const Arguments<i64>& max_bytes,
                          const StagingFields* found, const i64* starts, Row* rows) {
  for_each_planned_block(batch, starts, [=, &batch](const Block block) {
    const BlockArguments limits(max_bytes, block);
    LargeTextures large;
    for (size_t at = 0, row = block.first_row; at < block.count; ++at, ++row) {
      const Desc& desc = block.descs[at];
      const i64 count = starts[row + 1] - starts[row];
      if (count != 0) {  // if there are several, this request is overwritten
        store(rows[starts[row]], whole_upload(desc, found[row]));
      }
      large.add_if((count > 1) & !desc.is_buffer(), at);
      if ((count > 1) & desc.is_buffer()) {
        const BufferRequests parts{found[row].copyable_bytes, limits.records[at]};
        for (i64 part = 0; part < count; ++part) {
          store(rows[starts[row] + part], parts[part]);
        }
      }
    }
    const auto upload_of = [&](size_t at) {
      const size_t row = block.first_row + at;
      return Upload<Row>{limits.records[at], rows + starts[row], starts[row + 1] - starts[row]};
    };
    large.cut<Row>(batch, block, upload_of, [](size_t /*at*/, i64 /*count*/) {});
  });
}
template void fill_upload_requests(const Batch&, const Arguments<i64>&, const StagingFields*,
                                   const i64*, UploadRequest*);
template void fill_upload_requests(const Batch&, const Arguments<i64>&, const StagingFields*,
                                   const i64*, d3dfp_upload_request*);

}  // namespace d3dfp
