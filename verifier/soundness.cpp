#include "verifier/soundness.h"

#include "verifier/lanes.h"

#include <algorithm>
#include <set>

namespace sylvite::verifier {

using namespace ir;

namespace {

bool is_true(const std::optional<Value>& condition) {
  return condition &&
         std::ranges::all_of(*condition, [](const Scalar& x) { return x.integer != 0; });
}

/// Whole vectors from the lanes that a claim's counterexample mentions. Each other lane repeats
/// one of those, so that it too meets the assumptions.
std::map<const Symbol*, Value> vectors_of(const LaneClaim& claim, const Assignment& assignment) {
  std::map<const Symbol*, Value> values;
  for (const auto& [symbol, value] : assignment) {
    const auto found = claim.origins.find(symbol);
    const auto [whole, lane] = found == claim.origins.end() ? Origin{symbol, 0} : found->second;
    values.try_emplace(whole, whole->type.lanes, value).first->second.at(lane) = value;
  }
  return values;
}

/// Runs the rule itself on a counterexample to one of its claims.
Finding replay(const Obligation& obligation, const std::map<const Symbol*, Value>& values) {
  const auto run = [&](Expr e) {
    return evaluate(e, [&](Expr variable, std::span<const Value>) {
      const auto found = values.find(variable.symbol());
      return found != values.end() ? found->second
                                   : Value(variable.type().lanes, {variable.type().element()});
    });
  };
  const auto holds = [&](Expr e) { return is_true(run(e)); };
  if (!std::ranges::all_of(obligation.assumptions, holds) ||
      std::ranges::all_of(obligation.goals, holds)) {
    return {};
  }
  Counterexample shown;
  for (const auto& [label, e] : obligation.inputs) shown.inputs.push_back({label, run(e)});
  for (const auto& [label, e] : obligation.sides) shown.sides.push_back({label, run(e)});
  return {Soundness::Refuted, shown};
}

class Checker {
public:
  Checker(Prover& prover, const RuleFile& file, const Instance& rule, Effort effort)
      : prover_(prover), file_(file), rule_(rule), effort_(effort) {}

  Finding check() {
    const Obligation obligation = obligation_of(logic_, file_, rule_);
    if (obligation.lane_counts.empty()) return check_fixed(obligation, effort_);

    // A counterexample for symbolic lanes may be spurious, but its counts are the first to try.
    Verdict verdict;
    try {
      if (for_each_claim(logic_, obligation, [&](const LaneClaim& each) {
            return (verdict = prover_.prove(each.claim, effort_)).soundness == Soundness::Proved;
          })) {
        return {Soundness::Proved};
      }
    } catch (const Unsupported&) {
      // It may still be refuted.
    }
    return refute(obligation, verdict.counterexample);
  }

  bool never_fires() {
    Obligation obligation = obligation_of(logic_, file_, rule_);
    obligation.goals = {logic_.truth(false)};
    return for_each_claim(logic_, obligation, [&](const LaneClaim& each) {
      return prover_.prove(each.claim, effort_).soundness == Soundness::Proved;
    });
  }

private:
  Finding check_fixed(const Obligation& obligation, Effort effort) {
    Finding finding{Soundness::Proved};
    for_each_claim(logic_, obligation, [&](const LaneClaim& each) {
      const Verdict verdict = prover_.prove(each.claim, effort);
      if (verdict.soundness == Soundness::Proved) return true;
      finding = verdict.soundness == Soundness::Refuted
                    ? replay(obligation, vectors_of(each, verdict.counterexample))
                    : Finding{};
      return effort == Effort::Test && finding.soundness == Soundness::Unknown;
    });
    return finding;
  }

  Finding check_counts(const LaneCounts& counts, Effort effort) {
    const Obligation obligation = obligation_of(logic_, file_, rule_, counts);
    const auto is_false = [](Expr e) { return e.is_false(); };
    // Such counts do not divide into groups, so the evaluator cannot run the rule.
    if (std::ranges::any_of(obligation.assumptions, is_false) ||
        std::ranges::any_of(obligation.goals, is_false)) {
      return {};
    }
    return check_fixed(obligation, effort);
  }

  /// Each way to give the symbolic counts one of these numbers.
  static std::vector<LaneCounts> all_choices(const Obligation& obligation,
                                             std::initializer_list<int> numbers) {
    std::vector<LaneCounts> choices(1);
    for (const auto& [lanes, variable] : obligation.lane_counts) {
      for (LaneCounts& choice : std::exchange(choices, {})) {
        for (const int number : numbers) {
          choice[lanes] = number;
          choices.push_back(choice);
        }
      }
    }
    return choices;
  }

  static LaneCounts counts_in(const Obligation& obligation, const Assignment& values) {
    LaneCounts counts;
    for (const auto& [lanes, variable] : obligation.lane_counts) {
      const auto found =
          std::ranges::find(values, variable.symbol(), &Assignment::value_type::first);
      const Integer count = found == values.end() ? 1 : found->second.integer;
      counts[lanes] = static_cast<int>(std::clamp<Integer>(count, 1, Type::max_lanes));
    }
    return counts;
  }

  Finding refute(const Obligation& obligation, const Assignment& hint) {
    std::vector<std::pair<LaneCounts, Effort>> attempts;
    const auto plan = [&](const std::vector<LaneCounts>& choices, Effort effort) {
      for (const LaneCounts& counts : choices)
        attempts.emplace_back(counts, std::min(effort, effort_));
    };
    plan(all_choices(obligation, {1, 2, 3, 4, 8}), Effort::Test);
    plan({counts_in(obligation, hint)}, Effort::Quick);
    plan(all_choices(obligation, {1, 2, 4}), Effort::Quick);
    plan(all_choices(obligation, {2}), Effort::Full);
    if (obligation.lane_counts.size() == 1) {
      plan(all_choices(obligation, {5, 6, 7, 9, 16, 17, 32, 33, 64, 65, 129, 256, 257}),
           Effort::Test);
    }
    for (const auto& [counts, effort] : attempts) {
      Finding finding = check_counts(counts, effort);
      if (finding.soundness == Soundness::Refuted) return finding;
    }
    return {};
  }

  Prover& prover_;
  const RuleFile& file_;
  const Instance& rule_;
  Effort effort_;
  Arena arena_;
  Logic logic_{arena_};
};

} // namespace

Finding check_soundness(Prover& prover, const RuleFile& file, const Instance& rule, Effort effort) {
  try {
    return Checker(prover, file, rule, effort).check();
  } catch (const Unsupported&) {
    return {};
  }
}

bool never_fires(Prover& prover, const RuleFile& file, const Instance& rule) {
  try {
    return Checker(prover, file, rule, Effort::Quick).never_fires();
  } catch (const Unsupported&) {
    return false;
  }
}

} // namespace sylvite::verifier
