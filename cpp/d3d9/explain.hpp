// Sentences for people about Direct3D 9 resources, locks and sequences.
#pragma once

#include "d3d9/sequence.hpp"

namespace d3dfp::d3d9 {

// Such as "discard-needs-dynamic"; null where the number is no rule.
const char* rule_id(u32 number);

// Why a resource cannot be created.
std::vector<Explanation> explain_resource(const Resource& resource);

// Why a resource that can be created has no Direct3D 12 equivalent.
std::string explain_no_equivalent(const Resource& resource);

// One for each finding of a lock.
std::vector<Explanation> explain_lock(std::span<const Resource> resources, const Lock& lock);

// Such as "static vertex buffer" or "MANAGED texture".
std::string kind_of(const Resource& resource);

// What follows "call N" for a finding in a sequence.
std::string explain_occurrence(const Resource& resource, const Occurrence& occurrence);

}  // namespace d3dfp::d3d9
