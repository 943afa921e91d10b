#include "common/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

#ifdef __linux__
#include <sched.h>
#elif defined(_WIN32)
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#endif

namespace d3dfp {
namespace {

// A job may be confined to a few of the machine's processors.
size_t usable_processors() {
#ifdef __linux__
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    return static_cast<size_t>(CPU_COUNT(&allowed));
  }
#elif defined(_WIN32)
  if (DWORD_PTR allowed = 0, all = 0;
      GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) != 0 && allowed != all) {
    return static_cast<size_t>(std::popcount(allowed));
  }
#endif
  return std::thread::hardware_concurrency();
}

constexpr std::chrono::milliseconds poll_interval{50};

class SharedWork {
 public:
  SharedWork(size_t count, size_t range_rows, const std::function<size_t(size_t, size_t)>& work)
      : count_(count), range_rows_(range_rows), work_(work) {}

  // Takes ranges until none is left or some thread has failed.
  void take_part(void (*poll)()) noexcept {
#ifdef __cpp_exceptions
    try {
      take_ranges(poll);
    } catch (...) {
      if (!failed_.exchange(true)) {
        failure_ = std::current_exception();
      }
    }
#else
    take_ranges(poll);
#endif
  }

  // Call this only after every thread has been joined.
  [[nodiscard]] size_t result() const {
    if (failure_) {
      std::rethrow_exception(failure_);
    }
    return sum_;
  }

 private:
  size_t claim() { return next_.fetch_add(range_rows_); }

  void take_ranges(void (*poll)()) {
    auto last_poll = std::chrono::steady_clock::now();
    for (size_t begin = claim(); begin < count_ && !failed_; begin = claim()) {
      sum_ += work_(begin, std::min(count_, begin + range_rows_));
      if (poll != nullptr && std::chrono::steady_clock::now() - last_poll > poll_interval) {
        poll();
        last_poll = std::chrono::steady_clock::now();
      }
    }
  }

  size_t count_;
  size_t range_rows_;
  const std::function<size_t(size_t, size_t)>& work_;
  std::atomic<size_t> next_ = 0;
  std::atomic<size_t> sum_ = 0;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
};

}  // namespace

size_t parallel_sum(size_t count, const Threads& threads,
                    const std::function<size_t(size_t, size_t)>& work, size_t min_rows) {
  if (count < 2 * min_rows) {
    return work(0, count);
  }
  const size_t wanted = threads.count != 0 ? threads.count : usable_processors();
  const size_t thread_count =
      std::clamp<size_t>(wanted, 1, std::min<size_t>(count / min_rows, 256));
  // Long ranges stop two threads from faulting in the same new huge page. Short ranges balance the
  // load. Aim for 16 ranges per thread.
  const size_t range_rows = std::clamp(count / (thread_count * 16), min_rows, min_rows * 16);
  SharedWork shared(count, range_rows, work);

  std::vector<std::thread> helpers;
  helpers.reserve(thread_count);
  const auto help = [&shared] { shared.take_part(nullptr); };
  while (helpers.size() + 1 < thread_count) {
#ifdef __cpp_exceptions
    try {
      helpers.emplace_back(help);
    } catch (const std::system_error&) {
      break;  // the threads that did start share the work
    }
#else
    helpers.emplace_back(help);
#endif
  }
  shared.take_part(threads.poll);
  for (std::thread& helper : helpers) {
    helper.join();
  }
  return shared.result();
}

}  // namespace d3dfp
