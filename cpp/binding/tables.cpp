// The core's tables and row types, from which Python derives its enums and dtypes.
#include <pybind11/stl.h>

#include "binding/binding.hpp"
#include "d3d12/alignment.hpp"
#include "d3d12/batch/ragged.hpp"
#include "d3d12/explain.hpp"

namespace d3dfp::binding {
namespace {

#pragma pack(push, 1)  // results have no hidden padding
struct FormatRow {
  i32 bits;
  i32 unit_width;
  i32 unit_height;
  i32 planes;
  bool block_compressed;
  bool video;
  bool has_mips;
};
#pragma pack(pop)

py::array_t<FormatRow> format_rows() {
  py::array_t<FormatRow> rows(formats.size());
  std::ranges::transform(formats, rows.mutable_data(), [](const Format& format) {
    return FormatRow{format.bits,
                     format.unit_width,
                     format.unit_height,
                     format.planes.count,
                     format.has(trait::bc),
                     format.has(trait::video),
                     format.has(trait::mips)};
  });
  return rows;
}

py::dict format_names() {
  py::dict names;
  for (const Format& format : trait::format_rows) {
    names[format.name] = format.value;
  }
  return names;
}

py::dtype summary_dtype() {
  py::list fields;
#define D3DFP_APPEND(Type, Lanes, name, needs) \
  fields.append(py::make_tuple(#name, py::dtype::of<Type>()));
  D3DFP_SUMMARY_FIELDS(D3DFP_APPEND)
#undef D3DFP_APPEND
  return py::dtype::from_args(fields);
}

// RegionRow inherits its first members, which PYBIND11_NUMPY_DTYPE cannot describe.
py::dtype region_dtype() {
  py::list fields = py::dtype::of<FootprintRow>().attr("descr");
  fields.append(py::make_tuple("total_bytes", py::dtype::of<i64>()));
  fields.append(py::make_tuple("valid", py::dtype::of<bool>()));
  return py::dtype::from_args(fields);
}

void register_dtypes(py::module_& module) {
  PYBIND11_NUMPY_DTYPE(Finding, row, rule, is_error);
  PYBIND11_NUMPY_DTYPE(MipRow, width, height, depth, texel_bytes);
  PYBIND11_NUMPY_DTYPE(FootprintRow, offset, format, width, height, depth, row_pitch, num_rows,
                       row_size, array_slice, mip, plane);
  PYBIND11_NUMPY_DTYPE(TilingRow, width_in_tiles, height_in_tiles, depth_in_tiles, start_tile);
  PYBIND11_NUMPY_DTYPE(TileRow, x, y, z, tile, is_packed);
  PYBIND11_NUMPY_DTYPE(UploadRequest, first_subresource, num_subresources, top, bottom, front, back,
                       total_bytes, offset, left, right);
  PYBIND11_NUMPY_DTYPE(TileCoordinate, subresource, x, y, z);
  PYBIND11_NUMPY_DTYPE(TexelBox, left, right, top, bottom, front, back, subresource, to_edges);
  PYBIND11_NUMPY_DTYPE(SubresourceRange, first_subresource, num_subresources, base_offset);
  PYBIND11_NUMPY_DTYPE(MipDrop, count, max_size);
  PYBIND11_NUMPY_DTYPE(Placement, heap_flags, heap_type, has_heap_flags, reserved);
  PYBIND11_NUMPY_DTYPE(FormatRow, bits, unit_width, unit_height, planes, block_compressed, video,
                       has_mips);
  module.attr("SUMMARY") = summary_dtype();
  module.attr("FINDING") = py::dtype::of<Finding>();
  module.attr("MIP") = py::dtype::of<MipRow>();
  module.attr("FOOTPRINT") = py::dtype::of<FootprintRow>();
  module.attr("TILING") = py::dtype::of<TilingRow>();
  module.attr("REGION_FOOTPRINT") = region_dtype();
  module.attr("TILE") = py::dtype::of<TileRow>();
  module.attr("UPLOAD_REQUEST") = py::dtype::of<UploadRequest>();
  module.attr("TILE_COORDINATE") = py::dtype::of<TileCoordinate>();
  module.attr("BOX") = py::dtype::of<TexelBox>();
  module.attr("RANGE") = py::dtype::of<SubresourceRange>();
  module.attr("MIP_DROP") = py::dtype::of<MipDrop>();
  module.attr("PLACEMENT") = py::dtype::of<Placement>();
}

void register_device(py::module_& module) {
  py::class_<Device> device(module, "Device");
  device.def(py::init(&Device::at_level));
  py::dict fields;
#define D3DFP_BIND(Type, name, initial, lowest, highest, description) \
  device.def_readwrite(#name, &Device::name);                         \
  fields[#name] = py::make_tuple(lowest, highest, description);
  D3DFP_DEVICE_FIELDS(D3DFP_BIND)
#undef D3DFP_BIND
  module.attr("DEVICE_FIELDS") = fields;
}

}  // namespace

py::dict to_dict(std::span<const Named> names) {
  py::dict by_name;
  for (const Named& named : names) {
    by_name[named.name] = named.value;
  }
  return by_name;
}

py::dict rule_ids(const char* (*id_of)(u32)) {
  py::dict numbers;
  for (u32 number = 0; number < rule_number_limit; ++number) {
    if (const char* id = id_of(number)) {
      numbers[id] = number;
    }
  }
  return numbers;
}

void register_tables(py::module_& module) {
  register_dtypes(module);
  register_device(module);
  module.attr("FORMAT_ROWS") = format_rows();
  module.attr("FORMATS") = format_names();
  module.attr("RULES") = rule_ids(rule_id);
  module.attr("CONSTANTS") = to_dict(constant_names);
  module.attr("DIMENSIONS") = to_dict(dimension::names);
  module.attr("LAYOUTS") = to_dict(layout::names);
  module.attr("RESOURCE_FLAGS") = to_dict(flag::names);
  module.attr("HEAP_FLAGS") = to_dict(heap_flag::names);
  module.attr("HEAP_TYPES") = to_dict(heap_type::names);
  module.attr("FEATURE_LEVELS") = to_dict(feature_level::names);
  module.attr("GPUS") = to_dict(gpu::names);
  constexpr Named to_edges[] = {{"right", D3DFP_TO_RIGHT_EDGE},
                                {"bottom", D3DFP_TO_BOTTOM_EDGE},
                                {"back", D3DFP_TO_BACK_EDGE}};
  module.attr("TO_EDGES") = to_dict(to_edges);
  module.attr("MAX_SMALL_TILES") = max_small_tiles;
  module.attr("ALL_SUBRESOURCES") = all_subresources;

  py::list targets;
  for (const Target& target : available_targets()) {
    targets.append(target.name);
  }
  module.attr("TARGETS") = py::tuple(targets);
}

}  // namespace d3dfp::binding
