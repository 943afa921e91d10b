// Checks what crosses the C boundary, and keeps exceptions from crossing it.
#pragma once

#include <cstring>
#include <memory>
#include <new>
#include <string>

#include "common/finding.hpp"
#include "d3d12/batch/ragged.hpp"
#include "include/d3dfootprint.h"

namespace d3dfp::c_api {

struct Failure : std::exception {
  explicit Failure(d3dfp_status failed_with) : status(failed_with) {}
  d3dfp_status status;
};

inline void require(bool condition, d3dfp_status otherwise = D3DFP_INVALID_ARGUMENT) {
  if (!condition) {
    throw Failure(otherwise);
  }
}

template <class Call>
d3dfp_status guarded(Call call) noexcept {
  try {
    return call();
  } catch (const Failure& failure) {
    return failure.status;
  } catch (const std::bad_alloc&) {
    return D3DFP_OUT_OF_MEMORY;
  } catch (...) {
    return D3DFP_INTERNAL_ERROR;
  }
}

inline d3dfp_status status_of(size_t bad_rows) { return bad_rows == 0 ? D3DFP_OK : D3DFP_BAD_ROWS; }

// Reads a struct that starts with `struct_size`. A caller built against an older header passes a
// shorter struct, and the missing fields keep their values from `known`. A caller built against a
// newer header passes a longer one, which is refused if it sets a field that this version lacks.
template <class Struct>
Struct read_struct(const Struct* given, Struct known = {}) {
  constexpr size_t absurd_bytes = 4096;
  const size_t size = given->struct_size, shared = std::min(size, sizeof(Struct));
  require(size != 0 && size < absurd_bytes && shared % alignof(Struct) == 0);
  const auto* bytes = reinterpret_cast<const u8*>(given);
  require(std::all_of(bytes + shared, bytes + size, [](u8 byte) { return byte == 0; }));
  std::memcpy(&known, given, shared);
  return known;
}

// Views an array of C structs as the core's struct of the same layout. A test checks that the
// fields of each pair match.
template <class Core, class C>
auto* twin(C* array, size_t count) {
  static_assert(sizeof(Core) == sizeof(C) && alignof(Core) <= alignof(C));
  require(array != nullptr || count == 0);
  return reinterpret_cast<std::conditional_t<std::is_const_v<C>, const Core, Core>*>(array);
}

// An optional output: the caller's array, or a temporary one if the caller passed null.
template <class Value>
class Optional {
 public:
  template <class C>
  Optional(C* given, size_t count)
      : own_(given == nullptr ? std::make_unique<Value[]>(count) : nullptr),
        values_(given == nullptr ? own_.get() : twin<Value>(given, count)) {}

  [[nodiscard]] Value* get() const { return values_; }

 private:
  std::unique_ptr<Value[]> own_;
  Value* values_;
};

inline void report_size(size_t* needed, u64 size) {
  if (needed != nullptr) {
    *needed = static_cast<size_t>(size);
  }
}

// Reports the size needed, and returns whether the caller wants the output written. Throws if the
// output is too small.
inline bool has_room(const void* output, size_t capacity, u64 size, size_t* needed) {
  require(output != nullptr || capacity == 0);
  require(size <= std::numeric_limits<size_t>::max(), D3DFP_OUT_OF_MEMORY);
  report_size(needed, size);
  require(output == nullptr || capacity >= size, D3DFP_TOO_SMALL);
  return output != nullptr;
}

// Counts the rows, and writes them if they are asked for. If they are not, `fill_others` writes the
// outputs that have an entry for each descriptor.
template <class PlanRows, class FillRows, class FillOthers = void (*)()>
d3dfp_status plan_and_fill(
    const Batch& batch, i64* starts, u8* valid, const void* rows, size_t capacity,
    PlanRows plan_rows, FillRows fill_rows, FillOthers fill_others = [] {}) {
  require(starts != nullptr);
  const Optional<bool> is_valid(valid, batch.size());
  const size_t bad_rows = plan_rows(Plan{starts, is_valid.get()});
  if (has_room(rows, capacity, static_cast<u64>(starts[batch.size()]), nullptr)) {
    fill_rows();
  } else {
    fill_others();
  }
  return status_of(bad_rows);
}

D3DFP_INLINE Source to_source(const d3dfp_descs* descs) {
  require(descs != nullptr && (descs->first != nullptr || descs->count == 0));
  require(descs->record_size == sizeof(Desc) || descs->record_size == desc0_bytes);
  require(descs->stride == 0 || descs->stride >= descs->record_size);
  return {descs->first, descs->count,
          static_cast<std::ptrdiff_t>(std::max(descs->stride, descs->record_size)),
          descs->record_size};
}

D3DFP_INLINE Desc desc_at(const d3dfp_descs* descs, size_t row) {
  const Source source = to_source(descs);
  require(row < source.size());
  return source.record_at(row);
}

d3dfp_device guaranteed_device(u32 level);
Device to_device(const d3dfp_options* options);
Threads to_threads(const d3dfp_options* options);
Pitch to_pitch(const d3dfp_options* options);
Batch to_batch(const d3dfp_descs* descs, const d3dfp_options* options);
Placement to_placement(const d3dfp_placement* placement);

d3dfp_status write_findings(const Findings& found, d3dfp_finding* findings, size_t capacity,
                            size_t* needed);
d3dfp_status write_lines(const std::vector<std::string>& lines, char* text, size_t capacity,
                         size_t* needed);
d3dfp_status write_text(const std::string& written, char* text, size_t capacity, size_t* needed);

}  // namespace d3dfp::c_api
