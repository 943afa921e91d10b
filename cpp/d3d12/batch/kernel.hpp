// The hot loops, built once for each instruction set and chosen at run time.
#pragma once

#include <tuple>
#include <utility>

#include "common/columns.hpp"
#include "common/rule.hpp"
#include "d3d12/desc.hpp"
#include "d3d12/device.hpp"
#include "d3d12/row_types.hpp"
#include "d3d12/summary.hpp"

namespace d3dfp {

// The most descriptors in one call of a kernel.
inline constexpr size_t max_block_rows = 1024;

// An argument with a value for each descriptor, or with one for all.
template <class Value>
struct PerRow {
  const Value* values;
  size_t step;  // 0 if all descriptors share one value

  D3DFP_INLINE Value operator[](size_t row) const { return values[row * step]; }
  D3DFP_INLINE PerRow from(size_t row) const { return {values + (row * step), step}; }
};

// The rules that one descriptor breaks, with a bit for each rule number.
struct RuleSet {
  u64 bits[2];
};
static_assert(sizeof(RuleSet) * 8 == rule_number_limit);

// Where `analyze` writes a block's results: in rows of `layout`, or else in a column for each of
// its fields.
struct Results {
  const RowLayout* layout;
  std::byte* rows;                      // null if there are columns
  std::byte* const* columns = nullptr;  // one for each SummaryField, or null if it is not wanted
  size_t first_row = 0;

  D3DFP_INLINE Results from(size_t row) const { return {layout, rows, columns, first_row + row}; }
};

// A block of a table, narrowed so that lanes can load it as it is.
struct NarrowColumns {
  size_t count;
  u16 width[max_block_rows], height[max_block_rows], depth_or_array_size[max_block_rows];
  u16 mip_levels[max_block_rows], format[max_block_rows];
  // Not 0 if a cell does not fit 16 bits, or if another field is not that of a plain 2D texture.
  u16 differences[max_block_rows];
  bool has_one_format;

  // The next block's cells, which the kernel fetches while it works on this one.
  AdjacentCells upcoming[16];
  size_t upcoming_count;
};

// The rows of NarrowColumns that must be analyzed as records instead, in rising order.
struct RowsLeft {
  u16 rows[max_block_rows];
  size_t count;
};

struct Kernel {
  // Writes each descriptor's results, and returns the number that are invalid. Those of descriptor
  // i go to row result_rows[i], or to row i if that is null.
  size_t (*analyze_records)(const Desc* descs, size_t count, const Device& device,
                            const Results& results, const u16* result_rows);

  // The same for the plain 2D textures in a block of a table. The results of the rows that it
  // leaves are undefined, and those rows are not counted.
  size_t (*analyze_columns)(const NarrowColumns& columns, const Device& device,
                            const Results& results, RowsLeft& left);

  size_t (*analyze_for_c)(const Desc* descs, size_t count, const Device& device,
                          d3dfp_summary* rows);

  // Writes the set of rules that each descriptor breaks, warnings included.
  void (*find_broken_rules)(const Desc* descs, size_t count, const Device& device,
                            PerRow<Placement> placements, RuleSet* broken);

  // Shrinks the descriptors in place, and says which were valid. The others are left undefined.
  void (*drop_mips)(Desc* descs, size_t count, const Device& device, PerRow<MipDrop> drops,
                    bool* valid);

  D3DFP_INLINE size_t analyze(const Desc* descs, size_t count, const Device& device,
                              const RowLayout& layout, void* rows) const {
    return analyze_records(descs, count, device, {&layout, static_cast<std::byte*>(rows)}, nullptr);
  }
};

// Descriptor i gets the rows from starts[i] up to starts[i + 1]. If it gets any, it must be valid.
// `Rows` is a pointer to Python's row type or to C's, or else PartialRows.
template <class Rows>
struct PlannedBlock {
  const Desc* descs;
  size_t count;
  const i64* starts;
  Rows rows;
};

// A usable descriptor is valid, and has what the calculation needs: a footprint, or a tiling.
struct CheckedBlock {
  const Desc* descs;
  size_t count;
  const bool* is_usable;
};

// Each descriptor's packed tail. Both pointers are null if the caller does not want them.
struct Tails {
  i64* tiles;
  i64* start_tiles;
};

template <class Rows>
using MipWriter = void (*)(PlannedBlock<Rows>);
template <class Rows>
using TilingWriter = void (*)(PlannedBlock<Rows>, Device, Tails);
// Returns the number of bad rows.
template <class Row>
using RegionWriter = size_t (*)(CheckedBlock, PerRow<TexelBox>, Pitch, Row* rows);

// A writer for each kind of output.
template <template <class> class Writer, class PythonRow, class CRow>
using Writers = std::tuple<Writer<PythonRow*>, Writer<CRow*>, Writer<PartialRows>>;

struct RowKernel {
  Writers<MipWriter, MipRow, d3dfp_mip> mip_chains;
  Writers<TilingWriter, TilingRow, d3dfp_tiling> tilings;
  std::pair<RegionWriter<RegionRow>, RegionWriter<d3dfp_region_footprint>> region_footprints;
  // The entry of an unusable row is left as it was.
  void (*region_tiles)(CheckedBlock, PerRow<TexelBox>, Device, TileBox* tiles);
};

struct Target {
  const char* name;
  const Kernel* kernel;
  const RowKernel* row_kernel;
};

// The targets that this processor can run, fastest first. The last is "reference", which takes one
// descriptor at a time.
std::span<const Target> available_targets();

}  // namespace d3dfp
