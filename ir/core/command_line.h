// What the command lines of `rulegen` and `sylvite` have in common.
#pragma once

#include "ir/core/output_file.h"

#include <CLI/CLI.hpp>

namespace sylvite::ir {

/// Runs the one subcommand that the arguments name. If they are wrong, says so and returns false.
inline bool run_subcommand(CLI::App& app, int count, char** arguments) {
  app.require_subcommand(1);
  app.failure_message([&](const CLI::App*, const CLI::Error& error) {
    if (!app.get_subcommands().empty()) return CLI::FailureMessage::simple(&app, error);
    if (count < 2) return app.help();
    return "error: there is no subcommand `" + std::string(arguments[1]) + "`\n\n" + app.help();
  });
  bool is_understood = true;
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    is_understood = app.exit(error) == 0;
  }
  finish_standard_output();
  return is_understood;
}

} // namespace sylvite::ir
