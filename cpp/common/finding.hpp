// A rule that a row breaks, and a list that collects such findings from several threads.
#pragma once

#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

#include "common/integers.hpp"

namespace d3dfp {

#pragma pack(push, 1)  // results have no hidden padding
struct Finding {
  i64 row;
  i32 rule;
  bool is_error;
};
#pragma pack(pop)

// Keeps findings in order of row, whichever thread finishes first.
class Findings {
 public:
  // `found` holds the findings of consecutive rows, in order.
  void add(std::vector<Finding> found) {
    if (!found.empty()) {
      const std::scoped_lock lock(mutex_);
      const i64 first_row = found.front().row;
      count_ += found.size();
      by_first_row_.emplace(first_row, std::move(found));
    }
  }

  [[nodiscard]] size_t size() const { return count_; }

  template <class Visit>
  void for_each(Visit visit) const {
    for (const auto& [first_row, found] : by_first_row_) {
      std::ranges::for_each(found, visit);
    }
  }

 private:
  std::mutex mutex_;
  std::map<i64, std::vector<Finding>> by_first_row_;
  size_t count_ = 0;
};

}  // namespace d3dfp
