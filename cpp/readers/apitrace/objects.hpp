// Tracks the live resources of a trace by their addresses, and adds each one's totals and findings
// to the report when it is released.
#pragma once

#include <memory>
#include <unordered_map>

#include "readers/apitrace/report.hpp"

namespace d3dfp::trace {

struct Object : d3d9::Tracked {
  u64 address = 0;  // 0 for a swap chain's surface, which has only aliases
  i64 created_by = 0;
  bool was_released = false;  // Release was called on its own address at least once
  bool is_size_known = true;  // false if a back buffer takes the window's size
  std::vector<Advice> advice;
  std::map<std::pair<u32, u32>, u64> aliases;  // addresses, by face and level
};

using ObjectPointer = std::shared_ptr<Object>;
using TimelinePointer = std::shared_ptr<d3d9::Timeline>;

// What an address stands for: a resource, one of its subresources, or nothing that we know.
struct Referent {
  ObjectPointer object;
  u32 face = 0;
  u32 level = 0;
  bool is_alias = false;
};

class Objects : protected d3d9::Sequence {
 protected:
  using Sequence::Sequence;

  [[nodiscard]] Referent at(u64 address) const;

  // Null if the resource is one that we cannot model.
  ObjectPointer make(d3d9::Resource resource, const TimelinePointer& timeline);

  // Addresses get reused, so these first release whatever was at the address.
  void bind(u64 address, const ObjectPointer& object);
  void bind_alias(u64 address, const Referent& subresource);
  void forget(u64 address);
  void on_released(u64 address, bool is_last_reference);

  void retire(const ObjectPointer& object, bool is_at_end = false);
  void retire_all();

  Report& findings() { return report_; }

  void found(d3d9::Tracked& tracked, const d3d9::Occurrence& occurrence) override;
  void frame_ended(const d3d9::Totals& totals) override;

 private:
  std::unordered_map<u64, Referent> referents_;
  Report report_;
};

}  // namespace d3dfp::trace
