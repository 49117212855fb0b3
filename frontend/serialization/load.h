// Turns a saved document back into a program.
#pragma once

#include "frontend/access.h"
#include "frontend/serialization/container.h"

#include <map>

namespace sylvite::frontend::serialization {

using ParameterPtr = std::shared_ptr<Parameter>;

struct Loaded {
  pipeline::Program program;
  std::vector<ParameterPtr> parameters;
};

/// Each replacement takes the place of the input of that name. Throws a LoadError for anything that
/// `save` could not have written.
Loaded load(std::span<const uint8_t> bytes,
            const std::map<std::string, ParameterPtr>& replacements);

/// Whether it is a Param or an ImageParam.
inline bool is_given_at_each_call(const Parameter& parameter) {
  return parameter.kind == Parameter::Kind::Scalar || parameter.kind == Parameter::Kind::Image;
}

} // namespace sylvite::frontend::serialization
