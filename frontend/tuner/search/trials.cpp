#include "frontend/tuner/search/trials.h"

#include "frontend/errors.h"
#include "frontend/jit_code.h"

#include <atomic>
#include <cstring>

namespace sylvite::tuner {
namespace {

using Outcome = Trial::Outcome;

constexpr double timing_seconds = 0.04;
constexpr int least_runs = 3;

/// What only changes how the code is linked or watched is left out.
Target for_trials(Target target) {
  target.set_features({Target::NoRuntime, Target::UserContext, Target::Profile,
                       Target::ProfileByTimer, Target::NoAsserts, Target::Debug},
                      false);
  return target.with_feature(Target::JIT);
}

} // namespace

/// What the child tells its parent.
struct Trials::Report {
  std::atomic<double> compiled_after; ///< In seconds. It is 0 until then.
  Outcome outcome;
  double seconds;
  std::array<char, 2000> message;

  void end(Outcome how, std::string_view text) {
    text.copy(message.data(), message.size() - 1);
    outcome = how;
  }
};

Trials::Trials(const Candidate& plain, uint64_t seed, std::function<bool()> must_stop)
    : plain_(plain), original_(plain.algorithm().original), workload_(plain.graph(), seed),
      must_stop_(std::move(must_stop)) {}

Trial Trials::run_reference() {
  const Trial trial = run(plain_.script(), INFINITY, true);
  reference_seconds_ = trial.seconds;
  return trial;
}

Trial Trials::run(const Script& script, double best_seconds) {
  return run(script, best_seconds, false);
}

Trial Trials::run(const Script& script, double best_seconds, bool is_reference) {
  const SharedMemory memory(sizeof(Report));
  Report& report = *new (memory.data()) Report{};
  const Clock::time_point start = Clock::now();
  const auto is_overdue = [&] {
    const double compiled = report.compiled_after, now = seconds_since(start);
    if (is_reference) return false;
    if (compiled == 0) return std::isfinite(best_seconds) && now > 0.5 + 3 * longest_compile_;
    return now - compiled > 1 + 10 * std::min(best_seconds, reference_seconds_);
  };
  const auto work = [&] {
    try {
      measure(script, best_seconds, is_reference, report);
    } catch (const InternalError& error) {
      report.end(Outcome::Fault, error.what());
    } catch (const std::exception& error) {
      report.end(Outcome::Refused, error.what());
    }
  };
  const Ending ending = run_in_child(work, [&] { return must_stop_() || is_overdue(); });
  longest_compile_ = std::max<double>(longest_compile_, report.compiled_after);
  if (report.outcome != Outcome::Stopped || ending.was_stopped) {
    return {report.outcome, report.seconds, report.message.data()};
  }
  return {Outcome::Fault, 0,
          format("it crashed while it was {}: {}", report.compiled_after == 0 ? "compiled" : "run",
                 ending.signal == 0 ? "it called `exit`" : strsignal(ending.signal))};
}

void Trials::measure(const Script& script, double best_seconds, bool is_reference,
                     Report& report) const {
  const Clock::time_point start = Clock::now();
  apply(script, original_.pipeline, original_.site);
  const JitCode code(*Access::contents(original_.pipeline), nullptr, for_trials(original_.target),
                     original_.site);
  std::vector<const void*> addresses;
  for (const auto& parameter : code.parameters())
    addresses.push_back(workload_.address_of(*parameter));
  report.compiled_after = seconds_since(start);

  JITHandlers silent;
  silent.custom_print = [](JITUserContext*, const char*) {};
  silent.custom_trace = [](JITUserContext*, const halide_trace_event_t*) { return 0; };
  const auto time_one_run = [&] {
    const Clock::time_point before = Clock::now();
    code.run(nullptr, silent, addresses);
    return seconds_since(before);
  };
  report.seconds = time_one_run();
  if (is_reference) {
    workload_.expect_outputs();
    return report.end(Outcome::Timed, "");
  }
  if (const std::string text = workload_.difference(); !text.empty())
    return report.end(Outcome::Fault, text);

  const Clock::time_point timing = Clock::now();
  for (int runs = 0; runs < least_runs || seconds_since(timing) < timing_seconds; ++runs) {
    report.seconds = std::min(report.seconds, time_one_run());
    report.outcome = Outcome::Timed;
    if (report.seconds > 2 * best_seconds && seconds_since(timing) > timing_seconds / 8) break;
  }
}

} // namespace sylvite::tuner
