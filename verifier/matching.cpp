#include "verifier/matching.h"

#include "verifier/lanes.h"

#include <algorithm>

namespace sylvite::verifier {

using namespace ir;

namespace {

bool answers_with_condition(RuleSet set) {
  return set == RuleSet::Monotonicity || set == RuleSet::Inequalities;
}

bool has_same_root(Expr a, Expr b) {
  if (a.op() != b.op() || a.operands().size() != b.operands().size()) return false;
  if (a.is(Op::Shuffle)) return a.shuffled_lanes() == b.shuffled_lanes();
  return a.node().payload == b.node().payload;
}

bool commutes(Expr e) {
  const bool is_extreme = e.is(Op::Min) || e.is(Op::Max);
  return info(e.op()).commutative && !(is_extreme && is_ieee(e.type()));
}

/// Keeps those of the matches so far that extend to this part of the pattern.
std::vector<Bindings> extend(std::vector<Bindings> matches, Expr pattern, Expr subject) {
  if (matches.empty() || pattern.type() != subject.type()) return {};
  if (pattern.is(Op::Variable)) {
    if (is_constant(pattern) && !is_constant(subject)) return {};
    std::vector<Bindings> consistent;
    for (Bindings& match : matches) {
      if (match.emplace(pattern.symbol(), subject).first->second == subject) {
        consistent.push_back(std::move(match));
      }
    }
    return consistent;
  }
  if (!has_same_root(pattern, subject)) return {};
  std::vector<Bindings> swapped;
  if (commutes(pattern)) {
    swapped = extend(extend(matches, pattern[0], subject[1]), pattern[1], subject[0]);
  }
  for (size_t i = 0; i < pattern.operands().size(); ++i) {
    matches = extend(std::move(matches), pattern[i], subject[i]);
  }
  matches.insert(matches.end(), swapped.begin(), swapped.end());
  return matches;
}

} // namespace

bool is_constant(Expr e) {
  return e.is(Op::Literal) || (e.is(Op::Query) && e.query() == Query::Fold) ||
         (e.is(Op::Variable) && e.symbol()->role == Symbol::Role::Constant);
}

std::vector<Bindings> matches_of(Expr pattern, Expr subject) {
  if (pattern.type() != subject.type() || pattern.size() > subject.size()) return {};
  if (!pattern.is(Op::Variable) && pattern.op() != subject.op()) return {};
  return extend({{}}, pattern, subject);
}

Firing::Firing(Prover& prover, const RuleFile& file, const Instance& rule) : prover_(prover) {
  Bindings bindings;
  pattern_ = queries_.import(file, rule.pattern, bindings);
  result_ = queries_.import(file, rule.result, bindings);
  const Expr result = queries_.resolve(result_);
  if (rule.guard) {
    const Expr guard = queries_.resolve(queries_.import(file, rule.guard, bindings));
    known_.assumptions.push_back(guard);
  }
  if (answers_with_condition(file.set)) {
    known_.assumptions.push_back(result);
  }
  premises_ = known_.assumptions;
}

Expr Firing::apply(const RuleFile& file, const Instance& other, Expr e) {
  for (Bindings& bindings : matches_of(other.pattern, e)) {
    const Expr result = queries_.import(file, other.result, bindings);
    const Expr guard =
        other.guard ? queries_.import(file, other.guard, bindings) : logic_.truth(true);
    const size_t known_inputs = known_.inputs.size();
    queries_.forget_folds();
    known_.assumptions.clear();
    const Expr condition = queries_.resolve(guard);
    const Expr answer = queries_.resolve(result);
    std::vector<Expr> needs = known_.assumptions;
    needs.push_back(condition);
    if (answers_with_condition(file.set)) needs.push_back(answer);
    // In a bounds rule, an end that this rule does not use may be unknown.
    const bool needs_more_ends = file.set == RuleSet::Bounds && known_.inputs.size() > known_inputs;
    if (!needs_more_ends && implies(needs)) return result;
  }
  return {};
}

bool Firing::are_alike(Expr a, Expr b) {
  if (a == b) return true;
  if (a.type() != b.type()) return false;
  if (is_constant(a) && is_constant(b)) {
    return implies({queries_.identical(queries_.resolve(a), queries_.resolve(b))});
  }
  if (!has_same_root(a, b)) return false;
  const auto alike = [&](Expr x, Expr y) { return are_alike(x, y); };
  return std::ranges::equal(a.operands(), b.operands(), alike) ||
         (commutes(a) && alike(a[0], b[1]) && alike(a[1], b[0]));
}

bool Firing::implies(const std::vector<Expr>& conditions) {
  Obligation obligation = known_;
  obligation.assumptions = premises_;
  obligation.goals = conditions;
  return for_each_claim(logic_, obligation, [&](const LaneClaim& each) {
    return prover_.prove(each.claim, Effort::Quick).soundness == Soundness::Proved;
  });
}

} // namespace sylvite::verifier
