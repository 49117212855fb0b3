#include "frontend/tuner/search/beam.h"

#include "frontend/errors.h"
#include "frontend/tuner/search/descent.h"
#include "frontend/tuner/search/trials.h"

#include <deque>
#include <random>
#include <set>

namespace sylvite::tuner {
namespace {

using Outcome = Trial::Outcome;

constexpr size_t beam_width = 3;
constexpr size_t trials_in_round = 4;
constexpr int proposals_in_round = 24;
/// How far the model may be wrong, about a change and about the machine.
constexpr double doubt_of_change = 0.08, doubt_of_machine = 0.7;
constexpr int most_idle_rounds = 8;

struct Timed {
  Candidate candidate;
  double cost; ///< Its time, where that of the first to be timed is 1.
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
    queue_.assign(starts.begin(), starts.begin() + std::min(starts.size(), trials_in_round));
    start_trials();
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
    for (int idle = 0; idle < most_idle_rounds && !is_over_();) {
      if (queue_.empty()) plan_round(starts.front());
      start_trials();
      idle = trials_.is_idle() ? idle + 1 : 0;
      if (idle == 0) record(trials_.finish_one());
    }
    progress_.finish(first_seconds_);
    if (!beam_.empty()) return beam_.front().candidate.script();
    for (const Candidate& start : starts) {
      if (!failed_.contains(start.script())) return start.script();
    }
    return plain_.script();
  }

private:
  double noise(double spread) { return std::normal_distribution(0.0, spread)(random_); }

  void plan_round(const Candidate& start) {
    if (!beam_.empty() && rethinking_seconds_ < progress_.elapsed() / 6)
      queue_.push_back(rethought(beam_.front().candidate));
    for (Proposal& proposal : proposals(start)) queue_.push_back(std::move(proposal.candidate));
  }

  void start_trials() {
    for (; !queue_.empty() && trials_.has_room() && !is_over_(); queue_.pop_front()) {
      const auto [script, is_new] = seen_.insert(queue_.front().script());
      if (is_new) trials_.start(std::move(queue_.front()), *script);
    }
  }

  void record(Result result) {
    const Trial& trial = result.trial;
    if (trial.outcome == Outcome::Timed) {
      if (beam_.empty()) first_seconds_ = trials_.best_seconds();
      const double cost = beam_.empty() ? 1 : result.ratio * beam_.front().cost;
      const auto is_slower = [&](const Timed& one) { return cost < one.cost; };
      const auto place =
          result.leads ? beam_.begin() : std::find_if(beam_.begin() + 1, beam_.end(), is_slower);
      beam_.insert(place, {std::move(result.candidate), cost});
      if (beam_.size() > beam_width) beam_.pop_back();
    } else if (trial.outcome != Outcome::Stopped) {
      report(trial, *failed_.insert(result.candidate.script()).first);
    }
    progress_.count_trial(trials_.best_seconds());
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
                         &other.code_growth, &other.loop_start, &other.allocation, &other.task}) {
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
    // Extern stages count for no cycles, and the weights must not all be zero.
    const double usual = std::max(candidate.cycles(), 1.0) / 16;
    std::vector<double> weights;
    for (const Step& step : candidate.graph().steps) {
      const double cycles = candidate.cycles_around(step.node);
      weights.push_back(cycles > 0 ? cycles : usual);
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
    const double lag = beam_.empty() ? 1 : parent.cost / beam_.front().cost;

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
  std::deque<Candidate> queue_; ///< To be tried next.
  double rethinking_seconds_ = 0;
  double first_seconds_ = INFINITY;
};

} // namespace

Script search(const Candidate& plain, const std::vector<Candidate>& starts, uint64_t seed,
              Progress& progress) {
  return Beam(plain, seed, progress).run(starts);
}

} // namespace sylvite::tuner
