#include "c_api/boundary.hpp"

namespace d3dfp::c_api {

d3dfp_options Checks::read_options(const d3dfp_options* options) {
  return options == nullptr ? d3dfp_options{} : read_struct(options);
}

const Target& Checks::target(const char* name) {
  for (const Target& available : available_targets()) {
    if (name == nullptr || std::string_view(name) == available.name) {
      return available;
    }
  }
  require(false, D3DFP_UNKNOWN_TARGET);
  return available_targets().front();
}

d3dfp_device Checks::guaranteed_device(u32 level) {
  require(is_named(feature_level::names, level));
  const Device guaranteed = Device::at_level(level);
  d3dfp_device filled{};
  filled.feature_level = level;
#define D3DFP_COPY(Type, name, ...) filled.name = guaranteed.name;
  D3DFP_DEVICE_FIELDS(D3DFP_COPY)
#undef D3DFP_COPY
  return filled;
}

Device Checks::device(const d3dfp_options* options) {
  const d3dfp_device* const caller = read_options(options).device;
  if (caller == nullptr) {
    return {};
  }
  const d3dfp_device given =
      read_struct(caller, guaranteed_device(read_struct(caller).feature_level));
  Device read = Device::at_level(given.feature_level);
#define D3DFP_COPY(Type, name, initial, lowest, highest, description) \
  read.name = static_cast<Type>(given.name);                          \
  require(std::clamp<u32>(read.name, lowest, highest) == u32{read.name});
  D3DFP_DEVICE_FIELDS(D3DFP_COPY)
#undef D3DFP_COPY
  return failed() ? Device{} : read;
}

Threads Checks::threads(const d3dfp_options* options) { return {read_options(options).threads}; }

Pitch Checks::pitch(const d3dfp_options* options) {
  const u64 flags = read_options(options).flags;
  require((flags & ~u64{D3DFP_UNRESTRICTED_PITCH}) == 0);
  return flags != 0 ? Pitch::unrestricted : Pitch::aligned;
}

Batch Checks::batch(const d3dfp_descs* descs, const d3dfp_options* options) {
  return {source(descs), device(options), threads(options), target(read_options(options).target),
          pitch(options)};
}

Placement Checks::placement(const d3dfp_placement* placement) {
  if (placement == nullptr) {
    return {};
  }
  const d3dfp_placement given = read_struct(placement);
  require(given.heap_type == heap_type::not_given || is_named(heap_type::names, given.heap_type));
  if (failed()) {
    return {};
  }
  return {given.heap_flags, given.heap_type, given.has_heap_flags != 0 || given.heap_flags != 0,
          given.is_reserved != 0};
}

bool Checks::has_room(const void* output, size_t capacity, u64 size, size_t* needed) {
  require_array(output, capacity);
  require(size <= std::numeric_limits<size_t>::max(), D3DFP_OUT_OF_MEMORY);
  if (failed()) {
    return false;
  }
  report_size(needed, size);
  return output != nullptr && require(capacity >= size, D3DFP_TOO_SMALL);
}

d3dfp_status write_findings(Checks& checks, const Findings& found, d3dfp_finding* findings,
                            size_t capacity, size_t* needed) {
  if (checks.has_room(findings, capacity, found.size(), needed)) {
    found.for_each([&findings](const Finding& finding) {
      *findings++ = {finding.row, static_cast<u32>(finding.rule),
                     static_cast<u8>(finding.is_error)};
    });
  }
  return checks.status();
}

d3dfp_status write_lines(Checks& checks, const std::vector<std::string>& lines, char* text,
                         size_t capacity, size_t* needed) {
  std::string written;
  for (const std::string& line : lines) {
    written += line + '\n';
  }
  return write_text(checks, written, text, capacity, needed);
}

d3dfp_status write_text(Checks& checks, const std::string& written, char* text, size_t capacity,
                        size_t* needed) {
  if (!checks.failed() && text != nullptr && capacity != 0) {
    text[0] = '\0';
  }
  if (checks.has_room(text, capacity, written.size() + 1, needed)) {
    std::memcpy(text, written.c_str(), written.size() + 1);
  }
  return checks.status();
}

}  // namespace d3dfp::c_api
