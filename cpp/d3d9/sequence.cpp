#include "d3d9/sequence.hpp"

namespace d3dfp::d3d9 {
namespace {

namespace rule = sequence_rule;

// The open lock or device context on this face and level, or null. `holder` limits it to one kind.
HeldLock* held_at(Tracked& tracked, u32 face, u32 level, std::optional<Holder> holder = {}) {
  const auto held = std::ranges::find_if(tracked.held, [=](const HeldLock& each) {
    return each.face == face && each.level == level && each.holder == holder.value_or(each.holder);
  });
  return held == tracked.held.end() ? nullptr : &*held;
}

// Whether the GPU keeps reading the buffer's own memory after a draw call returns. If so,
// NOOVERWRITE is a promise not to touch those bytes. In SYSTEMMEM the flag saves no wait, but the
// promise still holds.
bool is_drawn_in_place(const Resource& resource) {
  return resource.is_buffer() && !resource.software_vertex_processing &&
         (resource.in_video_memory() ||
          (resource.pool == pool::system && resource.has(usage::dynamic)));
}

bool promises_no_overwrite(const Resource& resource, const Lock& asked, const LockResult& result) {
  return asked.has(lock_flag::no_overwrite) && is_drawn_in_place(resource) &&
         result.hresult == hresult::ok;
}

// Other resources have no dirty regions: their writes reach the GPU at once, or never.
bool has_dirty_regions(const Resource& resource) {
  return resource.pool == pool::managed || (resource.pool == pool::system && resource.is_texture());
}

}  // namespace

void Sequence::count(Tracked& tracked, i64 Totals::* total, i64 amount) {
  add_to(tracked.totals.*total, amount);
  add_to(frame_totals_.*total, amount);
}

void Sequence::present(Timeline& timeline) {
  ++timeline.frame;
  end_frame();
}

void Sequence::end_frame() {
  frame_ended(frame_totals_);
  frame_totals_ = {};
  ++frame_;
}

void Sequence::create(Tracked& tracked, const Resource& resource,
                      std::shared_ptr<Timeline> timeline) {
  const Totals earlier = tracked.totals;
  tracked = {};
  tracked.resource = resource;
  tracked.totals = earlier;
  tracked.is_alive = true;
  tracked.evictions_seen = timeline->evictions;
  tracked.timeline = std::move(timeline);
  if (has_dirty_regions(resource)) {
    tracked.dirty.add_all(resource);
  }
}

void Sequence::release(Tracked& tracked, bool is_at_end) {
  for (const HeldLock& held : tracked.held) {
    count(tracked, &Totals::unmatched_locks, held.count);
    const SequenceRule& broken = is_at_end && held.since.device_frame == tracked.timeline->frame
                                     ? rule::lock_open_at_end
                                     : rule::lock_without_unlock;
    found(tracked, {broken.number, broken.level, held.call});
  }
  tracked.held.clear();
  tracked.drawn.clear();
  take_dirty(tracked);
  tracked.dirty.take_unmarked_writes([&](i64 lock_call) {
    found(tracked, {rule::never_marked_dirty.number, rule::never_marked_dirty.level, lock_call});
  });
  tracked.is_alive = false;
}

bool Sequence::report_if_held(Tracked& tracked, u32 face, u32 level) {
  const HeldLock* const held = held_at(tracked, face, level);
  if (held != nullptr) {
    count(tracked, &Totals::double_locks);
    report(tracked, tracked.resource.is_buffer() ? rule::nested_buffer_lock : rule::already_locked,
           held->call);
  }
  return held != nullptr;
}

LockResult Sequence::lock(Tracked& tracked, Lock asked, std::optional<bool> succeeded) {
  const Resource& resource = tracked.resource;
  count(tracked, &Totals::locks);
  visit_lock_rules(resource, asked,
                   [&](u16 number, const char*, Level level, bool is_broken, bool, const char*) {
                     if (is_broken) {
                       found(tracked,
                             {.rule = number, .level = level, .call = call_, .lock = &asked});
                     }
                   });
  const bool was_held = report_if_held(tracked, asked.face, asked.level);
  // If the trace shows a DONOTWAIT lock succeeding, the GPU was idle, whatever the model says.
  const bool was_idle =
      succeeded == true && asked.has(lock_flag::do_not_wait) && resource.is_surface();
  asked.gpu_busy = !was_idle && is_busy(tracked, tracked.last_use);
  asked.pending_readback = !was_idle && is_busy(tracked, tracked.pending_readback);
  LockResult result = analyze_lock(resource, asked);
  if (was_held && !resource.is_buffer()) {
    result = {};
    result.hresult = hresult::invalid_call;
  }
  if (!succeeded.value_or(result.hresult == hresult::ok) || asked.face >= resource.faces() ||
      asked.level >= resource.level_count()) {
    return result;
  }

  HeldLock* const held = held_at(tracked, asked.face, asked.level, Holder::lock);
  if (held == nullptr) {
    tracked.held.push_back(
        {Holder::lock, asked.face, asked.level, 1, call_, now(tracked), asked.flags});
    synchronise(tracked, asked, result);
    mark_written(tracked, asked, result);
  } else if (resource.is_buffer()) {
    // An inner lock takes the first one's flags, so only the first can wait or rename.
    ++held->count;
    asked.flags = held->flags;
    const LockResult inherited = analyze_lock(resource, asked);
    if (promises_no_overwrite(resource, asked, inherited)) {
      check_no_overwrite(tracked, asked);
    }
    mark_written(tracked, asked, inherited);
  }
  return result;
}

void Sequence::check_no_overwrite(Tracked& tracked, const Lock& asked) {
  const Box whole = tracked.resource.level_box(0);
  const Box range = region_of(tracked.resource, asked).within(whole);
  const auto busy = [&](const Moment& use) { return is_busy(tracked, use); };
  if (const auto use = tracked.drawn.find_busy(range.left, range.right, busy);
      use && !range.is_empty()) {
    count(tracked, &Totals::nooverwrite_breaches);
    report(tracked, range == whole ? rule::nooverwrite_whole_buffer : rule::nooverwrite_overlap,
           use->frame);
  }
}

void Sequence::synchronise(Tracked& tracked, const Lock& asked, const LockResult& result) {
  const bool awaits_readback = tracked.resource.pool == pool::system;
  const Moment awaited = awaits_readback ? tracked.pending_readback : tracked.last_use;
  if (result.stalls) {
    count(tracked, &Totals::stalls);
    found(tracked, {rule::stall.number, rule::stall.level, call_, awaited.frame, 0, &asked});
  }
  // The lock returned, so that work is done, whether it stalled or DONOTWAIT found it finished.
  if (result.may_stall || awaits_readback) {
    tracked.timeline->finish_through(awaited.serial);
  }
  if (promises_no_overwrite(tracked.resource, asked, result)) {
    check_no_overwrite(tracked, asked);
    return;
  }
  count(tracked, &Totals::discarded_bytes, result.discarded_bytes);
  count(tracked, &Totals::renamed_bytes, result.renames ? result.discarded_bytes : 0);
  // The lock has waited or been given new memory, so the GPU no longer uses this resource's memory.
  tracked.last_use = tracked.pending_readback = {};
  tracked.drawn.clear();
}

void Sequence::mark_written(Tracked& tracked, const Lock& asked, const LockResult& result) const {
  const Resource& resource = tracked.resource;
  const Box level = resource.level_box(asked.level);
  const Box region = region_of(resource, asked).within(level);
  if (!has_dirty_regions(resource) || result.hresult != hresult::ok) {
    return;
  }
  if (result.adds_dirty) {
    // DXVK: a buffer's size of 0 dirties all of it, whatever the offset.
    tracked.dirty.add(asked.face, resource.is_buffer() && asked.size == 0 ? level : region);
    return;
  }
  // It is not known whether NO_DIRTY_UPDATE stops a buffer's write from being uploaded on Windows,
  // so buffers are not reported.
  if (resource.is_buffer() || asked.has(lock_flag::read_only) || region.is_empty()) {
    return;
  }
  if (asked.level == 0) {
    tracked.dirty.add_unmarked_write(asked.face, region, call_);
  } else {
    tracked.dirty.add_lower_write(asked.face, asked.level, region, call_);
  }
}

void Sequence::open_device_context(Tracked& tracked, u32 face, u32 level, bool has_failed) {
  report_if_held(tracked, face, level);
  if (has_failed) {
    return;
  }
  if (held_at(tracked, face, level, Holder::device_context) == nullptr) {
    tracked.held.push_back({Holder::device_context, face, level, 1, call_, now(tracked), 0});
  }
  if (has_dirty_regions(tracked.resource)) {
    tracked.dirty.add_all(tracked.resource);
  }
}

bool Sequence::unlock(Tracked& tracked, u32 face, u32 level, Holder holder) {
  HeldLock* const held = held_at(tracked, face, level, holder);
  if (held == nullptr) {
    count(tracked, &Totals::unmatched_locks);
    report(tracked, rule::unlock_without_lock);
    return false;
  }
  if (--held->count == 0) {
    if (held->since.device_frame != tracked.timeline->frame) {
      report(tracked, rule::lock_across_frames, held->since.frame);
    }
    tracked.held.erase(tracked.held.begin() + (held - tracked.held.data()));
  }
  return true;
}

i64 Sequence::take_dirty(Tracked& tracked) {
  if (tracked.resource.pool == pool::managed &&
      tracked.evictions_seen != tracked.timeline->evictions) {
    tracked.evictions_seen = tracked.timeline->evictions;
    tracked.dirty.add_all(tracked.resource);
  }
  return tracked.dirty.upload(tracked.resource, [&](i64 lock_call) {
    count(tracked, &Totals::lost_updates);
    found(tracked, {rule::dirty_sublevel.number, rule::dirty_sublevel.level, lock_call});
  });
}

void Sequence::preload(Tracked& tracked) {
  if (tracked.resource.pool == pool::managed) {
    count(tracked, &Totals::uploaded_bytes, take_dirty(tracked));
  }
}

void Sequence::draw(Tracked& tracked, const Box& region) {
  const Resource& resource = tracked.resource;
  if (resource.is_buffer() && !tracked.held.empty()) {
    report(tracked, rule::draw_while_locked, tracked.held.front().call);
  }
  preload(tracked);
  if (resource.is_shared_with_gpu()) {
    tracked.last_use = now(tracked);
  }
  if (const Box range = region.within(resource.level_box(0));
      is_drawn_in_place(resource) && !range.is_empty()) {
    tracked.drawn.add(range.left, range.right, now(tracked));
    tracked.drawn.prune([&](const Moment& use) { return is_busy(tracked, use); });
  }
}

void Sequence::add_dirty(Tracked& tracked, u32 face, const Box& region) {
  const Resource& resource = tracked.resource;
  if (face >= resource.faces() || region.is_empty() || !resource.level_box(0).contains(region)) {
    report(tracked, rule::dirty_region);
  } else if (has_dirty_regions(resource)) {
    tracked.dirty.add(face, region);
  }
}

bool Sequence::update_texture(Tracked& source, Tracked* destination, bool has_failed) {
  const auto is_texture_in = [](const Tracked& tracked, u32 wanted) {
    return tracked.resource.is_texture() && tracked.resource.pool == wanted;
  };
  if (!is_texture_in(source, pool::system) ||
      (destination != nullptr && !is_texture_in(*destination, pool::video))) {
    report(source, rule::update_pools);
    return false;
  }
  const i64 bytes = has_failed ? 0 : take_dirty(source);
  count(source, &Totals::uploaded_bytes, bytes);
  if (destination != nullptr && bytes != 0) {
    draw(*destination);
  }
  return true;
}

bool Sequence::update_surface(Tracked& source, u32 face, u32 level, const Box& region,
                              bool has_failed) {
  if (source.resource.pool != pool::system) {
    report(source, rule::update_pools);
    return false;
  }
  if (const HeldLock* held = held_at(source, face, level)) {
    report(source, rule::update_while_locked, held->call);
    return false;
  }
  if (!has_failed) {
    source.dirty.note_copied(face, level, region);
    count(source, &Totals::uploaded_bytes,
          stored_bytes(source.resource, region.within(source.resource.level_box(level))));
  }
  return true;
}

}  // namespace d3dfp::d3d9
