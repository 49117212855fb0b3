// Watches rules fire, and turns chosen ones off.
#pragma once

#include "ir/core/expr.h"

#include <functional>
#include <memory>
#include <string_view>

namespace sylvite::ir {

/// A rule that was compiled into the library.
struct RuleInfo {
  std::string_view file; ///< As in `rules/min_max.rules`.
  int line;
  std::string_view name; ///< Empty if it has none.
  std::string_view text;

  /// Whether `key` is its name, or its `file:line` with or without the folder.
  bool answers_to(std::string_view key) const;
};

/// Is told of each rule that is about to fire on a node, and returns whether it may.
using RuleMonitor = std::function<bool(const RuleInfo& rule, Expr matched)>;

/// The monitor that the environment asks for, which is usually none. `SYLVITE_RULES_OFF` lists
/// rules to turn off, with commas between them. `SYLVITE_RULE_LOG` names a file to which the
/// monitor adds a `file:line<tab>count` line for each rule that it saw, when it ends.
RuleMonitor monitor_from_environment();

} // namespace sylvite::ir
