// The command line of `rulegen`.
#include "ir/core/command_line.h"
#include "rulegen/files.h"
#include "rulegen/tool/commands.h"

namespace {

using namespace sylvite::rulegen;

/// What the options are read into.
struct Request {
  Paths paths;
  CheckOptions check;
  bool as_json = false;
  bool only_checks_format = false;
  std::string halide_types;
  std::string output;
  ExitCode outcome = ExitCode::Passed;
};

CLI::App& add_command(CLI::App& app, Request& request, const char* name, const char* description,
                      const std::function<ExitCode()>& run) {
  CLI::App& command = *app.add_subcommand(name, description);
  command.add_option("FILE", request.paths, "Files of rules")->required();
  command.callback([&request, run] { request.outcome = run(); });
  return command;
}

void read_shard(CheckOptions& options, const std::string& text) {
  std::istringstream stream(text);
  char slash = 0;
  stream >> options.shard >> slash >> options.shard_count;
  if (!stream || !stream.eof() || slash != '/' || options.shard < 1 ||
      options.shard > options.shard_count) {
    throw CLI::ValidationError("--shard", "expected I/N, with I from 1 to N");
  }
}

void add_check_options(CLI::App& command, Request& request) {
  command.add_flag("--json", request.as_json, "Print one JSON object for each rule");
  command.add_option("--cache", request.check.cache, "Remember in this folder which rules pass")
      ->type_name("DIR");
  command
      .add_option_function<std::string>(
          "--shard", [&request](const std::string& text) { read_shard(request.check, text); },
          "Check only the Ith of N equal shares, counting from 1")
      ->type_name("I/N");
  command.add_option("-j,--jobs", request.check.jobs,
                     "Threads; by default, one for each processor");
}

void add_commands(CLI::App& app, Request& request) {
  const auto files = [&request] {
    return request.halide_types.empty() ? read_rule_files(request.paths)
                                        : read_halide_files(request.paths, request.halide_types);
  };

  CLI::App& check =
      add_command(app, request, "check", "Prove that rules are true and that rewriting ends",
                  [&request, files] { return run_check(files(), request.check, request.as_json); });
  add_check_options(check, request);
  check
      .add_option("--halide", request.halide_types,
                  "Read Halide's rewrite(lhs, rhs[, guard]) form, for types such as exact,i16")
      ->type_name("TYPES");

  add_command(app, request, "repair", "Suggest types and guards for the rules that are false",
              [files] { return run_repair(files()); });
  add_command(app, request, "implied", "List the rules whose work other rules do",
              [files] { return run_implied(files()); });

  add_command(app, request, "fmt", "Lay out files of rules in the standard way",
              [&request, files] { return run_format(files(), request.only_checks_format); })
      .add_flag("--check", request.only_checks_format,
                "Change nothing, and fail if a file would change");

  add_command(app, request, "emit", "Write the C++ matchers",
              [&request, files] { return run_emit(files(), request.output); })
      .add_option("-o,--output", request.output, "The folder to write them in")
      ->type_name("DIR")
      ->required();
}

int run(int count, char** arguments) {
  CLI::App app("Proves the rules of Sylvite, and compiles them to C++.", "rulegen");
  Request request;
  add_commands(app, request);
  if (!sylvite::ir::run_subcommand(app, count, arguments)) request.outcome = ExitCode::Unreadable;
  return static_cast<int>(request.outcome);
}

} // namespace

int main(int count, char** arguments) {
  try {
    return run(count, arguments);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return static_cast<int>(ExitCode::Unreadable);
  }
}
