// Turns the user's terms into IR, and decides which arithmetic is exact and which is real.
#pragma once

#include "ir/algebra/builder.h"
#include "ir/pipeline/term.h"

#include <functional>
#include <span>
#include <unordered_map>

namespace sylvite::pipeline {

/// The type in which a value of a user's type is computed: real for f32 and f64, unless strict.
ir::Type working_type(ir::Type type, bool strict_float);

/// An i32 value used as an index. Arithmetic on coordinates and on data of known range becomes
/// exact, as in `x + offset(x)` with 8-bit offsets. Arithmetic on other data still wraps if a
/// clamp, a mask or a modulo bounds it; if none does, wrapping would leave no bounds, and it is
/// exact too.
ir::Expr as_coordinate(ir::Builder& builder, ir::Expr e);

/// Imports terms under one meaning of their variables. A shared term is imported once.
///
/// i32 arithmetic on variables, parameters and literals alone is exact, and all other is data.
class Importer {
public:
  /// Gives the value of a variable, parameter, buffer field, context, `undef` or call of an image
  /// or a Func, whose operands are coordinates. An i32 may be given as exact, and a float as real.
  using Resolve = std::function<ir::Expr(const Term& term, std::span<const ir::Expr> operands)>;

  Importer(ir::Builder& builder, Resolve resolve, bool strict_float = false,
           bool checks_promises = false);

  /// Has the working type of the term's type.
  ir::Expr value(const TermPtr& term);
  /// Is exact. The term is an integer.
  ir::Expr coordinate(const TermPtr& term);

private:
  ir::Expr import(const TermPtr& term, bool strict);
  ir::Expr import_node(const Term& term, bool strict);
  ir::Expr import_operation(const Term& term, ir::Op op, bool strict, bool strict_operands);
  ir::Expr as_data(ir::Expr e, bool strict);
  ir::Expr checked_promise(std::span<const ir::Expr> operands);

  ir::Builder& builder_;
  Resolve resolve_;
  bool strict_float_;
  bool checks_promises_;
  std::unordered_map<const Term*, ir::Expr> relaxed_;
  std::unordered_map<const Term*, ir::Expr> strict_;
};

} // namespace sylvite::pipeline
