// Halide's name for <sylvite/sylvite.h>.
#pragma once

#include "HalideBuffer.h"

#include <sylvite/sylvite.h>

// Halide's header brings these in, and programs rely on it.
#include <algorithm>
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
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <random>
#include <set>
#include <sstream>
#include <stack>
#include <unordered_map>
#include <variant>

namespace Halide {

using namespace sylvite;

/// Errors are always thrown.
inline bool exceptions_enabled() {
  return true;
}

} // namespace Halide
