#include "d3d12/explain.hpp"

#include "common/text.hpp"
#include "d3d12/validate.hpp"

namespace d3dfp {
namespace {

using std::string;
using std::to_string;

string size_text(const Desc& desc, Extent size) {
  string text = to_string(size.width);
  if (desc.dimension != dimension::texture1d || size.height != 1) {
    text += "x" + to_string(size.height);
  }
  return desc.is_volume() ? text + "x" + to_string(size.depth) : text;
}

string size_text(const Desc& desc) {
  return size_text(desc, {desc.width, desc.height, desc.depth()});
}

string shape_text(const Desc& desc, TileShape shape) {
  return size_text(desc, {shape.width, shape.height, shape.depth});
}

string format_text(const Desc& desc) {
  const char* name = format_of(desc.format).name;
  return name != nullptr ? name : to_string(desc.format);
}

string dimensions_text(const Format& format) {
  string text = format.has(trait::texture1d) ? "TEXTURE1D and TEXTURE2D" : "TEXTURE2D";
  return format.has(trait::texture3d) ? text + " and TEXTURE3D" : text;
}

string no_shape_text(const Desc& desc) {
  return "no tile shape is established for " + (has_tile_shapes(format_of(desc.format))
                                                    ? to_string(desc.sample_count) + " samples"
                                                    : format_text(desc));
}

string small_tiles_text(const Desc& desc) {
  const TileShape shape = small_tile_shape(desc);
  if (!shape.exists()) {
    return no_shape_text(desc);
  }
  const u64 tiles = small_tile_count(desc);
  return size_text(desc) + " covers " + to_string(tiles) + (tiles == 1 ? " tile" : " tiles") +
         " of " + shape_text(desc, shape) + " texels";
}

string fill_in_rule(const char* message, const Desc& desc, const Device& device,
                    const Placement& placement) {
  const Format& format = format_of(desc.format);
  const TileShape tile = tile_shape(desc);
  const string level = name_of(feature_level::names, device.feature_level);
  const bool level_limits = device.feature_level < feature_level::v11_0 && !desc.is_volume();
  const Extent padded{align_up(desc.width, format.unit_width),
                      static_cast<u32>(align_up(desc.height, format.unit_height)), desc.depth()};
  return fill_in(
      message,
      {
          {"dimension", name_of(dimension::names, desc.dimension)},
          {"alignment", to_string(desc.alignment)},
          {"width", to_string(desc.width)},
          {"height", to_string(desc.height)},
          {"depth", to_string(desc.depth_or_array_size)},
          {"size", size_text(desc)},
          {"mips", to_string(desc.mip_levels)},
          {"resolved_mips", to_string(resolved_mip_levels(desc))},
          {"full_chain", to_string(full_chain(desc))},
          {"format", format_text(desc)},
          {"format_dimensions", dimensions_text(format)},
          {"unit", to_string(format.unit_width) + "x" + to_string(format.unit_height)},
          {"padded_size", size_text(desc, padded)},
          {"samples", to_string(desc.sample_count)},
          {"quality", to_string(desc.sample_quality)},
          {"sampling", "sample_count is " + to_string(desc.sample_count) +
                           " and sample_quality is " + to_string(desc.sample_quality)},
          {"layout", name_of(layout::names, desc.layout)},
          {"flags", flag_names(flag::names, desc.flags)},
          {"unknown_flags", hex(desc.flags & ~flag::all)},
          {"region", to_string(desc.mip_region_width) + "x" + to_string(desc.mip_region_height)},
          {"region_depth", to_string(desc.mip_region_depth)},
          {"small_tiles", small_tiles_text(desc)},
          {"tile", shape_text(desc, tile)},
          {"standard_mips", to_string(tile.exists() ? standard_mips(desc, tile, device) : 0)},
          {"max_tight_alignment", to_string(max_tight_alignment(desc))},
          {"max_side", to_string(desc.is_volume() ? max_volume_side : device.max_side())},
          {"max_array_size", to_string(device.max_array_size())},
          {"max_buffer_bytes", to_string(device.max_buffer_bytes(placement.reserved))},
          {"address_bits",
           placement.reserved ? "address_bits_per_resource" : "address_bits_per_process"},
          {"feature_level", level},
          {"at_level", level_limits ? " at feature_level " + level + "; 11_0 allows more" : ""},
          {"tier", to_string(device.tiled_tier)},
          {"heap_flags", flag_names(heap_flag::names, placement.heap_flags)},
          {"heap_type", name_of(heap_type::names, placement.heap_type)},
      });
}

}  // namespace

const char* rule_id(u32 number) {
  const char* found = number == cell_value_rule.value ? cell_value_rule.name : nullptr;
  auto look = [&](u16 rule, const char* id, Level /*level*/, bool /*is_broken*/,
                  const char* /*message*/) { found = rule == number ? id : found; };
  RuleTable<u64>{{}, {}, {}}.visit(look);
  return found;
}

std::vector<Explanation> explain(const Desc& desc, const Device& device,
                                 const Placement& placement) {
  std::vector<Explanation> found;
  for_each_broken_rule(desc, device, placement, [&](u16 rule, Level level, const char* message) {
    add_explanation(found, {rule, level, fill_in_rule(message, desc, device, placement)});
  });
  return found;
}

string explain_alignment(const Desc& desc, const Device& device) {
  const string goal = desc.is_msaa() ? "64KB alignment" : "4KB alignment";
  const string limit = to_string(desc.is_msaa() ? max_small_msaa_tiles : max_small_tiles);
  const Smallness found = smallness(desc);
  if (found == Smallness::is_small) {
    return "eligible for " + goal + ": " + small_tiles_text(desc) + ", and " + limit +
           " are allowed";
  }
  if (found == Smallness::layout) {
    return "layout " + name_of(layout::names, desc.layout) + " always has 64KB alignment";
  }
  if (has_large_msaa_exemption(desc, device)) {
    return "eligible for " + goal + ": large_msaa_64kb_alignment lifts the size limit";
  }
  if (!desc.is_tight() && resolved_alignment(desc) < alignment_by_size(desc)) {
    return "it asks for " + goal + ", which the driver may refuse: " + no_shape_text(desc);
  }
  const string refusal = "not eligible for " + goal + ": ";
  switch (found) {
    case Smallness::buffer:
      return refusal + "the small-resource rule is for textures, not buffers";
    case Smallness::target:
      return refusal + "a render target or depth-stencil never is";
    case Smallness::no_shape:
      return refusal + no_shape_text(desc);
    default:
      return refusal + small_tiles_text(desc) + ", but only " + limit + " are allowed";
  }
}

string explain_no_footprint(const Desc& desc) {
  if (desc.is_buffer()) {
    return "width is " + to_string(desc.width) + ", but a footprint's 32-bit pitch holds at most " +
           to_string(max_row_pitch) + "; copy the buffer with CopyBufferRegion";
  }
  return "format is " + format_text(desc) + ", which has no copyable footprint; use NV12";
}

string explain_no_tiling(const Desc& desc) {
  if (desc.is_buffer()) {
    return "width is " + to_string(desc.width) + ", but a tiling counts its tiles in 32 bits";
  }
  if (desc.dimension == dimension::texture1d) {
    return "dimension is TEXTURE1D, which cannot be tiled; use TEXTURE2D";
  }
  if (!format_of(desc.format).has(trait::tiled)) {
    return "format is " + format_text(desc) + ", which cannot be tiled";
  }
  return "the texture cannot be tiled: " + no_shape_text(desc);
}

}  // namespace d3dfp
