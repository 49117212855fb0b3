#include "ir/algebra/inequality.h"

#include "ir/algebra/splits.h"

namespace sylvite::ir {

Inequality::Inequality(const Conjecture& conjecture)
    : offset_(conjecture.offset()), is_valid_(conjecture.is_valid()) {
  conjecture.for_each_part([&](Expr e, int64_t factor) { add(e, factor); });
}

void Inequality::add(Expr e, int64_t factor) {
  for (; is_modest(factor); e = e[0]) {
    if (is_sum(e)) {
      if (++branches_ > max_branches) break;
      add(e[1], e.is(Op::Sub) ? -factor : factor);
    } else if (e.is(Op::Mul) && e[1].is(Op::Literal) && is_modest(e[1].integer())) {
      factor *= static_cast<int64_t>(e[1].integer());
    } else if (e.is(Op::Literal)) {
      if (!Number(e.integer()).is_small()) break;
      offset_ += Integer{static_cast<int64_t>(e.integer())} * factor;
      return;
    } else {
      return add_atom(e, factor);
    }
  }
  is_valid_ = false;
}

void Inequality::add_atom(Expr atom, int64_t factor) {
  size_t at = 0;
  while (at != count_ && terms_[at].atom() != atom) ++at;
  if (at == count_) {
    is_valid_ = is_valid_ && count_ != max_terms;
    if (!is_valid_) return;
    for (++count_; at != 0 && terms_[at - 1].node->height < atom.node().height; --at) {
      terms_[at] = terms_[at - 1];
    }
    terms_[at] = {&atom.node(), 0};
  }
  terms_[at].factor += factor;
  is_valid_ = is_valid_ && is_modest(terms_[at].factor);
  if (terms_[at].factor != 0) return;
  for (--count_; at != count_; ++at) terms_[at] = terms_[at + 1];
}

} // namespace sylvite::ir
