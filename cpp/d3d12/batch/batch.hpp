// What every calculation over many descriptors is given. Outputs belong to the caller, and results
// do not depend on the threads or the kernel.
#pragma once

#include "common/parallel.hpp"
#include "d3d12/batch/source.hpp"

namespace d3dfp {

// The staging bytes under unrestricted pitch, from those of `analyze`. A footprint has one sample.
inline i64 unpadded_bytes(const Desc& desc, i64 texel_bytes) {
  return desc.sample_count > 1 ? texel_bytes / desc.sample_count : texel_bytes;
}

struct Batch {
  Source source;
  Device device;
  Threads threads;
  Target target;
  Pitch pitch = Pitch::aligned;  // of footprints, though never of `analyze`

  [[nodiscard]] Batch for_tilings() const {
    return {source, device.for_tilings(), threads, target};
  }

  [[nodiscard]] size_t size() const { return source.size(); }

  // The fields of `analyze` that are members of Row, for descriptors that lie together.
  template <class Row>
  void analyze_into(const Desc* descs, size_t count, Row* rows) const {
    static constexpr RowLayout layout = RowLayout::of<Row>();
    target.kernel->analyze(descs, count, device, layout, rows);
  }

  // Calls visit(block) on every block, from several threads, and sums what it returns.
  template <class Visit>
  size_t sum_over_blocks(Visit visit) const {
    return parallel_sum(size(), threads, [this, &visit](size_t begin, size_t end) {
      return source.sum_over_blocks(begin, end, visit);
    });
  }
};

}  // namespace d3dfp
