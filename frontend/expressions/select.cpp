// The choices of operators.h: select and mux.
#include "frontend/expressions/coercion.h"

#include <sylvite/operators.h>

namespace sylvite {

using namespace frontend;
using Internal::cast_to;

namespace {

bool is_signed_literal(const Expr& e) {
  return e.type().is_int() && as_literal(e);
}

void require_same_size(const Tuple& a, const Tuple& b, SourceLocation site) {
  if (a.size() == b.size()) return;
  refuse(site, format("cannot choose between Tuples of {} and {} values", a.size(), b.size()));
}

void require_choices(size_t count, SourceLocation site) {
  if (count == 0) refuse(site, "`mux` needs at least one value");
}

} // namespace

Expr select(Expr condition, Expr if_true, Expr if_false) {
  require_defined(if_true, "select");
  require_defined(if_false, "select");
  if (const auto constant = as_integer(condition)) {
    condition = at_line_of(condition, literal(Bool(), *constant != 0));
  }
  require_bool(condition, "select");
  if (is_signed_literal(if_true)) if_true = cast_to(if_false.type(), if_true);
  if (is_signed_literal(if_false)) if_false = cast_to(if_true.type(), if_false);
  if (if_true.type() != if_false.type()) {
    refuse(first_site({condition, if_true, if_false}),
           format("cannot choose between {} and {}", quote_typed(if_true), quote_typed(if_false)),
           "cast one of them, so that they have one type");
  }
  return operation(Op::Select, if_true.type(), condition, if_true, if_false);
}

Expr select(Expr condition, const FuncRef& if_true, const FuncRef& if_false) {
  return select(relayed(condition), Expr(if_true), Expr(if_false));
}

Tuple select(Expr condition, const Tuple& if_true, const Tuple& if_false) {
  require_same_size(if_true, if_false, site_of(condition));
  Tuple result = if_true;
  for (size_t i = 0; i < result.size(); ++i) {
    result[i] = select(relayed(condition), if_true[i], if_false[i]);
  }
  return result;
}

Tuple select(const Tuple& conditions, const Tuple& if_true, const Tuple& if_false) {
  require_same_size(conditions, if_true, {});
  require_same_size(if_true, if_false, {});
  Tuple result = if_true;
  for (size_t i = 0; i < result.size(); ++i) {
    result[i] = select(Expr(conditions[i], SourceLocation{}), if_true[i], if_false[i]);
  }
  return result;
}

Expr mux(Expr index, const std::vector<Expr>& values) {
  require_number(index, "mux");
  require_choices(values.size(), site_of(index));
  Expr result = at_line_of(index, values.back());
  for (size_t i = values.size() - 1; i-- > 0;) {
    result = select(relayed(index) == static_cast<int>(i), at_line_of(index, values[i]),
                    relayed(result));
  }
  return relayed(result);
}

Expr mux(Expr index, const std::initializer_list<Expr>& values) {
  return mux(relayed(index), std::vector<Expr>(values));
}

Expr mux(Expr index, const std::initializer_list<FuncRef>& values) {
  return mux(relayed(index), std::vector<Expr>(values.begin(), values.end()));
}

Expr mux(Expr index, const Tuple& values) {
  return mux(relayed(index), values.as_vector());
}

Tuple mux(Expr index, const std::vector<Tuple>& values) {
  require_number(index, "mux");
  require_choices(values.size(), site_of(index));
  Tuple result = values.back();
  for (size_t i = values.size() - 1; i-- > 0;) {
    result = select(relayed(index) == static_cast<int>(i), values[i], result);
  }
  return result;
}

Tuple mux(Expr index, const std::initializer_list<Tuple>& values) {
  return mux(relayed(index), std::vector<Tuple>(values));
}

} // namespace sylvite
