#include "frontend/tuner/search/trials.h"

#include <thread>

namespace sylvite::tuner {
namespace {

using Outcome = Trial::Outcome;

constexpr int most_compilers = 16;
/// After each round of a race, a ratio above this has lost. The last is what it takes to lead.
constexpr std::array losing_ratios{2.2, 1.2, 1.06, 1.03, 1.01, 0.99};
constexpr double longest_race = 1.5;
/// Enough to outlast a busy spell, in which a slower schedule could otherwise take the lead.
constexpr size_t turns_remembered = 100;

} // namespace

Trials::Trials(const Candidate& plain, uint64_t seed, std::function<bool()> must_stop)
    : plain_(plain), original_(plain.algorithm().original), workload_(plain.graph(), seed),
      must_stop_(std::move(must_stop)),
      most_at_once_(std::min(Internal::JITSharedRuntime::get_num_threads(), most_compilers)) {}

Trial Trials::run_reference() {
  const Trial trial =
      Runner(original_, workload_, plain_.script(), Runner::Role::Reference).take_turn(must_stop_);
  reference_seconds_ = trial.seconds;
  return trial;
}

void Trials::start(Candidate candidate, const Script& script) {
  waiting_.push_back(
      {std::move(candidate),
       std::make_unique<Runner>(original_, workload_, script, Runner::Role::Candidate),
       compiling_clock()});
}

/// Or one that has taken too long over it.
Trials::Entry Trials::take_compiled() {
  const auto is_due = [&](Entry& entry) {
    const double seconds = compiling_clock() - entry.started;
    if (entry.runner->is_compiling())
      return must_stop_() || (leader_ && seconds > 0.5 + 3 * longest_compile_);
    longest_compile_ = std::max(longest_compile_, seconds);
    return true;
  };
  for (;; std::this_thread::sleep_for(polling_interval)) {
    const auto end = leader_ ? waiting_.end() : std::next(waiting_.begin());
    if (const auto due = std::find_if(waiting_.begin(), end, is_due); due != end) {
      Entry entry = std::move(*due);
      waiting_.erase(due);
      return entry;
    }
  }
}

Trial Trials::turn_of(Runner& runner) const {
  const Clock::time_point start = Clock::now();
  const double limit = 1 + 10 * std::min(best_seconds_, reference_seconds_);
  return runner.take_turn([&] { return must_stop_() || seconds_since(start) > limit; });
}

/// The least of its recent times, since a turn is often slowed and never hastened. A leader that
/// fails is known by the times that it had.
double Trials::time_leader() {
  if (leader_) {
    const Trial turn = turn_of(*leader_);
    if (turn.outcome == Outcome::Timed) {
      recent_turns_.push_back(turn.seconds);
    } else {
      leader_.reset();
    }
  }
  while (recent_turns_.size() > turns_remembered) recent_turns_.pop_front();
  return recent_turns_.empty() ? INFINITY : std::ranges::min(recent_turns_);
}

void Trials::race(Entry& entry, Result& result) {
  const Clock::time_point start = Clock::now();
  std::vector<double> turns;
  double ratio = 0;
  for (const double losing_ratio : losing_ratios) {
    const double to_beat = time_leader();
    if (result.trial = turn_of(*entry.runner); result.trial.outcome != Outcome::Timed) return;
    turns.push_back(result.trial.seconds);
    ratio = std::ranges::min(turns) / to_beat;
    if (ratio > losing_ratio || seconds_since(start) > longest_race) break;
  }
  result.ratio = ratio;
  result.leads = ratio <= losing_ratios.back();
  if (!result.leads) return;
  leader_ = std::move(entry.runner);
  best_seconds_ = std::min(best_seconds_, std::ranges::min(turns));
  for (double& seconds : recent_turns_) seconds *= ratio;
  recent_turns_.insert(recent_turns_.end(), turns.begin(), turns.end());
}

Result Trials::finish_one() {
  Entry entry = take_compiled();
  Result result{std::move(entry.candidate)};
  if (entry.runner->is_compiling()) return result;

  const Clock::time_point start = Clock::now();
  for (const Entry& other : waiting_) other.runner->process().suspend();
  result.trial = turn_of(*entry.runner);
  if (result.trial.outcome == Outcome::Timed) race(entry, result);
  for (const Entry& other : waiting_) other.runner->process().resume();
  racing_seconds_ += seconds_since(start);
  return result;
}

} // namespace sylvite::tuner
