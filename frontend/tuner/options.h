// The autoscheduler's name and options, checked.
#pragma once

#include <sylvite/autoscheduler.h>

#include <cstdint>
#include <string>

namespace sylvite::tuner {

struct Options {
  /// Refuses an unknown name, option or value. An alias gets a notice.
  Options(const AutoschedulerParams& params, SourceLocation site);

  double budget_seconds = 20;
  uint64_t seed = 0;
  int parallelism = 0; ///< 0 if it is not given.
  bool quiet = false;
  std::string load_schedule, save_schedule;
};

} // namespace sylvite::tuner
