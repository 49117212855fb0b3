// Where the elements of an input buffer come from: a file, or a pattern.
#pragma once

#include "text.h"

#include <functional>

namespace sylvite::driver {

struct Input {
  /// Empty if it is to be whatever the outputs need.
  std::optional<Shape> shape;
  bool is_estimate = false;
  std::function<void(Runtime::Buffer<>&)> fill;
};

/// Reads the value that the command line gives. A file is loaded at once.
Input parse_input(const Argument& argument, const std::string& text, bool is_quiet);

} // namespace sylvite::driver
