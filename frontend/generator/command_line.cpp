// `generate_filter_main`: checks what a command line asks for, and then does it.
#include "frontend/aot/outputs.h"
#include "frontend/errors.h"
#include "frontend/generator/options.h"
#include "frontend/generator/registry.h"
#include "frontend/generator/values.h"
#include "ir/core/output_file.h"

#include <sylvite/serialization.h>

#include <algorithm>
#include <condition_variable>
#include <filesystem>
#include <iostream>
#include <mutex>
#include <sstream>
#include <thread>

namespace sylvite {

using namespace frontend;

namespace {

enum ExitCode { Success = 0, Failure = 1, Misuse = 2 };

using Files = std::vector<ir::OutputFile>;

/// The settings of a command line.
struct Settings {
  std::vector<std::string> target_names;
  std::vector<Target> targets;
  AutoschedulerParams autoscheduler;
  GeneratorParamsMap values;

  explicit Settings(const std::vector<std::string>& written) {
    for (const std::string& setting : written) {
      const size_t sign = setting.find('=');
      if (sign == 0 || sign == std::string::npos) {
        refuse({}, format("`{}` is neither an option nor `name=value`", setting),
               "`--help` lists the options and the parameters");
      }
      const std::string name = setting.substr(0, sign);
      const std::string value = setting.substr(sign + 1);
      if (name == "target") {
        target_names = split_at_commas(value);
      } else if (!take_autoscheduler_option(autoscheduler, name, value)) {
        values[name] = value;
      }
    }
    for (const std::string& name : target_names) {
      if (name.empty()) refuse({}, "a target is empty", "write `host` for this machine");
      targets.emplace_back(name, SourceLocation{});
    }
  }

  std::unique_ptr<AbstractGenerator> create(const GeneratorFactory& factory,
                                            const Target& target) const {
    return with_values(factory, values)(GeneratorContext(target, autoscheduler));
  }
};

void print_section(const char* title, const std::vector<GeneratorDescription::Line>& lines) {
  if (!lines.empty()) std::cout << "  " << title << ":\n";
  for (const auto& [item, detail] : lines) std::cout << format("    {:25} {}\n", item, detail);
}

/// A generator that is named is shown as the settings leave it.
void print_help(const GeneratorOptions& options, const GeneratorFactories& generators) {
  Settings settings(options.settings);
  const Target target = settings.targets.empty() ? get_host_target() : settings.targets[0];
  if (options.generator.empty()) {
    settings.values.clear();
  } else {
    find_generator(generators, options.generator, {});
  }
  std::cout << options.usage;
  for (const auto& [name, factory] : generators) {
    if (!options.generator.empty() && name != options.generator) continue;
    std::cout << "Generator " << name << '\n';
    try {
      const GeneratorDescription description = settings.create(factory, target)->describe();
      print_section("parameters", description.parameters);
      print_section("inputs", description.inputs);
      print_section("outputs", description.outputs);
    } catch (const Error& error) {
      std::cout << error.what() << '\n';
    }
    std::cout << '\n';
  }
}

OutputFileType output_type_named(const std::string& word, const Target& target) {
  const std::map<std::string, std::string> aliases{{"o", "object"},
                                                   {"h", "c_header"},
                                                   {"html", "stmt_html"},
                                                   {"cpp", "c_source"},
                                                   {"py.c", "python_extension"}};
  const std::string name = aliases.contains(word) ? aliases.at(word) : word;
  for (const auto& [type, info] : Internal::get_output_info(target)) {
    if (info.name == name) return type;
  }
  refuse({}, format("`-e` has no kind of file `{}`", word), "`--help` lists the kinds");
}

bool can_hold_runtime(OutputFileType type) {
  return type == OutputFileType::object || type == OutputFileType::static_library;
}

/// A command line that has been checked, as far as that can be done without running a generator.
class Job {
public:
  Job(GeneratorOptions options, const GeneratorFactories& generators)
      : options_(std::move(options)), settings_(options_.settings) {
    if (options_.generator.empty() && options_.runtime.empty()) choose_only(generators);
    if (!options_.generator.empty()) factory_ = find_generator(generators, options_.generator, {});
    if (settings_.targets.empty()) {
      refuse({}, "no target is given", "add `target=host`, or one such as `target=arm-64-linux`");
    }
    if (options_.folder.empty()) refuse({}, "no folder is given for the files", "add `-o FOLDER`");
    if (std::error_code error; !std::filesystem::is_directory(options_.folder, error)) {
      refuse({}, format("there is no folder `{}`", options_.folder), "make it first");
    }
    for (const std::string& word : split_at_commas(options_.emit)) {
      if (!word.empty()) types_.push_back(output_type_named(word, settings_.targets[0]));
    }
    if (types_.empty()) refuse({}, "`-e` names no kind of file", "`--help` lists the kinds");
    if (!options_.runtime.empty() && std::ranges::none_of(types_, can_hold_runtime)) {
      refuse({}, "`-r` has nothing to write", "add `static_library` or `object` to `-e`");
    }
    if (factory_) settings_.create(factory_, settings_.targets[0]);
  }

  void run() const {
    const std::jthread watchdog = start_watchdog();
    Files files = factory_ ? library() : Files();
    if (!options_.runtime.empty()) std::ranges::move(runtime(), std::back_inserter(files));
    ir::write_files(files, {});
    if (!options_.is_verbose) return;
    for (const auto& [path, bytes] : files) std::cout << "Generated file: " << path << '\n';
  }

private:
  void choose_only(const GeneratorFactories& generators) {
    if (generators.size() != 1) {
      refuse({}, "no generator is chosen",
             "add `-g NAME`; this program has " + quote_all(names_of(generators)));
    }
    options_.generator = generators.begin()->first;
  }

  OutputPaths paths_for(const std::string& base_name) const {
    const auto infos = Internal::get_output_info(settings_.targets[0]);
    OutputPaths paths;
    for (const OutputFileType type : types_) {
      paths[type] = options_.folder + "/" + base_name + infos.at(type).extension;
    }
    return paths;
  }

  /// The last target is the one that every machine can run.
  Files runtime() const {
    OutputPaths paths = paths_for(options_.runtime);
    std::erase_if(paths, [](const auto& entry) { return !can_hold_runtime(entry.first); });
    return runtime_files(paths, settings_.targets.back());
  }

  Files library() const {
    const std::string function = options_.function.empty() ? options_.generator : options_.function;
    const std::string unqualified = function.substr(function.rfind(':') + 1);
    const std::string base_name = options_.base_name.empty() ? unqualified : options_.base_name;
    OutputPaths paths = paths_for(base_name);
    const bool wants_pipelines = paths.erase(OutputFileType::hlpipe) > 0;
    const auto build = [&](const std::string& name, const Target& target) {
      return settings_.create(factory_, target)->build_module(name);
    };
    Files files = files_of(function, paths, settings_.targets, settings_.target_names, build, {});
    for (size_t i = 0; wants_pipelines && i < settings_.targets.size(); ++i) {
      const std::string suffix =
          settings_.targets.size() > 1 ? "-" + settings_.target_names[i] : "";
      std::ostringstream bytes;
      serialize_pipeline(settings_.create(factory_, settings_.targets[i])->build_pipeline(), bytes,
                         SourceLocation{});
      files.push_back({paths_for(base_name + suffix).at(OutputFileType::hlpipe), bytes.str()});
    }
    return files;
  }

  /// Nothing can stop a thread that is in a user's code, so it ends the process.
  std::jthread start_watchdog() const {
    if (options_.timeout_seconds == 0) return {};
    return std::jthread([seconds = options_.timeout_seconds](const std::stop_token& stop) {
      std::mutex mutex;
      std::unique_lock lock(mutex);
      std::condition_variable_any().wait_for(lock, stop, std::chrono::seconds(seconds),
                                             [] { return false; });
      if (stop.stop_requested()) return;
      std::cerr << "error: the generator took more than " << count_of(seconds, "second") << '\n';
      std::_Exit(Failure);
    });
  }

  GeneratorOptions options_;
  Settings settings_;
  GeneratorFactory factory_; ///< Empty if only a runtime is wanted.
  std::vector<OutputFileType> types_;
};

int report(const std::exception& error, ExitCode code) {
  const std::string_view text = error.what();
  std::cerr << (dynamic_cast<const Error*>(&error) ? "" : "error: ") << text
            << (text.ends_with('\n') ? "" : "\n");
  return code;
}

} // namespace

int generate_filter_main(int argc, const char* const* argv, const GeneratorFactories& generators) {
  ExitCode if_it_fails = Misuse;
  try {
    const GeneratorOptions options = parse_generator_options(argc, argv);
    if (!options.usage.empty()) {
      print_help(options, generators);
      return Success;
    }
    const Job job(options, generators);
    if_it_fails = Failure;
    job.run();
    return Success;
  } catch (const std::exception& error) {
    return report(error, if_it_fails);
  }
}

int generate_filter_main(int argc, const char* const* argv) {
  try {
    return generate_filter_main(argc, argv, registered_generators());
  } catch (const Error& error) {
    return report(error, Failure);
  }
}

} // namespace sylvite
