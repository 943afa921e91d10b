// The Direct3D 12 calculations on whole resources.
#include <pybind11/stl.h>

#include <cstring>

#include "binding/call.hpp"
#include "common/strided_copy.hpp"
#include "d3d12/batch/flat.hpp"
#include "d3d12/explain.hpp"

namespace d3dfp::binding {
namespace {

// For each field of a row type, its offset in the rows that Python wants, or None if they lack it.
// Without any, they are whole.
using FieldOffsets = std::optional<std::vector<std::optional<u8>>>;

// Calls fill(starts, rows), where the rows are `Row*` or PartialRows.
template <class Row, class Fill>
void fill_rows(const Batch& batch, const py::array& starts, py::array& rows,
               const FieldOffsets& offsets, Fill fill) {
  if (!offsets) {
    const auto planned = planned_rows<Row>(batch, starts, rows);
    without_gil([&] { fill(planned.first, planned.second); });
    return;
  }
  const i64* const first = input<i64>(starts, batch.size() + 1);
  PartialRows some{.row_bytes = static_cast<size_t>(rows.itemsize())};
  some.first = output<std::byte>(rows, static_cast<size_t>(first[batch.size()]) * some.row_bytes);
  for (size_t field = 0; field < std::min(offsets->size(), PartialRows::max_fields); ++field) {
    some.wanted |= (*offsets)[field] ? 1U << field : 0;
    some.offsets[field] = (*offsets)[field].value_or(0);
  }
  without_gil([&] { fill(first, some); });
}

template <size_t (*PlanRows)(const Batch&, Plan)>
size_t plan_rows(const py::tuple& call, py::array starts, py::array valid) {
  const Batch batch = to_batch(call);
  const Plan plan = to_plan(batch, starts, valid);
  return without_gil([&] { return PlanRows(batch, plan); });
}

// Gives None if a column of `placements` has a bad value, and otherwise convert(findings).
template <class Convert>
py::object with_findings(const Batch& batch, const Arguments<Placement>& placements,
                         Convert convert) {
  Findings findings;
  if (without_gil([&] { return validate(batch, placements, findings); }) != 0) {
    return py::none();
  }
  return convert(findings);
}

size_t analyze_into_columns(const py::tuple& call, const py::dict& out) {
  const Batch batch = to_batch(call);
  RowLayout layout;
  std::byte* columns[static_cast<size_t>(SummaryField::count)]{};
  std::vector<py::array> owners;  // another thread could empty `out`
  for (const auto [name, cells] : out) {
    layout.append(name.cast<std::string>());
    owners.push_back(cells.cast<py::array>());
    if (layout.place_count != owners.size()) {
      throw py::value_error("a field passed to _core is unknown");
    }
    const RowLayout::Place place = layout.places[layout.place_count - 1];
    columns[static_cast<size_t>(place.field)] =
        output<std::byte>(owners.back(), batch.size() * place.size_bytes);
  }
  Results results{&layout, nullptr, columns};
  if (layout.is<CopyableBytes>()) {  // one column is also an array of rows, which have a kernel of
                                     // their own
    results.rows = columns[static_cast<size_t>(SummaryField::copyable_bytes)];
  }
  return without_gil([&] { return analyze(batch, results); });
}

size_t copy_into(const py::tuple& call, py::array out, py::array valid, bool default_mips) {
  const Batch batch = to_batch(call);
  auto* const descs = output<Desc>(out, batch.size());
  bool* const first_valid = output<bool>(valid, batch.size());
  const MipLevels mip_levels = default_mips ? MipLevels::by_default : MipLevels::as_given;
  return without_gil([&] { return copy_descs(batch, descs, first_valid, mip_levels); });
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
    return without_gil([&] { return analyze(batch, {&layout, rows}); });
  });
  module.def("analyze_columns", &analyze_into_columns);
  module.def("validate", [](const py::tuple& call, const Table& placements) {
    const Batch batch = to_batch(call);
    return with_findings(batch, TableArguments<Placement>(batch, placements), to_array);
  });
  module.def("copy_descs", &copy_into, py::arg("call"), py::arg("out"), py::arg("valid"),
             py::arg("default_mips") = false);
  module.def("drop_mips",
             [](const py::tuple& call, const Table& table, py::array out, py::array valid) {
               const Batch batch = to_batch(call);
               const TableArguments<MipDrop> drops(batch, table);
               auto* const descs = output<Desc>(out, batch.size());
               bool* const first_valid = output<bool>(valid, batch.size());
               return without_gil([&] { return drop_mips(batch, drops, descs, first_valid); });
             });
  module.def("may_be_small", [](const py::array& descs) {
    const auto count = static_cast<size_t>(descs.size());
    py::array_t<bool> answers(descs.size());
    std::ranges::transform(std::span(input<Desc>(descs, count), count), answers.mutable_data(),
                           may_be_small);
    return answers;
  });
  module.def("tier1_heap_flags", [](const py::tuple& call, py::array out) {
    const Batch batch = to_batch(call);
    u32* const heap_flags = output<u32>(out, batch.size());
    return without_gil([&] { return tier1_heap_flags(batch, heap_flags); });
  });
  module.def("place_in_heap", [](const py::tuple& call, py::array offsets, py::array valid) {
    const Batch batch = to_batch(call);
    i64* const first_offset = output<i64>(offsets, batch.size());
    bool* const first_valid = output<bool>(valid, batch.size());
    const Placed heap =
        without_gil([&] { return place_in_heap(batch, first_offset, first_valid); });
    return py::make_tuple(heap.size, heap.alignment, heap.is_exact, heap.bad_rows);
  });
}

void register_ragged(py::module_& module) {
  module.def("plan_mip_chains", &plan_rows<plan_mip_chains>);
  module.def("fill_mip_chains", [](const py::tuple& call, const py::array& starts, py::array rows,
                                   const FieldOffsets& fields) {
    const Batch batch = to_batch(call);
    fill_rows<MipRow>(batch, starts, rows, fields,
                      [&](const i64* first, auto to) { fill_mip_chains(batch, first, to); });
  });
  module.def("plan_tilings", &plan_rows<plan_tilings>);
  module.def("fill_tilings", [](const py::tuple& call, const py::array& starts, py::array rows,
                                const FieldOffsets& fields, py::array tail_tiles,
                                py::array tail_starts) {
    const Batch batch = to_batch(call);
    const Tails tails{output<i64>(tail_tiles, batch.size()),
                      output<i64>(tail_starts, batch.size())};
    fill_rows<TilingRow>(batch, starts, rows, fields,
                         [&](const i64* first, auto to) { fill_tilings(batch, first, to, tails); });
  });
  module.def("plan_footprints",
             [](const py::tuple& call, const Table& ranges, py::array starts, py::array valid) {
               const Batch batch = to_batch(call);
               const TableArguments<SubresourceRange> asked(batch, ranges);
               const Plan plan = to_plan(batch, starts, valid);
               return without_gil([&] { return plan_footprints(batch, asked, plan); });
             });
  module.def("fill_footprints",
             [](const py::tuple& call, const Table& ranges, const py::array& starts, py::array rows,
                const FieldOffsets& fields, py::array total_bytes) {
               const Batch batch = to_batch(call);
               const TableArguments<SubresourceRange> asked(batch, ranges);
               i64* const totals = output<i64>(total_bytes, batch.size());
               fill_rows<FootprintRow>(batch, starts, rows, fields, [&](const i64* first, auto to) {
                 fill_footprints(batch, asked, first, to, totals);
               });
             });
  module.def("plan_staging", [](const py::tuple& call, py::array starts, py::array valid,
                                py::array offsets) {
    const Batch batch = to_batch(call);
    const Plan plan = to_plan(batch, starts, valid);
    i64* const first_offset = output<i64>(offsets, batch.size());
    const Placed staging = without_gil([&] { return plan_staging(batch, plan, first_offset); });
    return std::pair(staging.bad_rows, staging.size);
  });
  module.def("fill_staging",
             [](const py::tuple& call, const py::array& offsets, const py::array& starts,
                py::array rows, const FieldOffsets& fields, py::array total_bytes) {
               const Batch batch = to_batch(call);
               const i64* const first_offset = input<i64>(offsets, batch.size());
               i64* const totals = output<i64>(total_bytes, batch.size());
               fill_rows<FootprintRow>(batch, starts, rows, fields, [&](const i64* first, auto to) {
                 fill_staging(batch, first_offset, first, to, totals);
               });
             });
}

// A (row, sentence) tuple for each finding. The sentence is None for a row with a bad cell, since
// only Python knows what the cell held.
py::list explain_findings(const Batch& batch, const TableArguments<Placement>& placements,
                          const Findings& findings) {
  py::list sentences;
  i64 last_row = -1;
  findings.for_each([&](const Finding& finding) {
    const i64 row = finding.row;
    if (std::exchange(last_row, row) == row) {
      return;
    }
    if (PyErr_CheckSignals() != 0) {
      throw py::error_already_set();
    }
    if (std::cmp_equal(i32{finding.rule}, cell_value_rule.value)) {
      sentences.append(py::make_tuple(row, py::none()));
      return;
    }
    const auto at = static_cast<size_t>(row);
    for (const Explanation& each : explain(batch.source.at(at), batch.device, placements.at(at))) {
      sentences.append(py::make_tuple(row, each.sentence));
    }
  });
  return sentences;
}

void register_sentences(py::module_& module) {
  module.def("explain", [](const py::tuple& call, const Table& table) {
    const Batch batch = to_batch(call);
    const TableArguments<Placement> placements(batch, table);
    return with_findings(batch, placements, [&](const Findings& findings) {
      return explain_findings(batch, placements, findings);
    });
  });
  module.def("explain_bad_heap", &explain_bad_heap);
  module.def("explain_row", [](const py::tuple& call, size_t row) {
    const Batch batch = to_batch(call);
    return to_list(explain(desc_at(batch, row), batch.device, {}));
  });
  module.def("explain_alignment", [](const py::tuple& call) -> std::optional<std::string> {
    const Batch batch = to_batch(call);
    const Desc desc = desc_at(batch, 0);
    if (!is_valid(desc, batch.device)) {
      return std::nullopt;
    }
    return explain_alignment(desc, batch.device);
  });
  module.def("explain_no_tiling", [](const py::tuple& call, size_t row) {
    const Batch batch = to_batch(call);
    return explain_no_tiling(desc_at(batch, row), batch.device);
  });
  module.def("explain_no_staging", [](const py::tuple& call, size_t row) {
    const Batch batch = to_batch(call);
    return explain_no_footprints(desc_at(batch, row), batch.device);
  });
  define_reasons<SubresourceRange>(
      module, "explain_no_footprints",
      [](const Batch& batch, const Desc& desc, SubresourceRange range) {
        return explain_no_footprints(desc, batch.device, range.first_subresource,
                                     range.num_subresources, range.base_offset);
      });
}

// Copies each one-dimensional view into the contiguous array beside it. All have the same length.
void copy_columns(const std::vector<std::pair<py::array, py::array>>& pairs, size_t row_count,
                  u32 threads) {
  std::vector<StridedCopy> copies;
  for (auto [view, column] : pairs) {
    const auto item_bytes = static_cast<size_t>(view.itemsize());
    if (view.ndim() != 1 || std::cmp_not_equal(view.size(), row_count) || item_bytes > 8 ||
        !is_power_of_two(item_bytes)) {
      throw py::value_error("a column passed to _core has the wrong shape or item size");
    }
    copies.push_back({static_cast<const std::byte*>(view.data()), view.strides(0),
                      output<std::byte>(column, row_count * item_bytes), item_bytes});
  }
  without_gil([&] { copy_strided(copies, row_count, interruptible(threads)); });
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
  register_sentences(module);
  module.def("copy_columns", &copy_columns);
}

}  // namespace d3dfp::binding
