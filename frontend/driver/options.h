// The driver's command line.
#pragma once

#include <map>
#include <optional>
#include <string>

namespace sylvite::driver {

struct Options {
  std::string name;                          ///< Of the pipeline to run.
  std::map<std::string, std::string> values; ///< By the name of the argument.
  std::string default_buffer;
  std::string default_scalar = "estimate,default";
  std::string output_extents;

  bool describes = false;
  bool benchmarks = false;
  double benchmark_seconds = 0.1;
  bool tracks_memory = false;

  bool is_quiet = false;
  bool is_verbose = false;
  bool is_parsable = false;
  bool says_success = false;
};

/// Empty if the command asked only for help, which has then been printed.
std::optional<Options> parse_options(int count, char** words);

} // namespace sylvite::driver
