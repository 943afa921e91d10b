#include "d3d12/batch/regions.hpp"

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

bool is_whole_resource(const Upload& upload) {
  return (upload.first_subresource == 0) & (upload.num_subresources == all_subresources);
}

// The number of requests for a range, or for a resource that does not fit whole, or else `bad_row`.
D3DFP_NOINLINE i64 count_parts(const Desc& desc, const StagingFields& of, const Upload& upload,
                               Pitch pitch) {
  // A valid buffer needs no footprint, so it may pass 4 GiB.
  const bool can_copy = desc.is_buffer() ? of.subresource_count != 0
                                         : of.has_footprint && can_copy_through_buffer(desc);
  if (!can_copy) {
    return bad_row;
  }
  const SubresourceRange range{upload.first_subresource, upload.num_subresources, 0};
  if (const i64 count = count_in_range(desc, of.subresource_count, range, pitch);
      count == bad_row || count == 0) {
    return count;
  }
  if (desc.is_buffer()) {
    const i64 parts = BufferRequests{static_cast<i64>(desc.width), upload.max_bytes}.count();
    return parts != 0 ? parts : bad_row;
  }
  i64 total = 0;
  const auto add = [&total](i32 count, auto /*next_request*/) { total += count; };
  return cut_upload(desc, upload, pitch, add).bytes == 0 ? total : bad_row;
}

template <class Row>
D3DFP_NOINLINE void write_parts(const Desc& desc, const Upload& upload, Pitch pitch, Row* row,
                                Row* end) {
  const auto write = [&row, end](i64 count, auto next_request) D3DFP_INLINED {
    for (; count > 0 && row != end; --count) {
      store(*row++, next_request());
    }
  };
  if (desc.is_buffer()) {
    const BufferRequests parts{static_cast<i64>(desc.width), upload.max_bytes};
    write(parts.count(), [parts, at = i64{0}]() mutable { return parts[at++]; });
  } else {
    cut_upload(desc, upload, pitch, write);
  }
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

size_t plan_upload_requests(const Batch& batch, const Uploads& uploads, Plan plan,
                            StagingFields* found) {
  return plan_by_blocks(batch, plan, [&](const Block& block, i64* row_counts) {
    const BlockArguments asked(uploads, block);
    StagingFields* const own = found + block.first_row;
    batch.analyze_into(block.descs, block.count, own);
    // The compiler need not reload these copies after each store.
    const PerRow<Upload> records = asked.records;
    const std::span descs(block.descs, block.count);
    for (size_t at = 0; at < descs.size(); ++at) {
      const Upload& upload = records.values[at * records.step];
      const bool fits = own[at].has_footprint & can_copy_through_buffer(descs[at]) &
                        is_whole_resource(upload) & (own[at].copyable_bytes <= upload.max_bytes);
      const i64 count = fits ? 1 : count_parts(descs[at], own[at], upload, batch.pitch);
      row_counts[at] = asked.has_bad_cell[at] ? bad_row : count;
    }
  });
}

template <class Row>
void fill_upload_requests(const Batch& batch, const Uploads& uploads, const StagingFields* found,
                          const i64* starts, Row* rows) {
  for_each_planned_block(batch, starts, [=, &batch](const Block block) {
    const BlockArguments asked(uploads, block);
    const PerRow<Upload> records = asked.records;
    for (size_t at = 0, row = block.first_row; at < block.count; ++at, ++row) {
      const Desc& desc = block.descs[at];
      const Upload& upload = records.values[at * records.step];
      const i64 count = starts[row + 1] - starts[row];
      if (count == 1 && found[row].has_footprint && is_whole_resource(upload)) {
        store(rows[starts[row]], whole_upload(desc, found[row]));
      } else if (count != 0) {
        write_parts(desc, upload, batch.pitch, rows + starts[row], rows + starts[row + 1]);
      }
    }
  });
}
template void fill_upload_requests(const Batch&, const Uploads&, const StagingFields*, const i64*,
                                   UploadRequest*);
template void fill_upload_requests(const Batch&, const Uploads&, const StagingFields*, const i64*,
                                   d3dfp_upload_request*);

}  // namespace d3dfp
