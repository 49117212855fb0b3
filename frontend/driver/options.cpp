#include "options.h"

#include "text.h"

#include <CLI/CLI.hpp>

namespace sylvite::driver {
namespace {

constexpr const char* forms = R"(Values:
  scalar=2.5                  a number, true or false; or default or estimate
  input=photo.png             a PNG, JPEG, PGM, PPM, .npy, .mat or .tmp file
  input=random:SEED:SHAPE     integers over their whole range, or floats from 0 to 1
  input=zero:SHAPE            also constant:VALUE:SHAPE and identity:SHAPE
  input=random                short for random:0:estimate_then_auto
  output=result.png           where to save it; TIFF too

A SHAPE is [640,480,3], estimate, auto (what the outputs need), or estimate_then_auto.)";

void add_value(Options& options, const std::string& word) {
  const size_t sign = word.find('=');
  if (sign == std::string::npos || sign + 1 == word.size()) {
    fail(format("`{}` is not of the form name=value", word), "see --help");
  }
  if (!options.values.emplace(word.substr(0, sign), word.substr(sign + 1)).second) {
    fail(format("`{}` is given twice", word.substr(0, sign)));
  }
}

} // namespace

std::optional<Options> parse_options(int count, char** words) {
  Options options;
  std::vector<std::string> values;
  std::string benchmarks;
  bool estimates_all = false;

  CLI::App app("Runs and times a pipeline that was compiled ahead of time.");
  app.footer(forms);
  app.add_option("values", values, "name=value for each input, and for each output to save");
  app.add_option("--name", options.name, "Which pipeline to run, if several are linked in");
  app.add_flag("--describe", options.describes, "List the arguments, and run nothing");
  app.add_option("--output_extents", options.output_extents,
                 "[640,480,3] or estimate; by default they follow the first input");
  app.add_flag("--estimate_all", estimates_all, "Use random inputs, and the estimated sizes");
  app.add_flag("--default_input_buffers{zero:auto}", options.default_buffer,
               "The value of each input buffer that is not named");
  app.add_flag("--default_input_scalars{estimate}", options.default_scalar,
               "The value of each scalar that is not named; by default its estimate or default");
  app.add_flag("--benchmark{all},--benchmarks{all}", benchmarks, "Time it")
      ->check(CLI::IsMember({"all"}));
  app.add_option("--benchmark_min_time", options.benchmark_seconds, "Seconds to time it for")
      ->check(CLI::Range(0.0, 3600.0));
  app.add_flag("--track_memory", options.tracks_memory, "Report the peak of its heap memory");
  app.add_flag("--parsable_output", options.is_parsable, "Print one figure a line");
  app.add_flag("--quiet", options.is_quiet, "Drop notes, and what the pipeline prints");
  app.add_flag("--verbose", options.is_verbose, "Print the shape of each buffer");
  app.add_flag("--success", options.says_success, "Print `Success!` at the end");
  try {
    app.parse(count, words);
  } catch (const CLI::Success& help) {
    app.exit(help);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    fail(error.what(), "see --help");
  }

  for (const std::string& word : values) add_value(options, word);
  options.benchmarks = !benchmarks.empty();
  if (estimates_all && options.default_buffer.empty()) options.default_buffer = "random";
  if (estimates_all && options.output_extents.empty()) options.output_extents = "estimate";
  return options;
}

} // namespace sylvite::driver
