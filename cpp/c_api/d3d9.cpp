// The Direct3D 9 half of d3dfootprint.h.
#include "c_api/boundary.hpp"
#include "d3d9/batch.hpp"
#include "d3d9/explain.hpp"

using namespace d3dfp;
using namespace d3dfp::c_api;
using namespace d3dfp::d3d9;

namespace {

template <class Core, class C>
std::span<const Core> all_of(const C* array, size_t count) {
  return {twin<Core>(array, count), count};
}

}  // namespace

const char* d3dfp9_rule_name(u32 rule) { return d3d9::rule_id(rule); }

d3dfp_status d3dfp9_analyze_locks(const d3dfp9_resource* resources, size_t resource_count,
                                  const d3dfp9_lock* locks, size_t lock_count,
                                  const d3dfp_options* options, d3dfp9_lock_result* results) {
  return guarded([&] {
    return status_of(analyze_locks(all_of<Resource>(resources, resource_count),
                                   all_of<Lock>(locks, lock_count), to_threads(options),
                                   twin<LockResult>(results, lock_count)));
  });
}

d3dfp_status d3dfp9_validate_locks(const d3dfp9_resource* resources, size_t resource_count,
                                   const d3dfp9_lock* locks, size_t lock_count,
                                   const d3dfp_options* options, d3dfp_finding* findings,
                                   size_t capacity, size_t* needed) {
  return guarded([&] {
    Findings found;
    validate_locks(all_of<Resource>(resources, resource_count), all_of<Lock>(locks, lock_count),
                   to_threads(options), found);
    return write_findings(found, findings, capacity, needed);
  });
}

d3dfp_status d3dfp9_explain_lock(const d3dfp9_resource* resources, size_t resource_count,
                                 const d3dfp9_lock* lock, char* text, size_t capacity,
                                 size_t* needed) {
  return guarded([&] {
    return write_text(
        as_lines(explain_lock(all_of<Resource>(resources, resource_count), *twin<Lock>(lock, 1))),
        text, capacity, needed);
  });
}

d3dfp_status d3dfp9_to_d3d12(const d3dfp9_resource* resources, size_t count,
                             const d3dfp_options* options, d3dfp_desc* descs,
                             d3dfp9_conversion* conversions) {
  return guarded([&] {
    return status_of(to_d3d12(all_of<Resource>(resources, count), to_threads(options),
                              twin<Desc>(descs, count),
                              Optional<Conversion>(conversions, count).get()));
  });
}

d3dfp_status d3dfp9_replay(const d3dfp9_resource* resources, size_t resource_count,
                           const d3dfp9_event* events, size_t event_count, u32 frames_in_flight,
                           d3dfp9_replay_output* output) {
  return guarded([&] {
    require(output != nullptr && frames_in_flight >= 1);
    // The caller's struct must include every field that is written below, up to finding_count.
    require(read_struct(output).struct_size >=
            offsetof(d3dfp9_replay_output, finding_count) + sizeof(size_t));
    const Replayed out =
        replay(all_of<Resource>(resources, resource_count), all_of<Event>(events, event_count),
               frames_in_flight, {}, Optional<bool>(output->valid, event_count).get());
    output->frame_count = out.by_frame.size();
    const bool wants_findings = has_room(output->findings, output->finding_capacity,
                                         out.findings.size(), &output->finding_count);
    if (has_room(output->by_frame, output->frame_capacity, out.by_frame.size(), nullptr)) {
      std::ranges::copy(out.by_frame, twin<Totals>(output->by_frame, out.by_frame.size()));
    }
    if (output->by_resource != nullptr) {
      std::ranges::copy(out.by_resource, twin<Totals>(output->by_resource, resource_count));
    }
    if (wants_findings) {
      std::ranges::transform(out.findings, output->findings, [](const ReplayFinding& found) {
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
  return guarded([&] {
    require(finding != nullptr && d3d9::rule_id(finding->rule) != nullptr);
    const Occurrence occurrence{
        finding->rule, Level::error, finding->row, finding->other, 0, &twin<Event>(event, 1)->call};
    return write_text(explain_occurrence(*twin<Resource>(resource, 1), occurrence), text, capacity,
                      needed);
  });
}
