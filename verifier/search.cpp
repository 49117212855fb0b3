#include "verifier/search.h"

#include <algorithm>
#include <cfenv>
#include <cmath>

namespace sylvite::verifier {

using namespace ir;

namespace {

std::vector<Scalar> literals_of(const Problem& problem) {
  std::vector<Scalar> literals;
  for (const Expr e : problem.find([](Expr node) { return node.is(Op::Literal); })) {
    if (!e.type().is_bool()) literals.push_back(Scalar::of_literal(e));
  }
  return literals;
}

/// Whether `result` is what the operator gives on the real numbers.
bool is_unrounded(Op op, std::span<const Scalar> operands, const Scalar& result) {
  std::feclearexcept(FE_INEXACT);
  const std::optional<Scalar> precise = apply(op, types::real64, operands);
  return std::fetestexcept(FE_INEXACT) == 0 && precise && precise->floating == result.floating &&
         std::isfinite(result.floating);
}

/// Values that are simpler than this one, simplest first.
std::vector<Scalar> simpler_than(const Scalar& value) {
  std::vector<Scalar> simpler;
  for (const int small : {0, 1, -1, 2, -2}) {
    if (small < 0 && !value.type.is_signed_integer() && !value.type.is_floating()) continue;
    simpler.push_back(Scalar::of(value.type, small));
    if (simpler.back() == value) return {simpler.begin(), simpler.end() - 1};
  }
  if (value.type.is_floating()) return simpler;
  for (Integer step = value.integer / 2; step != 0; step /= 2) {
    simpler.push_back(Scalar::of(value.type, value.integer - step));
  }
  return simpler;
}

/// Roughly the binary digits of the integers among the values.
double size_of(const Search::Values& values) {
  double digits = 0;
  for (const Scalar& value : values)
    digits += std::log2(1 + std::abs(static_cast<double>(value.integer)));
  return digits;
}

} // namespace

Search::Search(const Problem& problem) : problem_(problem), sampler_(literals_of(problem)) {
  for (const Symbol* variable : problem.variables) slots_.push_back({variable->type});
  for (const Expr e : problem.assumptions) {
    compile(e);
    conditions_.push_back({e, steps_.size()});
  }
  compile(problem.goal);
  conditions_.push_back({problem.goal, steps_.size()});
}

uint32_t Search::compile(Expr e) {
  if (const uint32_t* known = positions_.find(e)) return *known;
  Step step{e};
  std::ranges::transform(e.operands(), step.operands.begin(), [&](Expr x) { return compile(x); });
  if (e.is(Op::Variable)) {
    step.result = std::ranges::find(problem_.variables, e.symbol()) - problem_.variables.begin();
  } else {
    step.result = slots_.size();
    slots_.push_back(e.is(Op::Literal) ? Scalar::of_literal(e) : Scalar{e.type()});
    if (!e.is(Op::Literal)) steps_.push_back(step);
  }
  positions_.set(e, step.result);
  return step.result;
}

bool Search::run(const Step& step) {
  const Expr e = step.node;
  const std::array all{slots_[step.operands[0]], slots_[step.operands[1]],
                       slots_[step.operands[2]]};
  const std::span operands{all.data(), e.operands().size()};
  const std::optional<Scalar> result = apply(e.op(), e.type(), operands);
  slots_[step.result] = result.value_or(Scalar{e.type()});
  // The problem itself asks whether a value is specified, but it cannot ask about overflow.
  if (!result) return !e.type().is_exact();
  return !is_real(e.type()) || rounding_allowed_ || is_unrounded(e.op(), operands, *result);
}

Search::Outcome Search::run() {
  size_t next = 0;
  for (const Condition& condition : conditions_) {
    for (; next < condition.end; ++next) {
      if (!run(steps_[next])) return Outcome::Inconclusive;
    }
    if (value_of(condition.node).integer != 0) continue;
    if (&condition == &conditions_.back()) return Outcome::Fails;
    failed_assumption_ = condition.node;
    return Outcome::AssumptionFails;
  }
  return Outcome::Holds;
}

/// Changes a variable so that `e` may come to have the target value.
bool Search::steer(Expr e, Integer target) {
  constexpr Integer too_large = Integer{1} << 100;
  if (!e.type().is_integer() || target > too_large || target < -too_large) return false;
  if (e.is(Op::Variable)) slots_[*positions_.find(e)] = Scalar::of(e.type(), target);
  if (e.is(Op::Cast)) return steer(e[0], target);
  if (e.operands().size() != 2) return e.is(Op::Variable);
  const Integer left = value_of(e[0]).integer;
  const Integer right = value_of(e[1]).integer;
  switch (e.op()) {
  case Op::Add: return steer(e[1], target - left) || steer(e[0], target - right);
  case Op::Sub: return steer(e[0], target + right) || steer(e[1], left - target);
  case Op::Mul: return left != 0 && steer(e[1], target / left);
  case Op::Mod: return steer(e[0], left - value_of(e).integer + target);
  default: return false;
  }
}

/// Random values seldom satisfy an equality, or many inequalities at once.
bool Search::repair(Expr assumption) {
  if (!assumption.is(Op::Eq) && !assumption.is(Op::Le) && !assumption.is(Op::Lt)) return false;
  const int gap = assumption.is(Op::Eq) ? 0 : assumption.is(Op::Lt) + sampler_.below(2);
  const auto move_left = [&] {
    return steer(assumption[0], value_of(assumption[1]).integer - gap);
  };
  const auto move_right = [&] {
    return steer(assumption[1], value_of(assumption[0]).integer + gap);
  };
  return sampler_.below(2) == 0 ? move_left() || move_right() : move_right() || move_left();
}

bool Search::draw_counterexample() {
  sampler_.draw(variables());
  for (size_t repairs = 0; repairs < conditions_.size(); ++repairs) {
    const Outcome outcome = run();
    if (outcome != Outcome::AssumptionFails) return outcome == Outcome::Fails;
    if (!repair(failed_assumption_)) break;
  }
  return false;
}

Verdict Search::sample(int count) {
  for (; count > 0; --count) {
    if (draw_counterexample()) return refutation();
  }
  return {};
}

int Search::space_bits() const {
  constexpr int unlimited = 1000;
  int bits = 0;
  for (const Symbol* variable : problem_.variables) {
    const Type type = variable->type;
    bits += type.is_exact() || is_real(type) ? unlimited : type.bits;
  }
  return bits;
}

Verdict Search::exhaust() {
  Soundness soundness = Soundness::Proved;
  const uint64_t count = uint64_t{1} << space_bits();
  for (uint64_t number = 0; number < count; ++number) {
    uint64_t digits = number;
    for (Scalar& value : variables()) {
      value = Scalar::of_bits(value.type, digits % (uint64_t{1} << value.type.bits));
      digits >>= value.type.bits;
    }
    const Outcome outcome = run();
    if (outcome == Outcome::Fails) return refutation();
    if (outcome == Outcome::Inconclusive) soundness = Soundness::Unknown;
  }
  return {soundness};
}

Verdict Search::replay(const Values& values) {
  std::ranges::copy(values, slots_.begin());
  return run() == Outcome::Fails ? refutation() : Verdict{};
}

bool Search::shrink(Scalar& value) {
  const Scalar original = value;
  for (const Scalar& candidate : simpler_than(original)) {
    value = candidate;
    if (run() == Outcome::Fails) return true;
  }
  value = original;
  return false;
}

Search::Values Search::shrunk() {
  constexpr int most_rounds = 200;
  bool changed = true;
  for (int round = 0; changed && round < most_rounds; ++round) {
    changed = false;
    for (Scalar& value : variables()) changed = shrink(value) || changed;
  }
  return {variables().begin(), variables().end()};
}

/// The current values refute the claim. Shrinking can get stuck, so it starts from a few others
/// too.
Verdict Search::refutation() {
  constexpr double small_enough = 12;
  constexpr int most_draws = 2000;
  int starts_left = 12;
  Values best = shrunk();
  for (int draw = 0; draw < most_draws && starts_left > 0 && size_of(best) > small_enough; ++draw) {
    if (!draw_counterexample()) continue;
    --starts_left;
    if (const Values other = shrunk(); size_of(other) < size_of(best)) best = other;
  }
  Verdict verdict{Soundness::Refuted};
  for (size_t i = 0; i < best.size(); ++i) {
    verdict.counterexample.emplace_back(problem_.variables[i], best[i]);
  }
  return verdict;
}

} // namespace sylvite::verifier
