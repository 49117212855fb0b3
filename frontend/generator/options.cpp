#include "frontend/generator/options.h"

#include "frontend/errors.h"
#include "frontend/generator/values.h"

#include <CLI/CLI.hpp>

#include <filesystem>

namespace sylvite::frontend {
namespace {

void add_options(CLI::App& app, GeneratorOptions& options) {
  // Makefiles add to a command line that already has defaults.
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  app.add_option("-g", options.generator, "The generator to run, if there are several")
      ->type_name("NAME");
  app.add_option("-o", options.folder, "The folder to write to")->type_name("FOLDER");
  app.add_option("-f", options.function, "The C function's name; by default the generator's")
      ->type_name("NAME");
  app.add_option("-n", options.base_name, "The files' name; by default the function's")
      ->type_name("NAME");
  app.add_option("-e", options.emit,
                 "The files to write, from static_library, object, c_header, registration,\n"
                 "assembly, llvm_assembly, bitcode, stmt, stmt_html, remarks, schedule and "
                 "hlpipe;\nby default " +
                     options.emit)
      ->type_name("KIND,...");
  app.add_option("-r", options.runtime, "Write a runtime of this name, for no_runtime libraries")
      ->type_name("NAME");
  app.add_option("-t", options.timeout_seconds, "Give up after this long; 0 is never")
      ->check(CLI::NonNegativeNumber.description(""))
      ->type_name("SECONDS");
  app.add_option("-v", options.is_verbose, "List the files that are written")->type_name("0|1");
  app.add_option("SETTING", options.settings,
                 "target=TARGET, or several with commas, best first; NAME=VALUE for a parameter;\n"
                 "autoscheduler=Sylvite, perhaps with autoscheduler.budget_seconds=SECONDS")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->type_name("");
}

/// Halide's options that are accepted only with a value that asks for nothing.
void add_unsupported_option(CLI::App& app, const char* flag, const char* what) {
  const auto check = [=](const std::string& value) {
    if (value.empty() || value == "0") return;
    refuse({}, format("`{} {}`: {} are not supported", flag, value, what));
  };
  app.add_option_function<std::string>(flag, check)->group("");
}

/// Halide's ways to load an autoscheduler and, in its older releases, to choose one.
void add_autoscheduler_options(CLI::App& app, GeneratorOptions& options) {
  const auto load = [](const std::string& libraries) {
    for (const std::string& library : split_at_commas(libraries)) {
      if (!library.empty()) load_plugin(library, SourceLocation{});
    }
  };
  app.add_option_function<std::string>("-p", load)->group("");
  const auto choose = [&options](const std::string& name) {
    options.settings.push_back("autoscheduler=" + name);
  };
  app.add_option_function<std::string>("-s", choose)->group("");
}

} // namespace

GeneratorOptions parse_generator_options(int argc, const char* const* argv) {
  const std::string program = std::filesystem::path(argc > 0 ? argv[0] : "generator").filename();
  CLI::App app("Compiles a pipeline ahead of time, to a C function.", program);
  GeneratorOptions options;
  add_options(app, options);
  add_unsupported_option(app, "-d", "gradients");
  add_autoscheduler_options(app, options);
  bool wants_help = false;
  app.set_help_flag();
  app.add_flag("-h,--help", wants_help, "Print this, and the generators and their parameters");
  try {
    if (argc > 0) app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    refuse({}, error.what(), "`--help` lists the options");
  }
  if (wants_help) options.usage = app.help();
  return options;
}

} // namespace sylvite::frontend
