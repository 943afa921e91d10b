#include "d3d12/explain.hpp"

#include "common/text.hpp"
#include "d3d12/alignment.hpp"
#include "d3d12/footprints.hpp"
#include "d3d12/rule_table.hpp"

namespace d3dfp {
namespace {

using std::string;
using std::to_string;

string size_text(const Desc& desc, u64 width, u64 height, u64 depth) {
  string text = to_string(width);
  if (desc.dimension != dimension::texture1d || height != 1) {
    text += "x" + to_string(height);
  }
  return desc.is_volume() ? text + "x" + to_string(depth) : text;
}

string size_text(const Desc& desc) {
  return size_text(desc, desc.width, desc.height, desc.depth());
}

string shape_text(const Desc& desc, const TileShape& shape) {
  if (!shape.exists) {
    return "no";
  }
  const bool is_odd_shape =
      desc.dimension == dimension::texture1d && format_of(desc.format).bits == 96;
  return size_text(desc, is_odd_shape ? texels_in_96_bit_1d_tile : u64{1} << shape.width_log2,
                   u64{1} << shape.height_log2, u64{1} << shape.depth_log2);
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
  return "no tile shape is known for " + (Facts(desc).format_has(trait::has_tile_shapes)
                                              ? to_string(desc.sample_count) + " samples"
                                              : format_text(desc));
}

string small_tiles_text(const Desc& desc) {
  const auto [shape, tiles, are_few] = small_tiles(Facts(desc));
  if (!shape.exists) {
    return no_shape_text(desc);
  }
  return size_text(desc) + " covers " + to_string(tiles) + (tiles == 1 ? " tile" : " tiles") +
         " of " + shape_text(desc, shape) + " texels";
}

string fill_in_rule(const char* message, const Desc& desc, const Device& device,
                    const Placement& placement) {
  const Format& format = format_of(desc.format);
  const Facts r(desc);
  const TileShape tile = tile_shape(r);
  const string level = name_of(feature_level::names, device.feature_level);
  const bool level_limits = device.feature_level < feature_level::v11_0 && !desc.is_volume();
  const auto name_of_cast = [&r](const auto& casts) {
    return string(format_of(static_cast<u32>(castable_format(r, casts))).name);
  };
  const auto or_cast = [&](const auto& casts) {
    return castable_format(r, casts) == format_unknown
               ? ""
               : ", or set relaxed_format_casting if the adapter supports it and list " +
                     name_of_cast(casts) + " as castable";
  };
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
          {"resolved_mips", to_string(r.mips)},
          {"full_chain", to_string(r.full_chain)},
          {"format", format_text(desc)},
          {"format_dimensions", dimensions_text(format)},
          {"color_cast", name_of_cast(color_casts)},
          {"depth_cast", name_of_cast(depth_casts)},
          {"or_cast_color", or_cast(color_casts)},
          {"or_cast_depth", or_cast(depth_casts)},
          {"unit", to_string(format.unit_width) + "x" + to_string(format.unit_height)},
          {"padded_size", size_text(desc, align_up(desc.width, format.unit_width),
                                    align_up(desc.height, format.unit_height), desc.depth())},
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
          {"small_excess", small_tiles(r).shape.exists
                               ? small_tiles_text(desc)
                               : "mip 0 of " + size_text(desc) + " " + format_text(desc) +
                                     " is larger than those tiles' 65536 bytes"},
          {"tile", shape_text(desc, tile)},
          {"standard_mips", to_string(guaranteed_standard_mips(r, tile, device))},
          {"max_tight_alignment", to_string(u64{1} << max_tight_alignment_log2(r, small_tiles(r)))},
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

std::vector<string> error_sentences(const std::vector<Explanation>& explanations) {
  std::vector<string> sentences;
  for (const Explanation& each : explanations) {
    if (each.level == Level::error) {
      sentences.push_back(each.sentence);
    }
  }
  return sentences;
}

}  // namespace

std::vector<Explanation> explain(const Desc& desc, const Device& device,
                                 const Placement& placement) {
  std::vector<BrokenRule> broken;
  list_broken_rules(desc, device, placement, broken);
  std::vector<Explanation> found;
  for (const auto& [rule, level, message] : broken) {
    add_explanation(found, {rule, level, fill_in_rule(message, desc, device, placement)});
  }
  return found;
}

string explain_bad_heap(u32 heap_flags, std::optional<u32> type) {
  if (const u32 undefined = heap_flags & ~heap_flag::all) {
    return "heap_flags has " + hex(undefined) + ", which is not a heap flag";
  }
  if (type && !is_named(heap_type::names, *type)) {
    return "heap_type is " + to_string(*type) +
           ", but must be DEFAULT, UPLOAD, READBACK, CUSTOM or GPU_UPLOAD";
  }
  return "";
}

string explain_alignment(const Desc& desc, const Device& device) {
  const Facts r(desc);
  const SmallTiles tiles = small_tiles(r);
  const string goal = r.is_msaa() ? "64KB alignment" : "4KB alignment";
  const string limit = to_string(r.is_msaa() ? max_small_msaa_tiles : max_small_tiles);
  const string refusal = "not eligible for " + goal + ": ";
  if (is_small(r, tiles)) {
    return "eligible for " + goal + ": " + small_tiles_text(desc) + ", and up to " + limit +
           " are allowed";
  }
  if (r.is_buffer()) {
    return refusal + "the small-resource rule is for textures, not buffers";
  }
  if (layout_bars_small(r)) {
    return "layout " + name_of(layout::names, desc.layout) + " always has 64KB alignment";
  }
  if (has_large_msaa_exemption(r, device)) {
    return "eligible for " + goal + ": large_msaa_64kb_alignment lifts the size limit";
  }
  if (!r.is_tight() && resolved_alignment_log2(r, tiles) < alignment_by_size_log2(r, tiles)) {
    return "the descriptor asks for " + goal +
           ", which the driver may refuse: " + no_shape_text(desc);
  }
  if (use_bars_small(r)) {
    return refusal + "render targets and depth-stencils are never eligible";
  }
  return refusal + small_tiles_text(desc) +
         (tiles.shape.exists ? ", but only " + limit + " are allowed" : "");
}

std::vector<string> explain_no_tiling(const Desc& desc, const Device& device) {
  const Facts r(desc);
  if (r.is_buffer() && r.is_wider_than(device.max_buffer_bytes(true))) {
    return {fill_in_rule(too_wide_buffer_message, desc, device, {.reserved = true})};
  }
  if (!is_valid(desc, device.for_tilings())) {
    return error_sentences(explain(desc, device.for_tilings(), {}));
  }
  if (r.is_wider_than(max_tiled_buffer_bytes)) {
    return {"width is " + to_string(desc.width) +
            ", but a tiling's tile count must fit in 32 bits"};
  }
  if (r.is_buffer() || tile_shape(r).exists) {
    return {};
  }
  if (r.is_1d()) {
    return {"dimension is TEXTURE1D, which cannot be tiled; use TEXTURE2D"};
  }
  if (!r.format_has(trait::tiled)) {
    return {"format is " + format_text(desc) + ", which cannot be tiled"};
  }
  return {"the texture cannot be tiled: " + no_shape_text(desc)};
}

std::vector<string> explain_bad_range(const Desc& desc, i64 first, i64 count) {
  const i64 all = subresource_count(Facts(desc));
  const string given_first = "first_subresource is " + to_string(first);
  if (first < 0) {
    return {given_first + ", but the first subresource is 0"};
  }
  const i64 left = all - first;
  if (left < (count == 0 ? 0 : 1)) {
    return {given_first + ", but the last subresource is " + to_string(all - 1)};
  }
  if (count > left || count < all_subresources) {
    return {"num_subresources is " + to_string(count) + ", but from subresource " +
            to_string(first) + " there are " + to_string(left) + " left"};
  }
  return {};
}

std::vector<string> explain_no_footprints(const Desc& desc, const Device& device, i64 first,
                                          i64 count, i64 base_offset) {
  if (!is_valid(desc, device)) {
    return error_sentences(explain(desc, device, {}));
  }
  const Facts r(desc);
  if (!buffer_has_footprint(r)) {
    return {"width is " + to_string(desc.width) +
            ", but a footprint's 32-bit row pitch holds at most " + to_string(max_row_pitch) +
            "; copy the buffer with CopyBufferRegion"};
  }
  if (!texture_has_footprint(r)) {
    return {"format is " + format_text(desc) + ", which has no copyable footprint; " +
            (r.format_has(trait::feedback)
                 ? "copy it with CopyResource, or decode it with ResolveSubresourceRegion"
                 : "use NV12")};
  }
  if (std::vector<string> found = explain_bad_range(desc, first, count); !found.empty()) {
    return found;
  }
  const i64 left = subresource_count(r) - first;
  if (base_offset != 0 &&
      range_bytes(desc, first, count < 0 ? left : count) > i64{max_result_bytes} - base_offset) {
    return {"base_offset is " + to_string(base_offset) + ", so the data would end past 2^63 bytes"};
  }
  return {};
}

}  // namespace d3dfp
