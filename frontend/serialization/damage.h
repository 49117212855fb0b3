// Reports that a saved pipeline cannot be loaded.
#pragma once

#include <stdexcept>
#include <string>

namespace sylvite::frontend::serialization {

/// `what()` follows "cannot load `file`: ", which only the entry points know.
struct LoadError : std::runtime_error {
  explicit LoadError(const std::string& reason, std::string help = {})
      : std::runtime_error(reason), help(std::move(help)) {}
  std::string help;
};

[[noreturn]] inline void corrupt(const std::string& detail) {
  throw LoadError("it is corrupt: " + detail);
}

/// The expectation is as in "a split has a factor".
inline void expect(bool holds, const char* expectation) {
  if (!holds) corrupt(std::string("it breaks the rule that ") + expectation);
}

} // namespace sylvite::frontend::serialization
