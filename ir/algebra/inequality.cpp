#include "ir/algebra/inequality.h"

#include "ir/algebra/splits.h"

#include <algorithm>

namespace sylvite::ir {
namespace {

/// Factors stay this small so that a sum or a product of two cannot overflow.
bool is_modest(Integer factor) {
  return -INT32_MAX <= factor && factor <= INT32_MAX;
}

} // namespace

Inequality& Inequality::plus(Expr e, Number factor) {
  if (is_modest(factor.value())) {
    add(e, static_cast<int64_t>(factor.value()));
  } else {
    invalidate();
  }
  return *this;
}

Inequality& Inequality::plus(Rest rest, Number factor) {
  if (!is_modest(factor.value())) return plus(Number());
  for (const Term& term : rest.whole.terms()) {
    if (&term == rest.omitted) continue;
    add_atom(term.atom(), term.factor * static_cast<int64_t>(factor.value()));
  }
  return plus(rest.whole.offset_ * factor);
}

void Inequality::add(Expr e, int64_t factor) {
  while (++nodes_read_ <= max_nodes_read && is_modest(factor)) {
    if (is_sum(e)) {
      add(e[1], e.is(Op::Sub) ? -factor : factor);
    } else if (e.is(Op::Mul) && e[1].is(Op::Literal) && is_modest(e[1].integer())) {
      factor *= static_cast<int64_t>(e[1].integer());
    } else if (e.is(Op::Literal)) {
      plus(Number(e.integer()) * factor);
      return;
    } else {
      return add_atom(e, factor);
    }
    e = e[0];
  }
  invalidate();
}

void Inequality::add_atom(Expr atom, int64_t factor) {
  Term* const end = terms_.data() + count_;
  Term* at = terms_.data();
  while (at != end && at->atom() != atom && at->node->height >= atom.node().height) ++at;
  if (at == end || at->atom() != atom) {
    if (count_ == max_terms) return invalidate();
    for (Term* last = end; last != at; --last) *last = last[-1];
    *at = {&atom.node(), 0};
    ++count_;
  }
  at->factor += factor;
  if (at->factor != 0 && is_modest(at->factor)) return;
  if (at->factor != 0) invalidate();
  for (--count_; at != terms_.data() + count_; ++at) *at = at[1];
}

} // namespace sylvite::ir
