// The calculations on parts of a resource: boxes, their tiles, and upload requests.
#include "d3d12/batch/regions.hpp"

#include <pybind11/stl.h>

#include "binding/call.hpp"
#include "d3d12/explain.hpp"

namespace d3dfp::binding {

void register_regions(py::module_& module) {
  PYBIND11_NUMPY_DTYPE(Upload, max_bytes, first_subresource, num_subresources);
  module.attr("UPLOAD") = py::dtype::of<Upload>();
  module.def("region_footprints", [](const py::tuple& call, const Table& table, py::array out) {
    const Batch batch = to_batch(call);
    const TableArguments<TexelBox> boxes(batch, table);
    auto* const rows = output<RegionRow>(out, batch.size());
    return without_gil([&] { return region_footprints(batch, boxes, rows); });
  });
  module.def("plan_region_tiles",
             [](const py::tuple& call, const Table& table, py::array starts, py::array valid) {
               const Batch batch = to_batch(call);
               const TableArguments<TexelBox> boxes(batch, table);
               const Plan plan = to_plan(batch, starts, valid);
               return plan_and_keep<TileBox>(batch, [&](TileBox* found) {
                 return plan_region_tiles(batch, boxes, plan, found);
               });
             });
  module.def("fill_region_tiles", [](const py::tuple& call, const py::array& found,
                                     const py::array& starts, py::array rows) {
    const Batch batch = to_batch(call);
    const auto* const tiles = input<TileBox>(found, batch.size());
    const auto planned = planned_rows<TileRow>(batch, starts, rows);
    without_gil([&] { fill_region_tiles(batch, tiles, planned.first, planned.second); });
  });
  module.def("plan_upload_requests",
             [](const py::tuple& call, const Table& table, py::array starts, py::array valid) {
               const Batch batch = to_batch(call);
               const TableArguments<Upload> uploads(batch, table);
               const Plan plan = to_plan(batch, starts, valid);
               return plan_and_keep<StagingFields>(batch, [&](StagingFields* found) {
                 return plan_upload_requests(batch, uploads, plan, found);
               });
             });
  module.def(
      "fill_upload_requests", [](const py::tuple& call, const Table& table, const py::array& found,
                                 const py::array& starts, py::array rows) {
        const Batch batch = to_batch(call);
        const TableArguments<Upload> uploads(batch, table);
        const auto* const wholes = input<StagingFields>(found, batch.size());
        const auto planned = planned_rows<UploadRequest>(batch, starts, rows);
        without_gil(
            [&] { fill_upload_requests(batch, uploads, wholes, planned.first, planned.second); });
      });
  define_reasons<TexelBox>(module, "explain_no_region_footprint",
                           [](const Batch& batch, const Desc& desc, const TexelBox& box) {
                             return explain_no_region_footprint(desc, batch.device, box);
                           });
  define_reasons<TexelBox>(module, "explain_no_region_tiles",
                           [](const Batch& batch, const Desc& desc, const TexelBox& box) {
                             return explain_no_region_tiles(desc, batch.device, box);
                           });
  define_reasons<Upload>(module, "explain_no_upload_requests",
                         [](const Batch& batch, const Desc& desc, const Upload& upload) {
                           return explain_no_upload_requests(desc, batch.device, upload,
                                                             batch.pitch);
                         });
}

}  // namespace d3dfp::binding
