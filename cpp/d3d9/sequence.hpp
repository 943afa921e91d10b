// Tracks the state of resources through a sequence of calls. `replay` and the apitrace reader both
// derive from Sequence.
#pragma once

#include <memory>

#include "d3d9/dirty_state.hpp"
#include "d3d9/drawn_ranges.hpp"
#include "d3d9/lock_result.hpp"
#include "d3d9/timeline.hpp"

namespace d3dfp::d3d9 {

// The totals for one resource or one frame. docs/d3d9.md describes each field.
struct Totals {
  i64 locks = 0;
  i64 stalls = 0;
  i64 discarded_bytes = 0;
  i64 renamed_bytes = 0;
  i64 uploaded_bytes = 0;
  i64 nooverwrite_breaches = 0;
  i64 double_locks = 0;
  i64 unmatched_locks = 0;
  i64 lost_updates = 0;
};

// Adds without overflow, by clamping to the largest int64.
constexpr void add_to(i64& total, i64 amount) {
  total += std::min(amount, std::numeric_limits<i64>::max() - total);
}

// What holds a level: a lock or GetDC. Either blocks other locks, and only its matching call (an
// unlock or ReleaseDC) frees the level.
enum class Holder : u8 { lock, device_context };

struct HeldLock {
  Holder holder;
  u32 face, level;
  i64 count;  // above 1 only for a buffer
  i64 call;
  Moment since;
  u32 flags;
};

// One resource's state. The class that derives from Sequence owns it.
struct Tracked {
  Resource resource{};
  Totals totals;
  bool is_alive = false;
  std::shared_ptr<Timeline> timeline;  // its device's
  Moment last_use;
  Moment pending_readback;
  i64 evictions_seen = 0;
  std::vector<HeldLock> held;
  DrawnRanges drawn;
  DirtyState dirty;
};

struct Occurrence {
  u16 rule;
  Level level;
  i64 call;
  i64 other = 0;  // the call, frame or value that the rule's message names
  i64 ours = 0;
  const Lock* lock = nullptr;  // for the rules of one lock
};

class Sequence {
 public:
  explicit Sequence(u32 frames_in_flight) : frames_in_flight_(frames_in_flight) {}
  Sequence(const Sequence&) = delete;
  Sequence& operator=(const Sequence&) = delete;
  virtual ~Sequence() = default;

 protected:
  virtual void found(Tracked& tracked, const Occurrence& occurrence) = 0;
  virtual void frame_ended(const Totals& totals) = 0;

  // Starts a call. Findings are attributed to it, and all the GPU work that it submits is taken to
  // finish at the same time.
  void begin_call(i64 call) {
    call_ = call;
    ++serial_;
  }
  [[nodiscard]] i64 call() const { return call_; }
  [[nodiscard]] i64 frame() const { return frame_; }
  [[nodiscard]] i64 serial() const { return serial_; }

  static void create(Tracked& tracked, const Resource& resource,
                     std::shared_ptr<Timeline> timeline);
  // Set `is_at_end` if the resource is still alive when the calls end.
  void release(Tracked& tracked, bool is_at_end = false);

  // Returns the predicted result. If a trace recorded whether the call `succeeded`, the tracked
  // state follows that instead of the prediction.
  LockResult lock(Tracked& tracked, Lock asked, std::optional<bool> succeeded = std::nullopt);
  // Returns whether it was locked.
  bool unlock(Tracked& tracked, u32 face, u32 level, Holder holder = Holder::lock);
  // GetDC holds the level as a lock does, and may write anywhere in it. `unlock` frees it.
  void open_device_context(Tracked& tracked, u32 face, u32 level, bool has_failed);

  // The GPU uses the resource. For a buffer, `region` is the bytes that it reads.
  void draw(Tracked& tracked, const Box& region);
  void draw(Tracked& tracked) { draw(tracked, tracked.resource.level_box(0)); }

  void add_dirty(Tracked& tracked, u32 face, const Box& region);
  // A MANAGED resource's dirty regions go to the GPU.
  void preload(Tracked& tracked);
  // These return whether the call is predicted to succeed. They copy nothing if `has_failed`.
  bool update_texture(Tracked& source, Tracked* destination, bool has_failed = false);
  bool update_surface(Tracked& source, u32 face, u32 level, const Box& region, bool has_failed);
  void read_back(Tracked& destination) const { destination.pending_readback = now(destination); }

  void present(Timeline& timeline);
  // Passes the totals since the last Present to frame_ended, and resets them.
  void end_frame();

  void report(Tracked& tracked, const SequenceRule& rule, i64 other = 0, i64 ours = 0) {
    found(tracked, {rule.number, rule.level, call_, other, ours});
  }

 private:
  [[nodiscard]] Moment now(const Tracked& tracked) const {
    return {serial_, frame_, tracked.timeline->frame};
  }
  [[nodiscard]] bool is_busy(const Tracked& tracked, const Moment& use) const {
    return tracked.timeline->is_busy_with(use, frames_in_flight_);
  }
  bool report_if_held(Tracked& tracked, u32 face, u32 level);
  void check_no_overwrite(Tracked& tracked, const Lock& asked);
  void count(Tracked& tracked, i64 Totals::* total, i64 amount = 1);
  void synchronise(Tracked& tracked, const Lock& asked, const LockResult& result);
  void mark_written(Tracked& tracked, const Lock& asked, const LockResult& result) const;
  i64 take_dirty(Tracked& tracked);

  i64 frames_in_flight_;
  i64 call_ = 0, frame_ = 0, serial_ = 0;
  Totals frame_totals_;
};

}  // namespace d3dfp::d3d9
