// Unpacks the arguments that every Direct3D 12 calculation takes. The first is a `call` tuple of
// (descriptors, device, threads, target, unrestricted_pitch), which _inputs/batch.py builds.
// Arguments that may differ between descriptors come as a Table, which Batch.bind builds.
#pragma once

#include <cstring>

#include "binding/binding.hpp"
#include "d3d12/batch/ragged.hpp"

namespace d3dfp::binding {

// `descs` is a Table, or an array of native records that is one-dimensional or contiguous.
inline Source to_source(const py::handle descs) {
  if (py::isinstance<py::array>(descs)) {
    const auto records = py::reinterpret_borrow<py::array>(descs);
    return {records.data(), static_cast<size_t>(records.size()),
            records.ndim() == 1 ? records.strides(0) : records.itemsize(),
            static_cast<size_t>(records.itemsize())};
  }
  const auto& table = descs.cast<const Table&>();
  Desc defaults{};
  std::memcpy(&defaults, table.defaults.data(), std::min(sizeof defaults, table.defaults.size()));
  return {table.columns, table.row_count, defaults};
}

inline Pitch to_pitch(bool is_unrestricted) {
  return is_unrestricted ? Pitch::unrestricted : Pitch::aligned;
}

inline Batch to_batch(const py::tuple& call) {
  return {to_source(call[0]), call[1].cast<Device>(), interruptible(call[2].cast<u32>()),
          available_targets()[call[3].cast<size_t>()], to_pitch(call[4].cast<bool>())};
}

// The table's defaults are the record that all descriptors share.
template <class Record>
class TableArguments : public Arguments<Record> {
 public:
  TableArguments(const Batch& batch, const Table& table)
      : Arguments<Record>{{&shared_, 0}, table.columns} {
    if (table.row_count != batch.size() || table.defaults.size() != sizeof(Record)) {
      throw py::value_error("the arguments passed to _core have the wrong size");
    }
    std::memcpy(&shared_, table.defaults.data(), sizeof(Record));
  }
  TableArguments(const TableArguments&) = delete;
  TableArguments& operator=(const TableArguments&) = delete;

  [[nodiscard]] Record at(size_t row) const {
    const BlockArguments<Record> one(*this, row, 1);
    Record record;
    std::memcpy(&record, one.records.values, sizeof record);
    return record;
  }

 private:
  Record shared_;
};

inline Desc desc_at(const Batch& batch, size_t row) {
  if (row >= batch.size()) {
    throw py::index_error("a row passed to _core is out of range");
  }
  return batch.source.at(row);
}

inline Plan to_plan(const Batch& batch, py::array& starts, py::array& valid) {
  return {output<i64>(starts, batch.size() + 1), output<bool>(valid, batch.size())};
}

template <class Row>
std::pair<const i64*, Row*> planned_rows(const Batch& batch, const py::array& starts,
                                         py::array& rows) {
  const i64* first = input<i64>(starts, batch.size() + 1);
  return {first, output<Row>(rows, static_cast<size_t>(first[batch.size()]))};
}

// For a plan that passes a `Found` for each descriptor to the fill. Returns the number of bad rows,
// and those as an array of bytes.
template <class Found, class PlanRows>
std::pair<size_t, py::array> plan_and_keep(const Batch& batch, PlanRows plan_into) {
  py::array bytes = py::array_t<u8>(static_cast<py::ssize_t>(batch.size() * sizeof(Found)));
  auto* const found = output<Found>(bytes, batch.size());
  return {without_gil([&] { return plan_into(found); }), bytes};
}

// Defines name(call, arguments, row), which returns reasons_for(batch, desc, that row's Record).
template <class Record, class ReasonsFor>
void define_reasons(py::module_& module, const char* name, ReasonsFor reasons_for) {
  module.def(name, [reasons_for](const py::tuple& call, const Table& arguments, size_t row) {
    const Batch batch = to_batch(call);
    const Desc desc = desc_at(batch, row);
    return reasons_for(batch, desc, TableArguments<Record>(batch, arguments).at(row));
  });
}

}  // namespace d3dfp::binding
