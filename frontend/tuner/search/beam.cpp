#include "frontend/tuner/search/beam.h"

#include "frontend/errors.h"
#include "frontend/tuner/search/descent.h"
#include "frontend/tuner/search/trials.h"

#include <random>
#include <set>

namespace sylvite::tuner {
namespace {

using Outcome = Trial::Outcome;

constexpr size_t beam_width = 3;
constexpr size_t trials_in_round = 4;
constexpr int proposals_in_round = 24;
/// A time must be this much less than another to count as better, and not as noise.
constexpr double margin = 0.99;
/// How far the model may be wrong, about a change and about the machine.
constexpr double doubt_of_change = 0.08, doubt_of_machine = 0.7;
constexpr int most_idle_rounds = 8;

struct Timed {
  Candidate candidate;
  double seconds;
};

struct Proposal {
  Candidate candidate;
  double promise; ///< The less, the better.
};

class Beam {
public:
  Beam(const Candidate& plain, uint64_t seed, Progress& progress)
      : plain_(plain), original_(plain.algorithm().original), progress_(progress), random_(seed),
        trials_(plain, seed, is_over_), descent_(original_.machine, is_over_) {}

  Script run(const std::vector<Candidate>& starts) {
    const Trial reference = trials_.run_reference();
    if (reference.outcome != Outcome::Timed) {
      ir::warn({original_.site,
                "no schedule was timed, so the cost model's choice stands",
                {reference.outcome == Outcome::Stopped
                     ? "the search ended before the unscheduled pipeline had run once"
                     : "the unscheduled pipeline cannot run here: " + reference.message}});
      return starts.front().script();
    }
    progress_.say("unscheduled " + time_text(reference.seconds));
    time(starts.front());
    const double first_seconds = best_seconds();
    for (size_t i = 1; i < std::min(starts.size(), trials_in_round); ++i) time(starts[i]);

    for (int idle = 0; idle < most_idle_rounds && !is_over_();) {
      const size_t tried = seen_.size();
      const Candidate& leader = beam_.empty() ? starts.front() : beam_.front().candidate;
      if (rethinking_seconds_ < progress_.elapsed() / 6) time(rethought(leader));
      for (const Proposal& proposal : proposals(starts.front())) time(proposal.candidate);
      idle = seen_.size() == tried ? idle + 1 : 0;
    }
    progress_.finish(first_seconds);
    if (!beam_.empty()) return beam_.front().candidate.script();
    for (const Candidate& start : starts) {
      if (!failed_.contains(start.script())) return start.script();
    }
    return plain_.script();
  }

private:
  double best_seconds() const { return beam_.empty() ? INFINITY : beam_.front().seconds; }
  double noise(double spread) { return std::normal_distribution(0.0, spread)(random_); }

  void time(const Candidate& candidate) {
    const Script script = candidate.script();
    if (is_over_() || !seen_.insert(script).second) return;
    const Trial trial = trials_.run(script, best_seconds());
    if (trial.outcome == Outcome::Timed) {
      const auto slower = std::ranges::find_if(
          beam_, [&](const Timed& one) { return trial.seconds < margin * one.seconds; });
      beam_.insert(slower, {candidate, trial.seconds});
      if (beam_.size() > beam_width) beam_.pop_back();
    } else if (trial.outcome != Outcome::Stopped) {
      failed_.insert(script);
      report(trial, script);
    }
    progress_.count_trial(best_seconds());
  }

  void report(const Trial& trial, const Script& script) {
    if (trial.outcome == Outcome::Refused) {
      return progress_.say("dropped a schedule: " +
                           trial.message.substr(0, trial.message.find('\n')));
    }
    ir::warn(
        {original_.site,
         "compiler fault: a schedule was dropped, since it did not do what the unscheduled "
         "pipeline does",
         {trial.message, "the schedule is\n" + apply(script, original_.copy(), original_.site)},
         "please report this, unless an extern function or a false promise is the cause"});
  }

  /// What the model would choose for a machine with other costs. That may change every Func at
  /// once.
  Candidate rethought(const Candidate& leader) {
    const Clock::time_point start = Clock::now();
    Machine other = original_.machine;
    for (double* cost : {&other.operation, &other.load, &other.store, &other.gathered_lane,
                         &other.loop_start, &other.allocation, &other.task}) {
      *cost *= std::exp(noise(doubt_of_machine));
    }
    for (Cache& cache : other.caches) {
      for (double* cost : {&cache.bytes, &cache.miss, &cache.run_bytes})
        *cost *= std::exp(noise(doubt_of_machine));
    }
    Candidate result =
        Descent(other, is_over_).improve(random_() % 2 == 0 ? leader : leader.afresh());
    result.rate(original_.machine);
    rethinking_seconds_ += seconds_since(start);
    return result;
  }

  /// Funcs are chosen in proportion to the time that they are thought to take.
  int choose_stage(const Candidate& candidate) {
    std::vector<double> weights;
    for (const Step& step : candidate.graph().steps) {
      const double cycles = candidate.cycles_around(step.node);
      weights.push_back(cycles > 0 ? cycles : candidate.cycles() / 16);
    }
    return std::discrete_distribution(weights.begin(), weights.end())(random_);
  }

  /// The most promising configuration of one optimization that has not been tried.
  std::optional<Proposal> propose(const Timed& parent) {
    const Candidate& from = parent.candidate;
    const Optimizations kind = random_() % 3 == 0 ? place_optimizations() : loop_optimizations();
    const Optimization& optimization = *kind[random_() % kind.size()];
    const int stage = choose_stage(from);
    const double around = from.cycles_around(from.graph().steps[stage].node);
    const double lag = std::isfinite(best_seconds()) ? parent.seconds / best_seconds() : 1;

    std::vector<Proposal> all;
    for (int n = 0, count = optimization.count(from, stage); n < count && !is_over_(); ++n) {
      std::optional<Candidate> next = descent_.step(from, optimization, stage, n);
      // What leaves the prediction just as it is seldom changes the code.
      if (!next || next->cycles() == from.cycles()) continue;
      const double change =
          (next->cycles() - from.cycles()) / (around > 0 ? around : from.cycles());
      all.push_back({std::move(*next), lag + change + noise(doubt_of_change)});
    }
    std::ranges::sort(all, {}, &Proposal::promise);
    for (Proposal& proposal : all) {
      if (!seen_.contains(proposal.candidate.script())) return std::move(proposal);
    }
    return std::nullopt;
  }

  std::vector<Proposal> proposals(const Candidate& start) {
    std::vector<Proposal> all;
    for (int i = 0; i < proposals_in_round; ++i) {
      const Timed parent =
          beam_.empty() ? Timed{start, 0} : beam_[i % 2 == 0 ? 0 : random_() % beam_.size()];
      if (std::optional<Proposal> proposal = propose(parent)) all.push_back(std::move(*proposal));
    }
    std::ranges::sort(all, {}, &Proposal::promise);
    if (all.size() > trials_in_round) all.erase(all.begin() + trials_in_round, all.end());
    return all;
  }

  const Candidate& plain_;
  const Original& original_;
  Progress& progress_;
  const std::function<bool()> is_over_ = [this] { return progress_.is_over(); };
  std::mt19937_64 random_;
  Trials trials_;
  Descent descent_;
  std::vector<Timed> beam_; ///< Quickest first.
  std::set<Script> seen_, failed_;
  double rethinking_seconds_ = 0;
};

} // namespace

Script search(const Candidate& plain, const std::vector<Candidate>& starts, uint64_t seed,
              Progress& progress) {
  return Beam(plain, seed, progress).run(starts);
}

} // namespace sylvite::tuner
