// Writes the guard and the result of a matched rule as C++, for a RuleContext named `m`.
#pragma once

#include "rulegen/pattern.h"

namespace sylvite::rulegen {

/// What `lower(x)` and `upper(x)` stand for.
enum class Ends : uint8_t { Facts, Symbolic };

class ExpressionWriter {
public:
  ExpressionWriter(const Variant& variant, const Match& match, Ends ends)
      : variant_(variant), match_(match), ends_(ends) {}

  /// A bool that is true only if the condition holds and all that decides it is known.
  std::string condition(ir::Expr e, bool negated = false);

  /// A Number.
  std::string number(ir::Expr e);

  /// An `if` for each end of a coordinate that `e` needs. Most are unknown, so this saves the rest.
  std::string ends_are_known(ir::Expr e) const;

  /// An Expr, once every one of `requirements` is.
  std::string node(ir::Expr e);

  /// The Exprs that `node` has named `k0`, `k1` and so on. If one is null the rule must not fire.
  const std::vector<std::string>& requirements() const { return requirements_; }

  std::string type(ir::Expr e) const;

private:
  std::string comparison(ir::Expr e, bool negated);
  std::string predicate(ir::Expr e);
  std::string known(ir::Expr claim);
  std::string linear_terms(ir::Expr e, const std::string& factor);
  std::string query_number(ir::Expr e);
  std::string arithmetic(ir::Expr e);
  std::string constant(ir::Expr e);
  std::string literal(ir::Expr e);
  std::string matched(ir::Expr e) const;
  std::string lanes(ir::Type type) const;
  std::string require(const std::string& code);

  const Variant& variant_;
  const Match& match_;
  Ends ends_;
  bool is_in_guard_ = false;
  std::vector<std::string> requirements_;
};

} // namespace sylvite::rulegen
