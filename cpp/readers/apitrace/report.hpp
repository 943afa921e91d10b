// The results for a whole trace. The number of entries is bounded, however long the trace is.
#pragma once

#include <map>

#include "d3d9/sequence.hpp"

namespace d3dfp::trace {

// One rule, broken by one resource, perhaps many times.
struct Advice {
  u16 rule;
  Level level;
  i64 count;
  i64 call;  // the first
  i64 created_by;
  std::string sentence;
  u64 address = 0;
};

struct ResourceTotals {
  std::string kind;
  u64 address;
  i64 created_by;
  d3d9::Totals totals;
};

struct FrameTotals {
  i64 frame;
  d3d9::Totals totals;
};

struct UnreadableLine {
  i64 line;
  std::string cause;
};

inline constexpr i64 d3d9::Totals::* total_fields[] = {
    &d3d9::Totals::locks,           &d3d9::Totals::stalls,
    &d3d9::Totals::discarded_bytes, &d3d9::Totals::renamed_bytes,
    &d3d9::Totals::uploaded_bytes,  &d3d9::Totals::nooverwrite_breaches,
    &d3d9::Totals::double_locks,    &d3d9::Totals::unmatched_locks,
    &d3d9::Totals::lost_updates};

// The key that ranks resources and frames: first by faults, then by bytes moved, then by locks.
inline auto cost_of(const d3d9::Totals& totals) {
  const auto sum = [](auto... counts) { return (static_cast<u64>(counts) + ...); };
  return std::tuple(sum(totals.stalls, totals.nooverwrite_breaches, totals.double_locks,
                        totals.unmatched_locks, totals.lost_updates),
                    sum(totals.renamed_bytes, totals.uploaded_bytes), totals.locks);
}

// Ranks errors first, then stalls, then possible NOOVERWRITE overlaps, then the rest. Within each
// group, the most frequent comes first.
inline bool ranks_before(const Advice& a, const Advice& b) {
  const auto key = [](const Advice& advice) {
    return std::tuple(advice.level, advice.rule != d3d9::sequence_rule::stall.number,
                      advice.rule != d3d9::sequence_rule::nooverwrite_overlap.number, -advice.count,
                      advice.call, advice.rule);
  };
  return key(a) < key(b);
}
inline bool ranks_before(const ResourceTotals& a, const ResourceTotals& b) {
  return std::pair(cost_of(b.totals), a.created_by) < std::pair(cost_of(a.totals), b.created_by);
}
inline bool ranks_before(const FrameTotals& a, const FrameTotals& b) {
  return std::pair(cost_of(b.totals), a.frame) < std::pair(cost_of(a.totals), b.frame);
}

// Keeps the entries that rank highest.
template <class Entry>
class Top {
 public:
  static constexpr size_t kept = 1000;

  void add(Entry entry) {
    entries_.push_back(std::move(entry));
    if (entries_.size() >= 2 * kept) {
      ranked();
    }
  }

  const std::vector<Entry>& ranked() {
    std::ranges::stable_sort(entries_,
                             [](const Entry& a, const Entry& b) { return ranks_before(a, b); });
    entries_.resize(std::min(entries_.size(), kept));
    return entries_;
  }

 private:
  std::vector<Entry> entries_;
};

struct Report {
  static constexpr size_t unreadable_lines_kept = 20;

  i64 calls = 0;  // of Direct3D 9
  i64 frames = 0;
  i64 resources = 0;
  i64 lock_calls = 0;       // whether or not they could be checked
  i64 untracked_locks = 0;  // of resources that the trace never creates, or that we cannot model
  i64 errors = 0;
  i64 unreadable_line_count = 0;
  std::vector<UnreadableLine> unreadable_lines;
  bool has_call_with_names = false, has_call_without_names = false;  // of its arguments
  d3d9::Totals totals;
  std::map<u16, i64> count_by_rule;
  std::map<u16, Top<Advice>> advice_by_rule;  // a limit per rule, so that none crowds out the rest
  Top<ResourceTotals> costliest_resources;
  Top<FrameTotals> costliest_frames;
};

}  // namespace d3dfp::trace
