// The arguments of Direct3D 9's calls, as the core's structs. These throw Malformed.
#pragma once

#include "d3d9/lock.hpp"
#include "readers/apitrace/call.hpp"

namespace d3dfp::trace {

struct Creation {
  d3d9::Resource resource;
  u64 address;
};

// Empty if the method creates no resource.
std::optional<Creation> read_creation(std::string_view method, const Fields& arguments);

struct SwapChain {
  d3d9::Resource back_buffer;
  std::optional<d3d9::Resource> depth_surface;
};

std::optional<SwapChain> read_presentation(const Fields& arguments);

// Reads the arguments of CreateDevice.
bool asks_for_software_vertex_processing(const Fields& arguments);

// `method` is Lock, LockRect or LockBox.
d3d9::Lock read_lock(std::string_view method, const Fields& arguments);

// The face and level in the call's arguments. `face` and `level` are the defaults if it has none.
std::pair<u32, u32> read_subresource(const Fields& arguments, u32 face, u32 level);

// A RECT or a D3DBOX; empty for NULL.
std::optional<d3d9::Box> read_region(const Fields& arguments, std::string_view name);

// The pitch and slice pitch that a lock returned, each 0 where the trace has none.
std::pair<i64, i64> read_pitches(std::string_view method, const Fields& arguments);

// How many vertices or indices a draw uses. `count_name` is the argument that counts primitives.
i64 read_element_count(const Fields& arguments, std::string_view count_name);

// A bit for each stream that a vertex declaration reads.
u32 read_declared_streams(const Fields& arguments);

// Empty if the call never finished. A failure code with an unknown name is read as E_FAIL. Throws
// Malformed if the text is neither a success code nor a failure code.
std::optional<u32> read_hresult(std::string_view result);

}  // namespace d3dfp::trace
