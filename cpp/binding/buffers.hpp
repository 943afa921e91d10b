// Reads a list of Python buffers in place. A texture array has thousands of subresources, and
// Python would take longer to look at their buffers than the core takes to copy them.
#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "binding/binding.hpp"

namespace d3dfp::binding {

// The bytes stay where they are for as long as this lives.
class Buffers {
 public:
  // to_array(index, item) is called for an item that cannot be read in place. It must return a
  // contiguous array, or raise an error.
  Buffers(const py::iterable& items, const py::function& to_array) {
    spans_.reserve(py::len(items));
    owners_.reserve(py::len(items));
    for (const py::handle item : items) {
      if (!add(item) && !add(to_array(spans_.size(), item))) {
        throw py::value_error("an array passed to _core is not contiguous");
      }
    }
  }

  Buffers(const Buffers&) = delete;
  Buffers& operator=(const Buffers&) = delete;

  [[nodiscard]] const std::vector<std::span<const u8>>& spans() const { return spans_; }

  [[nodiscard]] py::array_t<i64> sizes() const {
    py::array_t<i64> sizes(std::ssize(spans_));
    i64* next = sizes.mutable_data();
    for (const std::span<const u8> bytes : spans_) {
      *next++ = std::ssize(bytes);
    }
    return sizes;
  }

 private:
  struct Release {
    void operator()(Py_buffer* view) const { PyBuffer_Release(view); }
  };

  // Exporting a buffer takes time, so the two commonest types are read directly.
  bool add(py::handle item) {
    if (PyBytes_Check(item.ptr())) {
      keep(item, PyBytes_AS_STRING(item.ptr()), PyBytes_GET_SIZE(item.ptr()));
      return true;
    }
    if (py::isinstance<py::array>(item)) {
      return add_array(py::reinterpret_borrow<py::array>(item));
    }
    return add_buffer(item);
  }

  bool add_array(const py::array& array) {
    constexpr u64 has_objects = 1;  // numpy's NPY_ITEM_HASOBJECT
    if ((array.flags() & py::array::c_style) == 0 || (array.dtype().flags() & has_objects) != 0) {
      return false;
    }
    keep(array, array.data(), array.nbytes());
    return true;
  }

  bool add_buffer(py::handle item) {
    Py_buffer& view = views_.emplace_back();
    if (PyObject_GetBuffer(item.ptr(), &view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) != 0) {
      PyErr_Clear();
      return false;
    }
    held_views_.emplace_back(&view);
    const bool may_have_objects =
        view.format != nullptr && std::string_view(view.format).find('O') != std::string_view::npos;
    if (may_have_objects) {
      return false;
    }
    keep(item, view.buf, view.len);
    return true;
  }

  void keep(py::handle owner, const void* bytes, py::ssize_t size) {
    owners_.push_back(py::reinterpret_borrow<py::object>(owner));
    spans_.emplace_back(static_cast<const u8*>(bytes), static_cast<size_t>(size));
  }

  std::vector<std::span<const u8>> spans_;
  std::vector<py::object> owners_;
  std::deque<Py_buffer> views_;  // a view points into itself, so it must never move
  std::vector<std::unique_ptr<Py_buffer, Release>> held_views_;
};

}  // namespace d3dfp::binding
