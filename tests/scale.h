// How long the property tests run.
#pragma once

#include <cstdlib>
#include <string>

namespace sylvite::testing {

/// What SYLVITE_TEST_SCALE multiplies the number of trials by. It is 1 for a quick run.
inline int scale() {
  const char* const text = std::getenv("SYLVITE_TEST_SCALE"); // NOLINT(concurrency-mt-unsafe)
  return text ? std::stoi(text) : 1;
}

} // namespace sylvite::testing
