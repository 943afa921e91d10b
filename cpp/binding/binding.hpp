// What the parts of the private module `_core` share. The binding only passes arrays along and
// releases the GIL. Python allocates the results, supplies defaults and words the errors.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include "common/finding.hpp"
#include "common/rule.hpp"
#include "d3d12/batch/batch.hpp"

namespace d3dfp::binding {

namespace py = pybind11;

void register_tables(py::module_& module);
void register_columns(py::module_& module);
void register_calculations(py::module_& module);
void register_replace(py::module_& module);
void register_ragged_sums(py::module_& module);
void register_regions(py::module_& module);
void register_staging(py::module_& module);
void register_tile_data(py::module_& module);
void register_files(py::module_& module);
void register_d3d9(py::module_& module);

py::dict to_dict(std::span<const Named> names);
py::dict rule_ids(const char* (*id_of)(u32));

// A list of (is_error, sentence) tuples.
py::list to_list(const std::vector<Explanation>& explanations);

// A table's columns. `owner` keeps alive the arrays that they point into.
struct Table {
  size_t row_count = 0;
  std::string defaults;  // one record
  std::vector<Column> columns;
  py::object owner;
};

// Checks that an array holds `count` contiguous values. Python is trusted to give the right dtype.
template <class Value>
const Value* input(const py::array& array, size_t count) {
  if (static_cast<size_t>(array.nbytes()) != count * sizeof(Value) ||
      (array.flags() & py::array::c_style) == 0) {
    throw py::value_error("an array passed to _core has the wrong size or is not contiguous");
  }
  return static_cast<const Value*>(array.data());
}

template <class Value>
Value* output(py::array& array, size_t count) {
  input<Value>(array, count);
  return static_cast<Value*>(array.mutable_data());
}

// Lets other Python threads run during a calculation.
template <class Work>
auto without_gil(Work work) {
  const py::gil_scoped_release released;
  return work();
}

// Threads that stop when the user presses Ctrl-C.
inline Threads interruptible(u32 count) {
  return {count, [] {
            const py::gil_scoped_acquire acquired;
            if (PyErr_CheckSignals() != 0) {
              throw py::error_already_set();
            }
          }};
}

inline py::array to_array(const Findings& findings) {
  py::array_t<Finding> array(static_cast<py::ssize_t>(findings.size()));
  Finding* next = array.mutable_data();
  findings.for_each([&next](const Finding& finding) { *next++ = finding; });
  return array;
}

}  // namespace d3dfp::binding
