// The Direct3D 12 half of d3dfootprint.h.
#include "c_api/boundary.hpp"
#include "c_api/single.hpp"
#include "d3d12/batch/flat.hpp"
#include "d3d12/batch/ragged.hpp"
#include "d3d12/explain.hpp"
#include "d3d12/pack.hpp"

using namespace d3dfp;
using namespace d3dfp::c_api;

namespace {

constexpr d3dfp_range everything{0, all_subresources, 0};

void require_input(const void* input, size_t size, u64 right_size, size_t* needed) {
  require(input != nullptr);
  if (size != right_size) {
    report_size(needed, right_size);
    throw Failure(D3DFP_WRONG_LENGTH);
  }
}

// Writes sentence_for(desc, device) for a valid descriptor, and the findings for an invalid one.
template <class SentenceFor>
d3dfp_status explain_valid(const d3dfp_descs* descs, size_t row, const d3dfp_options* options,
                           char* text, size_t capacity, size_t* needed, SentenceFor sentence_for) {
  return guarded([&] {
    const Desc desc = desc_at(descs, row);
    const Device device = to_device(options);
    const bool is_good = is_valid(desc, device);
    write_text(is_good ? sentence_for(desc, device) : as_lines(explain(desc, device, {})), text,
               capacity, needed);
    return status_of(is_good ? 0 : 1);
  });
}

std::string only_sentence(const std::vector<std::string>& sentences) {
  return sentences.empty() ? "" : sentences.front();
}

Footprints footprints_of(const d3dfp_descs* descs, size_t row, const d3dfp_options* options,
                         size_t* needed) {
  report_size(needed, 0);
  const Desc desc = desc_at(descs, row);
  require(explain_no_footprints(desc, to_device(options)).empty(), D3DFP_BAD_ROWS);
  return Footprints(desc, to_pitch(options));
}

}  // namespace

const char* d3dfp_version() { return D3DFP_VERSION; }

const char* d3dfp_status_name(d3dfp_status status) {
  constexpr const char* names[] = {"D3DFP_OK",
                                   "D3DFP_BAD_ROWS",
                                   "D3DFP_TOO_SMALL",
                                   "D3DFP_INVALID_ARGUMENT",
                                   "D3DFP_UNKNOWN_TARGET",
                                   "D3DFP_OUT_OF_MEMORY",
                                   "D3DFP_INTERNAL_ERROR",
                                   "D3DFP_WRONG_LENGTH",
                                   "D3DFP_UNREADABLE",
                                   "D3DFP_NOT_UPLOADABLE"};
  return static_cast<size_t>(status) < std::size(names) ? names[status] : nullptr;
}

const char* d3dfp_format_name(u32 format) { return format_of(format).name; }

const char* d3dfp_rule_name(u32 rule) { return rule_id(rule); }

const char* d3dfp_target_name(u32 index) {
  return index < available_targets().size() ? available_targets()[index].name : nullptr;
}

d3dfp_status d3dfp_device_init(d3dfp_device* device, size_t struct_size, u32 level) {
  return guarded([&] {
    require(device != nullptr && struct_size >= offsetof(d3dfp_device, tiled_tier));
    d3dfp_device guaranteed = guaranteed_device(level);
    guaranteed.struct_size = static_cast<u32>(struct_size);
    std::memset(device, 0, struct_size);
    std::memcpy(device, &guaranteed, std::min(struct_size, sizeof guaranteed));
    return D3DFP_OK;
  });
}

d3dfp_status d3dfp_analyze(const d3dfp_descs* descs, const d3dfp_options* options,
                           d3dfp_summary* summaries) {
  return guarded([&] {
    const Batch batch = to_batch(descs, options);
    require(summaries != nullptr || batch.size() == 0);
    return status_of(batch.sum_over_blocks([&](const Block& block) {
      return batch.target.kernel->analyze_for_c(block.descs, block.count, batch.device,
                                                summaries + block.first_row);
    }));
  });
}

d3dfp_status d3dfp_allocation_info(const d3dfp_descs* descs, const d3dfp_options* options,
                                   i64* offsets, u8* valid, d3dfp_allocation* allocation) {
  return guarded([&] {
    const Batch batch = to_batch(descs, options);
    require(allocation != nullptr);
    const Placed placed = place_in_heap(batch, twin<i64>(offsets, batch.size()),
                                        Optional<bool>(valid, batch.size()).get());
    *allocation = {placed.size, placed.alignment, static_cast<u8>(placed.is_exact)};
    return status_of(placed.bad_rows);
  });
}

d3dfp_status d3dfp_drop_mips(const d3dfp_descs* descs, u32 count, u32 max_size,
                             const d3dfp_options* options, d3dfp_desc* dropped, u8* valid) {
  return guarded([&] {
    const Batch batch = to_batch(descs, options);
    const MipDrop drop{count, max_size == 0 ? std::numeric_limits<i64>::max() : max_size};
    return status_of(drop_mips(batch, {{&drop, 0}}, twin<Desc>(dropped, batch.size()),
                               Optional<bool>(valid, batch.size()).get()));
  });
}

d3dfp_status d3dfp_tier1_heap_flags(const d3dfp_descs* descs, const d3dfp_options* options,
                                    u32* heap_flags) {
  return guarded([&] {
    const Batch batch = to_batch(descs, options);
    return status_of(tier1_heap_flags(batch, twin<u32>(heap_flags, batch.size())));
  });
}

d3dfp_status d3dfp_validate(const d3dfp_descs* descs, const d3dfp_placement* placement,
                            const d3dfp_options* options, d3dfp_finding* findings, size_t capacity,
                            size_t* needed) {
  return guarded([&] {
    const Placement where = to_placement(placement);
    Findings found;
    validate(to_batch(descs, options), {{&where, 0}}, found);
    return write_findings(found, findings, capacity, needed);
  });
}

d3dfp_status d3dfp_explain(const d3dfp_descs* descs, size_t row, const d3dfp_placement* placement,
                           const d3dfp_options* options, char* text, size_t capacity,
                           size_t* needed) {
  return guarded([&] {
    return write_text(
        as_lines(explain(desc_at(descs, row), to_device(options), to_placement(placement))), text,
        capacity, needed);
  });
}

d3dfp_status d3dfp_explain_alignment(const d3dfp_descs* descs, size_t row,
                                     const d3dfp_options* options, char* text, size_t capacity,
                                     size_t* needed) {
  return explain_valid(descs, row, options, text, capacity, needed, explain_alignment);
}

d3dfp_status d3dfp_explain_no_footprint(const d3dfp_descs* descs, size_t row,
                                        const d3dfp_options* options, char* text, size_t capacity,
                                        size_t* needed) {
  return explain_valid(descs, row, options, text, capacity, needed,
                       [](const Desc& desc, const Device& device) {
                         return only_sentence(explain_no_footprints(desc, device));
                       });
}

d3dfp_status d3dfp_explain_no_tiling(const d3dfp_descs* descs, size_t row,
                                     const d3dfp_options* options, char* text, size_t capacity,
                                     size_t* needed) {
  return guarded([&] {
    const Desc desc = desc_at(descs, row);
    const Device device = to_device(options);
    const bool is_good = is_valid(desc, device.for_tilings());
    std::string written;
    for (const std::string& reason : explain_no_tiling(desc, device)) {
      written += is_good ? reason : reason + '\n';
    }
    write_text(written, text, capacity, needed);
    return status_of(is_good ? 0 : 1);
  });
}

d3dfp_status d3dfp_mip_chains(const d3dfp_descs* descs, const d3dfp_options* options, i64* starts,
                              u8* valid, d3dfp_mip* rows, size_t capacity) {
  return guarded([&] {
    const Batch batch = to_batch(descs, options);
    return plan_and_fill(
        batch, starts, valid, rows, capacity,
        [&](Plan plan) { return plan_mip_chains(batch, plan); },
        [&] { fill_mip_chains(batch, starts, rows); });
  });
}

d3dfp_status d3dfp_tilings(const d3dfp_descs* descs, const d3dfp_options* options, i64* starts,
                           u8* valid, d3dfp_tiling* rows, size_t capacity) {
  return d3dfp_tilings_and_tails(descs, options, starts, valid, rows, capacity, nullptr, nullptr);
}

d3dfp_status d3dfp_tilings_and_tails(const d3dfp_descs* descs, const d3dfp_options* options,
                                     i64* starts, u8* valid, d3dfp_tiling* rows, size_t capacity,
                                     i64* tail_tiles, i64* tail_start_tiles) {
  return guarded([&] {
    const Batch batch = to_batch(descs, options);
    require((tail_tiles == nullptr) == (tail_start_tiles == nullptr));
    return plan_and_fill(
        batch, starts, valid, rows, capacity, [&](Plan plan) { return plan_tilings(batch, plan); },
        [&] { fill_tilings(batch, starts, rows, {tail_tiles, tail_start_tiles}); },
        [&] {
          if (tail_tiles != nullptr) {
            fill_tilings(batch, starts, PartialRows{}, {tail_tiles, tail_start_tiles});
          }
        });
  });
}

d3dfp_status d3dfp_copyable_footprints(const d3dfp_descs* descs, const d3dfp_range* ranges,
                                       size_t range_count, const d3dfp_options* options,
                                       i64* starts, u8* valid, d3dfp_footprint* rows,
                                       size_t capacity, i64* total_bytes) {
  return guarded([&] {
    require(descs != nullptr);
    require(range_count == 0 ||
            (ranges != nullptr && (range_count == 1 || range_count == descs->count)));
    if (descs->count == 1 && (options == nullptr || read_struct(options).target == nullptr)) {
      return footprints_of_one(descs, options, range_count == 0 ? everything : *ranges, starts,
                               valid, rows, capacity, total_bytes);
    }
    const Batch batch = to_batch(descs, options);
    const Arguments<SubresourceRange> asked{
        {range_count == 0 ? &everything : ranges, range_count > 1 ? 1U : 0U}};
    return plan_and_fill(
        batch, starts, valid, rows, capacity,
        [&](Plan plan) { return plan_footprints(batch, asked, plan); },
        [&] {
          fill_footprints(batch, asked, starts, rows,
                          Optional<i64>(total_bytes, batch.size()).get());
        },
        [&] {
          if (total_bytes != nullptr) {
            fill_footprints(batch, asked, starts, PartialRows{}, total_bytes);
          }
        });
  });
}

d3dfp_status d3dfp_staging_layout(const d3dfp_descs* descs, const d3dfp_options* options,
                                  i64* starts, u8* valid, d3dfp_footprint* rows, size_t capacity,
                                  i64* total_bytes, i64* size) {
  return guarded([&] {
    const Batch batch = to_batch(descs, options);
    require(size != nullptr);
    const auto offsets = uninitialized<i64>(batch.size());
    const auto plan_rows = [&](Plan plan) {
      const Placed staging = plan_staging(batch, plan, offsets.get());
      *size = staging.size;
      return staging.bad_rows;
    };
    return plan_and_fill(
        batch, starts, valid, rows, capacity, plan_rows,
        [&] {
          fill_staging(batch, offsets.get(), starts, rows,
                       Optional<i64>(total_bytes, batch.size()).get());
        },
        [&] {
          if (total_bytes != nullptr) {
            fill_staging(batch, offsets.get(), starts, PartialRows{}, total_bytes);
          }
        });
  });
}

d3dfp_status d3dfp_pack(const d3dfp_descs* descs, size_t row, const d3dfp_options* options,
                        const void* data, size_t data_size, void* staging, size_t capacity,
                        size_t* needed) {
  return guarded([&] {
    const Footprints layout = footprints_of(descs, row, options, needed);
    if (has_room(staging, capacity, static_cast<u64>(layout.total_bytes), needed)) {
      require_input(data, data_size, static_cast<u64>(layout.unpadded_bytes), needed);
      pack(layout, static_cast<const u8*>(data), static_cast<u8*>(staging));
    }
    return D3DFP_OK;
  });
}

d3dfp_status d3dfp_unpack(const d3dfp_descs* descs, size_t row, const d3dfp_options* options,
                          const void* staging, size_t staging_size, void* data, size_t capacity,
                          size_t* needed) {
  return guarded([&] {
    const Footprints layout = footprints_of(descs, row, options, needed);
    if (has_room(data, capacity, static_cast<u64>(layout.unpadded_bytes), needed)) {
      require_input(staging, staging_size, static_cast<u64>(layout.total_bytes), needed);
      unpack(layout, static_cast<const u8*>(staging), static_cast<u8*>(data));
    }
    return D3DFP_OK;
  });
}
