// The rules of Direct3D 9, one per row. A rule's number never changes. explain.cpp fills in each
// {name}.
//
// What is allowed (the contract) comes from Microsoft's documentation. What a call returns comes
// from what Wine's tests assert of Windows, using Windows 7 where versions differ. A comment that
// says "DXVK" or "inferred" marks a result that no test on Windows confirms.
#pragma once

#include "common/rule.hpp"
#include "d3d9/lock.hpp"

namespace d3dfp::d3d9 {

// clang-format off

// The reasons why a resource cannot be created. Calls rule(number, id, is_broken, message).
template <class Visitor>
constexpr void visit_creation_rules(const Resource& r, Visitor rule) {
  const Format& format = format_of(r.format);
  const bool buffer = r.is_buffer(), image = r.is_texture() || r.is_surface(), cpu = !r.in_video_memory();
  const bool colour_target = r.is_colour_target();
  const bool depth_target = r.has(usage::depth_stencil) || r.type == type::depth_stencil;
  const bool depth_format = image && format.is(kind::depth);
  const bool has_format = buffer ? r.type == type::vertex_buffer || r.format == index16 || r.format == index32
                                 : format.value != 0 && !format.is(kind::buffer);
  const bool has_shape = (r.is_volume() || r.depth <= 1) && (!buffer || r.height <= 1) && (r.is_texture() || r.levels <= 1) &&
                         (r.type != type::cube_texture || r.height == r.width);
  const u32 samples_limit = r.is_target_surface() ? max_multisample : no_multisample;

  rule(1, "create-value", !buffer && !image,
       "type is {type}, which is not a resource type; use a member of d3d9.Type, such as TEXTURE");
  rule(1, "create-value", r.pool > pool::scratch,
       "pool is {pool}, but must be DEFAULT, MANAGED, SYSTEMMEM or SCRATCH");
  rule(1, "create-value", (buffer || image) && !has_format,
       "format is {format}, which a {type} cannot have");
  rule(1, "create-value", r.multisample > samples_limit || (r.multisample == nonmaskable && r.multisample_quality > 4),
       "multisample is {multisample}, but only render target, depth-stencil and back buffer surfaces can be multisampled, with up to 16 samples or with NONMASKABLE up to quality 4");
  rule(2, "create-zero-size", r.width == 0 || r.height == 0 || r.depth == 0,
       "the size is {whole_size}, but each side must be at least 1");
  rule(3, "create-shape", !has_shape,
       "the size is {whole_size} with {levels} levels, which a {type} cannot have: only a volume has depth, only a texture has several levels, a buffer's height is 1, and a cube's faces are square");
  rule(3, "create-shape", image && (r.width > max_side || r.height > max_side || r.depth > max_depth),
       "the size is {whole_size}, but the limit is 65536 wide and high, and 16384 deep");
  // Inferred.
  rule(3, "create-shape", r.is_texture() && r.levels > r.full_chain(),
       "levels is {levels}, but {whole_size} has at most {full_chain}; use 0 for the full chain");
  rule(4, "create-target-pool", (colour_target || depth_target) && (cpu || r.has(usage::dynamic) || buffer || r.is_volume()),
       "this {type} in {pool} has usage {usage}, but a render target or depth-stencil must be a DEFAULT 2D image that is not DYNAMIC");
  rule(4, "create-target-pool", image && ((colour_target && (depth_format || format.has_blocks())) || (depth_target && !depth_format)),
       "format is {format}, but a depth-stencil needs a depth format, and a render target needs a color format that is not stored in blocks");
  rule(4, "create-target-pool", depth_format && r.is_texture() && (cpu || r.is_volume()),
       "format is {format}, but a depth texture must be in the DEFAULT pool and cannot be a volume");
  rule(5, "create-dynamic-pool", r.has(usage::dynamic) && (r.pool == pool::managed || r.pool == pool::scratch),
       "pool is {pool}, which does not allow DYNAMIC usage; use DEFAULT or SYSTEMMEM");
  rule(6, "create-buffer-scratch", buffer && r.pool == pool::scratch,
       "pool is SCRATCH, which cannot hold buffers; use SYSTEMMEM");
  rule(7, "create-plain-managed", r.type == type::offscreen_plain && r.pool == pool::managed,
       "pool is MANAGED, which cannot hold offscreen plain surfaces; use another pool");
  rule(8, "create-managed-ex", r.ex_device && r.pool == pool::managed,
       "pool is MANAGED, which a Direct3D 9Ex device does not have; use DEFAULT");
  rule(9, "create-writeonly-texture", r.is_texture() && r.has(usage::write_only),
       "usage has WRITEONLY, which is for buffers; clear it");
  rule(10, "create-block-size", image && format.is(kind::dxt) && (r.width % 4 != 0 || r.height % 4 != 0),
       "the size is {whole_size}, but {format} needs multiples of 4");
  rule(11, "create-autogen", r.has(usage::auto_mips) && (r.levels > 1 || r.pool >= pool::system || r.is_volume()),
       "usage has AUTOGENMIPMAP, which needs levels to be 0 or 1, the pool to be DEFAULT or MANAGED, and a texture that is not a volume");
  rule(12, "create-lockable-multisample", r.type == type::render_target && r.lockable && r.multisample != no_multisample,
       "multisample is {multisample}, but a lockable render target cannot be multisampled");
}

// The reasons why a lock's arguments cannot be analysed. Calls rule(number, id, is_broken,
// message).
template <class Visitor>
constexpr void visit_argument_rules(std::span<const Resource> resources, const Lock& lock, Visitor rule) {
  rule(13, "call-value", lock.resource >= resources.size(),
       "resource is {index}, but the number of resources is {resource_count}");
  rule(13, "call-value", lock.has_region && !lock.has_32_bit_edges(),
       "an edge of the region does not fit in 32 bits");
  if (lock.resource >= resources.size()) {
    return;
  }
  const Resource& r = resources[lock.resource];
  const bool has_edges = (lock.left | lock.top | lock.right | lock.bottom) != 0, has_range = (lock.offset | lock.size) != 0;
  rule(13, "call-value", lock.has_region && has_edges != has_range && has_edges == r.is_buffer(),
       "the region is of the wrong kind for a {type}: a buffer takes offset and size, and a texture or surface takes left, top, right and bottom");
  if ((lock.observed_pitch | lock.observed_slice_pitch) != 0 && !r.is_buffer()) {
    const Blocks blocks = Blocks::as_locked(format_of(r.format));
    const Box level = r.level_box(lock.level);
    const i64 pitch = lock.observed_pitch != 0 ? lock.observed_pitch : blocks.row_bytes(level);
    rule(13, "call-value", pitch < blocks.row_bytes(level) || lock.observed_pitch > max_pitch,
         "observed_pitch is {observed_pitch}, but must hold a row of the {level_size} level, and be at most 16777216");
    rule(13, "call-value", lock.observed_slice_pitch != 0 && lock.observed_slice_pitch / blocks.rows(level) < pitch,
         "observed_slice_pitch is {observed_slice_pitch}, but must hold every row of the {level_size} level");
  }
}

// The rules of one lock. Calls rule(number, id, level, is_broken, refuses, message). An error
// breaks the documented contract. `refuses` says whether Windows then fails the call; often it does
// not.
template <class Visitor>
constexpr void visit_lock_rules(const Resource& r, const Lock& lock, Visitor rule) {
  constexpr Level error = Level::error, warning = Level::warning;
  const Format& format = format_of(r.format);
  const bool buffer = r.is_buffer(), video = r.in_video_memory(), dynamic = r.has(usage::dynamic);
  const bool discard = lock.has(lock_flag::discard), no_overwrite = lock.has(lock_flag::no_overwrite);
  const bool read_only = lock.has(lock_flag::read_only), has_level = lock.level < r.level_count();
  const Box level = r.level_box(lock.level), region = region_of(r, lock);
  const bool is_image_region = !buffer && has_level && lock.has_region;
  const bool is_inverted = region.right < region.left || region.bottom < region.top;
  // For plain surfaces this follows DXVK. Windows 7 refuses bad rectangles on some resources, but
  // it is not known which.
  const bool checks_plain = r.type == type::offscreen_plain && r.pool == pool::system;
  const bool checks_blocks = video && !r.is_volume() && format.has_blocks();

  rule(14, "not-lockable-default-texture", error, r.is_texture() && video && !dynamic && (r.is_volume() || !format.is(kind::vendor)), true,
       "a texture in the DEFAULT pool can be locked only if it is DYNAMIC; add that usage, use the MANAGED pool, or fill it with UpdateTexture");
  rule(15, "not-lockable-render-target", error, r.type == type::render_target && !r.lockable, true,
       "the render target was not created lockable; create it with Lockable set to TRUE, or use GetRenderTargetData");
  rule(16, "not-lockable-back-buffer", error, r.type == type::back_buffer && !r.lockable, true,
       "the back buffer can be locked only with D3DPRESENTFLAG_LOCKABLE_BACKBUFFER; set that flag, or use GetRenderTargetData");
  rule(17, "not-lockable-multisample", error, r.multisample != no_multisample, true,
       "multisample is {multisample}, but a multisampled surface cannot be locked; resolve it with StretchRect first");
  rule(18, "not-lockable-depth", error, r.type == type::depth_stencil && !format.is(kind::lockable), true,
       "format is {format}, but a depth surface can be locked only in a LOCKABLE format, such as D16_LOCKABLE");
  // These two follow DXVK.
  rule(19, "level-out-of-range", error, !has_level, true,
       "level is {level}, but the last level is {last_level}");
  rule(20, "face-out-of-range", error, lock.face >= r.faces(), true,
       "face is {face}, but the last face of a {type} is {last_face}");

  rule(21, "unknown-flags", error, lock.has(~lock_flag::all), buffer && video && dynamic,
       "flags has {unknown_flags}, which is not a D3DLOCK flag; clear it");
  rule(22, "discard-needs-dynamic", error, discard && !dynamic, false,
       "DISCARD needs DYNAMIC usage, but usage is {usage}; add DYNAMIC, or drop the flag");
  rule(23, "nooverwrite-needs-dynamic", error, no_overwrite && buffer && !dynamic, false,
       "NOOVERWRITE needs DYNAMIC usage, but usage is {usage}; add DYNAMIC, or drop the flag");
  rule(24, "nooverwrite-buffers-only", error, no_overwrite && !buffer, false,
       "NOOVERWRITE is for buffers, not a {type}; drop it");
  // Documented for rectangles. For boxes it is inferred, as DXVK drops the flag on both.
  rule(25, "discard-subrect", error, discard && is_image_region && region != level, false,
       "DISCARD is ignored, because it needs the whole {level_size} level and the region is {region}; lock the whole level, or drop the flag");
  rule(26, "discard-top-level-only", error, discard && (lock.level != 0 || lock.face != 0), false,
       "DISCARD is for level 0 of face 0, not level {level} of face {face}; use it only when locking level 0 of face 0");
  rule(27, "discard-with-readonly", error, discard && read_only, video && (dynamic || !buffer),
       "DISCARD throws away what READONLY would read; drop one of the two flags");
  rule(28, "discard-with-nooverwrite", warning, discard && no_overwrite, false,
       "NOOVERWRITE cancels DISCARD, so the lock returns the old memory without waiting for the GPU; drop one of the two flags");
  rule(29, "readonly-on-writeonly", error, read_only && buffer && r.has(usage::write_only), false,
       "READONLY reads a WRITEONLY buffer, whose contents are undefined when read; drop the flag or the usage");
  rule(30, "donotwait-surfaces-only", error, lock.has(lock_flag::do_not_wait) && !r.is_surface(), false,
       "DONOTWAIT is for offscreen plain, render target, depth-stencil and back buffer surfaces, not a {type}; drop it");

  rule(31, "region-empty", error, is_image_region && region.is_empty(), r.is_volume() || checks_blocks || (checks_plain && is_inverted),
       "the region {region} is empty; right must be greater than left, bottom than top, and back than front");
  rule(32, "region-out-of-bounds", error, is_image_region && !level.contains(region), r.is_volume() || checks_blocks || checks_plain,
       "the region {region} is not within the {level_size} level; clip it");
  rule(33, "region-block-alignment", error, is_image_region && !is_on_block_grid(format, region, level), r.is_volume() ? format.is(kind::dxt) : checks_blocks,
       "the region {region} is not aligned to the {block} blocks of {format}; round it outwards");
  rule(34, "range-out-of-bounds", error, buffer && lock.has_region && i64{lock.offset} + lock.size > r.width, false,
       "offset {offset} and size {size} go past the end of the buffer's {width} bytes; clip the range");
  rule(35, "range-zero-size", warning, buffer && lock.has_region && lock.size == 0 && lock.offset != 0, false,
       "size is 0 at offset {offset}, which is undocumented; the lock is assumed to run to the end of the buffer, so give the size");
}

// A rule that only a sequence of calls can break. "call N " is put in front of each message.
struct SequenceRule {
  u16 number;
  const char* id;
  Level level;
  const char* message;
};

namespace sequence_rule {
inline constexpr SequenceRule
    already_locked{36, "already-locked", Level::error,
        "locks a {resource} that call {other} has already locked; unlock it first"},
    unlock_without_lock{37, "unlock-without-lock", Level::error,
        "unlocks a {resource} that is not locked; remove the unlock, or check the lock's result"},
    lock_without_unlock{38, "lock-without-unlock", Level::error,
        "locks a {resource} and never unlocks it; add the unlock"},
    draw_while_locked{39, "draw-while-locked", Level::error,
        "draws from a {resource} that call {other} still has locked; unlock it first"},
    update_while_locked{40, "update-while-locked", Level::error,
        "copies with UpdateSurface from a {resource} that call {other} still has locked; unlock it first"},
    update_pools{41, "update-pools", Level::error,
        "updates from a {resource}, but an update can only copy from the SYSTEMMEM pool to the DEFAULT pool"},
    dirty_region{42, "dirty-region", Level::error,
        "adds a dirty region to a {resource}, but the region is empty or out of bounds; clip it"},
    dirty_sublevel{43, "dirty-sublevel", Level::error,
        "writes to a mip other than level 0 of a {resource}, which marks nothing dirty, so the update is lost; call {add_dirty}, or lock level 0 too"},
    use_after_release{44, "use-after-release", Level::error,
        "uses a {resource} that was released"},
    stall{45, "stall", Level::warning,
        "locks a {resource} that frame {other} is still {use}; {stall_fix}"},
    nooverwrite_overlap{46, "nooverwrite-overlap", Level::warning,
        "uses NOOVERWRITE to lock bytes of a {resource} that frame {other} is still drawing from, so it may overwrite them; append after them, or use DISCARD when the buffer wraps around"},
    nooverwrite_whole_buffer{47, "nooverwrite-whole-buffer", Level::warning,
        "locks all of a {resource} with NOOVERWRITE while frame {other} draws from it, which is safe only if it writes elsewhere; lock just the range written"},
    lock_across_frames{48, "lock-across-frames", Level::warning,
        "unlocks a {resource} that was locked in frame {other}; unlock before Present"},
    nested_buffer_lock{49, "nested-buffer-lock", Level::warning,
        "locks a {resource} that call {other} has already locked, so it inherits that lock's flags; unlock it first"},
    hresult_differs{50, "hresult-differs", Level::warning,
        "returned {recorded_result} on a {resource}, but {our_result} was expected; the trace may come from Wine, DXVK or another version of Windows"},
    pitch_differs{51, "pitch-differs", Level::warning,
        "got a pitch of {other} on a {resource}, but {ours} was expected; always use the pitch that the lock returns"},
    pitch_estimate_differs{52, "pitch-estimate-differs", Level::warning,
        "got the driver's pitch of {other} on a {resource}, but the estimate was {ours}; always use the pitch that the lock returns"},
    lock_open_at_end{53, "lock-open-at-end", Level::warning,
        "locks a {resource} in the last frame, and the calls end before any unlock; the recording may have been cut short"},
    was_still_drawing{54, "was-still-drawing", Level::warning,
        "would probably return D3DERR_WASSTILLDRAWING on a {resource}, and so locks nothing; check its result"},
    never_marked_dirty{55, "never-marked-dirty", Level::warning,
        "writes to level 0 of a {resource} with NO_DIRTY_UPDATE, and nothing marks that region dirty, so the write never reaches the GPU; call {add_dirty}, or drop the flag"};

inline constexpr const SequenceRule* all[] = {
    &already_locked, &unlock_without_lock, &lock_without_unlock, &draw_while_locked, &update_while_locked,
    &update_pools, &dirty_region, &dirty_sublevel, &use_after_release, &stall, &nooverwrite_overlap,
    &nooverwrite_whole_buffer, &lock_across_frames, &nested_buffer_lock, &hresult_differs, &pitch_differs,
    &pitch_estimate_differs, &lock_open_at_end, &was_still_drawing, &never_marked_dirty};
}  // namespace sequence_rule

// clang-format on

// Sizes and offsets can be computed only for a resource that passes the rules up to this number.
inline constexpr u16 last_shape_rule = 3;

constexpr bool can_be_created(const Resource& resource, u16 last_rule = rule_number_limit) {
  bool is_fine = true;
  visit_creation_rules(resource, [&](u16 rule, const char*, bool is_broken, const char*) {
    is_fine &= !is_broken || rule > last_rule;
  });
  return is_fine;
}

constexpr bool has_usable_arguments(std::span<const Resource> resources, const Lock& lock) {
  bool is_fine = true;
  visit_argument_rules(resources, lock, [&](u16, const char*, bool is_broken, const char*) {
    is_fine &= !is_broken;
  });
  return is_fine;
}

}  // namespace d3dfp::d3d9
