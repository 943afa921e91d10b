// Which bytes of a buffer draws have used, and when.
#pragma once

#include <map>
#include <optional>

#include "d3d9/timeline.hpp"

namespace d3dfp::d3d9 {

// A call adds at most two ranges, and each is removed once, so the cost a call is constant but for
// the logarithm of the ranges in flight.
class DrawnRanges {
 public:
  void clear() { ranges_.clear(); }

  void add(i64 begin, i64 end, const Moment& use) {
    auto next = ranges_.upper_bound(begin);
    if (next != ranges_.end() && next->second.begin < begin) {
      ranges_.emplace_hint(next, begin, next->second);  // the part before stays as it was
    }
    while (next != ranges_.end() && next->first <= end) {
      next = ranges_.erase(next);
    }
    if (next != ranges_.end()) {
      next->second.begin = std::max(next->second.begin, end);
    }
    ranges_.emplace_hint(next, end, Range{begin, use});
  }

  // A use of any of these bytes that is still busy. Those that are not are forgotten on the way.
  template <class IsBusy>
  std::optional<Moment> find_busy(i64 begin, i64 end, IsBusy is_busy) {
    auto next = ranges_.upper_bound(begin);
    while (next != ranges_.end() && next->second.begin < end) {
      if (is_busy(next->second.use)) {
        return next->second.use;
      }
      next = ranges_.erase(next);
    }
    return std::nullopt;
  }

  // Keeps a buffer that is drawn from for ever from holding more than its frames in flight.
  template <class IsBusy>
  void prune(IsBusy is_busy) {
    if (ranges_.size() > prune_at_) {
      std::erase_if(ranges_, [&](const auto& entry) { return !is_busy(entry.second.use); });
      prune_at_ = (2 * ranges_.size()) + 64;
    }
  }

 private:
  struct Range {
    i64 begin;
    Moment use;
  };
  std::map<i64, Range> ranges_;  // by end
  size_t prune_at_ = 64;
};

}  // namespace d3dfp::d3d9
