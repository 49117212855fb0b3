// Compiles and runs a case, and compares what it computes with the reference interpreter.
#pragma once

#include "fuzz/case.h"

namespace sylvite::fuzz {

struct Verdict {
  enum class Kind : uint8_t {
    Agrees,
    Discarded, ///< It has no one right result, or takes too long to interpret.
    TooSlow,   ///< It computes for too long, as a schedule that recomputes much may.
    Refused,   ///< An error said that the schedule is illegal, or that a promise was broken.
    WrongValue,
    UnexpectedError,
    Crash,
    Hang,
  };

  Kind kind = Kind::Agrees;
  std::string detail;

  bool is_failure() const { return kind > Kind::Refused; }
};

const char* name_of(Verdict::Kind kind);

class Emulator;

class Judge {
public:
  /// `Everything` also saves and loads each case, and writes a report on it.
  enum class Scope : uint8_t { Values, Everything };

  /// Does in this process what each child would otherwise repeat, such as starting LLVM. Code for
  /// the other architecture is run under qemu-user.
  Judge(const Target& target, bool optimizes, Scope scope);

  /// The work happens in a child process, which is free to crash.
  Verdict operator()(const Case& trial) const;
  /// Prints the case's IR after lowering. This happens in this process.
  void print_lowered(const Case& trial) const;

private:
  Target target_;
  Scope scope_;
  std::shared_ptr<const Emulator> emulator_;
};

} // namespace sylvite::fuzz
