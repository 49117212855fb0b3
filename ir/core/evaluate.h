// The meaning of each operator on concrete values. The constant folder, the reference interpreter
// and the replay of counterexamples all run this code.
#pragma once

#include "ir/core/expr.h"

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace sylvite::ir {

/// One lane's value.
struct Scalar {
  Type type;
  Integer integer = 0; ///< For bools, integers and handles.
  double floating = 0; ///< For floating types, already rounded to the type.

  /// Wraps or rounds the value to the type. An exact one is left as it is.
  static Scalar of(Type type, Integer value);
  static Scalar of_float(Type type, double value);
  static Scalar of_literal(Expr literal);
  /// From and to the bits that memory holds.
  static Scalar of_bits(Type type, uint64_t bits);
  uint64_t bits() const;

  /// Floats are equal if their bits are, or both are NaN.
  friend bool operator==(const Scalar& a, const Scalar& b);
};

std::string to_string(Integer value);
std::string to_string(const Scalar& value);

/// Applies a primitive or derived operator to one lane. The result is empty where it is
/// unspecified: a shift by the width or more, `data` of a value that does not fit, and exact
/// arithmetic beyond what Integer holds.
std::optional<Scalar> apply(Op op, Type result, std::span<const Scalar> operands);

/// A value of any type, lane by lane.
using Value = std::vector<Scalar>;

/// Gives the value of a variable, load, call or query, from the values of its operands.
using Environment = std::function<std::optional<Value>(Expr e, std::span<const Value> operands)>;

/// Evaluates each node of the graph once. The result is empty if it is unspecified.
std::optional<Value> evaluate(Expr e, const Environment& environment = {});

} // namespace sylvite::ir
