// The Direct3D 9 calculations over arrays. A function that returns a count returns the number of
// bad rows. A bad row is a resource that cannot be created, a lock of such a resource, or a lock
// with unusable arguments.
#pragma once

#include "common/finding.hpp"
#include "common/parallel.hpp"
#include "d3d9/sequence.hpp"

namespace d3dfp::d3d9 {

// `Row` is LockResult or WideLockResult.
template <class Row>
size_t analyze_locks(std::span<const Resource> resources, std::span<const Lock> locks,
                     const Threads& threads, Row* out);

void validate_locks(std::span<const Resource> resources, std::span<const Lock> locks,
                    const Threads& threads, Findings& out);

// A resource with no Direct3D 12 equivalent is a bad row too.
size_t to_d3d12(std::span<const Resource> resources, const Threads& threads, Desc* descs,
                Conversion* conversions);

// `call` names the resource. For a lock, a draw or a dirty region, it also has the other arguments.
struct Event {
  u32 kind;
  u32 destination;  // of an update
  Lock call;
};

#pragma pack(push, 1)  // results have no hidden padding
struct ReplayFinding {
  i64 row;
  i64 frame;
  i64 other;
  i64 resource;
  i32 rule;
  bool is_error;
};
#pragma pack(pop)

struct Replayed {
  std::vector<ReplayFinding> findings;  // in order of row
  std::vector<Totals> by_resource;
  std::vector<Totals> by_frame;
  size_t bad_rows = 0;
};

// A resource with no CREATE event exists from its first use. A bad event is skipped.
Replayed replay(std::span<const Resource> resources, std::span<const Event> events,
                u32 frames_in_flight, const Threads& threads, bool* valid);

}  // namespace d3dfp::d3d9
