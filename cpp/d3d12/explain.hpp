// Messages: what is wrong with a descriptor, and why it gets its alignment.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "d3d12/findings.hpp"
#include "d3d12/row_types.hpp"

namespace d3dfp {

// One sentence for each broken rule, with the value given, the limit and how to fix it.
std::vector<Explanation> explain(const Desc& desc, const Device& device,
                                 const Placement& placement);

// What is wrong with these heap flags or this heap type. Empty if both are valid.
std::string explain_bad_heap(u32 heap_flags, std::optional<u32> type);

// Why a valid descriptor is or is not eligible for the small alignment.
std::string explain_alignment(const Desc& desc, const Device& device);

// Why a range of subresources does not lie within a valid resource. Empty if it does.
std::vector<std::string> explain_bad_range(const Desc& desc, i64 first, i64 count);

// Why a descriptor has no tiling, or no footprints for a range of subresources. Each is empty if
// nothing is wrong.
std::vector<std::string> explain_no_tiling(const Desc& desc, const Device& device);
std::vector<std::string> explain_no_footprints(const Desc& desc, const Device& device,
                                               i64 first = 0, i64 count = 0, i64 base_offset = 0);

// Why a box has no footprint or no tiles, or why an upload cannot be cut into requests. Each is
// empty if there is no fault.
std::vector<std::string> explain_no_region_footprint(const Desc& desc, const Device& device,
                                                     const TexelBox& box);
std::vector<std::string> explain_no_region_tiles(const Desc& desc, const Device& device,
                                                 const TexelBox& box);
std::vector<std::string> explain_no_upload_requests(const Desc& desc, const Device& device,
                                                    const d3dfp_upload& upload, Pitch pitch);

}  // namespace d3dfp
