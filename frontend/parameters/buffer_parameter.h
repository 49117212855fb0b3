// The parameter that stands for a Buffer in the definitions that read it.
//
// Code is compiled for the Buffer's shape, as constraints of that parameter.
#pragma once

#include "frontend/access.h"

namespace sylvite::frontend {

/// The same one for as long as anything refers to it.
std::shared_ptr<Parameter> parameter_for(const Buffer<>& buffer, SourceLocation site);

/// Brings the constraints up to date, if the Buffer has been cropped, moved or transposed.
void refresh_shape(Parameter& buffer);

} // namespace sylvite::frontend
