// Turns the `laws` set into the tables that ir/algebra/laws.h declares.
#pragma once

#include "rulegen/variant.h"

#include <string>

namespace sylvite::rulegen {

/// A law is known by its shape. One of any other shape needs a name, by which code asks for it.
std::string write_laws(const std::vector<const verifier::RuleFile*>& files);

} // namespace sylvite::rulegen
