// d3dfp_format_info: a format's sizes, and its support in the terms of CheckFeatureSupport.
#include "c_api/boundary.hpp"
#include "d3d12/view_traits.hpp"

using namespace d3dfp;
using namespace d3dfp::c_api;

namespace {

struct SupportBit {
  u32 bit;
  u32 trait;
  u32 optional_trait;  // set if only some adapters have `trait`
  u32 least_feature_level;
};

// The table's columns on views are those of feature level 11_0 and later.
constexpr SupportBit support_bits[] = {
    {D3DFP_SUPPORT1_TEXTURE1D, trait::texture1d, 0, 0},
    {D3DFP_SUPPORT1_TEXTURE2D, trait::texture2d, 0, 0},
    {D3DFP_SUPPORT1_TEXTURE3D, trait::texture3d, 0, 0},
    {D3DFP_SUPPORT1_MIP, trait::mips, 0, 0},
    {D3DFP_SUPPORT1_RENDER_TARGET, trait::render_target, trait::optional_render_target,
     feature_level::v11_0},
    {D3DFP_SUPPORT1_DEPTH_STENCIL, trait::depth_stencil, 0, feature_level::v11_0},
    {D3DFP_SUPPORT1_DISPLAY, trait::scan_out, trait::optional_scan_out, feature_level::v11_0},
    {D3DFP_SUPPORT1_MULTISAMPLE_RENDERTARGET, trait::msaa, trait::optional_msaa,
     feature_level::v11_0},
    {D3DFP_SUPPORT1_TYPED_UNORDERED_ACCESS_VIEW, trait::uav, trait::optional_uav,
     feature_level::v11_0},
};

void add_support(const Format& format, const Device& device, d3dfp_format_facts& facts) {
  if (format.has(trait::needs_11_0) && device.feature_level < feature_level::v11_0) {
    return;
  }
  const bool is_optional_format = format.has(optional_format_traits(device));
  const u32 traits = view_traits(format);
  for (const SupportBit& row : support_bits) {
    if ((traits & row.trait) == 0 || device.feature_level < row.least_feature_level) {
      continue;
    }
    if (is_optional_format || format.has(row.optional_trait)) {
      facts.optional_support1 |= row.bit;
    } else {
      facts.support1 |= row.bit;
    }
  }
  if (format.value == format_unknown) {
    facts.support1 |= D3DFP_SUPPORT1_BUFFER;
  }
  if (format.has(trait::tiled) && device.tiled_tier != 0 && !is_optional_format) {
    facts.support2 |= D3DFP_SUPPORT2_TILED;
  }
}

}  // namespace

const char* d3dfp_format_name(u32 format) { return format_of(format).name; }

d3dfp_status d3dfp_format_info(u32 format, const d3dfp_options* options,
                               d3dfp_format_facts* facts) {
  if (facts == nullptr) {
    return D3DFP_INVALID_ARGUMENT;
  }
  *facts = {};
  Checks checks;
  const Device device = checks.device(options);
  const Format& found = format_of(format);
  checks.require(found.name != nullptr, D3DFP_BAD_ROWS);
  if (checks.failed()) {
    return checks.status();
  }
  facts->bits = found.bits;
  facts->unit_width = found.unit_width;
  facts->unit_height = found.unit_height;
  facts->planes = found.planes.count;
  facts->block_compressed = found.has(trait::bc);
  facts->video = found.has(trait::video);
  facts->has_mips = found.has(trait::mips);
  add_support(found, device, *facts);
  return D3DFP_OK;
}
