// Models how much of its work one device's GPU has finished.
//
// A trace does not record when the GPU is busy. Work is assumed to be unfinished if it was
// submitted in the device's last `frames_in_flight` frames, and nothing has waited for it or for
// later work.
#pragma once

#include "common/integers.hpp"

namespace d3dfp::d3d9 {

// When a call was made.
struct Moment {
  i64 serial = 0;        // counts calls from 1, so 0 is never
  i64 frame = 0;         // counts every device's Presents, as reports do
  i64 device_frame = 0;  // counts only the Presents of the call's own device
};

struct Timeline {
  i64 frame = 0;
  i64 finished_serial = 0;
  i64 evictions = 0;  // calls of EvictManagedResources

  // A GPU works in order, so finishing one call's work finishes all that came before it.
  void finish_through(i64 serial) { finished_serial = std::max(finished_serial, serial); }

  [[nodiscard]] bool is_busy_with(const Moment& use, i64 frames_in_flight) const {
    return use.serial > finished_serial && frame - use.device_frame < frames_in_flight;
  }
};

}  // namespace d3dfp::d3d9
