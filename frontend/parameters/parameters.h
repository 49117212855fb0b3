// How a parameter appears to the caller of a pipeline.
#pragma once

#include "frontend/access.h"

namespace sylvite::frontend {

Argument argument_for(const std::shared_ptr<Parameter>& parameter);

/// Sets what JIT calls pass for an ImageParam. An undefined Buffer unbinds it.
void bind(Parameter& image, const Buffer<>& buffer);

/// A constraint of the parameter as an Expr, which is undefined if there is none.
Expr constraint_of(const std::shared_ptr<Parameter>& parameter, const TermPtr& constraint);

} // namespace sylvite::frontend
