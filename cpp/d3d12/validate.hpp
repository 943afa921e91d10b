// The ways to read the rule table for one resource.
#pragma once

#include "d3d12/rule_table.hpp"

namespace d3dfp {

// Whether any rule is broken, without a branch.
template <class Truth>
struct Verdict {
  Truth has_error = false;
  Truth has_warning = false;

  D3DFP_INLINE constexpr void operator()(u16 /*number*/, const char* /*id*/, Level level,
                                         Truth is_broken, const char* /*message*/) {
    Truth& seen = level == Level::error ? has_error : has_warning;
    seen = seen | is_broken;
  }
};

template <class Word>
D3DFP_INLINE constexpr auto judge(const Facts<Word>& facts, const Device& device) {
  Verdict<typename Facts<Word>::Truth> verdict;
  const Placement anywhere;
  RuleTable<Word>{facts, device, anywhere}.visit(verdict);
  return verdict;
}

constexpr bool is_valid(const Desc& desc, const Device& device) {
  return !judge(facts_of(desc, device), device).has_error;
}

// Calls found(number, level, message) for each broken row of the table, in order of number.
template <class Found>
void for_each_broken_rule(const Desc& desc, const Device& device, const Placement& placement,
                          Found found) {
  auto report = [&](u16 number, const char* /*id*/, Level level, bool is_broken,
                    const char* message) {
    if (is_broken) {
      found(number, level, message);
    }
  };
  const Facts<u64> facts = facts_of(desc, device);
  RuleTable<u64>{facts, device, placement}.visit(report);
}

}  // namespace d3dfp
