// The calculations on parts of resources: boxes, and the copies that an upload is cut into. `Row`
// is Python's row type or C's. The ragged calculations plan and then fill, as in ragged.hpp.
#pragma once

#include "d3d12/batch/ragged.hpp"
#include "d3d12/requests.hpp"

namespace d3dfp {

using Boxes = Arguments<TexelBox>;
using Uploads = Arguments<Upload>;

// Returns the number of bad rows.
template <class Row>
size_t region_footprints(const Batch& batch, const Boxes& boxes, Row* rows);

// `found` has an entry for each descriptor, which the plan writes and the fill reads.
size_t plan_region_tiles(const Batch& batch, const Boxes& boxes, Plan plan, TileBox* found);
template <class Row>
void fill_region_tiles(const Batch& batch, const TileBox* found, const i64* starts, Row* rows);

// The plan passes each whole resource's fields to the fill in the same way.
size_t plan_upload_requests(const Batch& batch, const Uploads& uploads, Plan plan,
                            StagingFields* found);
template <class Row>
void fill_upload_requests(const Batch& batch, const Uploads& uploads, const StagingFields* found,
                          const i64* starts, Row* rows);

}  // namespace d3dfp
