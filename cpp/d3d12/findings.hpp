// The rules that one descriptor breaks.
#pragma once

#include "common/rule.hpp"
#include "d3d12/desc.hpp"
#include "d3d12/device.hpp"

namespace d3dfp {

bool is_valid(const Desc& desc, const Device& device);

// A row of the rule table.
struct BrokenRule {
  u16 number;
  Level level;
  const char* message;
};

// Replaces the contents of `found` with the broken rules, in order of number.
void list_broken_rules(const Desc& desc, const Device& device, const Placement& placement,
                       std::vector<BrokenRule>& found);

// Sets mip_levels for textures whose maker did not give any: 0 (the full chain), or 1 if the rules
// allow only one mip.
void set_default_mip_levels(std::span<Desc> descs);

// Whether this is a single-sample texture that would get 4KB alignment if it were small enough.
bool may_be_small(const Desc& desc);

// A rule's id, such as "buffer-height", or null if no rule has that number.
const char* rule_id(u32 number);

// Whether each rule is an error or a warning, indexed by its number.
std::span<const Level> rule_levels();

}  // namespace d3dfp
