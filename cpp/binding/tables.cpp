// The core's tables and row types, from which Python derives its enums and dtypes.
#include <pybind11/stl.h>

#include "binding/binding.hpp"
#include "d3d12/batch/ragged.hpp"
#include "d3d12/explain.hpp"

namespace d3dfp::binding {
namespace {

struct FormatRow {
  u8 bits;
  u8 unit_width;
  u8 unit_height;
  u8 planes;
  bool block_compressed;
  bool video;
  bool has_mips;
};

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

void register_dtypes(py::module_& module) {
  PYBIND11_NUMPY_DTYPE(Summary, texel_bytes, copyable_bytes, allocation_bytes, min_allocation_bytes,
                       tile_count, min_alignment, small_tile_count, subresource_count,
                       resolved_mip_levels, standard_mips, packed_mips, allocation_is_exact,
                       resolved_alignment, tile_width, tile_height, tile_depth, has_footprint,
                       valid);
  PYBIND11_NUMPY_DTYPE(Finding, row, rule, is_error);
  PYBIND11_NUMPY_DTYPE(MipRow, width, height, depth, texel_bytes);
  PYBIND11_NUMPY_DTYPE(FootprintRow, offset, format, width, height, depth, row_pitch, num_rows,
                       row_size, array_slice, mip, plane);
  PYBIND11_NUMPY_DTYPE(TilingRow, width_in_tiles, height_in_tiles, depth_in_tiles, start_tile);
  PYBIND11_NUMPY_DTYPE(Placement, heap_flags, heap_type, has_heap_flags, reserved);
  PYBIND11_NUMPY_DTYPE(FormatRow, bits, unit_width, unit_height, planes, block_compressed, video,
                       has_mips);
  module.attr("SUMMARY") = py::dtype::of<Summary>();
  module.attr("FINDING") = py::dtype::of<Finding>();
  module.attr("MIP") = py::dtype::of<MipRow>();
  module.attr("FOOTPRINT") = py::dtype::of<FootprintRow>();
  module.attr("TILING") = py::dtype::of<TilingRow>();
  module.attr("PLACEMENT") = py::dtype::of<Placement>();
}

void register_device(py::module_& module) {
  py::class_<Device>(module, "Device")
      .def(py::init(&Device::at_level))
      .def_readwrite("tiled_tier", &Device::tiled_tier)
      .def_readwrite("address_bits_per_resource", &Device::address_bits_per_resource)
      .def_readwrite("address_bits_per_process", &Device::address_bits_per_process)
      .def_readwrite("unaligned_block_textures", &Device::unaligned_block_textures)
      .def_readwrite("excess_mips", &Device::excess_mips)
      .def_readwrite("tight_alignment", &Device::tight_alignment)
      .def_readwrite("tight_alignment_floor", &Device::tight_alignment_floor)
      .def_readwrite("standard_swizzle", &Device::standard_swizzle)
      .def_readwrite("cross_adapter_row_major", &Device::cross_adapter_row_major)
      .def_readwrite("msaa_uav", &Device::msaa_uav)
      .def_readwrite("large_msaa_64kb_alignment", &Device::large_msaa_64kb_alignment);
  module.attr("MAX_TILED_TIER") = max_tiled_tier;
  module.attr("MAX_ADDRESS_BITS") = max_address_bits;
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
  module.attr("ALL_SUBRESOURCES") = all_subresources;

  py::list targets;
  for (const Kernel* kernel : available_kernels()) {
    targets.append(kernel->name);
  }
  module.attr("TARGETS") = py::tuple(targets);
}

}  // namespace d3dfp::binding
