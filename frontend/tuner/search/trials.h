// Compiles schedules on every core, and races each against the quickest so far.
//
// A machine's speed drifts by more than most schedules differ. So a time is only ever compared with
// recent ones.
#pragma once

#include "frontend/tuner/search/runner.h"

#include <deque>
#include <list>

namespace sylvite::tuner {

struct Result {
  Candidate candidate;
  Trial trial;
  double ratio = 0; ///< Of its time to that of the leader that it raced, if there was one.
  bool leads = false;
};

class Trials {
public:
  Trials(const Candidate& plain, uint64_t seed, std::function<bool()> must_stop);

  /// Runs the plain schedule once. Later trials must agree with it.
  Trial run_reference();

  bool has_room() const { return waiting_.size() < most_at_once_; }
  bool is_idle() const { return waiting_.empty(); }
  void start(Candidate candidate, const Script& script);
  /// Waits for one of those that were started. The very first is not overtaken.
  Result finish_one();

  /// The leader's, or infinite.
  double best_seconds() const { return best_seconds_; }

private:
  struct Entry {
    Candidate candidate;
    std::unique_ptr<Runner> runner;
    double started; ///< By `compiling_clock`.
  };

  /// It stands still during a race, as the compilers do.
  double compiling_clock() const { return seconds_since(start_) - racing_seconds_; }
  Entry take_compiled();
  Trial turn_of(Runner& runner) const;
  double time_leader();
  void race(Entry& entry, Result& result);

  const Candidate& plain_;
  const Original& original_;
  Workload workload_;
  std::function<bool()> must_stop_;
  size_t most_at_once_;
  std::list<Entry> waiting_;
  std::unique_ptr<Runner> leader_;
  std::deque<double> recent_turns_; ///< The leader's, after those of former leaders in proportion.
  Clock::time_point start_ = Clock::now();
  double racing_seconds_ = 0;
  double longest_compile_ = 0;
  double reference_seconds_ = 0;
  double best_seconds_ = INFINITY;
};

} // namespace sylvite::tuner
