// Sorts a block of descriptors between the lanes and the plain rules. The build compiles this file
// once for each target, with D3DFP_TARGET set to its name.
#include "kernel/kernel.hpp"

#include "kernel/lanes.hpp"

// Everything is inlined into the entry points, so that this file defines no shared inline function
// that the linker could pick for a processor without the target's instructions.
#ifdef _MSC_VER
#define D3DFP_FLATTEN [[msvc::flatten]]
#else
#define D3DFP_FLATTEN [[gnu::flatten]]
#endif

namespace d3dfp {
namespace {

using FlatLanes = lanes::Lanes<dimension::texture2d, 32>;
using VolumeLanes = lanes::Lanes<dimension::texture3d, 16>;

struct RowList {
  u16 rows[max_block_rows + 1];
  size_t count = 0;

  // Without a branch, as rows of different kinds come in any order.
  D3DFP_INLINE void add_if(bool condition, size_t row) {
    rows[count] = static_cast<u16>(row);
    count += condition ? 1 : 0;
  }
};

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

D3DFP_INLINE constexpr bool is_common_buffer(const Desc& desc) {
  const Desc buffer = common_buffer(desc);
  return desc.dimension == buffer.dimension && (desc.alignment & ~u64{default_alignment}) == 0 &&
         desc.height == buffer.height && desc.depth_or_array_size == buffer.depth_or_array_size &&
         desc.mip_levels == buffer.mip_levels && desc.format == buffer.format &&
         desc.sample_count == buffer.sample_count && desc.sample_quality == buffer.sample_quality &&
         desc.layout == buffer.layout && desc.flags == buffer.flags;
}

struct Analysis {
  const Device device;
  Summary* out;

  D3DFP_INLINE void one(size_t row, const Desc& desc) const { out[row] = summarize(desc, device); }

  template <class Lanes, class RowOfLane>
  D3DFP_INLINE void many(Lanes& group, size_t count, RowOfLane row_of) const {
    group.measure(device);
    for (size_t lane = 0; lane < count; ++lane) {
      group.store(lane, out[row_of(lane)]);
    }
  }
};

struct Outlining {
  const Device device;
  Outline* out;

  D3DFP_INLINE void one(size_t row, const Desc& desc) const { out[row] = outline(desc, device); }

  template <class Lanes, class RowOfLane>
  D3DFP_INLINE void many(Lanes& group, size_t count, RowOfLane row_of) const {
    Outline outlines[Lanes::count];
    group.make_outlines(outlines);
    for (size_t lane = 0; lane < count; ++lane) {
      out[row_of(lane)] = outlines[lane];
    }
  }
};

// Every row goes through the 2D lanes, which is cheaper than sorting first. The few that they do
// not take are then answered again.
template <class Job>
D3DFP_INLINE void run(const Desc* descs, size_t count, const Job job) {
  RowList others;
  FlatLanes flat;
  for (size_t first = 0; first < count; first += FlatLanes::count) {
    const size_t used = std::min(FlatLanes::count, count - first);
    for (size_t lane = 0; lane < used; ++lane) {
      const Desc& desc = descs[first + lane];
      others.add_if(!FlatLanes::takes(desc), first + lane);
      flat.load(lane, desc);
    }
    for (size_t lane = used; lane < FlatLanes::count; ++lane) {
      flat.load(lane, Desc{});
    }
    flat.validate(job.device);
    job.many(flat, used, [first](size_t lane) { return first + lane; });
  }

  RowList volumes;
  for (size_t at = 0; at < others.count; ++at) {
    const size_t row = others.rows[at];
    const Desc& desc = descs[row];
    if (is_common_buffer(desc)) {
      job.one(row, common_buffer(desc));
    } else if (VolumeLanes::takes(desc)) {
      volumes.add_if(true, row);
    } else {
      job.one(row, desc);
    }
  }

  VolumeLanes deep;
  for (size_t first = 0; first < volumes.count; first += VolumeLanes::count) {
    const size_t used = std::min(VolumeLanes::count, volumes.count - first);
    const u16* rows = volumes.rows + first;
    for (size_t lane = 0; lane < VolumeLanes::count; ++lane) {
      deep.load(lane, descs[rows[lane < used ? lane : 0]]);
    }
    deep.validate(job.device);
    job.many(deep, used, [rows](size_t lane) { return rows[lane]; });
  }
}

D3DFP_FLATTEN size_t analyze_block(const Desc* descs, size_t count, const Device& device,
                                   Summary* out) {
  run(descs, count, Analysis{device, out});
  size_t valid = 0;
  for (size_t row = 0; row < count; ++row) {
    valid += out[row].valid ? 1 : 0;
  }
  return count - valid;
}

D3DFP_FLATTEN void outline_block(const Desc* descs, size_t count, const Device& device,
                                 Outline* out) {
  run(descs, count, Outlining{device, out});
}

}  // namespace

extern const Kernel D3DFP_KERNEL;
const Kernel D3DFP_KERNEL{D3DFP_TARGET, analyze_block, outline_block};

}  // namespace d3dfp
