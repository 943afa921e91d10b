#include "d3d12/findings.hpp"

#include "d3d12/validate.hpp"

namespace d3dfp {
namespace {

struct BrokenRuleList {
  std::vector<BrokenRule>& found;

  static bool may_apply(bool condition) { return condition; }

  D3DFP_INLINE void operator()(u16 number, const char* /*id*/, Level level, bool is_broken,
                               const char* message) const {
    if (is_broken) {
      insert({number, level, message});
    }
  }

  void insert(BrokenRule rule) const {
    found.insert(std::ranges::upper_bound(found, rule.number, {}, &BrokenRule::number), rule);
  }
};

// Each rule's id and level, by number.
struct RuleIndex {
  const char* ids[rule_number_limit]{cell_value_rule.name};
  Level levels[rule_number_limit]{Level::error};

  static bool may_apply(bool /*condition*/) { return true; }

  void operator()(u16 number, const char* id, Level level, bool /*is_broken*/,
                  const char* /*message*/) {
    ids[number] = id;
    levels[number] = level;
  }
};

template <class Visitor>
void visit_rules(const Desc& desc, const Device& device, const Placement& placement,
                 Visitor& visitor) {
  const Placements where = Placements::of([&](size_t) { return placement; });
  const Facts facts(desc);
  RuleTable<Visitor>{facts, device, visitor}.visit(placement.is_given() ? &where : nullptr);
}

const RuleIndex& rule_index() {
  static const RuleIndex index = [] {
    RuleIndex all;
    visit_rules({}, {}, {.reserved = true}, all);
    return all;
  }();
  return index;
}

}  // namespace

bool is_valid(const Desc& desc, const Device& device) {
  return !judge(Facts(desc), device).has_error;
}

void list_broken_rules(const Desc& desc, const Device& device, const Placement& placement,
                       std::vector<BrokenRule>& found) {
  found.clear();
  BrokenRuleList list{found};
  visit_rules(desc, device, placement, list);
}

void set_default_mip_levels(std::span<Desc> descs) {
  for (Desc& desc : descs) {
    const bool has_one_mip = !format_of(desc.format).has(trait::mips) | (desc.sample_count > 1) |
                             (desc.layout == layout::row_major) |
                             ((desc.flags & flag::cross_adapter) != 0);
    desc.mip_levels = has_one_mip ? 1 : 0;
  }
}

bool may_be_small(const Desc& desc) {
  const Facts r(desc);
  return !r.is_buffer() && !r.is_msaa() && !layout_bars_small(r) && !use_bars_small(r);
}

const char* rule_id(u32 number) {
  return number < rule_number_limit ? rule_index().ids[number] : nullptr;
}

std::span<const Level> rule_levels() { return rule_index().levels; }

}  // namespace d3dfp
