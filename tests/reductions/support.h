// Compares a scheduled pipeline with its bare algorithm.
#pragma once

#include "schedules/support.h"

#include <cstring>
#include <functional>

namespace sylvite::testing {

/// `make` is told whether to schedule. Each value must have the same bits both ways.
inline void check_unchanged(const std::function<Func(bool)>& make, const std::vector<int>& extents,
                            SourceLocation line = SourceLocation::current()) {
  const Realization plain = make(false).realize(extents);
  const Realization scheduled = make(true).realize(extents);
  for (size_t i = 0; i < plain.size(); ++i) {
    INFO("line ", line.line, ", component ", i);
    CHECK(std::memcmp(plain[i].data(), scheduled[i].data(), plain[i].size_in_bytes()) == 0);
  }
}

} // namespace sylvite::testing
