// The input of every calculation over many descriptors. The caller owns the outputs, and the
// results are the same for any number of threads and any target.
#pragma once

#include "common/parallel.hpp"
#include "d3d12/batch/arguments.hpp"

namespace d3dfp {

// Working space that will be written before it is read. Not every standard library that we support
// has std::make_unique_for_overwrite.
template <class Value>
std::unique_ptr<Value[]> uninitialized(size_t count) {
  return std::unique_ptr<Value[]>(new Value[count]);
}

struct StagingFields {
  i64 copyable_bytes;
  i32 subresource_count;
  bool has_footprint;
};

struct Batch {
  Source source;
  Device device;
  Threads threads;
  Target target;
  Pitch pitch = Pitch::aligned;  // applies to footprints, and never to `analyze`

  [[nodiscard]] Batch for_tilings() const {
    return {source, device.for_tilings(), threads, target};
  }

  [[nodiscard]] size_t size() const { return source.size(); }

  // Runs `analyze` on one block, but works out only the fields that `Row` has members for.
  template <class Row>
  void analyze_into(const Desc* descs, size_t count, Row* rows) const {
    static constexpr RowLayout layout = RowLayout::of<Row>();
    target.kernel->analyze(descs, count, device, layout, rows);
  }

  // The same for the fields of a whole staging buffer. Their `copyable_bytes` follow `pitch`.
  void analyze_into(const Desc* descs, size_t count, StagingFields* rows) const;

  // Calls visit(block) on every block, from several threads, and sums what it returns.
  template <class Visit>
  size_t sum_over_blocks(Visit visit) const {
    return parallel_sum(size(), threads, [this, &visit](size_t begin, size_t end) {
      return source.sum_over_blocks(begin, end, visit);
    });
  }
};

}  // namespace d3dfp
