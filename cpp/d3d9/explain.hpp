// Messages about Direct3D 9 resources, locks and sequences of calls.
#pragma once

#include "d3d9/sequence.hpp"

namespace d3dfp::d3d9 {

// A rule's name, such as "discard-needs-dynamic", or null if no rule has this number.
const char* rule_id(u32 number);

// Why a resource cannot be created.
std::vector<Explanation> explain_resource(const Resource& resource);

// Why a resource that can be created has no Direct3D 12 equivalent.
std::string explain_no_equivalent(const Resource& resource);

// One sentence for each rule that a lock breaks.
std::vector<Explanation> explain_lock(std::span<const Resource> resources, const Lock& lock);

// Such as "static vertex buffer" or "MANAGED texture".
std::string kind_of(const Resource& resource);

// The sentence for a finding in a sequence. The caller puts "call N " in front of it.
std::string explain_occurrence(const Resource& resource, const Occurrence& occurrence);

}  // namespace d3dfp::d3d9
