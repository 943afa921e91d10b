// What is wrong with a box, and why an upload cannot be cut small enough.
#include <utility>

#include "d3d12/explain.hpp"
#include "d3d12/regions.hpp"
#include "d3d12/requests.hpp"

namespace d3dfp {
namespace {

using std::string;
using std::to_string;
using Sentences = std::vector<string>;

struct Axis {
  string begin_name, end_name, side_name;
  Interval<u64> along;
  u64 unit;

  // Each returns a sentence, or an empty string if the box does not have that fault on this axis.
  [[nodiscard]] string bounds_fault() const {
    if (along.end > along.edge || along.begin >= along.edge) {
      const u64 block_edge = align_up(along.edge, unit);
      return "the box is out of bounds: " + (along.end > along.edge ? end() : begin()) +
             ", but the subresource's " + side_name + " is " + to_string(along.edge) +
             (block_edge == along.edge ? "" : ", or " + to_string(block_edge) + " in whole blocks");
    }
    return along.fits() ? ""
                        : "the box is empty: " + begin() + " and " + end() + ", but " + end_name +
                              " must be greater than " + begin_name;
  }

  [[nodiscard]] string alignment_fault(const string& format) const {
    if (along.is_aligned_to(unit)) {
      return "";
    }
    const bool is_start = !along.starts_on(unit);
    return "the box is off a block boundary: " + (is_start ? begin() : end()) + ", but " + format +
           " needs a multiple of " + to_string(unit) +
           (is_start ? "" : ", or the mip's edge at " + to_string(along.edge));
  }

  [[nodiscard]] string begin() const { return begin_name + " is " + to_string(along.begin); }
  [[nodiscard]] string end() const { return end_name + " is " + to_string(along.end); }
};

constexpr const char* only_whole_text = "a depth-stencil subresource can be copied only whole";

Sentences explain_no_copies(const Desc& desc, const Device& device) {
  if (is_valid(desc, device) && !can_copy_through_buffer(desc)) {
    return {"sample_count is " + to_string(desc.sample_count) +
            ", but a multisampled texture cannot be copied to or from a buffer; resolve it first"};
  }
  return explain_no_footprints(desc, device);
}

Sentences explain_box(const Desc& desc, const TexelBox& box, bool is_copy) {
  const Facts r(desc);
  if (box.subresource >= subresource_count(r)) {
    return {"subresource is " + to_string(box.subresource) + ", but the last subresource is " +
            to_string(subresource_count(r) - 1)};
  }
  const Region region(r, [&box](size_t /*lane*/) -> const TexelBox& { return box; });
  // Read the ends from the box, not from `region`, which clamps them below 2^63. The message must
  // quote the value that was given.
  const auto along = [](u64 begin, u64 end, const Interval<Word>& read) {
    const auto edge = static_cast<u64>(read.edge);
    return Interval<u64>{begin, read.end == read.edge ? edge : end, edge};
  };
  const Axis axes[] = {{"left", "right", "width", along(box.left, box.right, region.x),
                        u64{1} << r.element_width_log2},
                       {"top", "bottom", "height", along(box.top, box.bottom, region.y),
                        u64{1} << r.element_height_log2},
                       {"front", "back", "depth", along(box.front, box.back, region.z), 1}};
  Sentences found;
  for (const Axis& axis : axes) {
    found.push_back(axis.along.fits() && is_copy ? axis.alignment_fault(format_of(desc.format).name)
                                                 : axis.bounds_fault());
  }
  std::erase(found, "");
  if (found.empty() && is_copy && !region.can_be_copied(r)) {
    found.push_back(string("the box is part of a subresource, but ") + only_whole_text);
  }
  return found;
}

}  // namespace

Sentences explain_no_region_footprint(const Desc& desc, const Device& device, const TexelBox& box) {
  const Sentences found = explain_no_copies(desc, device);
  return found.empty() ? explain_box(desc, box, true) : found;
}

Sentences explain_no_region_tiles(const Desc& desc, const Device& device, const TexelBox& box) {
  const Sentences found = explain_no_tiling(desc, device);
  return found.empty() ? explain_box(desc, box, false) : found;
}

Sentences explain_no_upload_requests(const Desc& desc, const Device& device, const Upload& upload,
                                     Pitch pitch) {
  const bool is_valid_buffer = desc.is_buffer() && is_valid(desc, device);
  Sentences found = is_valid_buffer ? Sentences{} : explain_no_copies(desc, device);
  if (found.empty()) {
    found = explain_bad_range(desc, upload.first_subresource, upload.num_subresources);
  }
  if (!found.empty() || upload.num_subresources == 0) {
    return found;
  }
  const string given = "max_bytes is " + to_string(upload.max_bytes) + ", but ";
  if (is_valid_buffer) {
    if (BufferRequests{static_cast<i64>(desc.width), upload.max_bytes}.count() != 0) {
      return {};
    }
    return {given + (upload.max_bytes < 1 ? "a part needs at least one byte"
                                          : "a buffer cannot be cut into more than " +
                                                to_string(BufferRequests::max_count) + " parts")};
  }
  const Facts r(desc);
  const auto [subresource, bytes] = cut_upload(desc, upload, pitch, [](i32, auto) {});
  if (bytes == 0) {
    return {};
  }
  const string size =
      "subresource " + to_string(subresource) + " takes " + to_string(bytes) + " bytes";
  return {is_copied_only_whole(r) ? given + size + ", and " + only_whole_text
                                  : given + "one row of " + size};
}

}  // namespace d3dfp
