// The calls that move a resource's bytes: into and out of upload buffers and tiles.
#include <pybind11/stl.h>

#include "binding/call.hpp"
#include "d3d12/explain.hpp"
#include "d3d12/pack.hpp"
#include "d3d12/tile_data.hpp"

namespace d3dfp::binding {

// Python has already checked that the descriptor has a footprint.
void register_staging(py::module_& module) {
  module.def("staging_sizes", [](const py::array& record, bool is_unrestricted) {
    const Footprints footprints(*input<Desc>(record, 1), to_pitch(is_unrestricted));
    return std::pair(footprints.unpadded_bytes, footprints.total_bytes);
  });
  module.def("pack", [](const py::array& record, bool is_unrestricted, const py::array& data,
                        py::array staging) {
    const Footprints footprints(*input<Desc>(record, 1), to_pitch(is_unrestricted));
    const u8* const from = input<u8>(data, static_cast<size_t>(footprints.unpadded_bytes));
    u8* const to = output<u8>(staging, static_cast<size_t>(footprints.total_bytes));
    without_gil([&] { pack(footprints, from, to); });
  });
  module.def("unpack", [](const py::array& record, bool is_unrestricted, const py::array& staging,
                          py::array data) {
    const Footprints footprints(*input<Desc>(record, 1), to_pitch(is_unrestricted));
    const u8* const from = input<u8>(staging, static_cast<size_t>(footprints.total_bytes));
    u8* const to = output<u8>(data, static_cast<size_t>(footprints.unpadded_bytes));
    without_gil([&] { unpack(footprints, from, to); });
  });
}

// Python has already checked that the descriptor has tile data.
void register_tile_data(py::module_& module) {
  const auto to_swizzle = [](bool is_standard) {
    return is_standard ? Swizzle::standard : Swizzle::linear;
  };
  module.def("explain_no_tile_data", [=](const py::tuple& call, bool is_standard) {
    const Batch batch = to_batch(call);
    return explain_no_tile_data(desc_at(batch, 0), batch.device, to_swizzle(is_standard));
  });
  const auto sizes_of = [](const TileData& layout) {
    return std::tuple(static_cast<size_t>(layout.data_bytes()),
                      static_cast<size_t>(layout.tile_count() * tile_bytes),
                      static_cast<size_t>(layout.tail_count() * layout.tail_bytes()));
  };
  py::class_<TileData>(module, "TileData")
      .def(py::init([=](const py::tuple& call, bool is_standard) {
        const Batch batch = to_batch(call);
        return TileData(desc_at(batch, 0), batch.device, to_swizzle(is_standard));
      }))
      .def("sizes",
           [](const TileData& layout) {
             return std::tuple(layout.data_bytes(), layout.tile_count(), layout.tail_count(),
                               layout.tail_bytes());
           })
      .def("write_coordinates",
           [](const TileData& layout, py::array rows) {
             layout.write_coordinates(
                 output<TileCoordinate>(rows, static_cast<size_t>(layout.tile_count())));
           })
      .def("pack",
           [=](const TileData& layout, const py::array& data, py::array tiles, py::array tails) {
             const auto [data_bytes, tiles_bytes, tails_bytes] = sizes_of(layout);
             const u8* const from = input<u8>(data, data_bytes);
             u8* const to_tiles = output<u8>(tiles, tiles_bytes);
             u8* const to_tails = output<u8>(tails, tails_bytes);
             without_gil([&] { layout.pack(from, to_tiles, to_tails); });
           })
      .def("unpack", [=](const TileData& layout, const py::array& tiles, const py::array& tails,
                         py::array data) {
        const auto [data_bytes, tiles_bytes, tails_bytes] = sizes_of(layout);
        const u8* const from_tiles = input<u8>(tiles, tiles_bytes);
        const u8* const from_tails = input<u8>(tails, tails_bytes);
        u8* const to = output<u8>(data, data_bytes);
        without_gil([&] { layout.unpack(from_tiles, from_tails, to); });
      });
}

}  // namespace d3dfp::binding
