#include "frontend/tuner/options.h"

#include "frontend/errors.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace sylvite {

using namespace frontend;

namespace {

constexpr std::array aliases{"Adams2019", "Anderson2021", "Li2018", "Mullapudi2016"};

template <typename T>
T number_in(const std::string& name, const std::string& text, T least, T most,
            SourceLocation site) {
  T value{};
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  if (error == std::errc() && end == last && least <= value && value <= most) return value;
  refuse(site, format("the autoscheduler's `{}` cannot be `{}`", name, text),
         format("give {} from {} to {}", std::is_integral_v<T> ? "a whole number" : "a number",
                least, most));
}

} // namespace

tuner::Options::Options(const AutoschedulerParams& params, SourceLocation site) {
  const bool is_alias = std::ranges::count(aliases, params.name) > 0;
  if (!is_alias && params.name != "Sylvite") {
    refuse(site, format("there is no autoscheduler `{}`", params.name),
           "use `Sylvite`, for which " + quote_all({aliases.begin(), aliases.end()}) +
               " also stand");
  }
  std::vector<std::string> unused;
  for (const auto& [name, value] : params.extra) {
    if (name == "budget_seconds") {
      budget_seconds = number_in(name, value, 0.0, 1e6, site);
    } else if (name == "seed") {
      seed = number_in<uint64_t>(name, value, 0, UINT64_MAX, site);
    } else if (name == "parallelism") {
      parallelism = number_in(name, value, 1, 1024, site);
    } else if (name == "quiet") {
      quiet = value == "true" || (value != "false" && number_in(name, value, 0, 1, site) == 1);
    } else if (name == "load_schedule" || name == "save_schedule") {
      if (value.empty()) refuse(site, format("the autoscheduler's `{}` names no file", name));
      (name == "load_schedule" ? load_schedule : save_schedule) = value;
    } else if (is_alias) {
      unused.push_back(name);
    } else {
      refuse(site, format("the autoscheduler has no option `{}`", name),
             "it has " + quote_all({"budget_seconds", "seed", "parallelism", "quiet",
                                    "save_schedule", "load_schedule"}));
    }
  }
  if (!is_alias) return;
  ir::Diagnostic notice{
      site, format("the autoscheduler `Sylvite` is used in place of `{}`", params.name)};
  if (!unused.empty()) notice.notes.push_back("it has no use for " + quote_all(unused));
  ir::warn(notice);
}

std::string AutoschedulerParams::to_string() const {
  std::string text = name.empty() ? "" : "autoscheduler=" + name;
  for (const auto& [option, value] : extra) text += format(" autoscheduler.{}={}", option, value);
  return text;
}

void load_plugin(const std::string& library, Internal::CallSite site) {
  std::string lower = library;
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  const auto is_named = [&](std::string alias) {
    alias[0] = static_cast<char>(std::tolower(alias[0]));
    return lower.find(alias) != std::string::npos;
  };
  if (std::ranges::any_of(aliases, is_named)) return;
  refuse(site, format("cannot load `{}`: plugins are not supported", library),
         "the autoscheduler `Sylvite` is built in");
}

} // namespace sylvite
