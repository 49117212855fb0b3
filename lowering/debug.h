// The switches in the environment variable SYLVITE_DEBUG, for those who work on the compiler.
#pragma once

#include <cstdlib>
#include <string_view>

namespace sylvite::lowering {

/// Whether SYLVITE_DEBUG holds a word.
inline bool debugs(std::string_view word) {
  const char* const words = std::getenv("SYLVITE_DEBUG");
  return words && std::string_view(words).find(word) != std::string_view::npos;
}

} // namespace sylvite::lowering
