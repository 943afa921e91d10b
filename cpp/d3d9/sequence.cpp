#include "d3d9/sequence.hpp"

namespace d3dfp::d3d9 {
namespace {

namespace rule = sequence_rule;

HeldLock* held_at(Tracked& tracked, u32 face, u32 level) {
  const auto held = std::ranges::find_if(
      tracked.held, [=](const HeldLock& each) { return each.face == face && each.level == level; });
  return held == tracked.held.end() ? nullptr : &*held;
}

// Elsewhere, writes reach the GPU at once or never.
bool tracks_dirt(const Resource& resource) {
  return resource.pool == pool::managed || (resource.pool == pool::system && resource.is_texture());
}

}  // namespace

void Sequence::count(Tracked& tracked, i64 Totals::* total, i64 amount) {
  add_to(tracked.totals.*total, amount);
  add_to(frame_totals_.*total, amount);
}

void Sequence::end_frame() {
  frame_ended(frame_totals_);
  frame_totals_ = {};
  ++frame_;
}

void Sequence::create(Tracked& tracked, const Resource& resource) const {
  const Totals earlier = tracked.totals;
  tracked = {};
  tracked.resource = resource;
  tracked.totals = earlier;
  tracked.is_alive = true;
  tracked.evictions_seen = evictions_;
  if (tracks_dirt(resource)) {
    tracked.dirty.add_all(resource);
  }
}

void Sequence::release(Tracked& tracked, bool is_at_end) {
  for (const HeldLock& held : tracked.held) {
    count(tracked, &Totals::unmatched_locks, held.count);
    const SequenceRule& broken =
        is_at_end && held.frame == frame_ ? rule::lock_open_at_end : rule::lock_without_unlock;
    found(tracked, {broken.number, broken.level, held.call});
  }
  tracked.held.clear();
  tracked.drawn.clear();
  take_dirty(tracked);
  tracked.is_alive = false;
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
  HeldLock* const held = held_at(tracked, asked.face, asked.level);
  const bool is_nested = held != nullptr && resource.is_buffer();
  if (held != nullptr) {
    count(tracked, &Totals::double_locks);
    report(tracked, is_nested ? rule::nested_buffer_lock : rule::already_locked, held->call);
  }
  // A trace that shows DONOTWAIT succeeding knows better than the model.
  const bool was_idle =
      succeeded == true && asked.has(lock_flag::do_not_wait) && resource.is_surface();
  asked.gpu_busy = !was_idle && is_busy(tracked.last_use);
  asked.pending_readback = !was_idle && is_busy(tracked.pending_readback);
  LockResult result = analyze_lock(resource, asked);
  if (held != nullptr && !is_nested) {
    result = {};
    result.hresult = hresult::invalid_call;
  }
  if (!succeeded.value_or(result.hresult == hresult::ok) || asked.face >= resource.faces() ||
      asked.level >= resource.level_count()) {
    return result;
  }

  if (held == nullptr) {
    tracked.held.push_back({asked.face, asked.level, 1, call_, frame_, asked.flags});
    synchronise(tracked, asked, result);
    mark_written(tracked, asked, result);
  } else if (is_nested) {
    // An inner lock takes the first one's flags, so only the first can wait or rename.
    ++held->count;
    asked.flags = held->flags;
    const LockResult inherited = analyze_lock(resource, asked);
    if ((inherited.effective_flags & lock_flag::no_overwrite) != 0) {
      synchronise(tracked, asked, inherited);
    }
    mark_written(tracked, asked, inherited);
  }
  return result;
}

void Sequence::synchronise(Tracked& tracked, const Lock& asked, const LockResult& result) {
  if ((result.effective_flags & lock_flag::no_overwrite) != 0) {
    const Box whole = tracked.resource.level_box(0);
    const Box range = region_of(tracked.resource, asked).within(whole);
    const auto busy = [this](Use use) { return is_busy(use); };
    if (const auto use = tracked.drawn.find_busy(range.left, range.right, busy);
        use && !range.is_empty()) {
      count(tracked, &Totals::nooverwrite_breaches);
      report(tracked, range == whole ? rule::nooverwrite_whole_buffer : rule::nooverwrite_overlap,
             use->frame);
    }
    return;
  }
  if (result.stalls) {
    count(tracked, &Totals::stalls);
    const Use awaited = result.may_stall ? tracked.last_use : tracked.pending_readback;
    found(tracked, {rule::stall.number, rule::stall.level, call_, awaited.frame, 0, &asked});
  }
  count(tracked, &Totals::discarded_bytes, result.discarded_bytes);
  count(tracked, &Totals::renamed_bytes, result.renames ? result.discarded_bytes : 0);
  // It has either waited or been given fresh storage.
  tracked.last_use = tracked.pending_readback = {};
  tracked.drawn.clear();
}

void Sequence::mark_written(Tracked& tracked, const Lock& asked, const LockResult& result) const {
  const Resource& resource = tracked.resource;
  const Box level = resource.level_box(asked.level);
  const Box region = region_of(resource, asked).within(level);
  if (!tracks_dirt(resource) || result.hresult != hresult::ok) {
    return;
  }
  if (result.adds_dirty) {
    // DXVK: a buffer's size of 0 dirties all of it, whatever the offset.
    tracked.dirty.add(asked.face, resource.is_buffer() && asked.size == 0 ? level : region);
  } else if (asked.level != 0 && !asked.has(lock_flag::read_only) && !region.is_empty()) {
    tracked.dirty.add_lower_write(asked.face, asked.level, region, call_);
  }
}

bool Sequence::unlock(Tracked& tracked, u32 face, u32 level) {
  HeldLock* const held = held_at(tracked, face, level);
  if (held == nullptr) {
    count(tracked, &Totals::unmatched_locks);
    report(tracked, rule::unlock_without_lock);
    return false;
  }
  if (--held->count == 0) {
    if (held->frame != frame_) {
      report(tracked, rule::lock_across_frames, held->frame);
    }
    tracked.held.erase(tracked.held.begin() + (held - tracked.held.data()));
  }
  return true;
}

i64 Sequence::take_dirty(Tracked& tracked) {
  if (tracked.resource.pool == pool::managed && tracked.evictions_seen != evictions_) {
    tracked.evictions_seen = evictions_;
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
  if (!resource.is_shared_with_gpu()) {
    return;
  }
  tracked.last_use = next_use();
  if (const Box range = region.within(resource.level_box(0));
      resource.is_buffer() && !range.is_empty()) {
    tracked.drawn.add(range.left, range.right, tracked.last_use);
    tracked.drawn.prune([this](Use use) { return is_busy(use); });
  }
}

void Sequence::add_dirty(Tracked& tracked, u32 face, const Box& region) {
  const Resource& resource = tracked.resource;
  if (face >= resource.faces() || region.is_empty() || !resource.level_box(0).contains(region)) {
    report(tracked, rule::dirty_region);
  } else if (tracks_dirt(resource)) {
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
    // It ignores the dirty state, so it carries a lower mip's write too.
    source.dirty.forget_lower_write(face, level);
    count(source, &Totals::uploaded_bytes,
          stored_bytes(source.resource, region.within(source.resource.level_box(level))));
  }
  return true;
}

}  // namespace d3dfp::d3d9
