// The calls of d3dfootprint.h on parts of resources.
#include "d3d12/batch/regions.hpp"

#include "c_api/boundary.hpp"
#include "d3d12/explain.hpp"

using namespace d3dfp;
using namespace d3dfp::c_api;

namespace {

// One value for every descriptor, or a value for each.
template <class Value>
Arguments<Value> to_arguments(Checks& checks, const Value* values, size_t count,
                              const Batch& batch) {
  checks.require(count == 1 || count == batch.size());
  checks.require_array(values, count);
  return {{values, count == 1 ? 0U : 1U}};
}

// A copy of a required argument, or zeros if it is null.
template <class Value>
Value required(Checks& checks, const Value* value) {
  return checks.require(value != nullptr) ? *value : Value{};
}

}  // namespace

d3dfp_status d3dfp_region_footprints(const d3dfp_descs* descs, const d3dfp_box* boxes,
                                     size_t box_count, const d3dfp_options* options,
                                     d3dfp_region_footprint* rows) {
  return guarded([&](Checks& checks) {
    const Batch batch = checks.batch(descs, options);
    const Boxes asked = to_arguments(checks, boxes, box_count, batch);
    checks.require_array(rows, batch.size());
    if (checks.failed()) {
      return checks.status();
    }
    return status_of(region_footprints(batch, asked, rows));
  });
}

d3dfp_status d3dfp_region_tiles(const d3dfp_descs* descs, const d3dfp_box* boxes, size_t box_count,
                                const d3dfp_options* options, i64* starts, u8* valid,
                                d3dfp_tile* rows, size_t capacity) {
  return guarded([&](Checks& checks) {
    const Batch batch = checks.batch(descs, options);
    const Boxes asked = to_arguments(checks, boxes, box_count, batch);
    const auto found = uninitialized<TileBox>(batch.size());
    return plan_and_fill(
        checks, batch, starts, valid, rows, capacity,
        [&](Plan plan) { return plan_region_tiles(batch, asked, plan, found.get()); },
        [&] { fill_region_tiles(batch, found.get(), starts, rows); });
  });
}

d3dfp_status d3dfp_upload_requests(const d3dfp_descs* descs, const i64* max_bytes,
                                   size_t limit_count, const d3dfp_options* options, i64* starts,
                                   u8* valid, d3dfp_upload_request* rows, size_t capacity) {
  return guarded([&](Checks& checks) {
    const Batch batch = checks.batch(descs, options);
    to_arguments(checks, max_bytes, limit_count, batch);
    if (checks.failed()) {
      return checks.status();
    }
    std::vector<Upload> uploads(limit_count);
    std::transform(max_bytes, max_bytes + limit_count, uploads.begin(),
                   [](i64 limit) { return Upload{limit, 0, all_subresources}; });
    return d3dfp_upload_requests_range(descs, uploads.data(), uploads.size(), options, starts,
                                       valid, rows, capacity);
  });
}

d3dfp_status d3dfp_upload_requests_range(const d3dfp_descs* descs, const d3dfp_upload* uploads,
                                         size_t upload_count, const d3dfp_options* options,
                                         i64* starts, u8* valid, d3dfp_upload_request* rows,
                                         size_t capacity) {
  return guarded([&](Checks& checks) {
    const Batch batch = checks.batch(descs, options);
    const Uploads asked = to_arguments(checks, uploads, upload_count, batch);
    const auto found = uninitialized<StagingFields>(batch.size());
    return plan_and_fill(
        checks, batch, starts, valid, rows, capacity,
        [&](Plan plan) { return plan_upload_requests(batch, asked, plan, found.get()); },
        [&] { fill_upload_requests(batch, asked, found.get(), starts, rows); });
  });
}

d3dfp_status d3dfp_explain_no_region_footprint(const d3dfp_descs* descs, size_t row,
                                               const d3dfp_box* box, const d3dfp_options* options,
                                               char* text, size_t capacity, size_t* needed) {
  return explain_row(descs, row, options, text, capacity, needed,
                     [=](Checks& checks, const Desc& desc, const Device& device) {
                       return explain_no_region_footprint(desc, device, required(checks, box));
                     });
}

d3dfp_status d3dfp_explain_no_region_tiles(const d3dfp_descs* descs, size_t row,
                                           const d3dfp_box* box, const d3dfp_options* options,
                                           char* text, size_t capacity, size_t* needed) {
  return explain_row(descs, row, options, text, capacity, needed,
                     [=](Checks& checks, const Desc& desc, const Device& device) {
                       return explain_no_region_tiles(desc, device, required(checks, box));
                     });
}

d3dfp_status d3dfp_explain_no_upload_requests(const d3dfp_descs* descs, size_t row, i64 max_bytes,
                                              const d3dfp_options* options, char* text,
                                              size_t capacity, size_t* needed) {
  const d3dfp_upload everything{max_bytes, 0, all_subresources};
  return d3dfp_explain_no_upload_requests_range(descs, row, &everything, options, text, capacity,
                                                needed);
}

d3dfp_status d3dfp_explain_no_upload_requests_range(const d3dfp_descs* descs, size_t row,
                                                    const d3dfp_upload* upload,
                                                    const d3dfp_options* options, char* text,
                                                    size_t capacity, size_t* needed) {
  return explain_row(descs, row, options, text, capacity, needed,
                     [=](Checks& checks, const Desc& desc, const Device& device) {
                       return explain_no_upload_requests(desc, device, required(checks, upload),
                                                         checks.pitch(options));
                     });
}
