// Keeps a script in a JSON file, with enough about its pipeline to notice that it no longer fits.
#pragma once

#include "frontend/tuner/script/script.h"

#include <string>
#include <vector>

namespace sylvite::tuner {

/// What a schedule was made for. It ignores names, lines and estimates.
struct Fingerprint {
  Fingerprint(const Pipeline& unscheduled, const Target& target);

  struct Part {
    std::string name;
    SourceLocation location;
    std::string hash;
  };
  std::vector<Part> funcs;
  Target target;
};

void save_schedule(const std::string& path, const Script& script, const Fingerprint& fingerprint,
                   SourceLocation site);

/// Refuses a file that is damaged, newer than this library, or made for another algorithm.
Script load_schedule(const std::string& path, const Fingerprint& fingerprint, SourceLocation site);

} // namespace sylvite::tuner
