// The Direct3D 12 half of d3dfootprint.h.
#include "c_api/boundary.hpp"
#include "c_api/single.hpp"
#include "d3d12/batch/flat.hpp"
#include "d3d12/batch/ragged.hpp"
#include "d3d12/explain.hpp"

using namespace d3dfp;
using namespace d3dfp::c_api;

namespace {

constexpr d3dfp_range whole_range{0, all_subresources, 0};

// Writes sentence_for(desc, device) for a valid descriptor, and the findings for an invalid one.
template <class SentenceFor>
d3dfp_status explain_valid(const d3dfp_descs* descs, size_t row, const d3dfp_options* options,
                           char* text, size_t capacity, size_t* needed, SentenceFor sentence_for) {
  return guarded([&](Checks& checks) {
    const Desc desc = checks.desc_at(descs, row);
    const Device device = checks.device(options);
    const bool is_good = is_valid(desc, device);
    write_text(checks, is_good ? sentence_for(desc, device) : as_lines(explain(desc, device, {})),
               text, capacity, needed);
    checks.require(is_good, D3DFP_BAD_ROWS);
    return checks.status();
  });
}

std::string only_sentence(const std::vector<std::string>& sentences) {
  return sentences.empty() ? "" : sentences.front();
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

const char* d3dfp_rule_name(u32 rule) { return rule_id(rule); }

const char* d3dfp_target_name(u32 index) {
  return index < available_targets().size() ? available_targets()[index].name : nullptr;
}

d3dfp_status d3dfp_device_init(d3dfp_device* device, size_t struct_size, u32 level) {
  return guarded([&](Checks& checks) {
    if (!checks.require(device != nullptr && struct_size >= offsetof(d3dfp_device, tiled_tier))) {
      return checks.status();
    }
    d3dfp_device guaranteed = checks.guaranteed_device(level);
    if (checks.failed()) {
      return checks.status();
    }
    guaranteed.struct_size = static_cast<u32>(struct_size);
    std::memset(device, 0, struct_size);
    std::memcpy(device, &guaranteed, std::min(struct_size, sizeof guaranteed));
    return checks.status();
  });
}

d3dfp_status d3dfp_analyze(const d3dfp_descs* descs, const d3dfp_options* options,
                           d3dfp_summary* summaries) {
  return guarded([&](Checks& checks) {
    const Batch batch = checks.batch(descs, options);
    checks.require_array(summaries, batch.size());
    if (checks.failed()) {
      return checks.status();
    }
    return status_of(batch.sum_over_blocks([&](const Block& block) {
      return batch.target.kernel->analyze_for_c(block.descs, block.count, batch.device,
                                                summaries + block.first_row);
    }));
  });
}

d3dfp_status d3dfp_allocation_info(const d3dfp_descs* descs, const d3dfp_options* options,
                                   i64* offsets, u8* valid, d3dfp_allocation* allocation) {
  return guarded([&](Checks& checks) {
    const Batch batch = checks.batch(descs, options);
    checks.require(allocation != nullptr);
    checks.require_array(offsets, batch.size());
    if (checks.failed()) {
      return checks.status();
    }
    const Placed placed = place_in_heap(batch, offsets, Optional<bool>(valid, batch.size()).get());
    *allocation = {placed.size, placed.alignment, static_cast<u8>(placed.is_exact)};
    return status_of(placed.bad_rows);
  });
}

d3dfp_status d3dfp_drop_mips(const d3dfp_descs* descs, u32 count, u32 max_size,
                             const d3dfp_options* options, d3dfp_desc* dropped, u8* valid) {
  return guarded([&](Checks& checks) {
    const Batch batch = checks.batch(descs, options);
    checks.require_array(dropped, batch.size());
    if (checks.failed()) {
      return checks.status();
    }
    const MipDrop drop{count, max_size == 0 ? std::numeric_limits<i64>::max() : max_size};
    return status_of(drop_mips(batch, {{&drop, 0}}, twin<Desc>(dropped),
                               Optional<bool>(valid, batch.size()).get()));
  });
}

d3dfp_status d3dfp_tier1_heap_flags(const d3dfp_descs* descs, const d3dfp_options* options,
                                    u32* heap_flags) {
  return guarded([&](Checks& checks) {
    const Batch batch = checks.batch(descs, options);
    checks.require_array(heap_flags, batch.size());
    if (checks.failed()) {
      return checks.status();
    }
    return status_of(tier1_heap_flags(batch, heap_flags));
  });
}

d3dfp_status d3dfp_validate(const d3dfp_descs* descs, const d3dfp_placement* placement,
                            const d3dfp_options* options, d3dfp_finding* findings, size_t capacity,
                            size_t* needed) {
  return guarded([&](Checks& checks) {
    const Placement where = checks.placement(placement);
    const Batch batch = checks.batch(descs, options);
    if (checks.failed()) {
      return checks.status();
    }
    Findings found;
    validate(batch, {{&where, 0}}, found);
    return write_findings(checks, found, findings, capacity, needed);
  });
}

d3dfp_status d3dfp_explain(const d3dfp_descs* descs, size_t row, const d3dfp_placement* placement,
                           const d3dfp_options* options, char* text, size_t capacity,
                           size_t* needed) {
  return guarded([&](Checks& checks) {
    const Desc desc = checks.desc_at(descs, row);
    const Device device = checks.device(options);
    const Placement where = checks.placement(placement);
    return write_text(checks, as_lines(explain(desc, device, where)), text, capacity, needed);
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
  return guarded([&](Checks& checks) {
    const Desc desc = checks.desc_at(descs, row);
    const Device device = checks.device(options);
    const bool is_good = is_valid(desc, device.for_tilings());
    std::string written;
    for (const std::string& reason : explain_no_tiling(desc, device)) {
      written += is_good ? reason : reason + '\n';
    }
    write_text(checks, written, text, capacity, needed);
    checks.require(is_good, D3DFP_BAD_ROWS);
    return checks.status();
  });
}

d3dfp_status d3dfp_mip_chains(const d3dfp_descs* descs, const d3dfp_options* options, i64* starts,
                              u8* valid, d3dfp_mip* rows, size_t capacity) {
  return guarded([&](Checks& checks) {
    const Batch batch = checks.batch(descs, options);
    return plan_and_fill(
        checks, batch, starts, valid, rows, capacity,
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
  return guarded([&](Checks& checks) {
    const Batch batch = checks.batch(descs, options);
    checks.require((tail_tiles == nullptr) == (tail_start_tiles == nullptr));
    return plan_and_fill(
        checks, batch, starts, valid, rows, capacity,
        [&](Plan plan) { return plan_tilings(batch, plan); },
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
  return guarded([&](Checks& checks) {
    if (!checks.require(descs != nullptr) || !checks.require_array(ranges, range_count) ||
        !checks.require(range_count <= 1 || range_count == descs->count)) {
      return checks.status();
    }
    if (descs->count == 1 &&
        (options == nullptr || checks.read_struct(options).target == nullptr)) {
      return footprints_of_one(checks, descs, options, range_count == 0 ? whole_range : *ranges,
                               starts, valid, rows, capacity, total_bytes);
    }
    const Batch batch = checks.batch(descs, options);
    const Arguments<SubresourceRange> asked{
        {range_count == 0 ? &whole_range : ranges, range_count > 1 ? 1U : 0U}};
    return plan_and_fill(
        checks, batch, starts, valid, rows, capacity,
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
  return guarded([&](Checks& checks) {
    const Batch batch = checks.batch(descs, options);
    checks.require(size != nullptr);
    const auto offsets = uninitialized<i64>(batch.size());
    const auto plan_rows = [&](Plan plan) {
      const Placed staging = plan_staging(batch, plan, offsets.get());
      *size = staging.size;
      return staging.bad_rows;
    };
    return plan_and_fill(
        checks, batch, starts, valid, rows, capacity, plan_rows,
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
