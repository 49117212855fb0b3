// Separates the points that one step of an update stores, if it uses `scatter` or `gather`.
#pragma once

#include "ir/pipeline/function.h"

#include <vector>

namespace sylvite::pipeline {

/// `f(args) = values`, with no Scatter left in it.
struct Assignment {
  std::vector<TermPtr> args;
  std::vector<TermPtr> values;
};

/// A step evaluates all of them, and then stores them in this order. Most definitions have one.
std::vector<Assignment> assignments_of(const Definition& definition);

} // namespace sylvite::pipeline
