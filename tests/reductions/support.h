// Compares a scheduled pipeline with its bare algorithm.
#pragma once

#include "schedules/support.h"

#include <cstring>
#include <functional>

namespace sylvite::testing {

/// Each value must have the same bits in both.
inline void check_same(const Realization& a, const Realization& b,
                       SourceLocation line = SourceLocation::current()) {
  for (size_t i = 0; i < a.size(); ++i) {
    INFO("line ", line.line, ", component ", i);
    CHECK(std::memcmp(a[i].data(), b[i].data(), a[i].size_in_bytes()) == 0);
  }
}

/// `make` is told whether to schedule.
inline void check_unchanged(const std::function<Func(bool)>& make, const std::vector<int>& extents,
                            SourceLocation line = SourceLocation::current()) {
  check_same(make(false).realize(extents), make(true).realize(extents), line);
}

} // namespace sylvite::testing
