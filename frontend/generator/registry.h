// Finds a generator by its name.
#pragma once

#include <sylvite/abstract_generator.h>

namespace sylvite::frontend {

std::vector<std::string> names_of(const GeneratorFactories& generators);

/// Refuses a name that is not among them.
const GeneratorFactory& find_generator(const GeneratorFactories& generators,
                                       const std::string& name, SourceLocation site);

/// Makes the same generators, and sets those parameters.
GeneratorFactory with_values(const GeneratorFactory& factory, const GeneratorParamsMap& values);

} // namespace sylvite::frontend
