// Columns must give what the same descriptors give as records, on every instruction set, in rows
// and in columns of results. The C API takes no columns, so this calls the core itself.
#include <cstring>
#include <vector>

#include "check.h"
#include "d3d12/batch/flat.hpp"
#include "random_descs.hpp"

namespace {

using namespace d3dfp;

constexpr size_t row_count = 20'003;

struct Field {
  size_t offset_bytes, size_bytes;
  CellType type;
};
#define FIELD(name, type) \
  Field { offsetof(Desc, name), sizeof(Desc::name), CellType::type }
constexpr Field fields[] = {
    FIELD(width, uint64),          FIELD(height, uint32),    FIELD(mip_levels, uint16),
    FIELD(format, uint32),         FIELD(dimension, uint32), FIELD(depth_or_array_size, uint16),
    FIELD(alignment, uint64),      FIELD(flags, uint32),     FIELD(sample_count, uint32),
    FIELD(sample_quality, uint32), FIELD(layout, uint32),
};
#undef FIELD

// A table with a column of `Cell` for each of the first fields, and the records that it stands for.
template <class Cell>
struct Table {
  const Desc defaults = plain_texture_of_one_slice();
  std::vector<std::vector<Cell>> cells;
  std::vector<Column> columns;
  std::vector<Desc> records;

  Table(CellType cell_type, size_t column_count, Random& random)
      : cells(column_count, std::vector<Cell>(row_count)) {
    for (size_t row = 0; row < row_count; ++row) {
      d3dfp_desc drawn = random.plausible_desc();
      random.damage(drawn);
      records.push_back(add_row(row, reinterpret_cast<const std::byte*>(&drawn)));
    }
    for (size_t at = 0; at < column_count; ++at) {
      const Chunk chunk{.count = row_count,
                        .cells = reinterpret_cast<const std::byte*>(cells[at].data()),
                        .stride_bytes = sizeof(Cell),
                        .type = cell_type};
      columns.push_back({fields[at].offset_bytes, fields[at].type, {chunk}});
    }
  }

  static Desc plain_texture_of_one_slice() {
    Desc desc = plain_texture(dimension::texture2d, dxgi("BC7_UNORM"));
    desc.depth_or_array_size = 1;
    return desc;
  }

  // A value wraps when it becomes a cell, and a cell that is then negative is bad.
  Desc add_row(size_t row, const std::byte* drawn) {
    Desc record = defaults;
    bool is_bad = false;
    for (size_t at = 0; at < cells.size(); ++at) {
      const Field& field = fields[at];
      u64 value = 0;
      std::memcpy(&value, drawn + field.offset_bytes, field.size_bytes);
      cells[at][row] = static_cast<Cell>(value);
      is_bad |= std::cmp_less(cells[at][row], 0);
      value = static_cast<std::make_unsigned_t<Cell>>(value);
      std::memcpy(reinterpret_cast<std::byte*>(&record) + field.offset_bytes, &value,
                  field.size_bytes);
    }
    return is_bad ? Desc{} : record;
  }
};

template <class Row>
std::vector<Row> rows_of(const Batch& batch, size_t& invalid) {
  constexpr RowLayout layout = RowLayout::of<Row>();
  std::vector<Row> rows(row_count);
  invalid = analyze(batch, {&layout, reinterpret_cast<std::byte*>(rows.data())});
  return rows;
}

void check_result_columns(const Batch& batch, const std::vector<Summary>& expected) {
  RowLayout layout = RowLayout::of<Summary>();
  layout.is_summary = false;
  std::vector<std::vector<std::byte>> columns;
  std::vector<std::byte*> starts;
  for (const RowLayout::Place& place : layout.places) {
    starts.push_back(columns.emplace_back(row_count * place.size_bytes).data());
  }
  analyze(batch, {&layout, nullptr, starts.data()});
  for (const auto& [field, offset_bytes, size_bytes] : layout.places) {
    for (size_t row = 0; row < row_count; ++row) {
      const std::byte* cell = starts[static_cast<size_t>(field)] + (row * size_bytes);
      const auto* record = reinterpret_cast<const std::byte*>(&expected[row]);
      CHECK(std::memcmp(cell, record + offset_bytes, size_bytes) == 0);
    }
  }
}

void compare(const Source& table, const std::vector<Desc>& descs) {
  const Device device = Device::at_level(feature_level::v12_0);
  const Source records(descs.data(), descs.size(), sizeof(Desc), sizeof(Desc));
  size_t expected_invalid = 0;
  const auto expected =
      rows_of<Summary>({records, device, {1}, available_targets().back()}, expected_invalid);
  CHECK(expected_invalid > 0 && expected_invalid < row_count);
  for (const Target& target : available_targets()) {
    const Batch batch{table, device, {1}, target};
    size_t invalid = 0;
    const auto summaries = rows_of<Summary>(batch, invalid);
    CHECK(invalid == expected_invalid);
    CHECK(std::memcmp(summaries.data(), expected.data(), row_count * sizeof(Summary)) == 0);
    const auto totals = rows_of<CopyableBytes>(batch, invalid);
    CHECK(invalid == expected_invalid);
    for (size_t row = 0; row < row_count; ++row) {
      CHECK(totals[row].copyable_bytes == expected[row].copyable_bytes);
    }
    check_result_columns(batch, expected);
    check_result_columns({records, device, {1}, target}, expected);
  }
}

template <class Cell>
void check_type(CellType cell_type, Random& random) {
  for (const size_t column_count : {size_t{3}, size_t{4}, std::size(fields)}) {
    const Table<Cell> table(cell_type, column_count, random);
    compare({table.columns, row_count, table.defaults}, table.records);
  }
}

}  // namespace

int main() {
  Random random(1);
  check_type<i8>(CellType::int8, random);
  check_type<i16>(CellType::int16, random);
  check_type<i32>(CellType::int32, random);
  check_type<i64>(CellType::int64, random);
  check_type<u8>(CellType::uint8, random);
  check_type<u16>(CellType::uint16, random);
  check_type<u32>(CellType::uint32, random);
  check_type<u64>(CellType::uint64, random);
  printf("%s\n", available_targets()[0].name);
}
