// Sentences for people: what is wrong with a descriptor, and why it gets its alignment.
#pragma once

#include <string>
#include <vector>

#include "rules/rule_table.hpp"

namespace d3dfp {

struct RuleInfo {
  u16 number;
  const char* id;
  Level level;
};

// Every rule once, in order of number.
std::vector<RuleInfo> list_rules();

struct Explanation {
  u16 rule;
  Level level;
  std::string sentence;
};

// One for each broken rule: the value given, the limit and the way out.
std::vector<Explanation> explain(const Desc& desc, const Device& device,
                                 const Placement& placement);

// Why a valid descriptor is or is not eligible for the small alignment.
std::string explain_alignment(const Desc& desc, const Device& device);

// Why a valid descriptor has no copyable footprint, or no tiling.
std::string explain_no_footprint(const Desc& desc);
std::string explain_no_tiling(const Desc& desc);

}  // namespace d3dfp
