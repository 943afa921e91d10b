// The validity rules. Each row has a number, a name, a level, the condition that breaks the rule,
// and the message. All validation, findings and messages come from this table.
//
// The source is the D3D12_RESOURCE_DESC1 reference and the pages on resource flags, layouts and
// heap flags, unless a comment says "observed" (vkd3d-proton's tests assert it of the Windows
// runtime) or "inferred". A rule's number never changes. explain.cpp fills in each {name}.
#ifndef D3DFP_D3D12_RULE_TABLE_HPP
#define D3DFP_D3D12_RULE_TABLE_HPP

#include "common/rule.hpp"
#include "d3d12/alignment.hpp"
#include "d3d12/casting.hpp"

namespace d3dfp::inline D3DFP_TARGET {

// `tilings` uses this message too, because it applies the size limit of a reserved buffer.
inline constexpr const char* too_wide_buffer_message =
    "width is {width}, but a buffer holds at most {max_buffer_bytes} bytes; split it, or raise "
    "{address_bits}";

// Calls rule(number, id, level, is_broken, message) for each row, in no particular order. A rule
// that can be broken in several ways has a row for each. A group of rows is skipped if
// rule.may_apply(condition) is false.
template <class Visitor>
struct RuleTable {
  const Facts& r;
  const Device& device;
  Visitor& rule;

  static constexpr Level error = Level::error, warning = Level::warning;

  const Truth buffer = r.is_buffer(), is_1d = r.is_1d(), is_2d = r.is_2d(), is_3d = r.is_volume();
  const Truth texture = is_1d | is_2d | is_3d;
  const Truth formatted = texture & r.format_has(trait::any_texture);

  // `where` is null if the caller did not say how the resources are created.
  D3DFP_INLINE void visit(const Placements* where) const {
    if (where != nullptr) {
      heap_rules(*where);
    }
    size_rules();
    format_rules();
    // Most textures leave every other field at its default, and so can break no other rule.
    if (!rule.may_apply(r.has_options | buffer | r.format_has(trait::feedback))) {
      return;
    }
    option_rules();
    if (rule.may_apply(buffer)) {
      buffer_rules(where != nullptr ? where->reserved : Truth(false));
    }
    if (rule.may_apply(r.flags != 0)) {
      flag_rules();
    }
    if (rule.may_apply(sampled())) {
      msaa_rules();
    }
    if (rule.may_apply(r.has_alignment() | r.has(flag::tight_alignment))) {
      alignment_rules();
    }
    if (rule.may_apply(texture & ((r.layout != layout::unknown) | cross_adapter()))) {
      layout_rules();
    }
    if (rule.may_apply(r.format_has(trait::feedback))) {
      feedback_rules();
    }
  }

  // clang-format off
  D3DFP_INLINE Truth rt() const { return r.has(flag::render_target); }
  D3DFP_INLINE Truth ds() const { return r.has(flag::depth_stencil); }
  D3DFP_INLINE Truth uav() const { return r.has(flag::unordered_access); }
  D3DFP_INLINE Truth simultaneous() const { return r.has(flag::simultaneous_access); }
  D3DFP_INLINE Truth cross_adapter() const { return r.has(flag::cross_adapter); }
  D3DFP_INLINE Truth msaa() const { return texture & r.is_msaa(); }
  D3DFP_INLINE Truth sampled() const { return msaa() | (texture & (r.sample_quality != 0)); }
  D3DFP_INLINE Truth row_major() const { return texture & (r.layout == layout::row_major); }
  D3DFP_INLINE Truth undefined_swizzle() const { return texture & (r.layout == layout::undefined_swizzle); }
  D3DFP_INLINE Truth standard_swizzle() const { return texture & (r.layout == layout::standard_swizzle); }
  D3DFP_INLINE Truth swizzled() const { return texture & r.has_64kb_layout(); }

  D3DFP_INLINE void size_rules() const {
    const Word max_side = select(is_3d, Word(max_volume_side), Word(device.max_side()));
    rule(1, "dimension-value", error, !buffer & !texture,
         "dimension is {dimension}, but must be BUFFER, TEXTURE1D, TEXTURE2D or TEXTURE3D (1 to 4)");
    rule(4, "size-zero", error, r.width == 0,
         "width is 0, but must be at least 1");
    rule(4, "size-zero", error, r.height == 0,
         "height is 0, but must be at least 1");
    rule(4, "size-zero", error, r.depth_or_array_size == 0,
         "depth_or_array_size is 0, but must be at least 1");
    rule(18, "texture1d-height", error, is_1d & (r.height != 1),
         "height is {height}, but must be 1 for a TEXTURE1D; use 1, or make it a TEXTURE2D");
    rule(19, "width-limit", error, texture & (r.width > max_side),
         "width is {width}, but a {dimension} is at most {max_side} wide{at_level}");
    rule(20, "height-limit", error, (is_2d | is_3d) & (r.height > max_side),
         "height is {height}, but a {dimension} is at most {max_side} high{at_level}");
    rule(21, "array-size-limit", error, (is_1d | is_2d) & (r.depth_or_array_size > device.max_array_size()),
         "depth_or_array_size is {depth}, but an array has at most {max_array_size} slices{at_level}");
    rule(22, "depth-limit", error, is_3d & (r.depth_or_array_size > max_volume_side),
         "depth_or_array_size is {depth}, but a TEXTURE3D is at most 2048 deep");
    rule(23, "mip-levels-limit", error, texture & (r.mip_levels > max_mip_levels),
         "mip_levels is {mips}, but no texture has more than 15; use 0 for the full chain");
    rule(24, "mip-levels-beyond-chain", error, texture & (r.mip_levels > r.full_chain) & !device.excess_mips,
         "mip_levels is {mips}, but {size} has at most {full_chain}; use 0 for all of them, or set excess_mips to allow up to 15, as the Windows runtime does");
  }

  D3DFP_INLINE void format_rules() const {
    const Truth has_dimension = (is_1d & r.format_has(trait::texture1d)) | (is_2d & r.format_has(trait::texture2d)) |
                                (is_3d & r.format_has(trait::texture3d));
    const Truth off_unit = ((r.width & (r.unit_width - 1)) | (r.height & (r.unit_height - 1))) != 0;
    const Truth bc = r.format_has(trait::bc);
    rule(25, "texture-format", error, texture & !formatted,
         "format is {format}, which is not a texture format; use a DXGI format such as R8G8B8A8_UNORM");
    rule(26, "format-feature-level", error, formatted & r.format_has(trait::needs_11_0) & (device.feature_level < feature_level::v11_0),
         "format is {format}, which needs feature_level 11_0, not {feature_level}; raise feature_level, or use BC1 to BC5");
    rule(27, "format-dimension", error, formatted & !has_dimension,
         "dimension is {dimension}, but {format} supports only {format_dimensions}; change the dimension or the format");
    rule(28, "format-mips", error, formatted & !r.format_has(trait::mips) & (r.mip_levels != 1),
         "mip_levels is {mips}, but {format} does not support mips; use 1");
    rule(29, "format-size-multiple", error, formatted & !bc & off_unit,
         "size is {size}, but {format} needs multiples of {unit}; use {padded_size}");
    rule(30, "bc-size-multiple", error, formatted & bc & off_unit & !device.unaligned_block_textures,
         "size is {size}, but {format} needs multiples of {unit}; use {padded_size}, or set unaligned_block_textures if the adapter supports it");
    rule(83, "adapter-dependent", warning, formatted & r.format_has(optional_format_traits(device)),
         "format is {format}, which not every adapter supports; ask CheckFeatureSupport");
  }

  D3DFP_INLINE void option_rules() const {
    rule(2, "layout-value", error, r.layout > layout::standard_swizzle,
         "layout is {layout}, but layouts run from 0 to 3; use UNKNOWN, or ROW_MAJOR for a buffer");
    rule(3, "flags-value", error, r.has(~flag::all),
         "flags has {unknown_flags}, which is outside the defined bits 0x5FF; clear it");
    rule(5, "sample-count-range", error, (r.sample_count == 0) | (r.sample_count > max_sample_count),
         "sample_count is {samples}, but must be from 1 to 32; use 1 for no multisampling");
  }

  D3DFP_INLINE void buffer_rules(Truth is_reserved) const {
    const Truth too_wide = (is_reserved & r.is_wider_than(device.max_buffer_bytes(true))) |
                           (r.is_wider_than(device.max_buffer_bytes(false)) & !is_reserved);
    rule(6, "buffer-width", error, buffer & too_wide, too_wide_buffer_message);
    rule(7, "buffer-height", error, buffer & (r.height != 1),
         "height is {height}, but must be 1 for a buffer");
    rule(8, "buffer-depth", error, buffer & (r.depth_or_array_size != 1),
         "depth_or_array_size is {depth}, but must be 1 for a buffer");
    rule(9, "buffer-mips", error, buffer & (r.mip_levels != 1),
         "mip_levels is {mips}, but must be 1 for a buffer");
    rule(10, "buffer-format", error, buffer & !r.has_no_format(),
         "format is {format}, but must be UNKNOWN for a buffer; set the format on the buffer's views instead");
    rule(11, "buffer-samples", error, buffer & ((r.sample_count != 1) | (r.sample_quality != 0)),
         "{sampling}, but a buffer needs sample_count 1 and sample_quality 0");
    // The rest of this group is observed.
    rule(12, "buffer-layout", error, buffer & (r.layout != layout::row_major),
         "layout is {layout}, but must be ROW_MAJOR for a buffer");
    rule(13, "buffer-alignment", error, buffer & !r.is_tight() & r.has_alignment() & !r.asks_for(default_alignment),
         "alignment is {alignment}, but must be 0 or 65536 for a buffer");
    rule(14, "buffer-depth-stencil", error, buffer & ds(),
         "flags has ALLOW_DEPTH_STENCIL, which a buffer cannot have; clear it");
    rule(15, "buffer-simultaneous-access", error, buffer & simultaneous(),
         "flags has ALLOW_SIMULTANEOUS_ACCESS, which a buffer cannot have and does not need; clear it");
  }

  D3DFP_INLINE void flag_rules() const {
    const Truth deny = r.has(flag::deny_shader_resource);
    const Truth reference_only = r.has(flag::decode_reference_only | flag::encode_reference_only);
    // The first is observed, and the second inferred.
    rule(16, "acceleration-structure-uav", error, r.has(flag::acceleration_structure) & !uav(),
         "flags has RAYTRACING_ACCELERATION_STRUCTURE, which needs ALLOW_UNORDERED_ACCESS; add that flag");
    rule(17, "acceleration-structure-buffer", error, r.has(flag::acceleration_structure) & texture,
         "flags has RAYTRACING_ACCELERATION_STRUCTURE, which is for buffers, not a {dimension}; clear it");
    // Observed: the runtime allows each of these three flags if any format in the same typeless
    // family supports it.
    const Truth lacks_rt = formatted & rt() & !r.format_has(trait::render_target);
    const Truth lacks_ds = formatted & ds() & !r.format_has(trait::depth_stencil);
    const Truth lacks_uav = formatted & uav() & !r.format_has(trait::uav);
    const Truth casts_color = device.relaxed_format_casting ? castable_format(r, color_casts) != format_unknown : Truth{false};
    const Truth casts_depth = device.relaxed_format_casting ? castable_format(r, depth_casts) != format_unknown : Truth{false};
    rule(31, "format-render-target", error, lacks_rt & !casts_color,
         "flags has ALLOW_RENDER_TARGET, but {format} cannot be a render target; clear the flag, or change the format{or_cast_color}");
    rule(32, "format-depth-stencil", error, lacks_ds & !casts_depth,
         "flags has ALLOW_DEPTH_STENCIL, but {format} is not a depth format; clear the flag, or use a format such as D32_FLOAT{or_cast_depth}");
    rule(33, "format-uav", error, lacks_uav & !casts_color,
         "flags has ALLOW_UNORDERED_ACCESS, but {format} does not support typed UAVs; clear the flag, or change the format{or_cast_color}");
    rule(106, "castable-format", warning, (lacks_rt | lacks_uav) & casts_color,
         "flags is {flags}, which {format} allows only through a castable format; list a castable format such as {color_cast} when creating the resource");
    rule(106, "castable-format", warning, lacks_ds & casts_depth,
         "flags has ALLOW_DEPTH_STENCIL, which {format} allows only through a castable format; list {depth_cast} as castable when creating the resource");
    rule(41, "depth-stencil-render-target", error, ds() & rt(),
         "flags has ALLOW_DEPTH_STENCIL, which cannot be combined with ALLOW_RENDER_TARGET; clear one of them");
    rule(42, "depth-stencil-uav", error, ds() & uav(),
         "flags has ALLOW_DEPTH_STENCIL, which cannot be combined with ALLOW_UNORDERED_ACCESS; clear one of them");
    rule(43, "depth-stencil-simultaneous-access", error, ds() & simultaneous(),
         "flags has ALLOW_DEPTH_STENCIL, which cannot be combined with ALLOW_SIMULTANEOUS_ACCESS; clear one of them");
    rule(44, "depth-stencil-layout", error, ds() & (row_major() | standard_swizzle()),
         "layout is {layout}, which cannot be combined with ALLOW_DEPTH_STENCIL; use layout UNKNOWN");
    // Inferred: no depth format supports 3D.
    rule(45, "depth-stencil-3d", error, ds() & is_3d,
         "flags has ALLOW_DEPTH_STENCIL, which a TEXTURE3D cannot have; use a TEXTURE2D array");
    rule(46, "deny-shader-resource", error, deny & !ds() & !reference_only,
         "flags has DENY_SHADER_RESOURCE, which needs ALLOW_DEPTH_STENCIL or a video reference-only flag; clear it");
    // Inferred from D3D12TranslationLayer.
    rule(47, "video-reference-only", warning, reference_only & (rt() | ds() | uav() | !deny | !is_2d),
         "flags is {flags} on a {dimension}, but a video reference-only flag is meant for a TEXTURE2D that has DENY_SHADER_RESOURCE and is not a render target, depth-stencil or UAV");
    rule(83, "adapter-dependent", warning, formatted & rt() & r.format_has(trait::optional_render_target),
         "not every adapter can render to {format}; ask CheckFeatureSupport");
    rule(83, "adapter-dependent", warning, formatted & uav() & r.format_has(trait::optional_uav),
         "not every adapter supports typed UAVs of {format}; ask CheckFeatureSupport");
    rule(105, "uav-feature-level", error, uav() & (device.feature_level < feature_level::v11_0),
         "flags has ALLOW_UNORDERED_ACCESS, which needs feature_level 11_0, not {feature_level}; raise feature_level, or clear the flag");
  }

  D3DFP_INLINE void msaa_rules() const {
    const Truth required_samples = (r.sample_count == 4) | ((r.sample_count == 8) & (r.element_bytes < 16));
    rule(34, "format-msaa", error, formatted & msaa() & !r.format_has(trait::msaa),
         "sample_count is {samples}, but {format} cannot be multisampled; use 1");
    rule(35, "msaa-dimension", error, sampled() & !is_2d,
         "{sampling}, but only a TEXTURE2D can be multisampled; use sample_count 1 and sample_quality 0");
    rule(36, "msaa-needs-target", error, sampled() & !rt() & !ds(),
         "{sampling}, but a multisampled texture needs ALLOW_RENDER_TARGET or ALLOW_DEPTH_STENCIL; add one of them to flags");
    rule(37, "msaa-mips", error, msaa() & (r.mip_levels != 1),
         "mip_levels is {mips}, but must be 1 for a multisampled texture");
    rule(38, "msaa-uav", error, sampled() & uav() & !device.msaa_uav,
         "{sampling}, but a multisampled texture cannot have ALLOW_UNORDERED_ACCESS; clear the flag, or set msaa_uav if the adapter supports it");
    rule(39, "msaa-simultaneous-access", error, sampled() & simultaneous(),
         "{sampling}, but a multisampled texture cannot have ALLOW_SIMULTANEOUS_ACCESS; clear the flag");
    rule(40, "msaa-standard-swizzle", error, sampled() & standard_swizzle(),
         "{sampling}, but a multisampled texture cannot have layout {layout}; use UNKNOWN");
    rule(83, "adapter-dependent", warning,
         msaa() & r.format_has(trait::msaa) & (r.sample_count <= max_sample_count) & (r.format_has(trait::optional_msaa) | !required_samples),
         "sample_count is {samples}, which not every adapter supports for {format}; ask CheckFeatureSupport");
    rule(83, "adapter-dependent", warning, texture & (r.sample_quality != 0),
         "sample_quality is {quality}, but only 0 works on every adapter; ask CheckFeatureSupport");
  }

  D3DFP_INLINE void alignment_rules() const {
    const Truth loose = texture & !r.is_tight();
    const Truth zero_or_64kb = r.asks_for(default_alignment) | !r.has_alignment();
    const Truth asks_4kb = loose & r.asks_for(small_alignment), asks_4mb = loose & r.asks_for(msaa_alignment);
    const SmallTiles tiles = small_tiles(r);
    const Truth has_shape = tiles.shape.exists, small_msaa = has_shape & tiles.are_few;
    const Truth too_large = (has_shape & !tiles.are_few) | outgrows_any_small_shape(r, formatted & asks_4kb & !has_shape & (r.sample_count == 1));
    const Truth in_tight_range = (r.alignment_log2 >= log2_of(tight_min_alignment)) &
                                 (r.alignment_log2 <= max_tight_alignment_log2(r, tiles));
    rule(48, "alignment-value", error, loose & !zero_or_64kb & !asks_4kb & !asks_4mb,
         "alignment is {alignment}, but must be 0, 4096, 65536 or 4194304 for a texture; use 0 for the default");
    rule(49, "alignment-4mb-without-msaa", warning, asks_4mb & !msaa(),
         "alignment is 4194304, which is meant for multisampled textures and may be refused; use 0");
    rule(50, "layout-alignment", error, loose & (row_major() | swizzled()) & !zero_or_64kb,
         "alignment is {alignment}, but layout {layout} needs 0 or 65536");
    rule(51, "small-alignment-target", error, asks_4kb & (rt() | ds()),
         "alignment is 4096, which a render target or depth-stencil cannot have; use 0");
    rule(52, "small-alignment-msaa", error, asks_4kb & msaa(),
         "alignment is 4096, which a multisampled texture cannot have (sample_count is {samples}); use 0");
    rule(53, "small-alignment-size", error, asks_4kb & !msaa() & too_large,
         "alignment is 4096, which allows at most 16 tiles of 4KB, but {small_excess}; use 0");
    rule(54, "msaa-alignment-size", error,
         loose & msaa() & (r.layout == layout::unknown) & r.asks_for(default_alignment) & !small_msaa & !device.large_msaa_64kb_alignment,
         "alignment is 65536, which allows a multisampled texture at most 64 tiles, but {small_tiles}; use 0, or set large_msaa_64kb_alignment if the adapter supports it");
    rule(83, "adapter-dependent", warning, formatted & asks_4kb & !msaa() & !has_shape & !too_large,
         "alignment is 4096, but the 4KB tile shape of {format} is not known, so the driver may refuse it; ask GetResourceAllocationInfo");
    // From DirectX-Specs, "Tight Placed Resource Alignment".
    rule(55, "tight-alignment-unsupported", error, r.has(flag::tight_alignment) & !device.tight_alignment,
         "flags has USE_TIGHT_ALIGNMENT, which not every adapter supports; clear it, or set tight_alignment");
    rule(56, "tight-alignment-layout", error, r.has(flag::tight_alignment) & swizzled(),
         "layout is {layout}, which cannot be combined with USE_TIGHT_ALIGNMENT; clear the flag, or use layout UNKNOWN");
    rule(57, "tight-alignment-value", error, r.is_tight() & r.has_alignment() & !in_tight_range,
         "alignment is {alignment}, but with USE_TIGHT_ALIGNMENT it must be 0 or a power of two from 8 to {max_tight_alignment}; use 0");
    rule(58, "tight-alignment-nonzero", error, r.is_tight() & in_tight_range & !device.tight_alignment_floor,
         "alignment is {alignment}, but USE_TIGHT_ALIGNMENT needs 0 before Agility SDK 1.619.4; use 0, or set tight_alignment_floor");
    rule(59, "tight-alignment-cross-adapter", warning, r.has(flag::tight_alignment) & cross_adapter(),
         "flags has USE_TIGHT_ALIGNMENT, which the runtime ignores with ALLOW_CROSS_ADAPTER; clear it");
  }

  D3DFP_INLINE void layout_rules() const {
    const Truth tiled_samples = (r.sample_count <= 1) | ((r.sample_count == 4) & (r.element_bytes < 16));
    const Truth array = is_2d & (r.depth_or_array_size > 1);
    const Truth packed_array = any(array) ? array & has_packed_mips(r, device) : Truth(false);
    rule(60, "row-major-dimension", error, row_major() & !is_2d,
         "layout is ROW_MAJOR, which needs a TEXTURE2D, not a {dimension}; use UNKNOWN");
    rule(61, "row-major-mips", error, row_major() & (r.mip_levels != 1),
         "mip_levels is {mips}, but must be 1 for a ROW_MAJOR texture");
    rule(62, "row-major-array", error, row_major() & (r.depth_or_array_size > 1),
         "depth_or_array_size is {depth}, but must be 1 for a ROW_MAJOR texture");
    rule(63, "row-major-msaa", error, row_major() & msaa(),
         "sample_count is {samples}, but must be 1 for a ROW_MAJOR texture");
    rule(64, "row-major-yuv", error, row_major() & r.format_has(trait::video),
         "format is {format}, but a video format cannot be ROW_MAJOR; use layout UNKNOWN");
    rule(65, "row-major-cross-adapter", error, row_major() & !cross_adapter(),
         "layout is ROW_MAJOR, which on a texture needs ALLOW_CROSS_ADAPTER; add that flag, or use layout UNKNOWN");
    rule(66, "layout-usage-capability", error, row_major() & (rt() | uav()) & !device.cross_adapter_row_major,
         "layout is ROW_MAJOR, which not every adapter can write to; clear the render target and UAV flags, or set cross_adapter_row_major");
    rule(66, "layout-usage-capability", error, standard_swizzle() & (rt() | uav()) & !device.standard_swizzle,
         "layout is {layout}, which not every adapter can write to; clear the render target and UAV flags, or set standard_swizzle");
    rule(67, "cross-adapter-mips", error, texture & cross_adapter() & (r.mip_levels != 1),
         "mip_levels is {mips}, but with ALLOW_CROSS_ADAPTER it must be 1");
    rule(68, "cross-adapter-layout", warning, texture & cross_adapter() & !row_major() & !standard_swizzle(),
         "layout is {layout}, which another adapter cannot read; use ROW_MAJOR or 64KB_STANDARD_SWIZZLE");
    rule(69, "tiled-unsupported", error, undefined_swizzle() & (device.tiled_tier == 0),
         "layout is {layout}, which needs tiled_tier 1 or more, not 0; raise tiled_tier, or create the resource without tiling");
    rule(70, "tiled-1d", error, swizzled() & is_1d,
         "layout is {layout}, which a TEXTURE1D cannot have; use UNKNOWN, or a TEXTURE2D");
    rule(71, "tiled-3d", error, undefined_swizzle() & is_3d & (device.tiled_tier < 3),
         "layout is {layout}, which on a TEXTURE3D needs tiled_tier 3, not {tier}; raise tiled_tier, or use layout UNKNOWN");
    rule(72, "tiled-format", error, undefined_swizzle() & formatted & !r.format_has(trait::tiled),
         "layout is {layout}, but {format} cannot be tiled; use UNKNOWN, or change the format");
    rule(73, "tiled-msaa", error, undefined_swizzle() & !tiled_samples,
         "sample_count is {samples}, but layout {layout} allows only 1 sample, or 4 if the format has fewer than 128 bits per texel");
    rule(74, "tiled-array-packed-mips", error, undefined_swizzle() & packed_array & (device.tiled_tier < 4),
         "an array with packed mips needs tiled_tier 4, not {tier}, and only {standard_mips} of this one's {resolved_mips} mips fill a {tile} tile; raise tiled_tier, or keep only the mips that fill a tile");
    rule(75, "standard-swizzle-unsupported", error, standard_swizzle() & !cross_adapter() & !device.standard_swizzle,
         "layout is {layout}, which not every adapter supports; use UNKNOWN, or set standard_swizzle");
    rule(76, "standard-swizzle-format", error, standard_swizzle() & (r.element_bytes == 12),
         "layout is {layout}, which does not support the 96-bit format {format}; use a 128-bit format, or layout UNKNOWN");
    rule(83, "adapter-dependent", warning, standard_swizzle() & packed_array,
         "the array has packed mips, which no tiled resources tier guarantees to work with layout {layout}; drop the small mips");
  }

  // From DirectX-Specs, "Sampler Feedback".
  D3DFP_INLINE void feedback_rules() const {
    const Truth feedback = texture & r.format_has(trait::feedback);
    const Facts::MipRegion region = r.mip_region();
    rule(77, "feedback-shape", error, feedback & (!is_2d | sampled() | (r.layout != layout::unknown) | rt() | ds()),
         "format is {format}, which needs a single-sample TEXTURE2D with layout UNKNOWN that is not a render target or a depth-stencil");
    rule(78, "feedback-region-min", error, feedback & ((region.width < 4) | (region.height < 4)),
         "the mip region is {region}, but each side must be at least 4");
    rule(79, "feedback-region-power-of-two", error, feedback & !(has_one_bit(region.width) & has_one_bit(region.height)),
         "the mip region is {region}, but each side must be a power of two");
    rule(80, "feedback-region-max", error, feedback & ((region.width > r.width >> 1) | (region.height > r.height >> 1)),
         "the mip region is {region}, but each side must be at most half of the same side of the {size} texture");
    rule(81, "feedback-region-depth", error, feedback & (region.depth > 1),
         "mip_region_depth is {region_depth}, but must be 0 or 1");
    rule(82, "feedback-uav", warning, feedback & !uav(),
         "format is {format}, which is written through a UAV; add ALLOW_UNORDERED_ACCESS to flags");
  }

  // These apply only where the caller says how the resource is created.
  D3DFP_INLINE void heap_rules(const Placements& where) const {
    const Word type = where.heap_type;
    const Truth reserved = where.reserved;
    const auto heap_has = [&where](u32 any_flag) D3DFP_INLINED { return (where.heap_flags & any_flag) != 0; };
    const Truth shared_across = heap_has(heap_flag::shared_cross_adapter);
    const Truth denies = heap_has(heap_flag::deny_buffers | heap_flag::deny_targets | heap_flag::deny_other_textures);
    const Truth display = heap_has(heap_flag::allow_display);
    const Truth cpu_heap = (type == heap_type::upload) | (type == heap_type::readback);
    rule(69, "tiled-unsupported", error, reserved & !undefined_swizzle() & (device.tiled_tier == 0),
         "the resource is reserved, which needs tiled_tier 1 or more, not 0; raise tiled_tier, or create the resource without tiling");
    rule(77, "feedback-shape", error, reserved & texture & r.format_has(trait::feedback),
         "format is {format}, which cannot be reserved; create it committed or placed");
    rule(84, "heap-deny-buffers", error, buffer & heap_has(heap_flag::deny_buffers),
         "heap_flags has DENY_BUFFERS, but this is a buffer; use a heap without that flag");
    rule(85, "heap-deny-target-textures", error, texture & (rt() | ds()) & heap_has(heap_flag::deny_targets),
         "heap_flags has DENY_RT_DS_TEXTURES, but flags is {flags}; use a heap without that flag");
    rule(86, "heap-deny-other-textures", error, texture & !rt() & !ds() & heap_has(heap_flag::deny_other_textures),
         "heap_flags has DENY_NON_RT_DS_TEXTURES, but this texture is neither a render target nor a depth-stencil; use a heap without that flag");
    rule(87, "cross-adapter-heap", error, where.has_heap_flags & (cross_adapter() != shared_across),
         "flags is {flags} and heap_flags is {heap_flags}, but ALLOW_CROSS_ADAPTER and SHARED_CROSS_ADAPTER go together; set both or neither");
    rule(88, "cross-adapter-heap-flags", error, shared_across & (denies | !heap_has(heap_flag::shared)),
         "heap_flags is {heap_flags}, but SHARED_CROSS_ADAPTER needs SHARED and none of the DENY flags");
    rule(89, "display-dimension", error, display & !is_2d,
         "dimension is {dimension}, but ALLOW_DISPLAY needs TEXTURE2D");
    rule(90, "display-alignment", error, display & r.has_alignment(),
         "alignment is {alignment}, but ALLOW_DISPLAY needs 0");
    rule(91, "display-array", error, display & (r.depth_or_array_size > 2),
         "depth_or_array_size is {depth}, but ALLOW_DISPLAY needs 1 or 2");
    rule(92, "display-mips", error, display & (r.mip_levels != 1),
         "mip_levels is {mips}, but ALLOW_DISPLAY needs 1");
    rule(93, "display-msaa", error, display & ((r.sample_count != 1) | (r.sample_quality != 0)),
         "{sampling}, but ALLOW_DISPLAY needs sample_count 1 and sample_quality 0");
    rule(94, "display-layout", error, display & (r.layout != layout::unknown),
         "layout is {layout}, but ALLOW_DISPLAY needs UNKNOWN");
    rule(95, "display-format", error, display & !r.format_has(trait::scan_out),
         "format is {format}, but ALLOW_DISPLAY needs a scan-out format, such as B8G8R8A8_UNORM or R16G16B16A16_FLOAT");
    rule(83, "adapter-dependent", warning, display & r.format_has(trait::optional_scan_out),
         "not every adapter can display {format}; ask CheckFeatureSupport");
    rule(96, "display-flags", error, display & (ds() | cross_adapter()),
         "flags is {flags}, but ALLOW_DISPLAY cannot be combined with ALLOW_DEPTH_STENCIL or ALLOW_CROSS_ADAPTER; clear them");
    rule(97, "display-heap", error, display & (reserved | (type > heap_type::default_heap)),
         "heap_flags has ALLOW_DISPLAY, which is only for a committed resource in a DEFAULT heap; create the resource that way, or clear the flag");
    // These three are observed.
    rule(98, "heap-type-texture", error, cpu_heap & texture,
         "heap_type is {heap_type}, which holds only buffers; use DEFAULT, and copy through a buffer");
    rule(99, "heap-type-flags", error, cpu_heap & buffer & (rt() | uav()),
         "heap_type is {heap_type}, which does not allow ALLOW_RENDER_TARGET or ALLOW_UNORDERED_ACCESS; clear those flags, or use a DEFAULT heap");
    rule(100, "reserved-layout", error, reserved & texture & !swizzled(),
         "layout is {layout}, but a reserved texture needs 64KB_UNDEFINED_SWIZZLE or 64KB_STANDARD_SWIZZLE");
    rule(101, "shared-heap-type", error, heap_has(heap_flag::shared | heap_flag::shared_cross_adapter) & (cpu_heap | (type == heap_type::gpu_upload)),
         "heap_flags is {heap_flags}, but a heap of type {heap_type} cannot be shared; use DEFAULT, or clear the SHARED flags");
    rule(102, "cross-adapter-reserved", error, reserved & cross_adapter(),
         "flags has ALLOW_CROSS_ADAPTER, which a reserved resource cannot have; clear it, or create it committed or placed");
    rule(103, "write-watch-heap-type", error, heap_has(heap_flag::write_watch) & (type == heap_type::default_heap),
         "heap_flags has ALLOW_WRITE_WATCH, which a DEFAULT heap cannot have; clear it, or use a heap that the CPU can write to");
    // Observed with Agility SDK 1.614.1.
    rule(104, "cpu-visible-buffer-size", warning, cpu_heap & buffer & r.is_wider_than(max_cpu_visible_buffer_bytes),
         "width is {width}, but the runtime has been seen to refuse more than 4294901760 bytes in a heap of type {heap_type}; split the buffer");
  }
  // clang-format on
};

}  // namespace d3dfp::inline D3DFP_TARGET

#endif
