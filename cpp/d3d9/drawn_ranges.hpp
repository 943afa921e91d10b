// Which bytes of a buffer draws have used, and when.
#pragma once

#include <map>
#include <optional>

#include "d3d9/timeline.hpp"

namespace d3dfp::d3d9 {

// Each call adds at most two ranges, and each range is removed once, so a call costs amortised
// O(log n) for n ranges in flight.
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

  // Finds a draw that used any of these bytes and has not finished. Finished draws that it passes
  // are removed.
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

  // Removes finished draws now and then, so that memory stays bounded for a buffer that is drawn
  // from in every frame and never locked.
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
