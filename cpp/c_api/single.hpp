// The calls on one resource, which engines make in a loop. They run the formulas on a single lane,
// and so skip all that a batch sets up.
#pragma once

#include "c_api/boundary.hpp"

namespace d3dfp::c_api {

d3dfp_status footprints_of_one(Checks& checks, const d3dfp_descs* descs,
                               const d3dfp_options* options, SubresourceRange range, i64* starts,
                               u8* valid, d3dfp_footprint* rows, size_t capacity, i64* total_bytes);

}  // namespace d3dfp::c_api
