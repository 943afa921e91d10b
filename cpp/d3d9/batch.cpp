#include "d3d9/batch.hpp"

#include <new>

namespace d3dfp::d3d9 {
namespace {

// Many locks share a resource, so each resource is validated only once.
std::vector<u8> find_creatable(std::span<const Resource> resources, const Threads& threads) {
  std::vector<u8> is_creatable(resources.size());
  parallel_sum(resources.size(), threads, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      is_creatable[row] = can_be_created(resources[row]) ? 1 : 0;
    }
    return size_t{0};
  });
  return is_creatable;
}

void add_findings(std::span<const Resource> resources, const Lock& lock, i64 row,
                  std::vector<Finding>& found) {
  const size_t before = found.size();
  const auto add = [&](u16 rule, bool is_broken, bool is_error) {
    if (is_broken && (found.size() == before || found.back().rule != rule)) {
      found.push_back({row, rule, is_error});
    }
  };
  const auto add_error = [&](u16 rule, const char*, bool is_broken, const char*) {
    add(rule, is_broken, true);
  };
  if (lock.resource < resources.size()) {
    visit_creation_rules(resources[lock.resource], add_error);
  }
  visit_argument_rules(resources, lock, add_error);
  if (found.size() == before) {
    visit_lock_rules(resources[lock.resource], lock,
                     [&](u16 rule, const char*, Level level, bool is_broken, bool, const char*) {
                       add(rule, is_broken, level == Level::error);
                     });
  }
}

}  // namespace

template <class Row>
size_t analyze_locks(std::span<const Resource> resources, std::span<const Lock> locks,
                     const Threads& threads, Row* out) {
  const std::vector<u8> is_creatable = find_creatable(resources, threads);
  return parallel_sum(locks.size(), threads, [&](size_t begin, size_t end) {
    size_t bad_rows = 0;
    for (size_t row = begin; row < end; ++row) {
      const Lock lock = locks[row];
      const bool is_good =
          has_usable_arguments(resources, lock) && is_creatable[lock.resource] != 0;
      // Built in place, which saves copying the row.
      new (out + row) Row(is_good ? analyze_lock<Row>(resources[lock.resource], lock) : Row{});
      bad_rows += is_good ? 0 : 1;
    }
    return bad_rows;
  });
}

template size_t analyze_locks(std::span<const Resource>, std::span<const Lock>, const Threads&,
                              LockResult*);
template size_t analyze_locks(std::span<const Resource>, std::span<const Lock>, const Threads&,
                              WideLockResult*);

void validate_locks(std::span<const Resource> resources, std::span<const Lock> locks,
                    const Threads& threads, Findings& out) {
  parallel_sum(locks.size(), threads, [&](size_t begin, size_t end) {
    std::vector<Finding> found;
    for (size_t row = begin; row < end; ++row) {
      add_findings(resources, Lock(locks[row]), static_cast<i64>(row), found);
    }
    out.add(std::move(found));
    return size_t{0};
  });
}

size_t to_d3d12(std::span<const Resource> resources, const Threads& threads, Desc* descs,
                Conversion* conversions) {
  return parallel_sum(resources.size(), threads, [&](size_t begin, size_t end) {
    size_t bad_rows = 0;
    for (size_t row = begin; row < end; ++row) {
      const Resource resource = resources[row];
      const Desc desc = can_be_created(resource) ? to_d3d12(resource) : Desc{};
      const bool is_good = is_valid(desc, {});
      descs[row] = is_good ? desc : Desc{};
      conversions[row] = is_good ? conversion_for(resource, desc) : Conversion{};
      bad_rows += is_good ? 0 : 1;
    }
    return bad_rows;
  });
}

}  // namespace d3dfp::d3d9
