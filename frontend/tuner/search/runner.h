// One schedule in a process of its own, which compiles it at once and then runs it on request.
#pragma once

#include "frontend/tuner/candidate.h"
#include "frontend/tuner/search/workload.h"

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

class Runner {
public:
  /// The reference's outputs are those that the others must give.
  enum class Role : bool { Reference, Candidate };

  Runner(const Original& original, const Workload& workload, const Script& script, Role role);

  const Child& process() const { return child_; }
  bool is_compiling();
  /// The first turn is one run, whose outputs are checked. Each later one lasts a few milliseconds.
  /// After any outcome but Timed, there are no more.
  Trial take_turn(const std::function<bool()>& must_stop);

private:
  struct Mailbox;

  Mailbox& mailbox() const;
  void serve(const Original& original, const Workload& workload, const Script& script,
             Role role) const;

  SharedMemory memory_;
  Child child_;
};

} // namespace sylvite::tuner
