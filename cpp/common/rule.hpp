// What the rule tables of Direct3D 12 and Direct3D 9 have in common.
#pragma once

#include <string>
#include <vector>

#include "common/integers.hpp"

namespace d3dfp {

enum class Level : u8 { error, warning };

// In neither table, as no record breaks it: a table's cell could not become a field.
inline constexpr Named cell_value_rule = {"cell-value", 0};

// Rule numbers are below this.
inline constexpr u32 rule_number_limit = 128;

struct Explanation {
  u16 rule;
  Level level;
  std::string sentence;
};

// A rule with several causes is one finding.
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
