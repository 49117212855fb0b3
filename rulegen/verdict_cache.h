// Remembers which rules have passed, so that editing one rule costs one proof.
#pragma once

#include "verifier/rule.h"

#include <functional>
#include <string>

namespace sylvite::rulegen {

/// An entry is a file that holds all of what it vouches for. One that is damaged, half written or
/// of another rule with the same hash does not compare equal, so it is only a miss.
class VerdictCache {
public:
  /// With no folder it remembers nothing. Throws a CompileError if the folder cannot be made.
  explicit VerdictCache(std::string folder);

  /// Calls `check`, unless it has passed before on this content with this build of the verifier.
  void once(std::string_view fingerprint, const std::string& content,
            const std::function<bool()>& check) const;

private:
  std::string folder_;
};

/// All that a verdict depends on. It leaves out the rule's name, place and spelling.
std::string content_of(const verifier::RuleFile& file, const verifier::Rule& rule);

} // namespace sylvite::rulegen
