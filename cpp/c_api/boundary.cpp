#include "c_api/boundary.hpp"

namespace d3dfp::c_api {
namespace {

d3dfp_options read_options(const d3dfp_options* options) {
  return options == nullptr ? d3dfp_options{} : read_struct(options);
}

const Target& to_target(const char* name) {
  for (const Target& target : available_targets()) {
    if (name == nullptr || std::string_view(name) == target.name) {
      return target;
    }
  }
  throw Failure(D3DFP_UNKNOWN_TARGET);
}

}  // namespace

d3dfp_device guaranteed_device(u32 level) {
  require(is_named(feature_level::names, level));
  const Device guaranteed = Device::at_level(level);
  d3dfp_device device{};
  device.feature_level = level;
#define D3DFP_COPY(Type, name, ...) device.name = guaranteed.name;
  D3DFP_DEVICE_FIELDS(D3DFP_COPY)
#undef D3DFP_COPY
  return device;
}

Device to_device(const d3dfp_options* options) {
  const d3dfp_device* const caller = read_options(options).device;
  if (caller == nullptr) {
    return {};
  }
  const d3dfp_device given =
      read_struct(caller, guaranteed_device(read_struct(caller).feature_level));
  Device device = Device::at_level(given.feature_level);
#define D3DFP_COPY(Type, name, initial, lowest, highest, description) \
  device.name = static_cast<Type>(given.name);                        \
  require(std::clamp<u32>(device.name, lowest, highest) == u32{device.name});
  D3DFP_DEVICE_FIELDS(D3DFP_COPY)
#undef D3DFP_COPY
  return device;
}

Threads to_threads(const d3dfp_options* options) { return {read_options(options).threads}; }

Pitch to_pitch(const d3dfp_options* options) {
  const u64 flags = read_options(options).flags;
  require((flags & ~u64{D3DFP_UNRESTRICTED_PITCH}) == 0);
  return flags != 0 ? Pitch::unrestricted : Pitch::aligned;
}

Batch to_batch(const d3dfp_descs* descs, const d3dfp_options* options) {
  return {to_source(descs), to_device(options), to_threads(options),
          to_target(read_options(options).target), to_pitch(options)};
}

Placement to_placement(const d3dfp_placement* placement) {
  if (placement == nullptr) {
    return {};
  }
  const d3dfp_placement given = read_struct(placement);
  require(given.heap_type == heap_type::not_given || is_named(heap_type::names, given.heap_type));
  return {given.heap_flags, given.heap_type, given.has_heap_flags != 0 || given.heap_flags != 0,
          given.is_reserved != 0};
}

d3dfp_status write_findings(const Findings& found, d3dfp_finding* findings, size_t capacity,
                            size_t* needed) {
  if (has_room(findings, capacity, found.size(), needed)) {
    found.for_each([&findings](const Finding& finding) {
      *findings++ = {finding.row, static_cast<u32>(finding.rule),
                     static_cast<u8>(finding.is_error)};
    });
  }
  return D3DFP_OK;
}

d3dfp_status write_lines(const std::vector<std::string>& lines, char* text, size_t capacity,
                         size_t* needed) {
  std::string written;
  for (const std::string& line : lines) {
    written += line + '\n';
  }
  return write_text(written, text, capacity, needed);
}

d3dfp_status write_text(const std::string& written, char* text, size_t capacity, size_t* needed) {
  if (text != nullptr && capacity != 0) {
    text[0] = '\0';
  }
  if (has_room(text, capacity, written.size() + 1, needed)) {
    std::memcpy(text, written.c_str(), written.size() + 1);
  }
  return D3DFP_OK;
}

}  // namespace d3dfp::c_api
