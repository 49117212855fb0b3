// Looks for a counterexample by running the evaluator on values.
#pragma once

#include "ir/core/traverse.h"
#include "verifier/problem.h"
#include "verifier/sampler.h"

#include <array>

namespace sylvite::verifier {

class Search {
public:
  /// A value for each variable of the problem, in order.
  using Values = std::vector<ir::Scalar>;

  explicit Search(const Problem& problem);

  /// The base-2 logarithm of the number of assignments. It is large if that has no limit.
  int space_bits() const;

  /// Tries so many more assignments. Refuted or Unknown.
  Verdict sample(int count);
  /// Tries every assignment.
  Verdict exhaust();
  /// Tries values that a solver proposed. Refuted or Unknown.
  Verdict replay(const Values& values);

  /// The evaluator rounds reals, so values are normally tried only where no rounding happens.
  /// Call this once the claim is known to be false over the reals.
  void allow_rounding() { rounding_allowed_ = true; }

private:
  enum class Outcome : uint8_t { Holds, Fails, AssumptionFails, Inconclusive };

  /// One operator. Operands and results are positions in `slots_`.
  struct Step {
    ir::Expr node;
    std::array<uint32_t, 3> operands{};
    uint32_t result = 0;
  };

  /// An assumption or the goal, which is known once the steps before `end` have run.
  struct Condition {
    ir::Expr node;
    size_t end = 0;
  };

  uint32_t compile(ir::Expr e);
  const ir::Scalar& value_of(ir::Expr e) const { return slots_[*positions_.find(e)]; }
  std::span<ir::Scalar> variables() { return {slots_.data(), problem_.variables.size()}; }

  Outcome run();
  bool run(const Step& step);
  bool repair(ir::Expr assumption);
  bool steer(ir::Expr e, ir::Integer target);
  bool draw_counterexample();
  Verdict refutation();
  Values shrunk();
  bool shrink(ir::Scalar& value);

  const Problem& problem_;
  ir::ExprMap<uint32_t> positions_;
  std::vector<ir::Scalar> slots_; ///< The variables come first.
  std::vector<Step> steps_;
  std::vector<Condition> conditions_; ///< The goal comes last.
  ir::Expr failed_assumption_;
  Sampler sampler_;
  bool rounding_allowed_ = false;
};

} // namespace sylvite::verifier
