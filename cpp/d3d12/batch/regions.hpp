// The calculations on parts of resources: boxes, and the copies that an upload is cut into. `Row`
// is Python's or C's, and the ragged ones have the two steps of ragged.hpp.
#pragma once

#include "d3d12/batch/ragged.hpp"

namespace d3dfp {

// A box for each descriptor: a record, and the columns that replace some of its fields.
struct Boxes {
  PerRow<TexelBox> records;
  std::span<const Column> columns;
};

// Returns the number of bad rows.
template <class Row>
size_t region_footprints(const Batch& batch, const Boxes& boxes, Row* rows);

// `found` has an entry for each descriptor, which the first step leaves for the second.
size_t plan_region_tiles(const Batch& batch, const Boxes& boxes, Plan plan, TileBox* found);
template <class Row>
void fill_region_tiles(const Batch& batch, const TileBox* found, const i64* starts, Row* rows);

// A resource in one request. It too goes from the first step to the second.
struct WholeUpload {
  i64 bytes;
  i32 subresource_count;
};

size_t plan_upload_requests(const Batch& batch, PerRow<i64> max_bytes, Plan plan,
                            WholeUpload* found);
void fill_upload_requests(const Batch& batch, PerRow<i64> max_bytes, const WholeUpload* found,
                          const i64* starts, UploadRequest* rows);

}  // namespace d3dfp
