// The command line of a generator, as it is written.
#pragma once

#include <string>
#include <vector>

namespace sylvite::frontend {

struct GeneratorOptions {
  std::string generator;                                     ///< -g
  std::string function;                                      ///< -f
  std::string base_name;                                     ///< -n
  std::string folder;                                        ///< -o
  std::string runtime;                                       ///< -r
  std::string emit = "static_library,c_header,registration"; ///< -e
  int timeout_seconds = 0;                                   ///< -t
  bool is_verbose = false;                                   ///< -v
  std::vector<std::string> settings;                         ///< Each should be `name=value`.
  std::string usage; ///< The help for the options, if it was asked for.
};

/// Raises a CompileError for an option that is unknown, malformed or not supported.
GeneratorOptions parse_generator_options(int argc, const char* const* argv);

} // namespace sylvite::frontend
