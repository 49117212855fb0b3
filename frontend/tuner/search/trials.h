// Compiles, checks and times schedules, each in a process of its own.
#pragma once

#include "frontend/tuner/candidate.h"
#include "frontend/tuner/search/workload.h"

#include <functional>
#include <string>

namespace sylvite::tuner {

struct Trial {
  enum class Outcome : uint8_t {
    Stopped, ///< It took too long, or the search ended.
    Refused, ///< By an error that a user could get too.
    Fault,   ///< It crashed or gave wrong values, which no schedule should do.
    Timed,
  };

  Outcome outcome = Outcome::Stopped;
  double seconds = 0; ///< Of its quickest run.
  std::string message;
};

class Trials {
public:
  Trials(const Candidate& plain, uint64_t seed, std::function<bool()> must_stop);

  /// Runs the plain schedule once. Later trials must agree with it.
  Trial run_reference();
  /// Gives up early on one that is far slower than the best so far, which is infinite at first.
  Trial run(const Script& script, double best_seconds);

private:
  struct Report;

  Trial run(const Script& script, double best_seconds, bool is_reference);
  void measure(const Script& script, double best_seconds, bool is_reference, Report& report) const;

  const Candidate& plain_;
  const Original& original_;
  Workload workload_;
  std::function<bool()> must_stop_;
  double longest_compile_ = 0;
  double reference_seconds_ = 0;
};

} // namespace sylvite::tuner
