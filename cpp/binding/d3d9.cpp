// The Direct3D 9 half, as the submodule `_core.d3d9`.
#include <pybind11/stl.h>

#include <cstring>

#include "binding/binding.hpp"
#include "d3d9/batch.hpp"
#include "d3d9/explain.hpp"
#include "readers/apitrace/reader.hpp"

namespace d3dfp::binding {
namespace {

using namespace d3d9;

template <class Record>
std::span<const Record> all_of(const py::array& array) {
  const auto count = static_cast<size_t>(array.size());
  return {input<Record>(array, count), count};
}

template <class Record>
py::array copied(const std::vector<Record>& records) {
  return py::array_t<Record>(static_cast<py::ssize_t>(records.size()), records.data());
}

void register_types(py::module_& module) {
  PYBIND11_NUMPY_DTYPE(Resource, type, format, width, height, depth, levels, usage, pool,
                       multisample, multisample_quality, lockable, ex_device,
                       software_vertex_processing, user_memory);
  PYBIND11_NUMPY_DTYPE(Lock, resource, level, face, flags, left, top, right, bottom, front, back,
                       offset, size, observed_pitch, observed_slice_pitch, has_region, gpu_busy,
                       pending_readback, device_lost);
  PYBIND11_NUMPY_DTYPE(WideLockResult, offset, pitch, slice_pitch, span_bytes, region_bytes,
                       discarded_bytes, read_begin, read_end, written_begin, written_end,
                       staging_bytes, hresult, effective_flags, staging_row_pitch, staging_width,
                       staging_height, staging_depth, staging_num_rows, subresource, staging_format,
                       valid, keeps_contract, pitch_is_exact, may_stall, stalls, renames,
                       reads_back, writes_back, adds_dirty, holds_system_lock);
  PYBIND11_NUMPY_DTYPE(Conversion, format, heap_type, swizzle, is_converted, is_padded, is_split,
                       valid);
  PYBIND11_NUMPY_DTYPE(Totals, locks, stalls, discarded_bytes, renamed_bytes, uploaded_bytes,
                       nooverwrite_breaches, double_locks, unmatched_locks, lost_updates);
  PYBIND11_NUMPY_DTYPE(ReplayFinding, row, frame, other, resource, rule, is_error);
  module.attr("RESOURCE") = py::dtype::of<Resource>();
  module.attr("LOCK") = py::dtype::of<Lock>();
  module.attr("LOCK_RESULT") = py::dtype::of<WideLockResult>();
  module.attr("CONVERSION") = py::dtype::of<Conversion>();
  module.attr("TOTALS") = py::dtype::of<Totals>();

  py::dict format_names;
  for (const d3d9::Format& format : kind::format_rows) {
    format_names[format.name] = format.value;
  }
  module.attr("FORMATS") = format_names;
  module.attr("TYPES") = to_dict(type::names);
  module.attr("POOLS") = to_dict(pool::names);
  module.attr("USAGES") = to_dict(usage::names);
  module.attr("LOCK_FLAGS") = to_dict(lock_flag::names);
  module.attr("HRESULTS") = to_dict(hresult::names);
  module.attr("FACES") = to_dict(face_names);
  module.attr("MULTISAMPLES") = to_dict(multisample_names);
  module.attr("EVENTS") = to_dict(event::names);
  module.attr("RULES") = rule_ids(d3d9::rule_id);
}

void register_batches(py::module_& module) {
  module.def("analyze_locks",
             [](const py::array& resources, const py::array& locks, u32 threads, py::array out) {
               const auto created = all_of<Resource>(resources);
               const auto calls = all_of<Lock>(locks);
               auto* const results = output<WideLockResult>(out, calls.size());
               return without_gil(
                   [&] { return analyze_locks(created, calls, interruptible(threads), results); });
             });
  module.def("validate_locks", [](const py::array& resources, const py::array& locks, u32 threads) {
    const auto created = all_of<Resource>(resources);
    const auto calls = all_of<Lock>(locks);
    Findings findings;
    without_gil([&] { validate_locks(created, calls, interruptible(threads), findings); });
    return to_array(findings);
  });
  module.def("to_d3d12", [](const py::array& resources, u32 threads, py::array descs,
                            py::array conversions) {
    const auto created = all_of<Resource>(resources);
    auto* const desc = output<Desc>(descs, created.size());
    auto* const conversion = output<Conversion>(conversions, created.size());
    return without_gil([&] { return to_d3d12(created, interruptible(threads), desc, conversion); });
  });
  module.def("replay", [](const py::array& resources, const py::array& events, u32 frames_in_flight,
                          py::array valid) {
    const auto created = all_of<Resource>(resources);
    const auto calls = all_of<Event>(events);
    bool* const is_valid = output<bool>(valid, calls.size());
    const Replayed out = without_gil(
        [&] { return replay(created, calls, frames_in_flight, interruptible(1), is_valid); });
    return py::make_tuple(copied(out.findings), copied(out.by_resource), copied(out.by_frame));
  });
}

void register_sentences(py::module_& module) {
  module.def("explain_resource", [](const py::array& resource) {
    return to_list(explain_resource(*input<Resource>(resource, 1)));
  });
  module.def("explain_no_equivalent", [](const py::array& resource) {
    return explain_no_equivalent(*input<Resource>(resource, 1));
  });
  module.def("explain_lock", [](const py::array& resources, const py::array& call) {
    return to_list(explain_lock(all_of<Resource>(resources), *input<Lock>(call, 1)));
  });
  module.def("explain_occurrence", [](const py::array& resource, const py::array& event, u16 rule,
                                      i64 other) {
    return explain_occurrence(*input<Resource>(resource, 1),
                              {rule, Level::error, 0, other, 0, &input<Event>(event, 1)->call});
  });
}

py::dict to_python(trace::Report report) {
  using namespace py::literals;
  const auto totals = [](const Totals& counts) { return copied(std::vector{counts}); };
  std::vector<trace::Advice> all_advice;
  for (auto& [rule, top] : report.advice_by_rule) {
    std::ranges::copy(top.ranked(), std::back_inserter(all_advice));
  }
  std::ranges::stable_sort(all_advice,
                           [](const auto& a, const auto& b) { return ranks_before(a, b); });
  py::list advice, resources, frames, lines;
  for (const trace::Advice& each : all_advice) {
    advice.append(
        py::dict("rule"_a = d3d9::rule_id(each.rule), "is_error"_a = each.level == Level::error,
                 "count"_a = each.count, "call"_a = each.call, "address"_a = each.address,
                 "created_by"_a = each.created_by,
                 "message"_a = "call " + std::to_string(each.call) + " " + each.sentence));
  }
  for (const trace::ResourceTotals& each : report.costliest_resources.ranked()) {
    resources.append(py::dict("kind"_a = each.kind, "address"_a = each.address,
                              "created_by"_a = each.created_by, "totals"_a = totals(each.totals)));
  }
  for (const trace::FrameTotals& each : report.costliest_frames.ranked()) {
    frames.append(py::dict("frame"_a = each.frame, "totals"_a = totals(each.totals)));
  }
  for (const trace::UnreadableLine& each : report.unreadable_lines) {
    lines.append(py::dict("line"_a = each.line, "message"_a = each.cause));
  }
  py::dict counts;
  for (const auto& [rule, count] : report.count_by_rule) {
    counts[d3d9::rule_id(rule)] = count;
  }
  return py::dict(
      "calls"_a = report.calls, "frames"_a = report.frames, "resources"_a = report.resources,
      "untracked_locks"_a = report.untracked_locks,
      "unchecked_locks"_a = report.lock_calls - report.totals.locks,
      "lacks_argument_names"_a = report.has_call_without_names && !report.has_call_with_names,
      "errors"_a = report.errors, "unreadable_lines"_a = report.unreadable_line_count,
      "totals"_a = totals(report.totals), "by_rule"_a = counts, "findings"_a = advice,
      "by_resource"_a = resources, "by_frame"_a = frames, "problems"_a = lines);
}

}  // namespace

void register_d3d9(py::module_& module) {
  py::module_ submodule = module.def_submodule("d3d9");
  register_types(submodule);
  register_batches(submodule);
  register_sentences(submodule);
  py::class_<trace::Reader>(submodule, "TraceReader")
      .def(py::init<u32>())
      .def("feed", &trace::Reader::feed, py::call_guard<py::gil_scoped_release>())
      .def("finish", [](trace::Reader& reader) { return to_python(reader.finish()); });
}

}  // namespace d3dfp::binding
