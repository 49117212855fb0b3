// Finds rules that could be deleted, because others do their work.
#pragma once

#include "verifier/rule.h"

#include <span>
#include <vector>

namespace sylvite::rulegen {

struct Citation {
  const verifier::RuleFile* file;
  const verifier::Rule* rule;

  friend bool operator==(const Citation&, const Citation&) = default;
};

/// The other rules of the same set that take this one's pattern to where its result goes, at each
/// of its types and whenever its guard holds. Empty if there are none.
std::vector<Citation> find_implying_rules(std::span<const verifier::RuleFile> files, Citation rule);

} // namespace sylvite::rulegen
