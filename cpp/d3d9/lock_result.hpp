// Computes every field of `analyze_locks` for one lock. Start at `analyze_lock`, at the end.
#pragma once

#include "d3d12/footprints.hpp"
#include "d3d9/rule_table.hpp"
#include "d3d9/to_d3d12.hpp"

namespace d3dfp::d3d9 {

// docs/d3d9.md describes each field. A lock that fails has no offsets, sizes or effects.
#pragma pack(push, 1)  // results have no hidden padding
template <class LargeType, class NumberType, class SmallType>
struct LockRow {
  using Large = LargeType;
  using Number = NumberType;
  using Small = SmallType;

  i64 offset;
  i64 pitch;
  i64 slice_pitch;
  i64 span_bytes;
  i64 region_bytes;
  i64 discarded_bytes;
  i64 read_begin;
  i64 read_end;
  i64 written_begin;
  i64 written_end;
  i64 staging_bytes;
  Large hresult;
  Number effective_flags;
  Large staging_row_pitch;
  Number staging_width;
  Number staging_height;
  Number staging_depth;
  Number staging_num_rows;
  Small subresource;
  Small staging_format;
  bool valid;
  bool keeps_contract;
  bool pitch_is_exact;
  bool may_stall;
  bool stalls;
  bool renames;
  bool reads_back;
  bool writes_back;
  bool adds_dirty;
  bool holds_system_lock;

  [[nodiscard]] constexpr bool has_in_effect(u32 any_flag) const {
    return (static_cast<u32>(effective_flags) & any_flag) != 0;
  }
};
#pragma pack(pop)

// The C API's layout.
using LockResult = LockRow<u32, u32, u8>;
static_assert(sizeof(LockResult) == 128);
// Python's layout. Its fields are signed and wide, so that users' arithmetic does not wrap.
using WideLockResult = LockRow<i64, i32, i32>;

// The flags that the runtime does not ignore. The order of the steps is inferred; most follow DXVK.
constexpr u32 effective_flags(const Resource& resource, const Lock& lock) {
  using namespace lock_flag;
  const bool is_image = !resource.is_buffer();
  const bool is_partial = is_image && region_of(resource, lock) != resource.level_box(lock.level);
  u32 dropped = 0;
  dropped |= lock.has(no_overwrite | read_only) || lock.device_lost || is_partial ? discard : 0;
  dropped |= resource.is_shared_with_gpu() ? 0 : discard | no_overwrite;
  dropped |= is_image ? no_overwrite : 0;
  dropped |= !is_image && resource.pool != pool::managed ? read_only : 0;
  dropped |= resource.in_video_memory() ? no_dirty_update : no_system_lock;
  dropped |= resource.is_surface() ? 0 : do_not_wait;
  return lock.flags & all & ~dropped;
}

// Outside the DEFAULT pool, rows are padded to 4 bytes. In DEFAULT the driver chooses the pitch,
// and the same formula is only an estimate.
template <class Row>
constexpr void locate_in_image(const Resource& resource, const Lock& lock, Row& result) {
  const Format& format = format_of(resource.format);
  const Blocks blocks = Blocks::as_locked(format);
  const Box level = resource.level_box(lock.level), region = region_of(resource, lock);
  const i64 padding = resource.user_memory ? 0 : 3;
  result.pitch = lock.observed_pitch != 0 ? lock.observed_pitch
                                          : (blocks.row_bytes(level) + padding) & ~padding;
  result.slice_pitch = lock.observed_slice_pitch != 0
                           ? lock.observed_slice_pitch
                           : result.pitch * with_chroma(format, blocks.rows(level));
  result.pitch_is_exact =
      lock.observed_pitch != 0 || (!resource.in_video_memory() && !format.is(kind::unsized));
  result.offset = (region.front * result.slice_pitch) + (blocks.row(region.top) * result.pitch) +
                  (blocks.column(region.left) * blocks.bytes);
  if (!region.is_empty()) {
    // In a planar format, a partial rectangle covers only luma. The whole level includes chroma.
    const i64 rows =
        region == level ? with_chroma(format, blocks.rows(region)) : blocks.rows(region);
    const i64 slices = region.back - region.front, row_bytes = blocks.row_bytes(region);
    result.span_bytes =
        ((slices - 1) * result.slice_pitch) + ((rows - 1) * result.pitch) + row_bytes;
    result.region_bytes = stored_bytes(resource, region.within(level));
  }
}

template <class Row>
constexpr void locate_in_buffer(const Resource& resource, const Lock& lock, Row& result) {
  const Box region = region_of(resource, lock);
  result.offset = region.left;
  result.span_bytes = std::max<i64>(0, region.right - region.left);
  result.region_bytes = stored_bytes(resource, region.within(resource.level_box(0)));
  result.pitch_is_exact = true;
}

// The Direct3D 12 staging footprint of the locked box, after clipping it and rounding it out to
// whole blocks.
template <class Row>
void stage_image(const Resource& resource, const Lock& lock, Row& result) {
  using Large = typename Row::Large;
  using Number = typename Row::Number;
  using Small = typename Row::Small;
  const Box box = region_of(resource, lock).within(resource.level_box(lock.level));
  Desc staged = plain_texture(dimension::texture3d, image_format(resource));
  result.subresource = static_cast<Small>(lock.level + (lock.face * d3d12_levels(resource)));
  if (box.is_empty() || staged.format == format_unknown) {
    return;
  }
  const d3dfp::Format& format = d3dfp::format_of(staged.format);
  staged.width = align_up(static_cast<u64>(box.right - (box.left & -i64{format.unit_width})),
                          format.unit_width);
  staged.height = static_cast<u32>(align_up(
      static_cast<u64>(box.bottom - (box.top & -i64{format.unit_height})), format.unit_height));
  staged.depth_or_array_size = static_cast<u16>(box.back - box.front);
  staged.mip_levels = 1;
  FootprintRow planes[3];
  result.staging_bytes = write_range(Facts(staged), {0, format.planes.count, 0}, Pitch::aligned,
                                     WholeRows<FootprintRow>{planes});
  result.staging_format = static_cast<Small>(planes[0].format);
  result.staging_row_pitch = static_cast<Large>(planes[0].row_pitch);
  result.staging_width = static_cast<Number>(planes[0].width);
  result.staging_height = static_cast<Number>(planes[0].height);
  result.staging_depth = static_cast<Number>(planes[0].depth);
  result.staging_num_rows = static_cast<Number>(planes[0].num_rows);
}

// The ranges to pass to Map and Unmap, which are inferred. For a buffer they are offsets in the
// buffer, and for an image they are offsets in its staging buffer.
template <class Row>
constexpr void find_map_ranges(const Resource& resource, const Lock& lock, Row& result) {
  const bool discards = result.has_in_effect(lock_flag::discard);
  const i64 begin = resource.is_buffer() && result.staging_bytes != 0 ? result.offset : 0;
  const i64 end = begin + result.staging_bytes;
  const bool only_writes =
      resource.is_buffer() && resource.has(usage::write_only) && !lock.has(lock_flag::read_only);
  if (!discards && !only_writes) {
    result.read_begin = begin;
    result.read_end = end;
  }
  if (discards && resource.is_buffer()) {
    result.written_end = resource.width;
  } else if (!result.has_in_effect(lock_flag::read_only)) {
    result.written_begin = begin;
    result.written_end = end;
  }
}

// The resource must pass `can_be_created`, and the lock must pass `has_usable_arguments`.
template <class Row = LockResult>
constexpr Row analyze_lock(const Resource& resource, const Lock& lock) {
  Row result{};
  result.valid = result.keeps_contract = true;
  bool is_refused = false;
  visit_lock_rules(resource, lock,
                   [&](u16, const char*, Level level, bool is_broken, bool refuses, const char*) {
                     result.keeps_contract &= !is_broken || level != Level::error;
                     is_refused |= is_broken && refuses;
                   });
  if (is_refused) {
    result.hresult = hresult::invalid_call;
    return result;
  }

  result.effective_flags = static_cast<typename Row::Number>(effective_flags(resource, lock));
  const auto in_effect = [&result](u32 any_flag) { return result.has_in_effect(any_flag); };
  result.may_stall =
      resource.is_shared_with_gpu() && !in_effect(lock_flag::discard | lock_flag::no_overwrite);
  const bool waits = (result.may_stall && lock.gpu_busy) ||
                     (resource.pool == pool::system && lock.pending_readback);
  if (waits && in_effect(lock_flag::do_not_wait)) {
    result.hresult = hresult::was_still_drawing;
    return result;
  }
  const bool discards = in_effect(lock_flag::discard), writes = !in_effect(lock_flag::read_only);
  result.stalls = waits;
  result.discarded_bytes = discards ? stored_bytes(resource) : 0;
  result.renames = discards && lock.gpu_busy;
  result.reads_back = resource.in_video_memory() && !resource.is_buffer() && !discards;
  result.writes_back = writes && resource.pool <= pool::managed;
  result.adds_dirty =
      writes && !in_effect(lock_flag::no_dirty_update) && lock.level == 0 && !resource.is_surface();
  result.holds_system_lock = resource.in_video_memory() && !in_effect(lock_flag::no_system_lock);

  if (resource.is_buffer()) {
    locate_in_buffer(resource, lock, result);
    result.staging_bytes = result.region_bytes;
  } else {
    locate_in_image(resource, lock, result);
    stage_image(resource, lock, result);
  }
  find_map_ranges(resource, lock, result);
  return result;
}

}  // namespace d3dfp::d3d9
