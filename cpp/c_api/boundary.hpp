// Checks what crosses the C boundary. Nothing here throws, so that the library also builds with
// exceptions turned off.
#pragma once

#include <cstring>
#include <memory>
#include <new>
#include <string>

#include "common/finding.hpp"
#include "d3d12/batch/ragged.hpp"
#include "include/d3dfootprint.h"

namespace d3dfp::c_api {

// Checks one call's arguments, converts them to the core's types, and keeps the status of the first
// check that failed. A bad argument converts to a harmless value, so a call can convert them all
// and then ask `failed` once.
class Checks {
 public:
  [[nodiscard]] D3DFP_INLINE bool failed() const { return status_ != D3DFP_OK; }
  [[nodiscard]] D3DFP_INLINE d3dfp_status status() const { return status_; }

  // Returns the condition.
  D3DFP_INLINE bool require(bool condition, d3dfp_status otherwise = D3DFP_INVALID_ARGUMENT) {
    if (!condition && !failed()) [[unlikely]] {
      status_ = otherwise;
    }
    return condition;
  }

  // Only an empty array may be null.
  D3DFP_INLINE bool require_array(const void* array, size_t count) {
    return require(array != nullptr || count == 0);
  }

  // Reads a struct that starts with `struct_size`. A caller built against an older header passes a
  // shorter struct, and the missing fields keep their values from `known`. A caller built against a
  // newer header passes a longer one, which is refused if it sets a field that this version lacks.
  template <class Struct>
  Struct read_struct(const Struct* given, Struct known = {}) {
    constexpr size_t absurd_bytes = 4096;
    const size_t size = given->struct_size;
    const size_t shared = std::min(size, sizeof(Struct));
    const auto* bytes = reinterpret_cast<const u8*>(given);
    if (require(size != 0 && size < absurd_bytes && shared % alignof(Struct) == 0)) {
      require(std::all_of(bytes + shared, bytes + size, [](u8 byte) { return byte == 0; }));
      std::memcpy(&known, given, shared);
    }
    return known;
  }

  D3DFP_INLINE Source source(const d3dfp_descs* descs) {
    if (!require(descs != nullptr) || !require_array(descs->first, descs->count) ||
        !require(descs->record_size == sizeof(Desc) || descs->record_size == desc0_bytes) ||
        !require(descs->stride == 0 || descs->stride >= descs->record_size)) {
      return {nullptr, 0, sizeof(Desc), sizeof(Desc)};
    }
    return {descs->first, descs->count,
            static_cast<std::ptrdiff_t>(std::max(descs->stride, descs->record_size)),
            descs->record_size};
  }

  D3DFP_INLINE Desc desc_at(const d3dfp_descs* descs, size_t row) {
    const Source records = source(descs);
    if (!require(row < records.size())) {
      return {};
    }
    return records.record_at(row);
  }

  d3dfp_device guaranteed_device(u32 level);
  Device device(const d3dfp_options* options);
  Threads threads(const d3dfp_options* options);
  Pitch pitch(const d3dfp_options* options);
  Batch batch(const d3dfp_descs* descs, const d3dfp_options* options);
  Placement placement(const d3dfp_placement* placement);

  // Reports the size needed, and returns whether to write the output. It is false if the caller
  // asked only for the size, or if a check has failed.
  bool has_room(const void* output, size_t capacity, u64 size, size_t* needed);

 private:
  d3dfp_options read_options(const d3dfp_options* options);
  const Target& target(const char* name);

  d3dfp_status status_ = D3DFP_OK;
};

// Returns the status of call(checks). Only the standard library throws, when memory runs out.
template <class Call>
D3DFP_INLINE d3dfp_status guarded(Call call) noexcept {
  Checks checks;
#ifdef __cpp_exceptions
  try {
    return call(checks);
  } catch (const std::bad_alloc&) {
    return D3DFP_OUT_OF_MEMORY;
  } catch (...) {
    return D3DFP_INTERNAL_ERROR;
  }
#else
  return call(checks);
#endif
}

inline d3dfp_status status_of(size_t bad_rows) { return bad_rows == 0 ? D3DFP_OK : D3DFP_BAD_ROWS; }

// Views an array of C structs as the core's struct of the same layout. A test checks that the
// fields of each pair match.
template <class Core, class C>
auto* twin(C* array) {
  static_assert(sizeof(Core) == sizeof(C) && alignof(Core) <= alignof(C));
  return reinterpret_cast<std::conditional_t<std::is_const_v<C>, const Core, Core>*>(array);
}

// An optional output: the caller's array, or a temporary one if the caller passed null.
template <class Value>
class Optional {
 public:
  template <class C>
  Optional(C* given, size_t count)
      : own_(given == nullptr ? std::make_unique<Value[]>(count) : nullptr),
        values_(given == nullptr ? own_.get() : twin<Value>(given)) {}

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

// Counts the rows, and writes them if they are asked for. If they are not, `fill_others` writes the
// outputs that have an entry for each descriptor. It does nothing if a check has failed.
template <class PlanRows, class FillRows, class FillOthers = void (*)()>
d3dfp_status plan_and_fill(
    Checks& checks, const Batch& batch, i64* starts, u8* valid, const void* rows, size_t capacity,
    PlanRows plan_rows, FillRows fill_rows, FillOthers fill_others = [] {}) {
  if (!checks.require(starts != nullptr) || checks.failed()) {
    return checks.status();
  }
  const Optional<bool> is_valid(valid, batch.size());
  const size_t bad_rows = plan_rows(Plan{starts, is_valid.get()});
  if (checks.has_room(rows, capacity, static_cast<u64>(starts[batch.size()]), nullptr)) {
    fill_rows();
  } else if (checks.failed()) {
    return checks.status();
  } else {
    fill_others();
  }
  return status_of(bad_rows);
}

// These write nothing if a check has failed, and return the status of the checks.
d3dfp_status write_findings(Checks& checks, const Findings& found, d3dfp_finding* findings,
                            size_t capacity, size_t* needed);
d3dfp_status write_lines(Checks& checks, const std::vector<std::string>& lines, char* text,
                         size_t capacity, size_t* needed);
d3dfp_status write_text(Checks& checks, const std::string& written, char* text, size_t capacity,
                        size_t* needed);

// Writes a line for each of reasons_for(checks, desc, device).
template <class ReasonsFor>
d3dfp_status explain_row(const d3dfp_descs* descs, size_t row, const d3dfp_options* options,
                         char* text, size_t capacity, size_t* needed, ReasonsFor reasons_for) {
  return guarded([&](Checks& checks) {
    const Desc desc = checks.desc_at(descs, row);
    const Device device = checks.device(options);
    return write_lines(checks, reasons_for(checks, desc, device), text, capacity, needed);
  });
}

}  // namespace d3dfp::c_api
