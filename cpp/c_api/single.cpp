#include "c_api/single.hpp"

#include <optional>

#include "d3d12/analyze.hpp"
#include "d3d12/castable_lists.hpp"
#include "d3d12/rows/tiling_rows.hpp"

using namespace d3dfp;
using namespace d3dfp::c_api;

namespace {

// An output may be null, and may really be the SDK's struct of the same layout.
template <class Value>
void write(Value* output, const Value& value) {
  if (output != nullptr) {
    std::memcpy(output, &value, sizeof value);
  }
}

template <class Field>
D3DFP_INLINE void write_as(Field& field, i64 value) {
  const auto converted = static_cast<Field>(value);
  std::memcpy(&field, &converted, sizeof field);
}

struct Settings {
  Device device;
  Pitch pitch = Pitch::aligned;

  D3DFP_INLINE Settings(Checks& checks, const d3dfp_options* options) {
    if (options != nullptr) {
      device = checks.device(options);
      pitch = checks.pitch(options);
    }
  }
};

// The three arrays of GetCopyableFootprints. Any may be null.
struct SdkRows {
  d3dfp_placed_footprint* layouts;
  u32* num_rows;
  u64* row_sizes;
  size_t count = 0;

  D3DFP_INLINE void put(const FootprintRow& row) {
    if (layouts != nullptr) {
      // Field by field, since a whole struct would be built in memory and then read back.
      d3dfp_placed_footprint& layout = layouts[count];
      write_as(layout.offset, row.offset);
      write_as(layout.format, row.format);
      write_as(layout.width, row.width);
      write_as(layout.height, row.height);
      write_as(layout.depth, row.depth);
      write_as(layout.row_pitch, row.row_pitch);
    }
    if (num_rows != nullptr) {
      write_as(num_rows[count], row.num_rows);
    }
    if (row_sizes != nullptr) {
      write_as(row_sizes[count], row.row_size);
    }
    ++count;
  }
};

struct Written {
  i64 count = bad_row, total_bytes = 0;
};

// Validates a descriptor and a range, and puts its rows if there is room for them. The data must
// end below 2^63 when it starts at `checked_base`. The SDK-shaped call passes 0 for that, since
// Direct3D takes any base offset and lets it wrap.
template <u32 Plain, class Sink>
D3DFP_INLINE Written footprints_as(const Desc& desc, const Settings& settings,
                                   SubresourceRange range, i64 checked_base, i64 room, Sink sink) {
  constexpr bool is_total = std::is_same_v<Sink, NoRows>;
  Facts r(desc, Plain);
  Answers answers{};
  answer(r, settings.device, is_total ? work::copies : work::none, answers);
  if (!answers.has_footprint) {
    return {};
  }
  const i64 count = count_in_range(desc, answers.subresource_count,
                                   {range.first_subresource, range.num_subresources, checked_base},
                                   settings.pitch);
  if (count == bad_row || count > room) {
    return {count};
  }
  if constexpr (is_total) {
    const bool is_whole = count == answers.subresource_count && settings.pitch == Pitch::aligned;
    return {count, is_whole ? answers.copyable_bytes
                            : range_bytes(desc, range.first_subresource, count, settings.pitch)};
  } else {
    range.num_subresources = count;
    return {count, write_range(r, range, settings.pitch, sink)};
  }
}

template <class... Rest>
D3DFP_INLINE Written footprints(const Desc& desc, const Rest&... rest) {
  return is_plain(desc, dimension::texture2d) ? footprints_as<dimension::texture2d>(desc, rest...)
                                              : footprints_as<dimension::unknown>(desc, rest...);
}

constexpr i64 any_count = std::numeric_limits<i64>::max();

D3DFP_NOINLINE Written total_of(const Desc& desc, const Settings& settings,
                                SubresourceRange range) {
  return footprints(desc, settings, range, range.base_offset, any_count, NoRows{});
}

D3DFP_NOINLINE Answers answers_for(const Desc& desc, const Device& device) {
  Facts r(desc);
  Answers answers{};
  answer(r, device, work::all, answers);
  return answers;
}

}  // namespace

d3dfp_status d3dfp::c_api::footprints_of_one(Checks& checks, const d3dfp_descs* descs,
                                             const d3dfp_options* options, SubresourceRange range,
                                             i64* starts, u8* valid, d3dfp_footprint* rows,
                                             size_t capacity, i64* total_bytes) {
  checks.require(starts != nullptr && (rows != nullptr || capacity == 0));
  const Desc desc = checks.desc_at(descs, 0);
  const Settings settings(checks, options);
  if (checks.failed()) {
    return checks.status();
  }
  const auto room = static_cast<i64>(std::min<u64>(capacity, any_count));
  const auto [count, bytes] = rows == nullptr ? total_of(desc, settings, range)
                                              : footprints(desc, settings, range, range.base_offset,
                                                           room, WholeRows<d3dfp_footprint>{rows});
  starts[0] = 0;
  starts[1] = std::max<i64>(count, 0);
  write(valid, static_cast<u8>(count != bad_row));
  if (rows != nullptr && count > room) {
    return D3DFP_TOO_SMALL;
  }
  write(total_bytes, bytes);
  return count == bad_row ? D3DFP_BAD_ROWS : D3DFP_OK;
}

d3dfp_status d3dfp_get_copyable_footprints(const d3dfp_descs* descs, const d3dfp_options* options,
                                           u32 first_subresource, u32 num_subresources,
                                           u64 base_offset, d3dfp_placed_footprint* layouts,
                                           u32* num_rows, u64* row_sizes, u64* total_bytes) {
  const d3dfp_status status = guarded([&](Checks& checks) {
    const Desc desc = checks.desc_at(descs, 0);
    const Settings settings(checks, options);
    if (checks.failed()) {
      return checks.status();
    }
    const auto [count, bytes] =
        layouts == nullptr && num_rows == nullptr && row_sizes == nullptr
            ? total_of(desc, settings, {first_subresource, num_subresources, 0})
            : footprints(desc, settings,
                         SubresourceRange{first_subresource, num_subresources,
                                          static_cast<i64>(base_offset)},
                         0, any_count, SdkRows{layouts, num_rows, row_sizes});
    write(total_bytes, static_cast<u64>(bytes));
    return status_of(count == bad_row ? 1 : 0);
  });
  if (status != D3DFP_OK) {
    const auto set_all_bits = [](auto* values, size_t count) {
      if (values != nullptr) {
        std::memset(values, 0xFF, count * sizeof *values);
      }
    };
    set_all_bits(layouts, num_subresources);
    set_all_bits(num_rows, num_subresources);
    set_all_bits(row_sizes, num_subresources);
    set_all_bits(total_bytes, 1);
  }
  return status;
}

d3dfp_status d3dfp_estimate_allocation_info(const d3dfp_descs* descs, const d3dfp_options* options,
                                            d3dfp_placed_allocation* each,
                                            d3dfp_placed_allocation* whole) {
  return d3dfp_estimate_allocation_info3(descs, nullptr, nullptr, options, each, whole, nullptr);
}

d3dfp_status d3dfp_estimate_allocation_info3(const d3dfp_descs* descs, const u32* castable_counts,
                                             const u32* const* castable_formats,
                                             const d3dfp_options* options,
                                             d3dfp_placed_allocation* each,
                                             d3dfp_placed_allocation* whole, u8* is_exact) {
  write(whole, {0, default_alignment, std::numeric_limits<u64>::max()});
  write(is_exact, u8{0});
  return guarded([&](Checks& checks) -> d3dfp_status {
    const Source source = checks.source(descs);
    Device device = Settings(checks, options).device;
    const bool takes_lists = device.relaxed_format_casting;
    if (checks.failed()) {
      return checks.status();
    }
    Placed heap;
    for (size_t row = 0; row < source.size(); ++row) {
      const Desc desc = source.record_at(row);
      const u32 listed_count = castable_counts == nullptr ? 0 : castable_counts[row];
      if (listed_count != 0) {
        if (!checks.require(castable_formats != nullptr && castable_formats[row] != nullptr)) {
          return checks.status();
        }
        if (!takes_lists || !is_castable_list(desc, castable_formats[row], listed_count)) {
          return D3DFP_BAD_ROWS;
        }
      }
      // With no list there is no relaxed casting, whatever the adapter supports.
      device.relaxed_format_casting = listed_count != 0;
      const Answers answers = answers_for(desc, device);
      const auto bytes = static_cast<u64>(answers.allocation_bytes);
      const auto alignment = static_cast<u64>(answers.resolved_alignment);
      const i64 offset = heap.add(bytes, alignment);
      if (offset < 0) {
        return D3DFP_BAD_ROWS;
      }
      heap.is_exact = heap.is_exact && answers.allocation_is_exact;
      write(each == nullptr ? each : each + row, {static_cast<u64>(offset), alignment, bytes});
    }
    heap.pad_end();
    write(whole, {0, static_cast<u64>(heap.alignment), static_cast<u64>(heap.size)});
    write(is_exact, static_cast<u8>(heap.is_exact));
    return D3DFP_OK;
  });
}

d3dfp_status d3dfp_estimate_tiling(const d3dfp_descs* descs, const d3dfp_options* options,
                                   u32* tile_count, d3dfp_packed_mip_info* packed,
                                   d3dfp_tile_shape* shape, u32* tiling_count,
                                   u32 first_subresource, d3dfp_subresource_tiling* tilings) {
  u32 wanted = 0;
  if (tiling_count != nullptr) {
    std::memcpy(&wanted, tiling_count, sizeof wanted);
  }
  write(tile_count, {});
  write(packed, {});
  write(shape, {});
  write(tiling_count, {});
  return guarded([&](Checks& checks) -> d3dfp_status {
    const Desc desc = checks.desc_at(descs, 0);
    const Device device = Settings(checks, options).device.for_tilings();
    if (checks.failed()) {
      return checks.status();
    }
    const Answers all = answers_for(desc, device);
    const auto to_u32 = [](i64 value) { return static_cast<u32>(value); };
    if (!has_tiling(desc, {0, static_cast<i32>(all.tile_height)})) {
      return D3DFP_BAD_ROWS;
    }
    const std::optional<TilingTable> table =
        desc.is_buffer() ? std::nullopt : std::optional(TilingTable(Facts(desc), device));
    write(tile_count, to_u32(all.tile_count));
    write(shape, {to_u32(all.tile_width), to_u32(all.tile_height), to_u32(all.tile_depth)});
    const PackedTail tail = table ? table->tail(0) : PackedTail{};
    write(packed, {static_cast<u8>(all.standard_mips), static_cast<u8>(all.packed_mips), tail.tiles,
                   tail.start_tile});
    const i64 count = std::clamp<i64>(all.subresource_count - first_subresource, 0, wanted);
    write(tiling_count, to_u32(count));
    for (i64 at = 0, mips = all.resolved_mip_levels; at < count && tilings != nullptr; ++at) {
      const i64 index = first_subresource + at;
      d3dfp_subresource_tiling tiling{};
      store(tiling,
            table ? table->row(0, index / mips, index % mips) : TilingTable::of_buffer(desc.width));
      write(tilings + at, tiling);
    }
    return D3DFP_OK;
  });
}
