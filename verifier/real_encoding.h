// The part of the arithmetic encoding that handles reals, which Z3 can multiply by itself.
#pragma once

#include "ir/core/expr.h"

#include <z3++.h>

#include <unordered_map>

namespace sylvite::verifier {

/// Nothing is known of a quotient by zero, or of the root of a negative number.
class RealEncoder {
public:
  /// Encodes the operands that are not reals.
  class Operands {
  public:
    virtual z3::expr condition(ir::Expr e) = 0;
    virtual z3::expr integer(ir::Expr e) = 0;
    virtual void require(const z3::expr& fact) = 0;

  protected:
    ~Operands() = default;
  };

  RealEncoder(z3::context& context, Operands& operands) : context_(context), operands_(operands) {}

  /// Of a node that compares two reals.
  z3::expr comparison(ir::Expr e);
  /// The integer part of a real.
  z3::expr truncated(ir::Expr e);

private:
  z3::expr value(ir::Expr e);
  z3::expr encode(ir::Expr e);
  z3::expr literal(double value);
  z3::expr square_root(const z3::expr& x);
  z3::expr floor(const z3::expr& x);
  z3::expr round_to_even(const z3::expr& x);

  z3::context& context_;
  Operands& operands_;
  std::unordered_map<ir::Expr, z3::expr> values_;
  std::vector<std::pair<z3::expr, z3::expr>> floors_;
};

} // namespace sylvite::verifier
