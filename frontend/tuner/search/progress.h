// The clock of a search, and what it tells the user on standard error.
#pragma once

#include "frontend/tuner/search/child.h"

#include <string>

namespace sylvite::tuner {

class Progress {
public:
  Progress(std::string subject, double budget_seconds, bool is_quiet)
      : subject_(std::move(subject)), budget_(budget_seconds), is_quiet_(is_quiet) {}

  double elapsed() const { return seconds_since(start_); }
  /// The budget is spent, or the user has pressed Ctrl-C.
  bool is_over() const { return elapsed() > budget_ || InterruptScope::is_interrupted(); }

  void say(const std::string& text);
  /// Prints a line for a new best, and otherwise one every few seconds.
  void count_trial(double best_seconds);
  void finish(double first_seconds);

private:
  std::string subject_;
  double budget_;
  bool is_quiet_;
  InterruptScope interrupts_;
  Clock::time_point start_ = Clock::now();
  double last_line_ = 0;
  double best_seconds_ = 0;
  int trials_ = 0;
};

/// As in "1.25 ms".
std::string time_text(double seconds);

} // namespace sylvite::tuner
