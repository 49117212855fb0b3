// Finds the loop that multiplies, in a pipeline's assembly.
#pragma once

#include <sylvite/sylvite.h>

#include <string>
#include <vector>

namespace sylvite::apps {

struct MultiplyLoop {
  std::string instruction; ///< The one that does the multiplying.
  bool is_dot_product;     ///< Whether it sums groups of products into 32-bit accumulators.
  std::vector<std::string> lines;
};

/// The shortest loop that multiplies vectors of integers. It is an Error if there is none.
MultiplyLoop find_multiply_loop(Func func, const std::vector<Argument>& arguments,
                                const Target& target);

} // namespace sylvite::apps
