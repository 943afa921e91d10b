// Copies descriptors and changes some of their fields, in one pass over memory.
#include <pybind11/stl.h>

#include <cstring>

#include "binding/binding.hpp"
#include "d3d12/formats.hpp"

namespace d3dfp::binding {
namespace {

// A contiguous array with an item for each row, or with one item for all the rows.
class Items {
 public:
  Items(const py::array& items, size_t row_count) {
    const auto item_bytes = static_cast<size_t>(items.itemsize());
    const bool is_shared = items.size() == 1;
    first_ = input<std::byte>(items, is_shared ? item_bytes : row_count * item_bytes);
    step_bytes_ = is_shared ? 0 : item_bytes;
  }

  [[nodiscard]] const std::byte* at(size_t row) const { return first_ + (row * step_bytes_); }
  [[nodiscard]] bool is_true(size_t row) const { return *at(row) != std::byte{0}; }

 private:
  const std::byte* first_ = nullptr;
  size_t step_bytes_ = 0;
};

struct Change {
  size_t offset_in_values = 0;
  size_t offset_in_desc = 0;
  size_t bytes = 0;
};

// A size that the compiler knows makes each copy one move.
void apply(const Change& change, const std::byte* values, Desc& desc) {
  std::byte* const to = reinterpret_cast<std::byte*>(&desc) + change.offset_in_desc;
  const std::byte* const from = values + change.offset_in_values;
  if (change.bytes == sizeof(u16)) {
    std::memcpy(to, from, sizeof(u16));
  } else if (change.bytes == sizeof(u32)) {
    std::memcpy(to, from, sizeof(u32));
  } else {
    std::memcpy(to, from, sizeof(u64));
  }
}

// A side that would overflow stays as it is, and so stays invalid.
template <class Side>
Side in_whole_blocks(Side texels, u64 block_texels) {
  const auto rounded = static_cast<Side>(align_up(texels, block_texels));
  return std::max(texels, rounded);
}

void round_up_to_blocks(Desc& desc) {
  if (desc.dimension < dimension::texture2d) {
    return;
  }
  const u64 block_texels = u64{1} << format_of(desc.format).element_shift();
  desc.width = in_whole_blocks(desc.width, block_texels);
  desc.height = in_whole_blocks(desc.height, block_texels);
}

// Each field is (its offset in `values`, its offset in a descriptor, its size), in bytes.
void replace_fields(const py::array& descs, const py::array& where, const py::array& values,
                    const std::vector<std::array<size_t, 3>>& fields, py::array out, u32 threads) {
  const auto count = static_cast<size_t>(out.size());
  Desc* const results = output<Desc>(out, count);
  if (descs.itemsize() != sizeof(Desc)) {
    throw py::value_error("the descriptors passed to _core have the wrong size");
  }
  const Items old_descs(descs, count);
  const Items is_chosen(where, count);
  const Items new_values(values, count);
  std::vector<Change> changes;
  bool changes_format = false;
  for (const auto& [offset_in_values, offset_in_desc, bytes] : fields) {
    changes.push_back({offset_in_values, offset_in_desc, bytes});
    changes_format |= offset_in_desc == offsetof(Desc, format);
  }
  const auto replace_range = [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      Desc& desc = results[row];
      std::memcpy(&desc, old_descs.at(row), sizeof desc);
      desc.padding = 0;
      if (!is_chosen.is_true(row)) {
        continue;
      }
      for (const Change& change : changes) {
        apply(change, new_values.at(row), desc);
      }
      if (changes_format) {
        round_up_to_blocks(desc);
      }
    }
    return size_t{0};
  };
  without_gil([&] { return parallel_sum(count, interruptible(threads), replace_range); });
}

}  // namespace

void register_replace(py::module_& module) { module.def("replace_fields", &replace_fields); }

}  // namespace d3dfp::binding
