#include "ir/algebra/chain.h"

#include "ir/algebra/small_vector.h"
#include "ir/core/diagnostic.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace sylvite::ir {
namespace {

/// A new term moves back past at most so many others, since each link after it must be made anew.
constexpr size_t most_terms_sorted = 64;

/// Each term meets every other, which takes seconds by this length.
constexpr size_t most_terms = 4096;

struct Term {
  const Node* node;
  const Node* link; ///< The chain that it ended where it came from, if any.
  bool is_subtracted;
  int origin; ///< Terms of one origin have met already.

  Expr value() const { return Expr(node); }
};

/// Looks like a node with two operands, so that a matcher can try a pair that is not interned.
struct Pair {
  Node node;
  std::array<Expr, 2> operands;
};

[[noreturn]] void refuse_length() {
  fail({.message = fmt::format(
            "a condition, or a sum, min or max of coordinates, has more than {} terms", most_terms),
        .help = "use an RDom, or a table in a Buffer"});
}

/// Terms in canonical order, with at most one literal. A literal or a constant multiple is never
/// subtracted: its constant holds the sign.
class Chain {
public:
  Chain(RuleContext& context, Expr model, Rewrite rewrite)
      : context_(context), model_(model), op_(chain_op(model)), type_(model.type()),
        rewrite_(rewrite) {}

  /// Takes the terms of a canonical chain as they are.
  void start_with(Expr e) {
    for_each_term(e, [&](Term term) {
      if (!is_zero(term)) terms_.push_back(term);
    });
    std::reverse(terms_.begin(), terms_.end());
    for (size_t i = 1; i < terms_.size() && precedes(terms_[i].value(), terms_[i - 1].value());
         ++i) {
      std::swap(terms_[i], terms_[i - 1]);
    }
  }

  void absorb(Expr e, bool subtract) {
    const int origin = ++origins_;
    for_each_term(e, [&](Term term) {
      term.origin = origin;
      insert(subtract ? negated(term) : term);
    });
  }

  /// Takes all but one term of a canonical chain.
  void absorb_rest(const Split& split) {
    bool is_omitted = false;
    for_each_term(split.whole, [&](Term term) {
      if (!is_omitted && term.value() == split.term) {
        is_omitted = true;
      } else {
        insert(split.role == TermRole::Minuend ? negated(term) : term);
      }
    });
  }

  /// The first term that is added leads, so that no `0 -` is needed.
  Expr finish() {
    Builder& builder = context_.builder();
    const Term* const head = std::ranges::find(terms_, false, &Term::is_subtracted);
    Expr chain = head == terms_.end() ? builder.literal(type_, 0) : head->value();
    for (const Term& term : terms_) {
      if (&term == head) continue;
      const Op op = term.is_subtracted ? Op::Sub : op_;
      const Expr link(term.link);
      chain = link && link[0] == chain ? link : joined(op, chain, term.value());
    }
    return chain;
  }

private:
  template <typename Visit>
  void for_each_term(Expr e, const Visit& visit) const {
    for (; chain_op(e) == op_; e = e[0]) visit(Term{&e[1].node(), &e.node(), e.is(Op::Sub), 0});
    visit(Term{&e.node(), nullptr, false, 0});
  }

  /// It is often the node that was asked for, which saves looking it up.
  Expr joined(Op op, Expr a, Expr b) const {
    Builder& builder = context_.builder();
    const bool is_model = model_.is(op) && model_[0] == a && model_[1] == b;
    return builder.adopt(is_model ? model_ : builder.arena().make(op, type_, {a, b}));
  }

  bool is_zero(const Term& term) const { return op_ == Op::Add && term.value().is_integer(0); }

  Expr opposite(Expr literal) const {
    const Number value = 0 - Number(literal.integer());
    return value.is_known() ? context_.builder().literal(type_, value.value()) : Expr();
  }

  Term negated(const Term& term) const {
    const Expr e = term.value();
    Expr flipped;
    if (e.is(Op::Literal)) {
      flipped = opposite(e);
    } else if (e.is(Op::Mul) && e[1].is(Op::Literal)) {
      if (const Expr factor = opposite(e[1])) {
        flipped = joined(Op::Mul, e[0], factor);
      }
    }
    if (flipped) return {&flipped.node(), nullptr, term.is_subtracted, term.origin};
    return {term.node, nullptr, !term.is_subtracted, term.origin};
  }

  void insert(Term term) {
    fold_literals(term);
    if (is_zero(term)) return;
    for (size_t i = terms_.size(); i-- > 0;) {
      const Term other = terms_[i];
      if (other.origin == term.origin || are_unrelated_leaves(other, term)) continue;
      if (const Expr result = meet(other, term)) {
        terms_.erase(i);
        return absorb(result, other.is_subtracted && term.is_subtracted);
      }
    }
    if (terms_.size() >= most_terms) refuse_length();
    terms_.push_back(term);
    const size_t first = terms_.size() - std::min(terms_.size(), most_terms_sorted);
    for (size_t i = terms_.size() - 1; i > first; --i) {
      if (!precedes(term.value(), terms_[i - 1].value())) break;
      std::swap(terms_[i], terms_[i - 1]);
    }
  }

  /// A coordinate that may be anything, with another leaf, is as small as it can be already. Most
  /// pairs of a long chain are such, so it pays not to try the rules on them.
  bool are_unrelated_leaves(const Term& a, const Term& b) const {
    const auto is_free = [](Expr e) { return !e.facts().has_min() && !e.facts().has_max(); };
    return a.node->arity + b.node->arity == 0 && a.node != b.node && context_.knows_only_facts() &&
           (is_free(a.value()) || is_free(b.value()));
  }

  /// Moves the chain's literal into `term`, if that is a literal too.
  void fold_literals(Term& term) {
    if (term.node->op != Op::Literal || terms_.empty()) return;
    const Expr last = terms_.back().value();
    if (!last.is(Op::Literal)) return;
    const Number sum = Number(last.integer()) + term.value().integer();
    const Expr folded = op_ == Op::Add && sum.is_known()
                            ? context_.builder().literal(type_, sum.value())
                            : context_.builder().fold(op_, type_, std::array{last, term.value()});
    if (!folded) return;
    terms_.erase(terms_.size() - 1);
    term = {&folded.node(), nullptr, false, ++origins_};
  }

  /// Two subtracted terms meet as a sum, which is then subtracted.
  Expr meet(const Term& a, const Term& b) {
    const bool is_difference = a.is_subtracted != b.is_subtracted;
    const bool swaps = is_difference ? a.is_subtracted : precedes(b.value(), a.value());
    pair_.node.op = is_difference ? Op::Sub : op_;
    pair_.operands = {swaps ? b.value() : a.value(), swaps ? a.value() : b.value()};
    return rewrite_(context_, Expr(&pair_.node));
  }

  RuleContext& context_;
  Expr model_;
  Op op_;
  Type type_;
  Rewrite rewrite_;
  Pair pair_{{.arity = 2, .type = type_}};
  int origins_ = 0;
  SmallVector<Term, 16> terms_;
};

} // namespace

bool precedes(Expr a, Expr b) {
  if (a.is(Op::Literal) || b.is(Op::Literal)) return !a.is(Op::Literal);
  // The id decides only between nodes whose hashes collide.
  const Node& x = a.node();
  const Node& y = b.node();
  return std::tie(x.innermost, x.size, x.hash, x.id) < std::tie(y.innermost, y.size, y.hash, y.id);
}

Expr join_chains(RuleContext& context, Expr e, Rewrite rewrite) {
  Chain chain(context, e, rewrite);
  chain.start_with(e[0]);
  chain.absorb(e[1], e.is(Op::Sub));
  return chain.finish();
}

Expr rest_of_chain(RuleContext& context, const Split& split) {
  Chain chain(context, split.whole, nullptr);
  chain.absorb_rest(split);
  return chain.finish();
}

} // namespace sylvite::ir
