// Runs the rule table to find whether a descriptor has any error or warning.
#ifndef D3DFP_D3D12_VALIDATE_HPP
#define D3DFP_D3D12_VALIDATE_HPP

#include "d3d12/rule_table.hpp"

namespace d3dfp::inline D3DFP_TARGET {

// Whether any rule is broken.
struct Verdict {
  Truth has_error = false;
  Truth has_warning = false;

  D3DFP_INLINE static bool may_apply(Truth condition) { return any(condition); }

  D3DFP_INLINE void operator()(u16 /*number*/, const char* /*id*/, Level level, Truth is_broken,
                               const char* /*message*/) {
    if (level == Level::error) {
      has_error = has_error | is_broken;
    } else {
      has_warning = has_warning | is_broken;
    }
  }
};

D3DFP_INLINE Verdict judge(const Facts& r, const Device& device,
                           const Placements* where = nullptr) {
  Verdict verdict;
  RuleTable<Verdict>{r, device, verdict}.visit(where);
  return verdict;
}

}  // namespace d3dfp::inline D3DFP_TARGET

#endif
