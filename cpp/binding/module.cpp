#include "binding/binding.hpp"

// The module needs no GIL. Its only shared state is tables that never change, and each object that
// does change, such as a TraceReader, belongs to one call.
PYBIND11_MODULE(_core, module, pybind11::mod_gil_not_used()) {
  using namespace d3dfp::binding;
  module.attr("VERSION") = D3DFP_VERSION;
  register_tables(module);
  register_columns(module);
  register_calculations(module);
  register_replace(module);
  register_ragged_sums(module);
  register_regions(module);
  register_staging(module);
  register_tile_data(module);
  register_files(module);
  register_d3d9(module);
}
