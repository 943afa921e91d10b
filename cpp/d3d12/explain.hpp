// Sentences for people: what is wrong with a descriptor, and why it gets its alignment.
#pragma once

#include <string>
#include <vector>

#include "d3d12/rule_table.hpp"

namespace d3dfp {

// Such as "buffer-height"; null where the number is no rule.
const char* rule_id(u32 number);

// One for each broken rule: the value given, the limit and the way out.
std::vector<Explanation> explain(const Desc& desc, const Device& device,
                                 const Placement& placement);

// Why a valid descriptor is or is not eligible for the small alignment.
std::string explain_alignment(const Desc& desc, const Device& device);

// Why a valid descriptor has no copyable footprint, or no tiling.
std::string explain_no_footprint(const Desc& desc);
std::string explain_no_tiling(const Desc& desc);

}  // namespace d3dfp
