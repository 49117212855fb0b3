// Guides libFuzzer through documents, since few changes of their bytes leave them well-formed.
#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace sylvite::testing {

// A fuzzer that is linked with document_mutator.cpp defines these.

/// Throws a JSON exception if the input is not well-formed.
nlohmann::json decode(const std::string& input);
std::string encode(const nlohmann::json& document);

} // namespace sylvite::testing
