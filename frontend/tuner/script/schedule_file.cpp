#include "frontend/tuner/script/schedule_file.h"

#include "frontend/errors.h"
#include "ir/core/output_file.h"

#include <nlohmann/json.hpp>

#include <climits>
#include <fstream>
#include <memory>

namespace sylvite::tuner {
namespace {

using namespace frontend;
using Json = nlohmann::json;

constexpr const char* format_name = "sylvite schedule";
constexpr int format_version = 1;
constexpr size_t most_bytes = 16 << 20;

std::string text_of(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// One item a line, so that a change reads well in a diff.
std::string list_of(const std::vector<Json>& items) {
  std::string text;
  for (const Json& item : items) text += (text.empty() ? "\n    " : ",\n    ") + text_of(item);
  return "[" + text + "\n  ]";
}

class Loader {
public:
  Loader(const std::string& path, SourceLocation site) : path_(path), site_(site) {}

  Script load(const Fingerprint& fingerprint) const try {
    const Json document = Json::parse(read());
    if (!document.is_object() || document.value("format", "") != format_name) {
      fail("it is not a saved schedule");
    }
    if (const int version = count_in(document.at("version")); version != format_version) {
      fail(format("its version is {}, and this Sylvite reads version {}", version, format_version));
    }
    check_funcs(document.at("funcs").get_ref<const Json::array_t&>(), fingerprint);
    check_target(document.at("target").get<std::string>(), fingerprint.target);
    Script script;
    for (const Json& item : document.at("directives").get_ref<const Json::array_t&>()) {
      script.push_back({count_in(item.at(0)), count_in(item.at(1)), item.at(2).get<std::string>(),
                        item.at(3).get<std::vector<std::string>>()});
    }
    return script;
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    fail("it is damaged", {std::string(what.substr(what.find(' ') + 1, 200))});
  }

private:
  [[noreturn]] void fail(const std::string& reason,
                         const std::vector<std::string>& notes = {}) const {
    ir::fail({site_, format("cannot load the schedule `{}`: {}", path_, reason), notes,
              "tune the pipeline again, with `save_schedule`"});
  }

  std::string read() const {
    const auto bytes = std::make_unique_for_overwrite<char[]>(most_bytes + 1);
    std::ifstream file(path_, std::ios::binary);
    if (file.read(bytes.get(), most_bytes + 1))
      fail(format("it has more than {} bytes", most_bytes));
    if (!file.eof()) fail(std::generic_category().message(errno));
    return {bytes.get(), bytes.get() + file.gcount()};
  }

  /// The library's own conversion would take any number, and cut it down to size.
  int count_in(const Json& value) const {
    if (value.is_number_unsigned() && value.get<uint64_t>() <= INT_MAX) return value.get<int>();
    fail("it is damaged", {"a version, a Func or a stage is not a small whole number"});
  }

  void check_funcs(const Json::array_t& saved, const Fingerprint& fingerprint) const {
    const auto& funcs = fingerprint.funcs;
    std::vector<std::string> notes;
    if (saved.size() != funcs.size()) {
      notes.push_back(format("it was made for {}, and there are now {}",
                             count_of(saved.size(), "Func"), funcs.size()));
    }
    for (size_t i = 0; i < funcs.size(); ++i) {
      if (i < saved.size() && saved[i].at(0).get<std::string>() == funcs[i].hash) continue;
      const auto [file, line] = funcs[i].location;
      notes.push_back(format("`{}`{} is new or has changed", funcs[i].name,
                             file ? format(", at {}:{},", file, line) : ""));
      break;
    }
    if (!notes.empty()) fail("it no longer fits the pipeline", notes);
  }

  void check_target(const std::string& text, const Target& target) const {
    if (!Target::validate_target_string(text) || !Target(text).supported()) {
      fail(format("`{}` is no target", text));
    }
    const Target saved(text);
    if (saved.arch == target.arch &&
        saved.natural_vector_size<float>() == target.natural_vector_size<float>())
      return;
    ir::warn({site_, format("the schedule `{}` was tuned for `{}`, and may be slow on `{}`", path_,
                            text, target.to_string())});
  }

  const std::string& path_;
  SourceLocation site_;
};

} // namespace

void save_schedule(const std::string& path, const Script& script, const Fingerprint& fingerprint,
                   SourceLocation site) {
  std::vector<Json> funcs, directives;
  for (const auto& func : fingerprint.funcs) funcs.push_back(Json::array({func.hash, func.name}));
  for (const auto& [func, stage, method, operands] : script) {
    directives.push_back(Json::array({func, stage, method, operands}));
  }
  ir::write_file(path,
                 format("{{\n  \"format\": \"{}\",\n  \"version\": {},\n  \"target\": \"{}\",\n"
                        "  \"funcs\": {},\n  \"directives\": {}\n}}\n",
                        format_name, format_version, fingerprint.target.to_string(), list_of(funcs),
                        list_of(directives)),
                 site);
}

Script load_schedule(const std::string& path, const Fingerprint& fingerprint, SourceLocation site) {
  return Loader(path, site).load(fingerprint);
}

} // namespace sylvite::tuner
