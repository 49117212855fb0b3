// Fuzzes target strings. One is refused, or else the Target comes back from its own string.
#include "parsers/entry.h"

#include <sylvite/target.h>

namespace sylvite::testing {

std::vector<std::string> seeds() {
  std::vector<std::string> all{"host-trace_all", "x86-32-windows-tune_znver4",
                               "arm-64-osx-vector_bits_256"};
  for (int index = 0; index < Target::FeatureEnd; ++index) {
    const std::string feature = Target::feature_to_name(static_cast<Target::Feature>(index));
    for (const char* machine : {"x86-64-linux-", "arm-64-linux-"}) all.push_back(machine + feature);
  }
  return all;
}

void try_input(const std::string& input) {
  const bool is_valid = Target::validate_target_string(input);
  Target target;
  try {
    target = Target(input);
  } catch (const CompileError& error) {
    return require(!is_valid, "a valid string can be read", input, error.what());
  }
  require(is_valid != target.has_unknowns(), "a string that gives a whole target is valid", input);
  for (const Target& one : {target, target.with_implied_features()}) {
    require(Target(one.to_string()) == one, "a target's string reads back", input, one.to_string());
  }
}

} // namespace sylvite::testing
