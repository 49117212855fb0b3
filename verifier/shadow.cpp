#include "verifier/shadow.h"

#include "ir/core/traverse.h"
#include "verifier/matching.h"

#include <algorithm>

namespace sylvite::verifier {

using namespace ir;

namespace {

/// What a target must have for the rule to apply, sorted.
std::vector<std::string> features_of(const RuleFile& file, const Instance& rule) {
  std::vector<std::string> features;
  walk(rule.result, [&](Expr e) {
    for (const Instruction& instruction : file.instructions) {
      if (!e.is(Op::Call) || instruction.callee != &e.callee()) continue;
      features.insert(features.end(), instruction.features.begin(), instruction.features.end());
    }
    return true;
  });
  std::ranges::sort(features);
  return features;
}

/// A rule that needs more ends gives way to a later one when one of them is unknown.
int ends_needed(const Instance& rule) {
  int count = 0;
  ir::walk(rule.result, [&](ir::Expr e) {
    const bool is_query = e.is(ir::Op::Query);
    if (is_query && (e.query() == ir::Query::Lower || e.query() == ir::Query::Upper)) ++count;
    return true;
  });
  return count;
}

bool shadows(Prover& prover, const RuleFile& file, const Instance& earlier, const Instance& later) {
  if (matches_of(earlier.pattern, later.pattern).empty() ||
      ends_needed(earlier) > ends_needed(later) ||
      !std::ranges::includes(features_of(file, later), features_of(file, earlier))) {
    return false;
  }
  try {
    Firing firing(prover, file, later);
    return static_cast<bool>(firing.apply(file, earlier, firing.pattern()));
  } catch (const Unsupported&) {
    return false;
  }
}

} // namespace

const Rule* find_shadowing_rule(Prover& prover, const RuleFile& file, const Rule& rule) {
  if (file.set == RuleSet::Laws)
    return nullptr; // They are a table, in which order does not matter.
  const std::span earlier_rules(file.rules.data(), &rule);
  const Rule* culprit = nullptr;
  for (const Instance& instance : rule.instances) {
    const auto found = std::ranges::find_if(earlier_rules, [&](const Rule& earlier) {
      return std::ranges::any_of(earlier.instances, [&](const Instance& other) {
        return shadows(prover, file, other, instance);
      });
    });
    if (found == earlier_rules.end()) return nullptr;
    culprit = &*found;
  }
  return culprit;
}

} // namespace sylvite::verifier
