// The calls of d3dfootprint.h on parts of resources.
#include "d3d12/batch/regions.hpp"

#include "c_api/boundary.hpp"
#include "d3d12/explain.hpp"

using namespace d3dfp;
using namespace d3dfp::c_api;

namespace {

template <class Value>
Arguments<Value> to_arguments(const Value* values, size_t count, const Batch& batch) {
  require((count == 1 || count == batch.size()) && (values != nullptr || count == 0));
  return {{values, count == 1 ? 0U : 1U}};
}

// Writes a line for each of reasons_for(desc, device).
template <class ReasonsFor>
d3dfp_status explain_row(const d3dfp_descs* descs, size_t row, const d3dfp_options* options,
                         char* text, size_t capacity, size_t* needed, ReasonsFor reasons_for) {
  return guarded([&] {
    return write_lines(reasons_for(desc_at(descs, row), to_device(options)), text, capacity,
                       needed);
  });
}

}  // namespace

d3dfp_status d3dfp_region_footprints(const d3dfp_descs* descs, const d3dfp_box* boxes,
                                     size_t box_count, const d3dfp_options* options,
                                     d3dfp_region_footprint* rows) {
  return guarded([&] {
    const Batch batch = to_batch(descs, options);
    require(rows != nullptr || batch.size() == 0);
    return status_of(region_footprints(batch, to_arguments(boxes, box_count, batch), rows));
  });
}

d3dfp_status d3dfp_region_tiles(const d3dfp_descs* descs, const d3dfp_box* boxes, size_t box_count,
                                const d3dfp_options* options, i64* starts, u8* valid,
                                d3dfp_tile* rows, size_t capacity) {
  return guarded([&] {
    const Batch batch = to_batch(descs, options);
    const Boxes asked = to_arguments(boxes, box_count, batch);
    const auto found = uninitialized<TileBox>(batch.size());
    return plan_and_fill(
        batch, starts, valid, rows, capacity,
        [&](Plan plan) { return plan_region_tiles(batch, asked, plan, found.get()); },
        [&] { fill_region_tiles(batch, found.get(), starts, rows); });
  });
}

d3dfp_status d3dfp_upload_requests(const d3dfp_descs* descs, const i64* max_bytes,
                                   size_t limit_count, const d3dfp_options* options, i64* starts,
                                   u8* valid, d3dfp_upload_request* rows, size_t capacity) {
  return guarded([&] {
    const Batch batch = to_batch(descs, options);
    const Arguments<i64> limits = to_arguments(max_bytes, limit_count, batch);
    const auto found = uninitialized<StagingFields>(batch.size());
    return plan_and_fill(
        batch, starts, valid, rows, capacity,
        [&](Plan plan) { return plan_upload_requests(batch, limits, plan, found.get()); },
        [&] { fill_upload_requests(batch, limits, found.get(), starts, rows); });
  });
}

d3dfp_status d3dfp_explain_no_region_footprint(const d3dfp_descs* descs, size_t row,
                                               const d3dfp_box* box, const d3dfp_options* options,
                                               char* text, size_t capacity, size_t* needed) {
  return explain_row(descs, row, options, text, capacity, needed,
                     [=](const Desc& desc, const Device& device) {
                       require(box != nullptr);
                       return explain_no_region_footprint(desc, device, *box);
                     });
}

d3dfp_status d3dfp_explain_no_region_tiles(const d3dfp_descs* descs, size_t row,
                                           const d3dfp_box* box, const d3dfp_options* options,
                                           char* text, size_t capacity, size_t* needed) {
  return explain_row(descs, row, options, text, capacity, needed,
                     [=](const Desc& desc, const Device& device) {
                       require(box != nullptr);
                       return explain_no_region_tiles(desc, device, *box);
                     });
}

d3dfp_status d3dfp_explain_no_upload_requests(const d3dfp_descs* descs, size_t row, i64 max_bytes,
                                              const d3dfp_options* options, char* text,
                                              size_t capacity, size_t* needed) {
  return explain_row(
      descs, row, options, text, capacity, needed, [=](const Desc& desc, const Device& device) {
        return explain_no_upload_requests(desc, device, max_bytes, to_pitch(options));
      });
}
