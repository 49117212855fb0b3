// Halide's name for <sylvite/sylvite.h>.
#pragma once

#include "HalideBuffer.h"

#include <sylvite/sylvite.h>

// Halide's header brings these in, and programs rely on it. It brings in a few more, such as
// <random> and <mutex>, which are left out because they would add a quarter to this one's cost.
#include <array>
#include <bitset>
#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <set>
#include <sstream>

// Halide::Internal is not offered, apart from a few helpers that ordinary programs borrow.
namespace sylvite::Internal {

/// A name that starts with the prefix, and that no earlier call has given.
std::string unique_name(const std::string& prefix);
std::string unique_name(char prefix);

/// Empty if it is not set.
inline std::string get_env_variable(const char* name) {
  const char* const value = std::getenv(name);
  return value ? value : "";
}

} // namespace sylvite::Internal

namespace Halide {

using namespace sylvite;

/// Errors are always thrown.
inline bool exceptions_enabled() {
  return true;
}

} // namespace Halide
