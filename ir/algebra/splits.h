// The ways in which a node matches a binary pattern: its operands in either order, or any one term
// of a chain and the rest of it.
#pragma once

#include "ir/algebra/laws.h"

namespace sylvite::ir {

inline bool is_sum(Expr e) {
  return e.is(Op::Add) || e.is(Op::Sub);
}

/// Whether the Builder keeps nests of `op` as one chain, `((a op b) op c) op d`, in a canonical
/// order. A sum is a chain of Add and Sub, which goes by the name of Add. Data keeps its shape.
inline bool forms_chains(Op op, Type type) {
  if (op == Op::And || op == Op::Or) return true;
  return type.is_exact() && (op == Op::Add || op == Op::Min || op == Op::Max);
}

inline Op chain_op(Expr e) {
  return e.is(Op::Sub) ? Op::Add : e.op();
}

inline bool operands_commute(Expr e) {
  return is_commutative(e.op(), e[0].type()) && e[0].type() == e[1].type();
}

/// The part that the term plays in the pattern.
enum class TermRole : uint8_t {
  Operand,    ///< `rest op term`, for an operator that may commute.
  Subtrahend, ///< `rest - term`
  Minuend,    ///< `term - rest`
};

struct Split {
  Expr term;
  Expr rest; ///< Null if it is not a node yet: see `RuleContext::rest`.
  Expr whole;
  TermRole role;
};

/// A range of Splits. No rest needs a leading `0 -` that the whole lacks, so the pattern's instance
/// weighs what the node does in the reduction order.
template <TermRole Role, bool ThroughChains = true>
class Splits {
public:
  struct End {};

  [[gnu::always_inline]] explicit Splits(Expr whole)
      : whole_(whole), is_chain_(ThroughChains && chain_op(whole[0]) == chain_op(whole) &&
                                 forms_chains(chain_op(whole), whole.type())) {
    if (is_chain_) {
      start_chain();
    } else {
      start_pair();
    }
  }

  Splits begin() const { return *this; }
  End end() const { return {}; }
  bool operator!=(End) const { return static_cast<bool>(term_); }
  Split operator*() const { return {term_, rest_, whole_, Role}; }

  void operator++() {
    if (is_chain_) return advance();
    const bool may_swap = Role == TermRole::Operand && term_ != whole_[0];
    rest_ = term_;
    term_ = may_swap && operands_commute(whole_) ? whole_[0] : Expr();
  }

private:
  void start_pair() {
    if (whole_.is(Op::Sub) == (Role == TermRole::Operand)) return;
    term_ = whole_[Role == TermRole::Minuend ? 0 : 1];
    rest_ = whole_[Role == TermRole::Minuend ? 1 : 0];
  }

  void start_chain() {
    Expr link = whole_;
    while (Role == TermRole::Minuend && link.is(Op::Add)) link = link[0];
    if (Role == TermRole::Minuend && !link.is(Op::Sub)) return;
    next_ = whole_;
    advance();
  }

  /// Goes from the last term to the first, which is never subtracted.
  void advance() {
    constexpr bool wants_added = Role != TermRole::Subtrahend;
    while (next_ && chain_op(next_) == chain_op(whole_)) {
      const Expr link = next_;
      next_ = link[0];
      if (link.is(Op::Sub) == wants_added) continue;
      rest_ = link == whole_ && Role != TermRole::Minuend ? next_ : Expr();
      term_ = link[1];
      return;
    }
    const bool rest_has_a_head = Role == TermRole::Minuend || term_;
    term_ = wants_added && rest_has_a_head ? next_ : Expr();
    rest_ = next_ = Expr();
  }

  Expr whole_;
  bool is_chain_;
  Expr next_;
  Expr term_;
  Expr rest_;
};

using Terms = Splits<TermRole::Operand>;
using Subtrahends = Splits<TermRole::Subtrahend>;
using Minuends = Splits<TermRole::Minuend>;
using OperandOrders = Splits<TermRole::Operand, false>;

} // namespace sylvite::ir
