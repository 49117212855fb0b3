// The class behind `evaluate`, for a caller that asks for many values at one point.
#pragma once

#include "ir/core/evaluate.h"

#include <unordered_map>

namespace sylvite::ir {

/// Evaluates each node once, however many expressions share it.
class Evaluator {
public:
  Evaluator() = default;
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;
  virtual ~Evaluator() = default;

  /// Empty if any lane is unspecified.
  std::optional<Value> operator()(Expr e);

protected:
  /// Lanes are unspecified one by one, since a select or a shuffle may leave the bad ones out.
  using Lanes = std::vector<std::optional<Scalar>>;

  /// What an Environment gives.
  virtual std::optional<Value> look_up(Expr e, std::span<const Value> operands) = 0;
  virtual Lanes compute(Expr e);
  const Lanes& value_of(Expr e);

private:
  Lanes lane_by_lane(Expr e);
  Lanes from_environment(Expr e);
  Lanes select(Expr e);
  Lanes chosen_arm(Expr e);
  Lanes ramp(Expr e);
  Lanes shuffle(Expr e);
  Lanes reduce(Expr e, Op step);
  Lanes reinterpret(Expr e);

  std::unordered_map<Expr, Lanes> values_;
};

} // namespace sylvite::ir
