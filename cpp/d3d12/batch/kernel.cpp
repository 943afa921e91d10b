// Feeds a block of descriptors through the lanes. The build compiles this file for each target.
#include "d3d12/batch/kernel.hpp"

#include "common/prefetch.hpp"
#include "d3d12/analyze.hpp"
#include "d3d12/batch/result_stores.hpp"
#include "d3d12/batch/row_lists.hpp"

namespace d3dfp::inline D3DFP_TARGET {
namespace {

// The work that a `Row` needs, which is a constant unless the row is AnyFields.
template <class Row>
D3DFP_INLINE u32 work_for(const Results& results) {
  constexpr u32 row_work = RowLayout::of<Row>().needed_work;
  return std::is_same_v<Row, AnyFields> ? results.layout->needed_work : row_work;
}

// Counts among the first `lanes` lanes.
D3DFP_INLINE size_t count_true(Truth truth, size_t lanes) {
  size_t count = 0;
  if (any(truth)) {
    for (size_t lane = 0; lane < lane_count && lane < lanes; ++lane) {
      count += lane_of(truth, lane) ? 1 : 0;
    }
  }
  return count;
}

struct Job {
  const Desc* descs;
  size_t count;
  Device device;
  Results results;
  const u16* result_rows = nullptr;
  size_t done = 0, invalid = 0;
};

template <u32 Plain, class Row>
D3DFP_NOINLINE void analyze_list(Job& job, const RowList& list, const u16* result_rows) {
  const Job own = job;  // the compiler need not reload a local copy after each store
  const u32 needed_work = work_for<Row>(own.results);
  Answers answers{};
  for (size_t at = 0; at < list.count; at += lane_count) {
    prefetch(own.descs, own.count + own.done + at, lane_count);  // the next block's
    prefetch_results<Row>(own.results, own.done + at);
    Facts facts(Descs{own.descs, list.rows + at}, Plain);
    answer(facts, own.device, needed_work, answers);
    store_in_rows<Row>(answers, own.results, result_rows + at);
    job.invalid += count_true(!answers.valid, list.count - at);
  }
  job.done += list.count;
}

template <class Row>
size_t analyze_lists(Job job) {
  const auto analyze_one = [&job]<u32 Plain>(PlainDimension<Plain>, const RowList& list) {
    if (job.result_rows == nullptr) {
      analyze_list<Plain, Row>(job, list, list.rows);
    } else {
      analyze_list<Plain, Row>(job, list, list.looked_up_in(job.result_rows).rows);
    }
  };
  for_each_list(job.descs, job.count, analyze_one);
  return job.invalid;
}

size_t analyze_records(const Desc* descs, size_t count, const Device& device,
                       const Results& results, const u16* result_rows) {
  const Job job{descs, count, device, results, result_rows};
  if (has_rows_of<CopyableBytes>(results)) {
    return analyze_lists<CopyableBytes>(job);
  }
  if (has_rows_of<FootprintFields>(results)) {
    return analyze_lists<FootprintFields>(job);
  }
  return results.layout->is_summary ? analyze_lists<Summary>(job) : analyze_lists<AnyFields>(job);
}

size_t analyze_for_c(const Desc* descs, size_t count, const Device& device, d3dfp_summary* out) {
  static constexpr RowLayout layout = RowLayout::of<d3dfp_summary>();
  return analyze_lists<d3dfp_summary>(
      {descs, count, device, {&layout, reinterpret_cast<std::byte*>(out)}});
}

// Takes the rows in order, with no sorting. A lane whose row is not plain gets no slices, which
// makes it invalid.
//
// With `KnownOneFormat`, the compiler moves all the work on the format out of the loop.
template <class Row, bool KnownOneFormat = false>
D3DFP_NOINLINE size_t analyze_in_order(const NarrowColumns& columns, const Device device,
                                       const Results results, RowsLeft& left) {
  const u32 needed_work = work_for<Row>(results);
  const size_t in_whole_groups = columns.count / lane_count * lane_count;
  const bool has_one_format = KnownOneFormat || columns.has_one_format;
  const FormatLanes first_format =
      FormatLanes::of([&](size_t /*lane*/) D3DFP_INLINED { return columns.format[0]; });
  size_t invalid = 0, left_count = 0;
  Answers answers{};
  for (size_t at = 0; at < in_whole_groups; at += lane_count) {
    prefetch_results<Row>(results, at);
    for (size_t column = 0; column < columns.upcoming_count; ++column) {
      const auto [first, cell_bytes] = columns.upcoming[column];
      prefetch(first, at * cell_bytes, lane_count * sizeof(u64));
    }
    const auto format_in = [&](size_t lane) D3DFP_INLINED { return columns.format[at + lane]; };
    const FormatLanes format = has_one_format ? first_format : FormatLanes::of(format_in);
    const Word width = load_lanes(columns.width + at);
    const Word height = load_lanes(columns.height + at);
    const Word slices = load_lanes(columns.depth_or_array_size + at);
    const Word mips = load_lanes(columns.mip_levels + at);
    const Word too_large = (width | height | slices | mips) >> 15;
    const Truth is_plain_2d = ((too_large | load_lanes(columns.differences + at)) == 0) &
                              format.has_trait(trait::ordinary);
    if (any(!is_plain_2d)) {
      for_each_index<lane_count>([&](size_t lane) D3DFP_INLINED {
        left.rows[left_count] = static_cast<u16>(at + lane);
        left_count += lane_of(is_plain_2d, lane) ? 0 : 1;
      });
      if (!any(is_plain_2d)) {
        continue;
      }
    }
    constexpr int fits = 32767;  // formulas expect no negative lane, even in an invalid row
    Facts facts({width & fits, height & fits, zero_unless(is_plain_2d, slices), mips & fits},
                format);
    answer(facts, device, needed_work, answers);
    store_in_order<Row>(answers, results.from(at));
    invalid += count_true(is_plain_2d & !answers.valid, lane_count);
  }
  for (size_t row = in_whole_groups; row < columns.count; ++row) {
    left.rows[left_count++] = static_cast<u16>(row);
  }
  left.count = left_count;
  return invalid;
}

size_t analyze_columns(const NarrowColumns& columns, const Device& device, const Results& results,
                       RowsLeft& left) {
  if (has_rows_of<CopyableBytes>(results)) {
    return columns.has_one_format
               ? analyze_in_order<CopyableBytes, true>(columns, device, results, left)
               : analyze_in_order<CopyableBytes>(columns, device, results, left);
  }
  if (results.layout->is_summary) {
    return analyze_in_order<Summary>(columns, device, results, left);
  }
  return analyze_in_order<AnyFields>(columns, device, results, left);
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
const Kernel kernel{analyze_records, analyze_columns, analyze_for_c, find_broken_rules, drop_mips};

}  // namespace d3dfp::inline D3DFP_TARGET
