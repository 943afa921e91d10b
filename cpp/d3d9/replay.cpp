// Drives a Sequence from an array of events.
#include "d3d9/batch.hpp"

namespace d3dfp::d3d9 {
namespace {

class Replayer final : Sequence {
 public:
  Replayer(std::span<const Resource> resources, u32 frames_in_flight)
      : Sequence(frames_in_flight),
        resources_(resources),
        tracked_(resources.size()),
        was_created_(resources.size()) {}

  // Returns whether the event is usable.
  bool play(i64 row, const Event& next) {
    begin_call(row);
    if (!is_usable(next)) {
      ++out_.bad_rows;
      return false;
    }
    has_open_frame_ = next.kind != event::present;
    if (next.kind == event::present) {
      frame_ends_.push_back(row);
      present(*timeline_);
    } else if (next.kind == event::wait) {
      timeline_->finish_through(serial());
    } else if (next.kind == event::evict) {
      ++timeline_->evictions;
    } else if (next.kind == event::create) {
      release(tracked_[next.call.resource]);
      start(next.call.resource);
    } else if (Tracked* subject = alive(next.call.resource)) {
      play_on(*subject, next);
    }
    return true;
  }

  Replayed finish() {
    for (Tracked& tracked : tracked_) {
      release(tracked, true);
      out_.by_resource.push_back(tracked.totals);
    }
    end_frame();
    // If the events end with a Present, the frame after it has no calls. Drop that frame, and count
    // what the final releases found in the frame before it.
    if (!has_open_frame_) {
      const Totals late = out_.by_frame.back();
      out_.by_frame.pop_back();
      if (!out_.by_frame.empty()) {
        out_.by_frame.back().unmatched_locks += late.unmatched_locks;
        out_.by_frame.back().lost_updates += late.lost_updates;
      }
    }
    std::ranges::stable_sort(out_.findings, [](const ReplayFinding& a, const ReplayFinding& b) {
      return a.row < b.row;
    });
    return std::move(out_);
  }

 private:
  [[nodiscard]] bool is_usable(const Event& next) const {
    const auto exists = [this](u32 index) {
      return index < resources_.size() &&
             (was_created_[index] || can_be_created(resources_[index]));
    };
    if (next.kind == event::present || next.kind == event::wait || next.kind == event::evict) {
      return true;
    }
    return is_named(event::names, next.kind) && has_usable_arguments(resources_, next.call) &&
           exists(next.call.resource) && (next.kind != event::update || exists(next.destination));
  }

  void start(u32 index) {
    create(tracked_[index], resources_[index], timeline_);
    was_created_[index] = true;
  }

  Tracked* alive(u32 index) {
    if (!was_created_[index]) {
      start(index);
    }
    if (!tracked_[index].is_alive) {
      report(tracked_[index], sequence_rule::use_after_release);
      return nullptr;
    }
    return &tracked_[index];
  }

  void play_on(Tracked& subject, const Event& next) {
    Lock top_level = next.call;
    top_level.level = 0;
    if (next.kind == event::lock) {
      if (lock(subject, next.call).hresult == hresult::was_still_drawing) {
        report(subject, sequence_rule::was_still_drawing);
      }
    } else if (next.kind == event::unlock) {
      unlock(subject, next.call.face, next.call.level);
    } else if (next.kind == event::draw) {
      draw(subject, region_of(subject.resource, top_level));
    } else if (next.kind == event::dirty) {
      add_dirty(subject, next.call.face, region_of(subject.resource, top_level));
    } else if (next.kind == event::read_back) {
      read_back(subject);
    } else if (next.kind == event::release) {
      release(subject);
    } else if (Tracked* destination = alive(next.destination)) {
      update_texture(subject, destination);
    }
  }

  void found(Tracked& tracked, const Occurrence& occurrence) override {
    const auto frame_of_call =
        std::ranges::lower_bound(frame_ends_, occurrence.call) - frame_ends_.begin();
    out_.findings.push_back({occurrence.call, frame_of_call, occurrence.other,
                             &tracked - tracked_.data(), occurrence.rule,
                             occurrence.level == Level::error});
  }

  void frame_ended(const Totals& totals) override { out_.by_frame.push_back(totals); }

  std::span<const Resource> resources_;
  std::shared_ptr<Timeline> timeline_ = std::make_shared<Timeline>();  // events are of one device
  std::vector<Tracked> tracked_;
  std::vector<bool> was_created_;
  std::vector<i64> frame_ends_;
  bool has_open_frame_ = false;
  Replayed out_;
};

}  // namespace

Replayed replay(std::span<const Resource> resources, std::span<const Event> events,
                u32 frames_in_flight, const Threads& threads, bool* valid) {
  Replayer replayer(resources, frames_in_flight);
  // With one thread, parallel_sum runs the events in order and still checks for Ctrl-C.
  parallel_sum(events.size(), {1, threads.poll}, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      valid[row] = replayer.play(static_cast<i64>(row), Event(events[row]));
    }
    return size_t{0};
  });
  return replayer.finish();
}

}  // namespace d3dfp::d3d9
