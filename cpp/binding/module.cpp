#include "binding/binding.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace d3dfp::binding;
  module.attr("VERSION") = D3DFP_VERSION;
  register_tables(module);
  register_columns(module);
  register_calculations(module);
  register_regions(module);
  register_staging(module);
  register_tile_data(module);
  register_files(module);
  register_d3d9(module);
}
