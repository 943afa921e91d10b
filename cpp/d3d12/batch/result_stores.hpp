// Writes the answers of a group of lanes where the caller of `analyze` wants them.
#ifndef D3DFP_D3D12_BATCH_RESULT_STORES_HPP
#define D3DFP_D3D12_BATCH_RESULT_STORES_HPP

#include "common/prefetch.hpp"
#include "d3d12/analyze.hpp"
#include "d3d12/batch/kernel.hpp"

namespace d3dfp::inline D3DFP_TARGET {

// Writes one field of each lane, at starts[lane] + offset_bytes.
template <auto Field, class Stored>
void scatter_field(const Answers& answers, std::byte* const* starts, size_t offset_bytes) {
  for_each_index<lane_count>([&](size_t lane) D3DFP_INLINED {
    const auto value = static_cast<Stored>(stored_lane(answers.*Field, lane));
    std::memcpy(starts[lane] + offset_bytes, &value, sizeof value);
  });
}

// Indexed by the field, and then by log2 of its size in the caller's row.
inline constexpr void (*field_scatters[][4])(const Answers&, std::byte* const*, size_t) = {
#define D3DFP_STORES(Type, Lanes, name, needs)                            \
  {scatter_field<&Answers::name, u8>, scatter_field<&Answers::name, u16>, \
   scatter_field<&Answers::name, u32>, scatter_field<&Answers::name, u64>},
    D3DFP_SUMMARY_FIELDS(D3DFP_STORES)
#undef D3DFP_STORES
};

D3DFP_INLINE void store_fields(const Answers& answers, const RowLayout& layout, const u16* rows,
                               std::byte* out) {
  std::byte* starts[lane_count];
  for_each_index<lane_count>(
      [&](size_t lane) D3DFP_INLINED { starts[lane] = out + (rows[lane] * layout.row_bytes); });
  for (size_t at = 0; at < layout.place_count; ++at) {
    const auto [field, offset_bytes, size_bytes] = layout.places[at];
    const size_t size_log2 = size_bytes == 8 ? 3 : size_bytes / 2;
    field_scatters[static_cast<size_t>(field)][size_log2](answers, starts, offset_bytes);
  }
}

// Writes a lane's value in each of some cells of a column: those of `rows`, or else the first ones.
template <class Cell, class Lanes>
D3DFP_INLINE void store_cells(const Lanes& values, const u16* rows, std::byte* column) {
  if (rows == nullptr) {
    store_lanes<Cell>(column, values);
    return;
  }
  for_each_index<lane_count>([&](size_t lane) D3DFP_INLINED {
    const auto cell = static_cast<Cell>(stored_lane(values, lane));
    std::memcpy(column + (rows[lane] * sizeof cell), &cell, sizeof cell);
  });
}

// How far ahead of the rows being written their memory is fetched.
inline constexpr size_t prefetched_result_rows = 96;

D3DFP_NOINLINE inline void store_columns(const Answers& answers, const Results results,
                                         const u16* rows) {
  const size_t rows_ahead = (rows == nullptr ? 0 : rows[0]) + prefetched_result_rows;
#define D3DFP_STORE(Type, Lanes, name, needs)                                         \
  if (std::byte* column = results.columns[static_cast<size_t>(SummaryField::name)]) { \
    column += results.first_row * sizeof(Type);                                       \
    prefetch(column, rows_ahead * sizeof(Type), lane_count * sizeof(Type));           \
    store_cells<Type>(answers.name, rows, column);                                    \
  }
  D3DFP_SUMMARY_FIELDS(D3DFP_STORE)
#undef D3DFP_STORE
}

// Puts `Bytes` of each lane's row together in the lanes, and writes them 16 bytes at a time.
template <class Row, size_t Begin, size_t Bytes>
D3DFP_INLINE void store_part(const Answers& answers, const u16* rows, std::byte* out) {
  Record<Bytes> record;
#define D3DFP_PUT(Type, Lanes, name, needs)                          \
  if constexpr (requires { &Row::name; }) {                          \
    if constexpr (offsetof(Row, name) - Begin < Bytes) {             \
      record.put_##Lanes(offsetof(Row, name) - Begin, answers.name); \
    }                                                                \
  }
  D3DFP_SUMMARY_FIELDS(D3DFP_PUT)
#undef D3DFP_PUT
  record.store([&](size_t lane) D3DFP_INLINED { return out + (rows[lane] * sizeof(Row)) + Begin; });
}

template <class Row>
D3DFP_INLINE void store_short_rows(const Answers& answers, const u16* rows, Row* out) {
#define D3DFP_STORE(Type, Lanes, name, needs)                                                   \
  if constexpr (requires { &Row::name; }) {                                                     \
    const Lanes values = answers.name;                                                          \
    for_each_index<lane_count>([&](size_t lane) D3DFP_INLINED {                                 \
      const auto value = static_cast<Type>(stored_lane(values, lane));                          \
      std::memcpy(reinterpret_cast<std::byte*>(out + rows[lane]) + offsetof(Row, name), &value, \
                  sizeof value);                                                                \
    });                                                                                         \
  }
  D3DFP_SUMMARY_FIELDS(D3DFP_STORE)
#undef D3DFP_STORE
}

// C's row is not a multiple of 16 bytes long, so its last 16 overlap the ones before them.
template <class Row>
D3DFP_INLINE void store_summaries(const Answers& answers, const u16* rows, std::byte* out) {
  if constexpr (sizeof(Row) < 16) {
    store_short_rows(answers, rows, reinterpret_cast<Row*>(out));
  } else {
    store_part<Row, 0, sizeof(Row) / 16 * 16>(answers, rows, out);
    if constexpr (sizeof(Row) % 16 != 0) {
      store_part<Row, sizeof(Row) - 16, 16>(answers, rows, out);
    }
  }
}

// Stands for columns, or rows whose fields are known only at run time.
struct AnyFields {};

template <class Row>
D3DFP_INLINE bool has_rows_of(const Results& results) {
  return results.rows != nullptr && results.layout->is<Row>();
}

template <class Row>
D3DFP_INLINE size_t row_bytes_of(const Results& results) {
  return std::is_same_v<Row, AnyFields> ? results.layout->row_bytes : sizeof(Row);
}

template <class Row>
D3DFP_INLINE bool has_columns(const Results& results) {
  return std::is_same_v<Row, AnyFields> && results.rows == nullptr;
}

// Fetches the rows of a group that comes a little after the one at `row`.
template <class Row>
D3DFP_INLINE void prefetch_results(const Results& results, size_t row) {
  if (!has_columns<Row>(results)) {
    const size_t row_bytes = row_bytes_of<Row>(results);
    const size_t first = results.first_row + row + prefetched_result_rows;
    prefetch(results.rows, first * row_bytes, lane_count * row_bytes);
  }
}

// Each lane's answers go to row rows[lane].
template <class Row>
D3DFP_INLINE void store_in_rows(const Answers& answers, const Results& results, const u16* rows) {
  if (has_columns<Row>(results)) {
    store_columns(answers, results, rows);
    return;
  }
  std::byte* const first = results.rows + (results.first_row * row_bytes_of<Row>(results));
  if constexpr (std::is_same_v<Row, AnyFields>) {
    store_fields(answers, *results.layout, rows, first);
  } else {
    store_summaries<Row>(answers, rows, first);
  }
}

// The lanes' answers go to the first rows.
template <class Row>
D3DFP_INLINE void store_in_order(const Answers& answers, const Results& results) {
  static constexpr u16 in_order[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  static_assert(std::size(in_order) >= lane_count);
  if constexpr (std::is_same_v<Row, CopyableBytes>) {
    store_lanes<i64>(results.rows + (results.first_row * sizeof(Row)), answers.copyable_bytes);
  } else {
    store_in_rows<Row>(answers, results, has_columns<Row>(results) ? nullptr : in_order);
  }
}

}  // namespace d3dfp::inline D3DFP_TARGET

#endif
