// The command line of `sylvite`.
#include "commands.h"
#include "ir/core/command_line.h"
#include "ir/core/large_stack.h"

namespace {

using namespace sylvite::tool;

/// What the options are read into.
struct Request {
  SimplifyOptions simplify;
  std::vector<std::string> names;
  std::string command;
  bool only_unused = false;
  ExitCode outcome = ExitCode::Passed;
};

void add_commands(CLI::App& app, Request& request) {
  const char* const input = "One expression a line; by default, standard input";

  CLI::App& simplify = *app.add_subcommand("simplify", "Simplify expressions");
  simplify.add_option("FILE", request.simplify.path, input);
  simplify.add_flag("--explain", request.simplify.explain, "List the rules that fire");
  simplify.add_flag("--stats", request.simplify.stats, "End with the time, on standard error");
  simplify.callback([&] { request.outcome = run_simplify(request.simplify); });

  CLI::App& ablate = *app.add_subcommand("ablate", "Show which results depend on some rules");
  ablate.add_option("--rule", request.names, "A rule to turn off, by name or as FILE:LINE")
      ->required()
      ->allow_extra_args(false);
  CLI::Option* const file = ablate.add_option("FILE", request.simplify.path, input);
  ablate.add_option("--run", request.command, "Compare the pipelines that this command lowers")
      ->excludes(file);
  ablate.callback([&] {
    request.outcome = request.command.empty() ? run_ablate(request.names, request.simplify.path)
                                              : run_ablate_program(request.names, request.command);
  });

  CLI::App& gaps = *app.add_subcommand("gaps", "Find constants that the simplifier misses");
  gaps.add_option("FILE", request.simplify.path, input);
  gaps.callback([&] { request.outcome = run_gaps(request.simplify.path); });

  CLI::App& firings = *app.add_subcommand("firings", "Count how often each rule has fired");
  firings.add_option("LOG", request.names, "Files that SYLVITE_RULE_LOG has named")->required();
  firings.add_flag("--never", request.only_unused, "List only the rules that have not fired");
  firings.callback([&] { request.outcome = run_firings(request.names, request.only_unused); });
}

int run(int count, char** arguments) {
  CLI::App app("Tools for looking into the Sylvite compiler.", "sylvite");
  Request request;
  add_commands(app, request);
  if (!sylvite::ir::run_subcommand(app, count, arguments)) request.outcome = ExitCode::Unreadable;
  return static_cast<int>(request.outcome);
}

} // namespace

int main(int count, char** arguments) {
  try {
    int outcome = 0;
    sylvite::ir::run_on_large_stack([&] { outcome = run(count, arguments); });
    return outcome;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return static_cast<int>(ExitCode::Unreadable);
  }
}
