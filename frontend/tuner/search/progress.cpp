#include "frontend/tuner/search/progress.h"

#include "frontend/errors.h"

#include <cmath>

namespace sylvite::tuner {

using frontend::count_of;
using frontend::format;

std::string time_text(double seconds) {
  if (!std::isfinite(seconds)) return "none";
  return seconds < 1e-3 ? format("{:.1f} us", seconds * 1e6) : format("{:.2f} ms", seconds * 1e3);
}

void Progress::say(const std::string& text) {
  last_line_ = elapsed();
  if (!is_quiet_)
    fmt::print(stderr, "tuning {} [{:4.1f} of {} s] {}\n", subject_, last_line_, budget_, text);
}

void Progress::count_trial(double best_seconds) {
  constexpr double seconds_between_lines = 3;
  ++trials_;
  if (best_seconds == best_seconds_ && elapsed() < last_line_ + seconds_between_lines) return;
  best_seconds_ = best_seconds;
  say(format("{}, best {}", count_of(trials_, "schedule"), time_text(best_seconds)));
}

void Progress::finish(double first_seconds) {
  say(format("{} after {}: best {}, the cost model's choice {}",
             InterruptScope::is_interrupted() ? "interrupted" : "finished",
             count_of(trials_, "schedule"), time_text(trials_ == 0 ? INFINITY : best_seconds_),
             time_text(first_seconds)));
}

} // namespace sylvite::tuner
