#include "ir/algebra/rule_monitor.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

namespace sylvite::ir {
namespace {

struct Settings {
  std::string log;
  std::vector<std::string> rules_off;
};

Settings read_settings() {
  const auto variable = [](const char* name) {
    const char* const value = std::getenv(name); // NOLINT(concurrency-mt-unsafe)
    return std::string(value ? value : "");
  };
  Settings settings{.log = variable("SYLVITE_RULE_LOG")};
  std::istringstream list(variable("SYLVITE_RULES_OFF"));
  for (std::string key; std::getline(list, key, ',');) settings.rules_off.push_back(key);
  return settings;
}

class Tally {
public:
  explicit Tally(const Settings& settings) : settings_(settings) {}
  Tally(const Tally&) = delete;
  Tally& operator=(const Tally&) = delete;

  /// One unbuffered append, so that the lines of processes that share the log do not mix.
  ~Tally() {
    if (settings_.log.empty() || entries_.empty()) return;
    std::vector<std::string> lines;
    for (const auto& [rule, entry] : entries_) {
      lines.push_back(fmt::format("{}:{}\t{}\n", rule->file, rule->line, entry.count));
    }
    std::ranges::sort(lines);
    std::string text;
    for (const std::string& line : lines) text += line;
    std::FILE* const file = std::fopen(settings_.log.c_str(), "a");
    if (!file) {
      std::perror(settings_.log.c_str());
      return;
    }
    std::setvbuf(file, nullptr, _IONBF, 0);
    std::fputs(text.c_str(), file);
    std::fclose(file);
  }

  bool admit(const RuleInfo& rule) {
    const auto [at, is_new] = entries_.try_emplace(&rule);
    Entry& entry = at->second;
    if (is_new) {
      entry.is_on = std::ranges::none_of(
          settings_.rules_off, [&](const std::string& key) { return rule.answers_to(key); });
    }
    entry.count += entry.is_on ? 1 : 0;
    return entry.is_on;
  }

private:
  struct Entry {
    uint64_t count = 0;
    bool is_on = true;
  };

  const Settings& settings_;
  std::unordered_map<const RuleInfo*, Entry> entries_;
};

} // namespace

bool RuleInfo::answers_to(std::string_view key) const {
  if (!name.empty() && key == name) return true;
  return fmt::format("/{}:{}", file, line).ends_with(fmt::format("/{}", key));
}

RuleMonitor monitor_from_environment() {
  static const Settings settings = read_settings();
  if (settings.log.empty() && settings.rules_off.empty()) return {};
  return [tally = std::make_shared<Tally>(settings)](const RuleInfo& rule, Expr) {
    return tally->admit(rule);
  };
}

} // namespace sylvite::ir
