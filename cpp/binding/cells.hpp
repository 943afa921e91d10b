// Parses a column of text or of Python objects, with one call to Python for each distinct cell.
#pragma once

#include "binding/binding.hpp"

namespace d3dfp::binding {

// Gives parse(cell) for every cell of a flat array. Unless it is of StringDType, it is contiguous.
py::array parse_cells(const py::array& cells, const py::function& parse);

}  // namespace d3dfp::binding
