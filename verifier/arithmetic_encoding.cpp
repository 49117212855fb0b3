// A wrapping value is any polynomial that is congruent to it. It is brought into its type's range
// only where the value itself matters, so identities of `+`, `-` and `*` need no solver at all.
#include "ir/core/traverse.h"
#include "verifier/binary_arithmetic.h"
#include "verifier/encoding.h"
#include "verifier/lemmas.h"
#include "verifier/real_encoding.h"

#include <unordered_map>

namespace sylvite::verifier {
namespace {

using namespace ir;

z3::expr negation(const z3::expr& a) {
  return a.is_true() || a.is_false() ? a.ctx().bool_val(a.is_false()) : !a;
}

z3::expr conjunction(const z3::expr& a, const z3::expr& b) {
  return a.is_false() || b.is_true() ? a : b.is_false() || a.is_true() ? b : a && b;
}

z3::expr disjunction(const z3::expr& a, const z3::expr& b) {
  return a.is_true() || b.is_false() ? a : b.is_true() || a.is_false() ? b : a || b;
}

bool compares_integers(Expr e) {
  return info(e.op()).typing == Typing::Comparison && e[0].type().is_integer();
}

class Encoder final : private RealEncoder::Operands {
public:
  Encoder(z3::context& context, ArithmeticOptions options)
      : context_(context), options_(options), arithmetic_(context), reals_(context, *this) {}

  Encoding encode(const Problem& problem) {
    // A small assumption tends to bound what a larger one uses.
    std::vector<Expr> assumptions = problem.assumptions;
    std::ranges::sort(assumptions, {}, [](Expr e) { return std::pair(e.size(), e.id()); });
    if (options_.substitution != Substitution::None) find_substitutions(assumptions);
    for (const Expr e : assumptions) assume(e);
    const z3::expr goal = condition(problem.goal);
    arithmetic_.require(negation(goal));
    if (options_.lemmas == Lemmas::Many) binary_.tabulate_powers();
    if (!goal.is_true()) add_product_lemmas(arithmetic_, options_.lemmas);

    z3::expr_vector variables(context_);
    for (const Symbol* symbol : problem.variables) variables.push_back(model_of(symbol));
    return {arithmetic_.constraints(), variables};
  }

private:
  z3::expr model_of(const Symbol* symbol) {
    if (is_ieee(symbol->type)) throw Unsupported{};
    if (symbol->type.is_integer()) return arithmetic_.linear(variable(symbol).value);
    return context_.constant(symbol->name.c_str(),
                             symbol->type.is_bool() ? context_.bool_sort() : context_.real_sort());
  }

  /// Nodes encoded from now on benefit from what has been learnt.
  void forget_nodes() {
    residues_.clear();
    conditions_.clear();
  }

  void assume(Expr e) {
    arithmetic_.require(condition(e));
    const bool negated = e.is(Op::Not);
    const Expr test = negated ? e[0] : e;
    if (!compares_integers(test)) return;
    const Term left = value(test[0]);
    const Term difference = arithmetic_.subtract(left, value(test[1]));
    if (test.is(Op::Lt) || test.is(Op::Le)) {
      const Integer most = test.is(Op::Lt) ? -1 : 0;
      arithmetic_.learn(difference.value, negated ? Range{.min = most + 1} : Range{.max = most});
    } else if (test.is(Op::Ne) != negated) {
      arithmetic_.learn_nonzero(difference);
    }
    forget_nodes();
  }

  void find_substitutions(std::span<const Expr> assumptions) {
    const auto is_equation = [](Expr e) { return e.is(Op::Eq) && compares_integers(e); };
    const auto assume_bounds = [&] {
      for (const Expr e : assumptions) {
        const bool is_bound = compares_integers(e) && !is_equation(e) && e.node().height <= 2;
        if (is_bound) assume(e);
      }
    };
    for (const Expr e : assumptions) {
      if (!is_equation(e)) continue;
      assume_bounds();
      const Term left = value(e[0]);
      const Term right = value(e[1]);
      arithmetic_.require(arithmetic_.equal(left, right));
      substitute_one_term(left.value, left.value - right.value);
      forget_nodes();
    }
  }

  /// Solves `zero == 0` for one of its terms: the simplest, and on the left if there is a choice.
  void substitute_one_term(const Polynomial& left, const Polynomial& zero) {
    const auto is_product = [](const auto& term) { return term.first.size() > 1; };
    const bool has_product = std::ranges::any_of(zero.terms(), is_product);
    const bool is_constant = (zero - zero.constant_term()).terms().size() == 1;
    if (options_.substitution != Substitution::All && !has_product && !is_constant) return;
    const auto rank = [&](const Monomial& m) {
      return std::pair(m.size(), !left.terms().contains(m));
    };
    std::optional<Monomial> best;
    for (const auto& [monomial, coefficient] : zero.terms()) {
      const bool is_alone = zero.multiples_of({monomial, 1}).is_constant();
      if (monomial.empty() || (coefficient != 1 && coefficient != -1) || !is_alone) continue;
      if (!best || rank(monomial) < rank(*best)) best = monomial;
    }
    if (best) arithmetic_.substitute(*best, Polynomial(*best, 1) - zero * zero.terms().at(*best));
  }

  z3::expr condition(Expr e) override {
    if (const auto known = conditions_.find(e); known != conditions_.end()) return known->second;
    return conditions_.emplace(e, encode_condition(e)).first->second;
  }

  z3::expr integer(Expr e) override { return arithmetic_.linear(value(e).value); }
  void require(const z3::expr& fact) override { arithmetic_.require(fact); }

  z3::expr encode_condition(Expr e) {
    if (e.is(Op::Literal)) return context_.bool_val(e.is_true());
    if (e.is(Op::Variable)) return model_of(e.symbol());
    if (is_ieee(e[0].type())) throw Unsupported{};
    if (is_real(e[0].type())) return reals_.comparison(e);
    if (info(e.op()).typing == Typing::Comparison) return comparison(e);
    if (e.is(Op::Cast)) return arithmetic_.equal(arithmetic_.divide(residue(e[0]), 2).remainder, 1);
    const z3::expr a = condition(e[0]);
    switch (e.op()) {
    case Op::Not:
    case Op::BitNot: return negation(a);
    case Op::And:
    case Op::BitAnd:
    case Op::Min: return conjunction(a, condition(e[1]));
    case Op::Or:
    case Op::BitOr:
    case Op::Max: return disjunction(a, condition(e[1]));
    case Op::BitXor: return a != condition(e[1]);
    case Op::Select: {
      const z3::expr if_true = condition(e[1]);
      return z3::ite(a, if_true, condition(e[2]));
    }
    default: throw Unsupported{};
    }
  }

  z3::expr comparison(Expr e) {
    if (e.is(Op::Eq)) return equality(e[0], e[1]);
    if (e.is(Op::Ne)) return negation(equality(e[0], e[1]));
    const Term a = value(e[0]);
    const Term b = value(e[1]);
    return e.is(Op::Le) ? arithmetic_.at_most(a, b) : negation(arithmetic_.at_most(b, a));
  }

  z3::expr equality(Expr left, Expr right) {
    const Type type = left.type();
    if (type.is_bool()) {
      const z3::expr a = condition(left);
      const z3::expr b = condition(right);
      return z3::eq(a, b) ? context_.bool_val(true) : a == b;
    }
    const Term a = residue(left);
    const Term difference = arithmetic_.subtract(a, residue(right));
    if (type.is_exact() || difference.range.magnitude() < power_of_two(type.bits)) {
      return arithmetic_.equal(difference, 0);
    }
    const Term wrapped = wrap(difference, type.with_kind(Kind::Int));
    // Products are easier to reason about before wrapping, so compare them that way too.
    if (wrapped.value.is_zero()) return context_.bool_val(true);
    const z3::expr unwrapped = arithmetic_.equal(difference, 0);
    return disjunction(unwrapped, arithmetic_.equal(wrapped, 0));
  }

  Term wrap(const Term& term, Type type) {
    if (type.is_exact() || Range::of(type).contains(term.range)) return term;
    const Term above_least = arithmetic_.subtract(term, type.min());
    const Division laps = arithmetic_.divide(above_least, power_of_two(type.bits));
    return arithmetic_.add(laps.remainder, type.min());
  }

  /// The same modulo the type's size, with coefficients small enough to multiply.
  Term reduce(const Term& term, Type type) {
    if (type.is_exact()) return term;
    const Integer size = power_of_two(type.bits);
    const Polynomial laps = (term.value + size / 2).rounded_quotient(size);
    return laps.is_zero() ? term : arithmetic_.term(term.value - laps * size);
  }

  /// Of an integer or a bool.
  Term value(Expr e) { return wrap(residue(e), e.type()); }

  Term residue(Expr e) {
    if (const Term* known = residues_.find(e)) return *known;
    const Term result = encode_residue(e);
    residues_.set(e, result);
    return result;
  }

  Term variable(const Symbol* symbol) {
    const Range range = Range::of(symbol->type);
    const auto [place, is_new] = variables_.try_emplace(symbol->id);
    if (is_new) place->second = arithmetic_.fresh(range);
    const Term result = arithmetic_.term(place->second.value, range);
    if (result.value != place->second.value) arithmetic_.require_within(result.value, range);
    return result;
  }

  Term encode_residue(Expr e) {
    const Type type = e.type();
    if (type.is_bool()) return arithmetic_.choose(condition(e), 1, 0);
    if (!type.is_integer()) throw Unsupported{};
    switch (e.op()) {
    case Op::Literal: return e.integer();
    case Op::Variable: return variable(e.symbol());
    case Op::Data: return residue(e[0]);
    case Op::Reinterpret: return type.is_exact() ? wrap(residue(e[0]), type.storage()) : cast(e);
    case Op::Cast: return is_real(e[0].type()) ? truncation(e) : cast(e);
    case Op::BitNot: return arithmetic_.subtract(-1, residue(e[0]));
    case Op::Select: {
      const z3::expr test = condition(e[0]);
      const Term if_true = residue(e[1]);
      return arithmetic_.choose(test, if_true, residue(e[2]));
    }
    case Op::Add:
    case Op::Sub:
    case Op::Mul: return ring_operation(e);
    case Op::Shl:
    case Op::Shr: return shift(e);
    default: return value_operation(e);
    }
  }

  Term cast(Expr e) {
    const bool drops_high_bits = e.type().is_wrapping() && e.type().bits <= e[0].type().bits;
    return drops_high_bits ? residue(e[0]) : value(e[0]);
  }

  Term truncation(Expr e) {
    const auto [place, is_new] = truncations_.try_emplace(e.id());
    if (is_new) {
      place->second = arithmetic_.fresh({});
      require(arithmetic_.linear(place->second.value) == reals_.truncated(e[0]));
    }
    return arithmetic_.maximum(arithmetic_.minimum(place->second, e.type().max()), e.type().min());
  }

  Term ring_operation(Expr e) {
    const Term a = residue(e[0]);
    const Term b = residue(e[1]);
    if (e.is(Op::Add)) return arithmetic_.add(a, b);
    if (e.is(Op::Sub)) return arithmetic_.subtract(a, b);
    if (Range::of(e.type()).contains(a.range * b.range)) return arithmetic_.multiply(a, b);
    return reduce(arithmetic_.multiply(reduce(a, e.type()), reduce(b, e.type())), e.type());
  }

  Term value_operation(Expr e) {
    if (e.operands().size() != 2) throw Unsupported{};
    const Term a = value(e[0]);
    const Term b = value(e[1]);
    switch (e.op()) {
    case Op::Div: return arithmetic_.divide(a, b).quotient;
    case Op::Mod: return arithmetic_.divide(a, b).remainder;
    case Op::Min: return arithmetic_.minimum(a, b);
    case Op::Max: return arithmetic_.maximum(a, b);
    default: return bitwise(e, a, b);
    }
  }

  /// A sum counts the common bits twice, `|` counts them once and `^` leaves them out.
  Term bitwise(Expr e, const Term& a, const Term& b) {
    const Term common = binary_.common_bits(a, b);
    const Polynomial result = e.is(Op::BitAnd)  ? common.value
                              : e.is(Op::BitOr) ? a.value + b.value - common.value
                                                : a.value + b.value - common.value * 2;
    arithmetic_.require_within(result, Range::of(e.type()));
    // Flipping the top bit is an addition, which shows once the whole laps are dropped.
    const Term whole = arithmetic_.term(result, e.is(Op::BitAnd) ? common.range : Range{});
    const Term sum = reduce(whole, e.type());
    return e.is(Op::BitXor) && sum.value.terms().size() <= 2 ? sum : whole;
  }

  Term shift(Expr e) {
    const Term amount = value(e[1]);
    const auto shifted = [&](bool left, const Term& count) -> Term {
      if (!e.type().is_exact() && count.range.min >= e.type().bits) return 0;
      const Term scale = binary_.two_to_the(count);
      if (left) return arithmetic_.multiply(reduce(residue(e[0]), e.type()), scale);
      return arithmetic_.divide(value(e[0]), scale).quotient;
    };
    if (amount.range.min >= 0) return shifted(e.is(Op::Shl), amount);
    Term backwards = shifted(!e.is(Op::Shl), arithmetic_.subtract(0, amount));
    if (amount.range.max < 0) return backwards;
    const Term forwards = shifted(e.is(Op::Shl), amount);
    return arithmetic_.choose(arithmetic_.at_most(0, amount), forwards, backwards);
  }

  z3::context& context_;
  ArithmeticOptions options_;
  Arithmetic arithmetic_;
  BinaryArithmetic binary_{arithmetic_};
  RealEncoder reals_;
  ExprMap<Term> residues_;
  std::unordered_map<Expr, z3::expr> conditions_;
  std::map<uint32_t, Term> variables_;   ///< By symbol.
  std::map<uint32_t, Term> truncations_; ///< By node.
};

} // namespace

Encoding encode_arithmetic(z3::context& context, const Problem& problem,
                           ArithmeticOptions options) {
  return Encoder(context, options).encode(problem);
}

} // namespace sylvite::verifier
