#include "binding/cells.hpp"

#include <optional>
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

// Locks the memory of an array of StringDType, and reads its cells. pybind11 does not wrap this
// part of numpy's C API, so we take the functions from numpy's table, where their places are fixed.
class LockedStrings {
 public:
  explicit LockedStrings(const py::array& cells)
      : first_(static_cast<const std::byte*>(cells.data())), stride_bytes_(cells.strides(0)) {
    const py::capsule api = py::module_::import("numpy._core.multiarray").attr("_ARRAY_API");
    void** const functions = api.get_pointer<void*>();
    load_ = reinterpret_cast<Load>(functions[npy_string_load]);
    release_ = reinterpret_cast<Release>(functions[npy_string_release_allocator]);
    const auto acquire = reinterpret_cast<Acquire>(functions[npy_string_acquire_allocator]);
    allocator_ = acquire(cells.dtype().ptr());
  }
  ~LockedStrings() { release_(allocator_); }
  LockedStrings(const LockedStrings&) = delete;
  LockedStrings& operator=(const LockedStrings&) = delete;

  // Gives nothing for a cell that holds the dtype's missing value.
  [[nodiscard]] std::optional<std::string_view> at(size_t row) const {
    Text text;
    const std::byte* const cell = first_ + (static_cast<std::ptrdiff_t>(row) * stride_bytes_);
    const int status = load_(allocator_, cell, &text);
    if (status < 0) {
      throw py::value_error("numpy could not read one of an array's strings");
    }
    if (status == 1) {
      return std::nullopt;
    }
    return std::string_view(text.bytes, text.size);
  }

 private:
  static constexpr size_t npy_string_load = 313;
  static constexpr size_t npy_string_acquire_allocator = 316;
  static constexpr size_t npy_string_release_allocator = 318;

  struct Text {  // npy_static_string
    size_t size = 0;
    const char* bytes = nullptr;
  };
  using Load = int (*)(void* allocator, const void* cell, Text* text);
  using Acquire = void* (*)(const PyObject* dtype);
  using Release = void (*)(void* allocator);

  const std::byte* first_;
  std::ptrdiff_t stride_bytes_;
  Load load_ = nullptr;
  Release release_ = nullptr;
  void* allocator_ = nullptr;
};

// Sets each row's entry to the first row that has the same string.
void find_first_rows(const py::array& cells, std::span<i64> first_rows) {
  const LockedStrings strings(cells);
  std::unordered_map<std::optional<std::string_view>, i64> first_row_of;
  for (size_t row = 0; row < first_rows.size(); ++row) {
    const auto entry = first_row_of.try_emplace(strings.at(row), static_cast<i64>(row)).first;
    first_rows[row] = entry->second;
  }
}

// StringDType. Python cannot read a cell while the strings are locked, so this takes two passes.
void parse_variable_width(const py::array& cells, const py::function& parse,
                          std::span<i64> numbers) {
  find_first_rows(cells, numbers);
  for (size_t row = 0; row < numbers.size(); ++row) {
    const auto first_row = static_cast<size_t>(numbers[row]);
    if (first_row == row) {
      numbers[row] = parse(cells[py::int_(row)]).cast<i64>();
    } else {
      numbers[row] = numbers[first_row];
    }
  }
}

}  // namespace

py::array parse_cells(const py::array& cells, const py::function& parse) {
  const auto count = static_cast<size_t>(cells.size());
  py::array_t<i64> numbers(cells.size());
  if (cells.dtype().kind() == 'O') {
    parse_objects({input<PyObject*>(cells, count), count}, parse, numbers.mutable_data());
  } else if (cells.dtype().kind() == 'T') {
    parse_variable_width(cells, parse, {numbers.mutable_data(), count});
  } else {
    parse_fixed_width(cells, parse, {numbers.mutable_data(), count});
  }
  return numbers;
}

}  // namespace d3dfp::binding
