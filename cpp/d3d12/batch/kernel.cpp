// Feeds a block of descriptors through the lanes. The build compiles this file for each target.
#include "d3d12/batch/kernel.hpp"

#include "common/prefetch.hpp"
#include "d3d12/analyze.hpp"
#include "d3d12/batch/row_lists.hpp"

namespace d3dfp::inline D3DFP_TARGET {
namespace {

// Writes one field of each lane's row.
using FieldStore = void (*)(const Answers& answers, std::byte* const* rows, size_t offset_bytes);

template <auto Field, class Stored>
void store_field(const Answers& answers, std::byte* const* rows, size_t offset_bytes) {
  for_each_index<lane_count>([&](size_t lane) D3DFP_INLINED {
    const auto value = static_cast<Stored>(stored_lane(answers.*Field, lane));
    std::memcpy(rows[lane] + offset_bytes, &value, sizeof value);
  });
}

// By field, and by the logarithm of the bytes that the row has for it.
constexpr FieldStore field_stores[][4] = {
#define D3DFP_STORES(Type, Lanes, name, needs)                        \
  {store_field<&Answers::name, u8>, store_field<&Answers::name, u16>, \
   store_field<&Answers::name, u32>, store_field<&Answers::name, u64>},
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
    field_stores[static_cast<size_t>(field)][size_bytes == 8 ? 3 : size_bytes / 2](answers, starts,
                                                                                   offset_bytes);
  }
}

// Whole rows are put together in the lanes, and written 16 bytes at a time.
D3DFP_INLINE void store_summaries(const Answers& answers, const u16* rows, std::byte* out) {
  Record<sizeof(Summary)> record;
#define D3DFP_PUT(Type, Lanes, name, needs) \
  record.put_##Lanes(offsetof(Summary, name), answers.name);
  D3DFP_SUMMARY_FIELDS(D3DFP_PUT)
#undef D3DFP_PUT
  record.store([&](size_t lane) D3DFP_INLINED { return out + (rows[lane] * sizeof(Summary)); });
}

struct Job {
  const Desc* descs;
  size_t count;
  Device device;
  const RowLayout& layout;
  std::byte* out;
  size_t done = 0, invalid = 0;
};

// `PlainDimension` is UNKNOWN for rows that are not plain.
template <u32 PlainDimension, bool IsSummary>
D3DFP_NOINLINE void analyze_list(Job& job, RowList& list) {
  if (list.count == 0) {
    return;
  }
  const Job own = job;  // a copy, which no store can change
  const u32 needed_work = IsSummary ? work::all : own.layout.needed_work;
  const size_t row_bytes = IsSummary ? sizeof(Summary) : own.layout.row_bytes;
  list.fill_last_group();
  Answers answers{};
  for (size_t at = 0; at < list.count; at += lane_count) {
    const u16* const rows = list.rows + at;
    // The next block's descriptors, and the results a little way ahead.
    prefetch(own.descs, own.count + own.done + at, lane_count);
    prefetch(own.out, (own.done + at + 96) * row_bytes, lane_count * row_bytes);
    Facts facts(Descs{own.descs, rows}, PlainDimension);
    answer(facts, own.device, needed_work, answers);
    if constexpr (IsSummary) {
      store_summaries(answers, rows, own.out);
    } else {
      store_fields(answers, own.layout, rows, own.out);
    }
    if (any(!answers.valid)) {
      for (size_t lane = 0; lane < lane_count && at + lane < list.count; ++lane) {
        job.invalid += lane_of(answers.valid, lane) ? 0 : 1;
      }
    }
  }
  job.done += list.count;
}

template <bool IsSummary>
void analyze_lists(Job& job) {
  SortedRows sorted(job.descs, job.count);
  analyze_list<dimension::texture2d, IsSummary>(job, sorted.plain_2d);
  analyze_list<dimension::texture3d, IsSummary>(job, sorted.plain_volumes);
  analyze_list<dimension::unknown, IsSummary>(job, sorted.others);
  analyze_list<dimension::unknown, IsSummary>(job, sorted.buffers);
}

size_t analyze(const Desc* descs, size_t count, const Device& device, const RowLayout& layout,
               void* out) {
  Job job{descs, count, device, layout, static_cast<std::byte*>(out)};
  layout.is_summary ? analyze_lists<true>(job) : analyze_lists<false>(job);
  return job.invalid;
}

size_t screen(const Desc* descs, size_t count, const Device& given, PerRow<Placement> placements,
              u16* out) {
  const Device device = given;
  const bool has_placements = placements.step != 0 || placements[0].is_given();
  Placements where = Placements::of([&](size_t /*lane*/) D3DFP_INLINED { return placements[0]; });
  size_t found = 0;
  for (size_t first = 0; first < count; first += lane_count) {
    const size_t used = count - first < lane_count ? count - first : lane_count;
    u16 rows[lane_count];
    for (size_t lane = 0; lane < lane_count; ++lane) {
      rows[lane] = static_cast<u16>(first + (lane < used ? lane : 0));
    }
    prefetch(descs, first + 64, lane_count);
    if (placements.step != 0) {
      where = Placements::of([&](size_t lane) D3DFP_INLINED { return placements[rows[lane]]; });
    }
    const Verdict verdict =
        judge(Facts(Descs{descs, rows}), device, has_placements ? &where : nullptr);
    if (const Truth has_finding = verdict.has_error | verdict.has_warning; any(has_finding)) {
      for (size_t lane = 0; lane < used; ++lane) {
        out[found] = rows[lane];
        found += lane_of(has_finding, lane) ? 1 : 0;
      }
    }
  }
  return found;
}

}  // namespace

extern const Kernel kernel;
const Kernel kernel{analyze, screen};

}  // namespace d3dfp::inline D3DFP_TARGET
