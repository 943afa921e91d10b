// The calls that move a resource's bytes: into and out of upload buffers and tiles.
#include <pybind11/stl.h>

#include <algorithm>
#include <functional>
#include <optional>

#include "binding/buffers.hpp"
#include "binding/call.hpp"
#include "d3d12/explain.hpp"
#include "d3d12/pack.hpp"
#include "d3d12/tile_data.hpp"

namespace d3dfp::binding {
namespace {

// The footprints of the call's one descriptor. Nothing if it has none for this range.
std::optional<Footprints> staging_data(const py::tuple& call, i64 first, i64 count) {
  const Batch batch = to_batch(call);
  const Desc desc = desc_at(batch, 0);
  if (!explain_no_footprints(desc, batch.device, first, count).empty()) {
    return std::nullopt;
  }
  return footprints_of_range(desc, first, count, batch.pitch);
}

bool overlap(std::span<const u8> one, std::span<const u8> other) {
  const std::less<> is_before;
  return is_before(one.data(), other.data() + other.size()) &&
         is_before(other.data(), one.data() + one.size());
}

// A part that lies inside `staging` is copied first, or it could be overwritten before it is read.
void pack_into(const Footprints& layout, std::vector<std::span<const u8>> parts,
               py::array& staging) {
  const auto total_bytes = static_cast<size_t>(layout.total_bytes);
  const std::span<u8> to(output<u8>(staging, total_bytes), total_bytes);
  without_gil([&] {
    std::vector<std::vector<u8>> copies;
    for (std::span<const u8>& part : parts) {
      if (overlap(part, to)) {
        part = copies.emplace_back(part.begin(), part.end());
      }
    }
    pack(layout, parts, to.data());
  });
}

void pack_whole(const Footprints& layout, const py::array& data, py::array staging) {
  const auto data_bytes = static_cast<size_t>(layout.unpadded_bytes);
  const std::span<const u8> whole(input<u8>(data, data_bytes), data_bytes);
  pack_into(layout, {whole}, staging);
}

bool fits(const Footprints& layout, const Buffers& parts) {
  const auto has_size = [](const FootprintRow& row, std::span<const u8> part) {
    return unpadded_bytes_of(row) == std::ssize(part);
  };
  return std::ranges::equal(layout.rows, parts.spans(), has_size);
}

void pack_parts(const Footprints& layout, const Buffers& parts, py::array staging) {
  if (!fits(layout, parts)) {
    throw py::value_error("the buffers passed to _core have the wrong sizes");
  }
  pack_into(layout, parts.spans(), staging);
}

}  // namespace

void register_staging(py::module_& module) {
  module.def("staging_data", &staging_data);
  module.def("explain_no_staging_data", [](const py::tuple& call, i64 first, i64 count) {
    const Batch batch = to_batch(call);
    return explain_no_footprints(desc_at(batch, 0), batch.device, first, count);
  });
  py::class_<Buffers>(module, "Buffers")
      .def(py::init<const py::iterable&, const py::function&>())
      .def("sizes", &Buffers::sizes);
  py::class_<Footprints>(module, "StagingData")
      .def_readonly("total_bytes", &Footprints::total_bytes)
      .def_readonly("unpadded_bytes", &Footprints::unpadded_bytes)
      .def("footprints",
           [](const Footprints& layout) {
             return py::array_t<FootprintRow>(std::ssize(layout.rows), layout.rows.data());
           })
      .def("fits", &fits)
      .def("pack", &pack_whole)
      .def("pack_parts", &pack_parts)
      .def("unpack", [](const Footprints& layout, const py::array& staging, py::array data) {
        const u8* const from = input<u8>(staging, static_cast<size_t>(layout.total_bytes));
        u8* const to = output<u8>(data, static_cast<size_t>(layout.unpadded_bytes));
        without_gil([&] { unpack(layout, from, to); });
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
