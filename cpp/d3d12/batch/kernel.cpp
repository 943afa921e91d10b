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

// Indexed by the field, and then by log2 of its size in the caller's row.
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

// Stands for a row that has only the fields of the job's layout.
struct AnyFields {};

struct Job {
  const Desc* descs;
  size_t count;
  Device device;
  const RowLayout& layout;
  std::byte* out;
  size_t done = 0, invalid = 0;
};

template <u32 Plain, class Row>
D3DFP_NOINLINE void analyze_list(Job& job, const RowList& list) {
  constexpr bool is_whole = !std::is_same_v<Row, AnyFields>;
  constexpr u32 row_work = RowLayout::of<Row>().needed_work;
  const Job own = job;  // the compiler need not reload a local copy after each store
  const u32 needed_work = is_whole ? row_work : own.layout.needed_work;
  const size_t row_bytes = is_whole ? sizeof(Row) : own.layout.row_bytes;
  Answers answers{};
  for (size_t at = 0; at < list.count; at += lane_count) {
    const u16* const rows = list.rows + at;
    // The next block's descriptors, and the results a little way ahead.
    prefetch(own.descs, own.count + own.done + at, lane_count);
    prefetch(own.out, (own.done + at + 96) * row_bytes, lane_count * row_bytes);
    Facts facts(Descs{own.descs, rows}, Plain);
    answer(facts, own.device, needed_work, answers);
    if constexpr (is_whole) {
      store_summaries<Row>(answers, rows, own.out);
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

template <class Row>
size_t analyze_lists(Job job) {
  for_each_list(job.descs, job.count,
                [&job]<u32 Plain>(PlainDimension<Plain>, const RowList& list) {
                  analyze_list<Plain, Row>(job, list);
                });
  return job.invalid;
}

size_t analyze(const Desc* descs, size_t count, const Device& device, const RowLayout& layout,
               void* out) {
  const Job job{descs, count, device, layout, static_cast<std::byte*>(out)};
  if (layout.is<CopyableBytes>()) {
    return analyze_lists<CopyableBytes>(job);
  }
  if (layout.is<FootprintFields>()) {
    return analyze_lists<FootprintFields>(job);
  }
  return layout.is_summary ? analyze_lists<Summary>(job) : analyze_lists<AnyFields>(job);
}

size_t analyze_for_c(const Desc* descs, size_t count, const Device& device, d3dfp_summary* out) {
  static constexpr RowLayout layout = RowLayout::of<d3dfp_summary>();
  return analyze_lists<d3dfp_summary>(
      {descs, count, device, layout, reinterpret_cast<std::byte*>(out)});
}

// A visitor of the rule table that builds each lane's RuleSet.
struct BrokenRules {
  Record<sizeof(RuleSet)> bits;

  D3DFP_INLINE static bool may_apply(Truth condition) { return any(condition); }

  D3DFP_INLINE void operator()(u16 number, const char* /*id*/, Level /*level*/, Truth is_broken,
                               const char* /*message*/) {
    bits.put_Word(size_t{number} / 16 * 2, zero_unless(is_broken, Word(i64{1} << (number % 16))));
  }
};

void find_broken_rules(const Desc* descs, size_t count, const Device& given,
                       PerRow<Placement> placements, RuleSet* out) {
  size_t done = 0;
  for_each_list(descs, count, [&]<u32 Plain>(PlainDimension<Plain>, const RowList& list) {
    const Device device = given;
    const bool has_placements = placements.step != 0 || placements[0].is_given();
    Placements where = Placements::of([&](size_t /*lane*/) D3DFP_INLINED { return placements[0]; });
    for (size_t at = 0; at < list.count; at += lane_count) {
      const u16* const rows = list.rows + at;
      prefetch(descs, count + done + at, lane_count);  // the next block's
      if (placements.step != 0) {
        where = Placements::of([&](size_t lane) D3DFP_INLINED { return placements[rows[lane]]; });
      }
      const Facts facts(Descs{descs, rows}, Plain);
      BrokenRules broken;
      RuleTable<BrokenRules>{facts, device, broken}.visit(has_placements ? &where : nullptr);
      broken.bits.store([=](size_t lane) D3DFP_INLINED { return out + rows[lane]; });
    }
    done += list.count;
  });
}

// The sizes that are left after dropping mips.
struct KeptSizes {
  Word width, height, depth_or_array_size, mip_levels;
  Truth was_valid;
};

// Takes one mip at a time from each lane that should lose another, as long as it stays valid.
D3DFP_INLINE KeptSizes drop_from_lanes(Facts r, const Device& device, Word count, Word max_side) {
  KeptSizes kept{r.width, r.height, r.depth_or_array_size, r.mip_levels,
                 !judge(r, device).has_error};
  Truth is_shrinking = kept.was_valid;
  for (;; count += -1) {
    const Truth is_too_large = max(max(r.width, r.height), r.depth) > max_side;
    is_shrinking = is_shrinking & (r.mips > 1) & ((count > 0) | is_too_large);
    if (!any(is_shrinking)) {
      return kept;
    }
    remove_top_mip(r);
    is_shrinking = is_shrinking & !judge(r, device).has_error;
    kept = {select(is_shrinking, r.width, kept.width), select(is_shrinking, r.height, kept.height),
            select(is_shrinking, r.depth_or_array_size, kept.depth_or_array_size),
            select(is_shrinking, r.mip_levels, kept.mip_levels), kept.was_valid};
  }
}

void drop_mips(Desc* descs, size_t count, const Device& given, PerRow<MipDrop> drops, bool* valid) {
  for_each_list(descs, count, [=]<u32 Plain>(PlainDimension<Plain>, const RowList& list) {
    const Device device = given;
    Word mips_to_drop = 0, max_side = 0;
    for (size_t at = 0; at < list.count; at += lane_count) {
      const u16* const rows = list.rows + at;
      const auto asked = [=](i64 MipDrop::* member) D3DFP_INLINED {
        return collect<Word>([=](size_t lane) D3DFP_INLINED {
          const i64 value = drops[rows[lane]].*member;
          return value < 32767 ? value : 32767;  // no texture has more mips, or a longer side
        });
      };
      if (at == 0 || drops.step != 0) {
        mips_to_drop = asked(&MipDrop::count);
        max_side = asked(&MipDrop::max_size);
      }
      const Facts facts(Descs{descs, rows}, Plain);
      const KeptSizes kept = drop_from_lanes(facts, device, mips_to_drop, max_side);
      const bool are_textures = !any(facts.is_buffer());  // a buffer's width may not fit a lane
      for_each_index<lane_count>([&](size_t lane) D3DFP_INLINED {
        valid[rows[lane]] = stored_lane(kept.was_valid, lane) != 0;
        if (Desc& desc = descs[rows[lane]]; are_textures) {
          desc.width = static_cast<u64>(stored_lane(kept.width, lane));
          desc.height = static_cast<u32>(stored_lane(kept.height, lane));
          desc.depth_or_array_size = static_cast<u16>(stored_lane(kept.depth_or_array_size, lane));
          desc.mip_levels = static_cast<u16>(stored_lane(kept.mip_levels, lane));
        }
      });
    }
  });
}

}  // namespace

extern const Kernel kernel;
const Kernel kernel{analyze, analyze_for_c, find_broken_rules, drop_mips};

}  // namespace d3dfp::inline D3DFP_TARGET
