// The Direct3D 12 calculations. Each takes a `call`: (descriptors, device, threads, target), and
// then, where that may matter, whether the pitch is unrestricted.
#include <pybind11/stl.h>

#include <cstring>

#include "binding/binding.hpp"
#include "d3d12/batch/flat.hpp"
#include "d3d12/batch/regions.hpp"
#include "d3d12/explain.hpp"
#include "d3d12/pack.hpp"

namespace d3dfp::binding {
namespace {

// A Table, or an array of native records that is one-dimensional or contiguous.
Source to_source(const py::handle descs) {
  if (py::isinstance<py::array>(descs)) {
    const auto records = py::reinterpret_borrow<py::array>(descs);
    return {records.data(), static_cast<size_t>(records.size()),
            records.ndim() == 1 ? records.strides(0) : records.itemsize(),
            static_cast<size_t>(records.itemsize())};
  }
  const auto& table = descs.cast<const Table&>();
  Desc defaults{};
  std::memcpy(&defaults, table.defaults.data(), std::min(sizeof defaults, table.defaults.size()));
  return {table.columns, table.row_count, defaults};
}

Pitch to_pitch(bool is_unrestricted) {
  return is_unrestricted ? Pitch::unrestricted : Pitch::aligned;
}

Batch to_batch(const py::tuple& call) {
  return {to_source(call[0]), call[1].cast<Device>(), interruptible(call[2].cast<u32>()),
          available_targets()[call[3].cast<size_t>()],
          to_pitch(call.size() > 4 && call[4].cast<bool>())};
}

// The table's defaults are one TexelBox. They are too long for a string to keep within itself, and
// so are aligned as any allocation is.
Boxes to_boxes(const Batch& batch, const Table& table) {
  if (table.row_count != batch.size() || table.defaults.size() != sizeof(TexelBox)) {
    throw py::value_error("the boxes passed to _core have the wrong size");
  }
  return {{reinterpret_cast<const TexelBox*>(table.defaults.data()), 0}, table.columns};
}

Plan to_plan(const Batch& batch, py::array& starts, py::array& valid) {
  return {output<i64>(starts, batch.size() + 1), output<bool>(valid, batch.size())};
}

Ranges to_ranges(const Batch& batch, const py::tuple& ranges) {
  const auto part = [&](size_t at) {
    return per_row<i64>(ranges[at].cast<py::array>(), batch.size());
  };
  return {part(0), part(1), part(2)};
}

template <class Row>
std::pair<const i64*, Row*> planned_rows(const Batch& batch, const py::array& starts,
                                         py::array& rows) {
  const i64* first = input<i64>(starts, batch.size() + 1);
  return {first, output<Row>(rows, static_cast<size_t>(first[batch.size()]))};
}

template <size_t (*PlanRows)(const Batch&, Plan)>
size_t plan_rows(const py::tuple& call, py::array starts, py::array valid) {
  const Batch batch = to_batch(call);
  const Plan plan = to_plan(batch, starts, valid);
  return without_gil([&] { return PlanRows(batch, plan); });
}

// For a plan that leaves something for the second step. Gives (bad rows, that as bytes).
template <class Found, class PlanRows>
std::pair<size_t, py::array> plan_and_keep(const Batch& batch, PlanRows plan_into) {
  py::array bytes = py::array_t<u8>(static_cast<py::ssize_t>(batch.size() * sizeof(Found)));
  auto* const found = output<Found>(bytes, batch.size());
  return {without_gil([&] { return plan_into(found); }), bytes};
}

template <Placed (*Place)(const Batch&, i64*, bool*)>
py::tuple place(const py::tuple& call, py::array offsets, py::array valid) {
  const Batch batch = to_batch(call);
  i64* const first_offset = output<i64>(offsets, batch.size());
  bool* const first_valid = output<bool>(valid, batch.size());
  const Placed placed = without_gil([&] { return Place(batch, first_offset, first_valid); });
  return py::make_tuple(placed.size, placed.alignment, placed.is_exact, placed.bad_rows);
}

void register_flat(py::module_& module) {
  module.def("analyze", [](const py::tuple& call, py::array out,
                           const std::optional<std::vector<std::string>>& fields) {
    const Batch batch = to_batch(call);
    RowLayout layout = fields ? RowLayout{} : RowLayout::of<Summary>();
    for (const std::string& field : fields.value_or(std::vector<std::string>{})) {
      layout.append(field);
    }
    auto* const rows = output<std::byte>(out, batch.size() * layout.row_bytes);
    return without_gil([&] { return analyze(batch, layout, rows); });
  });
  module.def("validate", [](const py::tuple& call, const py::array& placements) {
    const Batch batch = to_batch(call);
    const auto where = per_row<Placement>(placements, batch.size());
    Findings findings;
    without_gil([&] { validate(batch, where, findings); });
    return to_array(findings);
  });
  module.def("copy_descs", [](const py::tuple& call, py::array out, py::array valid) {
    const Batch batch = to_batch(call);
    auto* const descs = output<Desc>(out, batch.size());
    bool* const first_valid = output<bool>(valid, batch.size());
    return without_gil([&] { return copy_descs(batch, descs, first_valid); });
  });
  module.def("drop_mips", [](const py::tuple& call, const py::array& counts,
                             const py::array& max_sides, py::array out, py::array valid) {
    const Batch batch = to_batch(call);
    const auto count = per_row<i64>(counts, batch.size());
    const auto max_side = per_row<i64>(max_sides, batch.size());
    auto* const descs = output<Desc>(out, batch.size());
    bool* const first_valid = output<bool>(valid, batch.size());
    return without_gil([&] { return drop_mips(batch, count, max_side, descs, first_valid); });
  });
  module.def("set_default_mips", [](py::array descs) {
    const auto count = static_cast<size_t>(descs.size());
    for (Desc& desc : std::span(output<Desc>(descs, count), count)) {
      desc.mip_levels = default_mip_levels(desc);
    }
  });
  module.def("may_be_small", [](const py::array& descs) {
    const auto count = static_cast<size_t>(descs.size());
    py::array_t<bool> answers(descs.size());
    std::ranges::transform(std::span(input<Desc>(descs, count), count), answers.mutable_data(),
                           may_be_small);
    return answers;
  });
  module.def("place_in_heap", &place<place_in_heap>);
  module.def("place_in_staging", &place<place_in_staging>);
}

void register_ragged(py::module_& module) {
  module.def("plan_mip_chains", &plan_rows<plan_mip_chains>);
  module.def("fill_mip_chains", [](const py::tuple& call, const py::array& starts, py::array rows) {
    const Batch batch = to_batch(call);
    const auto planned = planned_rows<MipRow>(batch, starts, rows);
    without_gil([&] { fill_mip_chains(batch, planned.first, planned.second); });
  });
  module.def("plan_tilings", &plan_rows<plan_tilings>);
  module.def("fill_tilings", [](const py::tuple& call, const py::array& starts, py::array rows,
                                py::array tail_tiles, py::array tail_starts) {
    const Batch batch = to_batch(call);
    const auto planned = planned_rows<TilingRow>(batch, starts, rows);
    const Tails tails{output<i64>(tail_tiles, batch.size()),
                      output<i64>(tail_starts, batch.size())};
    without_gil([&] { fill_tilings(batch, planned.first, planned.second, tails); });
  });
  module.def("plan_footprints",
             [](const py::tuple& call, const py::tuple& ranges, py::array starts, py::array valid) {
               const Batch batch = to_batch(call);
               const Ranges asked = to_ranges(batch, ranges);
               const Plan plan = to_plan(batch, starts, valid);
               return without_gil([&] { return plan_footprints(batch, asked, plan); });
             });
  module.def("fill_footprints", [](const py::tuple& call, const py::tuple& ranges,
                                   const py::array& starts, py::array rows, py::array total_bytes) {
    const Batch batch = to_batch(call);
    const Ranges asked = to_ranges(batch, ranges);
    const auto planned = planned_rows<FootprintRow>(batch, starts, rows);
    i64* const totals = output<i64>(total_bytes, batch.size());
    without_gil([&] { fill_footprints(batch, asked, planned.first, planned.second, totals); });
  });
}

void register_regions(py::module_& module) {
  module.def("region_footprints", [](const py::tuple& call, const Table& table, py::array out) {
    const Batch batch = to_batch(call);
    const Boxes boxes = to_boxes(batch, table);
    auto* const rows = output<RegionRow>(out, batch.size());
    return without_gil([&] { return region_footprints(batch, boxes, rows); });
  });
  module.def("plan_region_tiles",
             [](const py::tuple& call, const Table& table, py::array starts, py::array valid) {
               const Batch batch = to_batch(call);
               const Boxes boxes = to_boxes(batch, table);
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
  module.def("plan_upload_requests", [](const py::tuple& call, const py::array& max_bytes,
                                        py::array starts, py::array valid) {
    const Batch batch = to_batch(call);
    const auto limits = per_row<i64>(max_bytes, batch.size());
    const Plan plan = to_plan(batch, starts, valid);
    return plan_and_keep<WholeUpload>(batch, [&](WholeUpload* found) {
      return plan_upload_requests(batch, limits, plan, found);
    });
  });
  module.def(
      "fill_upload_requests", [](const py::tuple& call, const py::array& max_bytes,
                                 const py::array& found, const py::array& starts, py::array rows) {
        const Batch batch = to_batch(call);
        const auto limits = per_row<i64>(max_bytes, batch.size());
        const auto* const wholes = input<WholeUpload>(found, batch.size());
        const auto planned = planned_rows<UploadRequest>(batch, starts, rows);
        without_gil(
            [&] { fill_upload_requests(batch, limits, wholes, planned.first, planned.second); });
      });
}

// For a descriptor that Python has found to have a footprint.
void register_staging(py::module_& module) {
  module.def("staging_sizes", [](const py::array& record, bool is_unrestricted) {
    const Footprints footprints(*input<Desc>(record, 1), to_pitch(is_unrestricted));
    return std::pair(footprints.unpadded_bytes(), footprints.total_bytes);
  });
  module.def("pack", [](const py::array& record, bool is_unrestricted, const py::array& data,
                        py::array staging) {
    const Footprints footprints(*input<Desc>(record, 1), to_pitch(is_unrestricted));
    const u8* const from = input<u8>(data, static_cast<size_t>(footprints.unpadded_bytes()));
    u8* const to = output<u8>(staging, static_cast<size_t>(footprints.total_bytes));
    without_gil([&] { pack(footprints, from, to); });
  });
  module.def("unpack", [](const py::array& record, bool is_unrestricted, const py::array& staging,
                          py::array data) {
    const Footprints footprints(*input<Desc>(record, 1), to_pitch(is_unrestricted));
    const u8* const from = input<u8>(staging, static_cast<size_t>(footprints.total_bytes));
    u8* const to = output<u8>(data, static_cast<size_t>(footprints.unpadded_bytes()));
    without_gil([&] { unpack(footprints, from, to); });
  });
}

void register_sentences(py::module_& module) {
  module.def("explain", [](const py::array& desc, const Device& device, const py::array& where) {
    return to_list(explain(*input<Desc>(desc, 1), device, *input<Placement>(where, 1)));
  });
  module.def("explain_bad_heap", &explain_bad_heap);
  module.def("explain_alignment", [](const py::array& desc, const Device& device) {
    return explain_alignment(*input<Desc>(desc, 1), device);
  });
  module.def("explain_no_footprints", [](const py::array& desc, const Device& device, i64 first,
                                         i64 count, i64 base_offset) {
    return explain_no_footprints(*input<Desc>(desc, 1), device, first, count, base_offset);
  });
  module.def("explain_no_region_footprint", [](const py::array& desc, const Device& device,
                                               const py::array& box) {
    return explain_no_region_footprint(*input<Desc>(desc, 1), device, *input<TexelBox>(box, 1));
  });
  module.def("explain_no_region_tiles", [](const py::array& desc, const Device& device,
                                           const py::array& box) {
    return explain_no_region_tiles(*input<Desc>(desc, 1), device, *input<TexelBox>(box, 1));
  });
  module.def("explain_no_upload_requests",
             [](const py::array& desc, const Device& device, i64 max_bytes, bool is_unrestricted) {
               return explain_no_upload_requests(*input<Desc>(desc, 1), device, max_bytes,
                                                 to_pitch(is_unrestricted));
             });
  module.def("explain_no_tiling", [](const py::array& desc, const Device& device) {
    return explain_no_tiling(*input<Desc>(desc, 1), device);
  });
}

}  // namespace

py::list to_list(const std::vector<Explanation>& explanations) {
  py::list found;
  for (const Explanation& explanation : explanations) {
    found.append(py::make_tuple(explanation.level == Level::error, explanation.sentence));
  }
  return found;
}

void register_calculations(py::module_& module) {
  register_flat(module);
  register_ragged(module);
  register_regions(module);
  register_staging(module);
  register_sentences(module);
}

}  // namespace d3dfp::binding
