#include "verifier/shrinking.h"

#include "verifier/prover.h"

#include <algorithm>
#include <map>

namespace sylvite::verifier {
namespace {

using namespace ir;

bool is_about_constants(Expr e) {
  if (e.is(Op::Variable)) return e.symbol()->role == Symbol::Role::Constant;
  if (e.is(Op::Query) && e.query() != Query::Fold) return false;
  return std::ranges::all_of(e.operands(), is_about_constants);
}

/// Builds a claim in an arena of its own, since other threads read the rule's.
class ClaimMaker {
public:
  void assume(Expr guard) {
    if (guard.is(Op::And)) {
      assume(guard[0]);
      assume(guard[1]);
    } else if (is_about_constants(guard)) {
      assumptions_.push_back(copy(guard));
    }
  }

  Expr magnitude(Expr e) {
    const Expr value = as(types::exact, copy(e));
    return make(Op::Max, value, make(Op::Sub, arena_.literal(types::exact, 0), value));
  }

  Expr make(Op op, Expr a, Expr b) { return arena_.make(op, {a, b}); }

  bool proves(Expr goal) const {
    return prove({assumptions_, goal}).soundness == Soundness::Proved;
  }

private:
  Expr as(Type type, Expr e) { return e.type() == type ? e : arena_.make(Op::Cast, type, {e}); }

  Expr copy(Expr e) {
    const Type type = e.type().element();
    if (e.is(Op::Query) || e.is(Op::Broadcast)) return as(type, copy(e[0]));
    if (e.is(Op::Variable)) {
      const Symbol*& symbol = symbols_[e.symbol()->id];
      if (!symbol) symbol = arena_.declare(Symbol{.name = e.symbol()->name, .type = type});
      return arena_.variable(symbol);
    }
    std::vector<Expr> operands;
    for (const Expr operand : e.operands()) operands.push_back(copy(operand));
    return arena_.intern(e.op(), type, operands, e.node().payload);
  }

  Arena arena_;
  std::map<uint32_t, const Symbol*> symbols_;
  std::vector<Expr> assumptions_;
};

} // namespace

Shrinking prove_shrinking(const Instance& rule, Expr old, Expr fresh) {
  const auto is_suitable = [](Expr e) { return e.type().is_integer() && is_about_constants(e); };
  if (!is_suitable(old) || !is_suitable(fresh)) return Shrinking::Unknown;
  ClaimMaker claim;
  if (rule.guard) claim.assume(rule.guard);
  const Expr before = claim.magnitude(old);
  const Expr after = claim.magnitude(fresh);
  const Expr halves = claim.make(Op::And, claim.make(Op::Lt, after, before),
                                 claim.make(Op::Le, claim.make(Op::Add, after, after), before));
  if (claim.proves(halves)) return Shrinking::Halves;
  return claim.proves(claim.make(Op::Le, after, before)) ? Shrinking::Holds : Shrinking::Unknown;
}

} // namespace sylvite::verifier
