#include "binding/cells.hpp"

#include <string_view>
#include <unordered_map>

namespace d3dfp::binding {
namespace {

// Python objects. Equal cells of different types, such as 1.0 and True, may parse differently, so
// each type has its own cache. A cell that cannot be hashed is parsed every time.
void parse_objects(std::span<PyObject* const> cells, const py::function& parse, i64* number) {
  std::unordered_map<PyTypeObject*, py::dict> caches;
  for (PyObject* const cell : cells) {
    if (PyLong_CheckExact(cell)) {
      int overflow = 0;
      const i64 value = PyLong_AsLongLongAndOverflow(cell, &overflow);
      *number++ = overflow == 0 ? value : std::numeric_limits<i64>::min();
      continue;
    }
    PyObject* const cache = caches[Py_TYPE(cell)].ptr();
    auto parsed = py::reinterpret_borrow<py::object>(PyDict_GetItemWithError(cache, cell));
    if (!parsed) {
      PyErr_Clear();
      parsed = parse(py::handle(cell));
      if (PyDict_SetItem(cache, cell, parsed.ptr()) != 0) {
        PyErr_Clear();
      }
    }
    *number++ = PyLong_AsLongLong(parsed.ptr());
  }
}

// Cells of a fixed width, such as numpy's strings, are told apart by their bytes.
void parse_fixed_width(const py::array& cells, const py::function& parse, std::span<i64> numbers) {
  const auto cell_bytes = static_cast<size_t>(cells.itemsize());
  const char* const bytes = input<char>(cells, numbers.size() * cell_bytes);
  std::unordered_map<std::string_view, i64> cache;
  for (size_t row = 0; row < numbers.size(); ++row) {
    const auto [found, is_new] = cache.try_emplace({bytes + (row * cell_bytes), cell_bytes});
    if (is_new) {
      found->second = parse(cells[py::int_(row)]).cast<i64>();
    }
    numbers[row] = found->second;
  }
}

}  // namespace

py::array parse_cells(const py::array& cells, const py::function& parse) {
  const auto count = static_cast<size_t>(cells.size());
  py::array_t<i64> numbers(cells.size());
  if (cells.dtype().kind() == 'O') {
    parse_objects({input<PyObject*>(cells, count), count}, parse, numbers.mutable_data());
  } else {
    parse_fixed_width(cells, parse, {numbers.mutable_data(), count});
  }
  return numbers;
}

}  // namespace d3dfp::binding
