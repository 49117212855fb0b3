#include "rule_catalog.h"

#include "codegen/selection_rules.h"
#include "ir/algebra/generated.h"

#include <fmt/core.h>

#include <algorithm>

namespace sylvite::tool {

std::vector<const ir::RuleInfo*> all_rules() {
  using namespace ir::generated;
  std::vector<const ir::RuleInfo*> rules;
  for (const auto set :
       {simplify_rules(), cancel_rules(), solve_rules(), inequalities_rules(), bounds_rules(),
        alignment_rules(), monotonicity_rules(), lift_rules(), select_rules()}) {
    for (const ir::RuleInfo& rule : set) rules.push_back(&rule);
  }
  return rules;
}

bool is_rewrite(const ir::RuleInfo& rule) {
  return std::ranges::any_of(ir::generated::simplify_rules(),
                             [&](const ir::RuleInfo& other) { return &other == &rule; });
}

std::string describe(const ir::RuleInfo& rule) {
  return fmt::format("{}:{}: {}{}{}", rule.file, rule.line, rule.name,
                     rule.name.empty() ? "" : ": ", rule.text);
}

} // namespace sylvite::tool
