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

// Replaces the contents of `found`, which ends up in order of number.
void list_broken_rules(const Desc& desc, const Device& device, const Placement& placement,
                       std::vector<BrokenRule>& found);

// What a texture's mip_levels should be when nobody says: 0, the full chain, or 1 where the rules
// allow no other.
u16 default_mip_levels(const Desc& desc);

// Whether only its size can keep a single-sample texture from the 4KB alignment.
bool may_be_small(const Desc& desc);

// Such as "buffer-height"; null where the number is no rule.
const char* rule_id(u32 number);

}  // namespace d3dfp
