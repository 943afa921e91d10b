// What the rule tables of Direct3D 12 and Direct3D 9 have in common.
#pragma once

#include <string>
#include <vector>

#include "common/integers.hpp"

namespace d3dfp {

enum class Level : u8 { error, warning };

// Rule 0: a cell of an input table does not fit its field. It is in neither rule table, because it
// is found before there is a record to check.
inline constexpr Named cell_value_rule = {"cell-value", 0};

// Rule numbers are below this.
inline constexpr u32 rule_number_limit = 128;

struct Explanation {
  u16 rule;
  Level level;
  std::string sentence;
};

// If a rule is broken in several ways, its sentences are joined into one finding.
inline void add_explanation(std::vector<Explanation>& found, Explanation next) {
  if (!found.empty() && found.back().rule == next.rule) {
    found.back().sentence += "; also, " + next.sentence;
  } else {
    found.push_back(std::move(next));
  }
}

inline std::string as_lines(const std::vector<Explanation>& explanations) {
  std::string text;
  for (const Explanation& explanation : explanations) {
    text += explanation.sentence + '\n';
  }
  return text;
}

}  // namespace d3dfp
