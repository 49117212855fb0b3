// Keeps the graph of Funcs, domains and parameters free of cycles of ownership.
//
// Things that refer to each other share one owner. The links among them are shared_ptrs that own
// nothing, and every link from outside owns that owner.
#pragma once

#include "ir/pipeline/parameter.h"

#include <deque>
#include <memory>

namespace sylvite::pipeline {

template <typename T>
std::shared_ptr<T> borrowed(const std::shared_ptr<T>& target) {
  return {std::shared_ptr<T>(), target.get()};
}

/// A term that was stored inside `owner`, made safe to keep outside it.
TermPtr lend(const TermPtr& term, const std::shared_ptr<void>& owner);

/// An owner for Funcs. Freeing a long chain of extern stages or of stand-ins does not recurse.
std::shared_ptr<std::deque<Function>> make_function_owner();

/// The only way to make a parameter. It starts in a group of its own.
std::shared_ptr<Parameter> make_parameter(Parameter parameter);

/// A term made safe to store as a constraint of the parameter: every parameter that it mentions
/// joins that one's group. It mentions no Func.
TermPtr adopt_constraint(Parameter& parameter, const TermPtr& term);

} // namespace sylvite::pipeline
