// The Direct3D 9 half of d3dfootprint.h.
#include "c_api/boundary.hpp"
#include "d3d9/batch.hpp"
#include "d3d9/explain.hpp"

using namespace d3dfp;
using namespace d3dfp::c_api;

namespace {

// The array as the core's records, or no records if it is null.
template <class Core, class C>
std::span<const Core> records(Checks& checks, const C* array, size_t count) {
  if (!checks.require_array(array, count)) {
    return {};
  }
  return {twin<Core>(array), count};
}

}  // namespace

const char* d3dfp9_rule_name(u32 rule) { return d3d9::rule_id(rule); }

d3dfp_status d3dfp9_analyze_locks(const d3dfp9_resource* resources, size_t resource_count,
                                  const d3dfp9_lock* locks, size_t lock_count,
                                  const d3dfp_options* options, d3dfp9_lock_result* results) {
  return guarded([&](Checks& checks) {
    const auto all_resources = records<d3d9::Resource>(checks, resources, resource_count);
    const auto all_locks = records<d3d9::Lock>(checks, locks, lock_count);
    const Threads threads = checks.threads(options);
    checks.require_array(results, lock_count);
    if (checks.failed()) {
      return checks.status();
    }
    return status_of(
        d3d9::analyze_locks(all_resources, all_locks, threads, twin<d3d9::LockResult>(results)));
  });
}

d3dfp_status d3dfp9_validate_locks(const d3dfp9_resource* resources, size_t resource_count,
                                   const d3dfp9_lock* locks, size_t lock_count,
                                   const d3dfp_options* options, d3dfp_finding* findings,
                                   size_t capacity, size_t* needed) {
  return guarded([&](Checks& checks) {
    const auto all_resources = records<d3d9::Resource>(checks, resources, resource_count);
    const auto all_locks = records<d3d9::Lock>(checks, locks, lock_count);
    const Threads threads = checks.threads(options);
    if (checks.failed()) {
      return checks.status();
    }
    Findings found;
    d3d9::validate_locks(all_resources, all_locks, threads, found);
    return write_findings(checks, found, findings, capacity, needed);
  });
}

d3dfp_status d3dfp9_explain_lock(const d3dfp9_resource* resources, size_t resource_count,
                                 const d3dfp9_lock* lock, char* text, size_t capacity,
                                 size_t* needed) {
  return guarded([&](Checks& checks) {
    const auto all_resources = records<d3d9::Resource>(checks, resources, resource_count);
    checks.require(lock != nullptr);
    if (checks.failed()) {
      return checks.status();
    }
    return write_text(checks, as_lines(d3d9::explain_lock(all_resources, *twin<d3d9::Lock>(lock))),
                      text, capacity, needed);
  });
}

d3dfp_status d3dfp9_to_d3d12(const d3dfp9_resource* resources, size_t count,
                             const d3dfp_options* options, d3dfp_desc* descs,
                             d3dfp9_conversion* conversions) {
  return guarded([&](Checks& checks) {
    const auto all_resources = records<d3d9::Resource>(checks, resources, count);
    const Threads threads = checks.threads(options);
    checks.require_array(descs, count);
    if (checks.failed()) {
      return checks.status();
    }
    return status_of(d3d9::to_d3d12(all_resources, threads, twin<Desc>(descs),
                                    Optional<d3d9::Conversion>(conversions, count).get()));
  });
}

d3dfp_status d3dfp9_replay(const d3dfp9_resource* resources, size_t resource_count,
                           const d3dfp9_event* events, size_t event_count, u32 frames_in_flight,
                           d3dfp9_replay_output* output) {
  return guarded([&](Checks& checks) {
    if (!checks.require(output != nullptr && frames_in_flight >= 1)) {
      return checks.status();
    }
    // The caller's struct must include every field that is written below, up to finding_count.
    checks.require(checks.read_struct(output).struct_size >=
                   offsetof(d3dfp9_replay_output, finding_count) + sizeof(size_t));
    const auto all_resources = records<d3d9::Resource>(checks, resources, resource_count);
    const auto all_events = records<d3d9::Event>(checks, events, event_count);
    if (checks.failed()) {
      return checks.status();
    }
    const d3d9::Replayed out = d3d9::replay(all_resources, all_events, frames_in_flight, {},
                                            Optional<bool>(output->valid, event_count).get());
    output->frame_count = out.by_frame.size();
    const bool wants_findings = checks.has_room(output->findings, output->finding_capacity,
                                                out.findings.size(), &output->finding_count);
    if (checks.has_room(output->by_frame, output->frame_capacity, out.by_frame.size(), nullptr)) {
      std::ranges::copy(out.by_frame, twin<d3d9::Totals>(output->by_frame));
    }
    if (checks.failed()) {
      return checks.status();
    }
    if (output->by_resource != nullptr) {
      std::ranges::copy(out.by_resource, twin<d3d9::Totals>(output->by_resource));
    }
    if (wants_findings) {
      std::ranges::transform(out.findings, output->findings, [](const d3d9::ReplayFinding& found) {
        return d3dfp9_replay_finding{found.row,
                                     found.frame,
                                     found.other,
                                     static_cast<u32>(found.resource),
                                     static_cast<u16>(found.rule),
                                     static_cast<u8>(found.is_error)};
      });
    }
    return status_of(out.bad_rows);
  });
}

d3dfp_status d3dfp9_explain_finding(const d3dfp9_resource* resource, const d3dfp9_event* event,
                                    const d3dfp9_replay_finding* finding, char* text,
                                    size_t capacity, size_t* needed) {
  return guarded([&](Checks& checks) {
    if (!checks.require(resource != nullptr && event != nullptr && finding != nullptr) ||
        !checks.require(d3d9::rule_id(finding->rule) != nullptr)) {
      return checks.status();
    }
    const d3d9::Occurrence occurrence{finding->rule,
                                      Level::error,
                                      finding->row,
                                      finding->other,
                                      0,
                                      &twin<d3d9::Event>(event)->call};
    return write_text(checks, d3d9::explain_occurrence(*twin<d3d9::Resource>(resource), occurrence),
                      text, capacity, needed);
  });
}
