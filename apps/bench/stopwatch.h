// Keeps the least time that some work has taken, over several runs.
#pragma once

#include <algorithm>
#include <ctime>
#include <limits>
#include <string>

namespace apps {

class Stopwatch {
public:
  void time(auto work) {
    const double wall = now(CLOCK_MONOTONIC), processor = now(CLOCK_PROCESS_CPUTIME_ID);
    work();
    const double elapsed = now(CLOCK_MONOTONIC) - wall;
    least_processor_ = std::min(least_processor_, now(CLOCK_PROCESS_CPUTIME_ID) - processor);
    least_wall_ = std::min(least_wall_, elapsed);
    total_ += elapsed;
  }

  double total() const { return total_; }

  /// The seconds by the wall clock, a space, and the seconds on the processors.
  std::string least() const {
    return std::to_string(least_wall_) + " " + std::to_string(least_processor_);
  }

private:
  static double now(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  }

  double least_wall_ = std::numeric_limits<double>::infinity();
  double least_processor_ = least_wall_;
  double total_ = 0;
};

} // namespace apps
