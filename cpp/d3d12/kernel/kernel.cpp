// Sorts a block of descriptors between the lanes and the plain rules. The build compiles this file
// once for each target, with D3DFP_TARGET set to its name.
#include "d3d12/kernel/kernel.hpp"

#include "d3d12/kernel/lane_sums.hpp"
#include "d3d12/kernel/prefetch.hpp"

// Everything is inlined into the entry points, so that this file defines no shared inline function
// that the linker could pick for a processor without the target's instructions.
#ifdef _MSC_VER
#define D3DFP_FLATTEN [[msvc::flatten]]
#else
#define D3DFP_FLATTEN [[gnu::flatten]]
#endif

namespace d3dfp {
namespace {

using FlatLanes = lanes::Lanes<dimension::texture2d, 128>;
using VolumeLanes = lanes::Lanes<dimension::texture3d, 16>;

// Built from constants, so that the compiler reduces the plain rules to those of a buffer.
D3DFP_INLINE constexpr Desc common_buffer(const Desc& desc) {
  Desc buffer{};
  buffer.dimension = dimension::buffer;
  buffer.width = desc.width;
  buffer.height = buffer.depth_or_array_size = buffer.mip_levels = 1;
  buffer.sample_count = 1;
  buffer.layout = layout::row_major;
  buffer.flags = desc.flags & flag::unordered_access;
  return buffer;
}

D3DFP_INLINE bool is_common_buffer(const Desc& desc) {
  constexpr lanes::Pattern common(common_buffer({}), [] {
    Desc free_bits{};
    free_bits.alignment = default_alignment;
    free_bits.width = ~u64{0};
    free_bits.flags = flag::unordered_access;
    return free_bits;
  }());
  return common.matches(desc);
}

// The two jobs of a kernel. `many` writes a group of lanes and `one` a descriptor.
struct Analysis {
  using Result = Summary;
  static constexpr bool warns = false;

  D3DFP_INLINE static void prefetch_while_loading(const Desc* /*desc*/, const Summary* out) {
    prefetch(out, 0);
  }
  D3DFP_INLINE static bool is_valid(const Summary& summary) { return summary.valid; }
  D3DFP_INLINE static Summary one(const Desc& desc, const Device& device) {
    return summarize(desc, device);
  }

  template <class Lanes, class RowOfLane>
  D3DFP_INLINE static void many(const Lanes& group, size_t count, const Device& device,
                                const Desc* descs, Summary* out, RowOfLane row_of) {
    const lanes::Sums sums(group, device);
    for (size_t lane = 0; lane < count; ++lane) {
      const size_t row = row_of(lane);
      prefetch(descs + row, Lanes::count);
      sums.store(lane, descs[row].format, out[row]);
    }
  }
};

struct Outlining {
  using Result = Outline;
  static constexpr bool warns = true;

  D3DFP_INLINE static void prefetch_while_loading(const Desc* desc, const Outline* /*out*/) {
    prefetch(desc, FlatLanes::count);
  }
  D3DFP_INLINE static bool is_valid(Outline found) { return found.is(Outline::valid); }
  D3DFP_INLINE static Outline one(const Desc& desc, const Device& device) {
    return outline(desc, device);
  }

  template <class Lanes, class RowOfLane>
  D3DFP_INLINE static void many(const Lanes& group, size_t count, const Device& /*device*/,
                                const Desc* /*descs*/, Outline* out, RowOfLane row_of) {
    Outline outlines[Lanes::count];
    group.make_outlines(outlines);
    for (size_t lane = 0; lane < count; ++lane) {
      out[row_of(lane)] = outlines[lane];
    }
  }
};

// Fewer rows than this take less time one by one than a whole group of lanes does.
constexpr size_t min_lane_rows = 16;

using RowList = u16[max_block_rows + 1];

// Without a branch, as rows of different kinds come in any order.
D3DFP_INLINE void add_if(bool condition, size_t row, u16*& end) {
  *end = static_cast<u16>(row);
  end += condition ? 1 : 0;
}

// Every row goes through the 2D lanes, which is cheaper than sorting first. The few that they do
// not take are then answered again. Returns the number of invalid rows.
template <class Job>
D3DFP_FLATTEN size_t run(const Desc* descs, size_t count, const Device& given,
                         typename Job::Result* out) {
  const Device device = given;  // a copy, which no store can change
  size_t valid = 0;
  RowList others, volumes;
  u16* others_end = others;
  const size_t lane_rows = count < min_lane_rows ? 0 : count;
  for (size_t row = lane_rows; row < count; ++row) {
    add_if(true, row, others_end);
  }
  FlatLanes flat;
  for (size_t first = 0; first < lane_rows; first += FlatLanes::count) {
    const size_t used = std::min(FlatLanes::count, count - first);
    for (size_t lane = 0; lane < used; ++lane) {
      const Desc& desc = descs[first + lane];
      Job::prefetch_while_loading(&desc, out + first + lane);
      const bool is_taken = FlatLanes::takes(desc);
      add_if(!is_taken, first + lane, others_end);
      flat.load(lane, desc, is_taken);
    }
    for (size_t lane = used; lane < FlatLanes::count; ++lane) {
      flat.load(lane, descs[first], false);
    }
    valid += flat.template validate<Job::warns>(device);
    Job::many(flat, used, device, descs, out, [first](size_t lane) { return first + lane; });
  }

  u16* volumes_end = volumes;
  for (const size_t row : std::span(others, others_end)) {
    const Desc& desc = descs[row];
    if (desc.is_volume() && VolumeLanes::takes(desc)) {
      add_if(true, row, volumes_end);
      continue;
    }
    out[row] =
        is_common_buffer(desc) ? Job::one(common_buffer(desc), device) : Job::one(desc, device);
    valid += Job::is_valid(out[row]) ? 1 : 0;
  }

  VolumeLanes deep;
  for (const u16* rows = volumes; rows < volumes_end; rows += VolumeLanes::count) {
    const size_t used = std::min(VolumeLanes::count, static_cast<size_t>(volumes_end - rows));
    for (size_t lane = 0; lane < VolumeLanes::count; ++lane) {
      deep.load(lane, descs[rows[lane < used ? lane : 0]], lane < used);
    }
    valid += deep.template validate<Job::warns>(device);
    Job::many(deep, used, device, descs, out, [rows](size_t lane) { return rows[lane]; });
  }
  return count - valid;
}

}  // namespace

extern const Kernel D3DFP_KERNEL;
const Kernel D3DFP_KERNEL{D3DFP_TARGET, run<Analysis>, run<Outlining>, true};

}  // namespace d3dfp
