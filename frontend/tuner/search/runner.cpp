#include "frontend/tuner/search/runner.h"

#include "frontend/errors.h"
#include "frontend/jit/jit_code.h"

#include <atomic>
#include <cstring>
#include <thread>

#include <semaphore.h>

namespace sylvite::tuner {
namespace {

using Outcome = Trial::Outcome;

constexpr double turn_seconds = 0.01;

/// What only changes how the code is linked or watched is left out.
Target for_trials(Target target) {
  target.set_features({Target::NoRuntime, Target::UserContext, Target::Profile,
                       Target::ProfileByTimer, Target::NoAsserts, Target::Debug},
                      false);
  return target.with_feature(Target::JIT);
}

} // namespace

/// What the two processes tell each other. It starts as zeros.
struct Runner::Mailbox {
  std::atomic<bool> is_compiled;
  sem_t turns;                  ///< It is ready once the code is compiled.
  std::atomic<Outcome> outcome; ///< Stopped until the turn is over.
  double seconds;
  std::array<char, 2000> message;

  void end(Outcome how, std::string_view text) {
    text.copy(message.data(), message.size() - 1);
    outcome = how;
  }

  void await_turn() {
    while (sem_wait(&turns) != 0) {
    }
  }
};

Runner::Runner(const Original& original, const Workload& workload, const Script& script, Role role)
    : memory_(sizeof(Mailbox)), child_([&] {
        try {
          serve(original, workload, script, role);
        } catch (const InternalError& error) {
          mailbox().end(Outcome::Fault, error.what());
        } catch (const std::exception& error) {
          mailbox().end(Outcome::Refused, error.what());
        }
      }) {}

Runner::Mailbox& Runner::mailbox() const {
  return *reinterpret_cast<Mailbox*>(memory_.data());
}

bool Runner::is_compiling() {
  return !mailbox().is_compiled && !child_.ending();
}

Trial Runner::take_turn(const std::function<bool()>& must_stop) {
  Mailbox& box = mailbox();
  const auto wait_while = [&](const auto& is_busy) {
    while (is_busy() && !must_stop()) std::this_thread::sleep_for(polling_interval);
  };
  wait_while([&] { return is_compiling(); });
  if (box.is_compiled) sem_post(&box.turns);
  wait_while([&] { return box.outcome == Outcome::Stopped && !child_.ending(); });

  const std::optional<int> signal = child_.ending();
  const Outcome outcome = box.outcome.exchange(Outcome::Stopped);
  if (outcome != Outcome::Stopped) return {outcome, box.seconds, box.message.data()};
  if (!signal) return {};
  return {Outcome::Fault, 0,
          format("it crashed while it was {}: {}", box.is_compiled ? "run" : "compiled",
                 *signal == 0 ? "it called `exit`" : strsignal(*signal))};
}

void Runner::serve(const Original& original, const Workload& workload, const Script& script,
                   Role role) const {
  Mailbox& box = mailbox();
  apply(script, original.pipeline, original.site);
  const JitCode code(*Access::contents(original.pipeline), nullptr, for_trials(original.target),
                     original.site);
  std::vector<const void*> addresses;
  for (const auto& parameter : code.parameters())
    addresses.push_back(workload.address_of(*parameter));
  sem_init(&box.turns, /*pshared=*/1, 0);
  box.is_compiled = true;

  JITHandlers silent;
  silent.custom_print = [](JITUserContext*, const char*) {};
  silent.custom_trace = [](JITUserContext*, const halide_trace_event_t*) { return 0; };
  const auto time_one_run = [&] {
    const Clock::time_point before = Clock::now();
    code.run(nullptr, silent, addresses);
    return seconds_since(before);
  };
  box.await_turn();
  box.seconds = time_one_run();
  if (role == Role::Reference) workload.expect_outputs();
  if (const std::string text = workload.difference(); !text.empty())
    return box.end(Outcome::Fault, text);

  for (;;) {
    box.outcome = Outcome::Timed;
    box.await_turn();
    const Clock::time_point start = Clock::now();
    box.seconds = time_one_run();
    while (seconds_since(start) < turn_seconds) box.seconds = std::min(box.seconds, time_one_run());
  }
}

} // namespace sylvite::tuner
