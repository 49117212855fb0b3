#include "verifier/strategy.h"

#include "verifier/cases.h"
#include "verifier/search.h"
#include "verifier/solver.h"

#include <algorithm>

namespace sylvite::verifier {

using namespace ir;

namespace {

// Limits on Z3's work in one query.
constexpr unsigned brief = 300'000;
constexpr unsigned usual = 1'000'000;
constexpr unsigned lengthy = 20'000'000;

/// The limit for one claim, and what each of its cases is charged besides Z3's work.
constexpr int64_t most_work = 100'000'000;
constexpr int64_t work_of_a_case = 20'000;

bool is_bitwise(Expr e) {
  return counts_bits(e) || e.is(Op::BitAnd) || e.is(Op::BitOr) || e.is(Op::BitXor);
}

/// What decides which methods suit a problem.
struct Traits {
  explicit Traits(const Problem& problem)
      : floats(problem.has([](Expr e) { return is_ieee(e.type()); })),
        reals(problem.has([](Expr e) { return is_real(e.type()); })),
        bitwise(problem.has(is_bitwise)),
        unbounded(problem.has([](Expr e) { return e.is(Op::Variable) && e.type().is_exact(); })),
        products(problem.has(is_nonlinear)),
        shifts(problem.has([](Expr e) { return is_shift(e) && is_nonlinear(e); })),
        equations(std::ranges::any_of(problem.assumptions, [](Expr e) { return e.is(Op::Eq); })) {}

  bool floats;
  bool reals;
  bool bitwise;
  bool unbounded;
  bool products;
  bool shifts; ///< By an unknown amount.
  bool equations;
};

} // namespace

/// Tries methods on one problem, cheapest first. Each returns whether to stop there.
class Strategist::Attempt {
public:
  Attempt(Strategist& shared, const Problem& problem)
      : shared_(shared), problem_(problem), has_(problem), search_(problem) {}

  Verdict run(Effort effort) {
    if (effort == Effort::Test) {
      exhaust(8) || sample(400);
    } else if (has_.floats) {
      decide_floats(effort);
    } else if (has_.reals) {
      decide_reals();
    } else if (!decide_quickly() && effort == Effort::Full) {
      has_.products ? decide_nonlinear() : decide_linear();
    }
    return verdict_;
  }

private:
  using enum Procedure;
  using enum Substitution;

  bool decide_floats(Effort effort) {
    return sample(3000) || bits(usual) ||
           (effort == Effort::Full && (exhaust(17) || sample(100'000) || bits(2 * lengthy)));
  }

  bool decide_reals() {
    const auto is_quotient = [](Expr e) { return e.is(Op::Div) && !e[1].is(Op::Literal); };
    const Procedure first = has_.products || problem_.has(is_quotient) ? RealAlgebra : Simplex;
    return sample(60) || arithmetic({}, first, usual) || sample(2000) ||
           arithmetic({}, NewSimplex, usual) || sample(20'000);
  }

  bool decide_quickly() {
    return exhaust(8) || sample(60) ||
           arithmetic({has_.products ? Multiples : None}, Simplex, brief) || sample(2000) ||
           (has_.bitwise && !has_.products && bits(usual));
  }

  bool decide_linear() {
    return arithmetic({}, NewSimplex, brief) || exhaust(16) || split(split_on_condition) ||
           (!has_.bitwise && bits(usual)) || arithmetic({}, Simplex, usual) ||
           arithmetic({}, NewSimplex, usual) || bits(lengthy) || exhaust(24);
  }

  bool decide_nonlinear() {
    const auto simplex = [&](Substitution substitution, Lemmas lemmas) {
      return arithmetic({substitution, lemmas}, Simplex, 5 * usual);
    };
    const bool is_about_bits = has_.shifts || has_.bitwise;
    const bool scales = problem_.has([](Expr e) { return is_nonlinear(e) && !is_shift(e); });
    return exhaust(16) || (has_.bitwise && !scales && bits(brief)) ||
           (has_.shifts && !scales && !has_.unbounded && bits(5 * usual)) ||
           (is_about_bits && split_on_few_values()) || split(split_on_condition) ||
           split(split_on_choice) || split(split_on_signs) ||
           (has_.equations && split(split_on_divisor)) || simplex(Multiples, Lemmas::Usual) ||
           sample(20'000) || simplex(Multiples, Lemmas::Many) ||
           (has_.equations && (simplex(All, Lemmas::Usual) || simplex(None, Lemmas::Usual) ||
                               simplex(All, Lemmas::Many))) ||
           split(split_on_divisor) || bits(usual) || split(split_on_remainder) ||
           arithmetic({Multiples}, NewSimplex, usual) ||
           (!is_about_bits && split_on_few_values()) || sample(200'000) ||
           arithmetic({Multiples, Lemmas::Many}, Simplex, 2 * lengthy) || bits(lengthy) ||
           exhaust(24);
  }

  bool conclude(Verdict verdict) {
    verdict_ = std::move(verdict);
    return verdict_.soundness != Soundness::Unknown;
  }

  bool sample(int count) { return conclude(search_.sample(count)); }
  bool exhaust(int bits) { return search_.space_bits() <= bits && conclude(search_.exhaust()); }

  template <typename Encode>
  Answer ask(const Encode& encode, Procedure procedure, unsigned work) {
    if (shared_.work_left_ <= 0) return {};
    try {
      Solver& solver = shared_.solver();
      Answer answer = solver.solve(problem_, encode(solver.context()), procedure, work);
      shared_.work_left_ -= answer.work;
      return answer;
    } catch (const Unsupported&) {
      return {};
    }
  }

  bool arithmetic(ArithmeticOptions options, Procedure procedure, unsigned work) {
    const auto encode = [&](z3::context& z3) { return encode_arithmetic(z3, problem_, options); };
    const Answer answer = ask(encode, procedure, work);
    if (answer.result == z3::unsat) return conclude({Soundness::Proved});
    if (answer.result == z3::unknown) return false;
    if (conclude(search_.replay(answer.model))) return true;
    if (!has_.reals) return false;
    if (sample(2000)) return true;
    search_.allow_rounding();
    return conclude(search_.replay(answer.model));
  }

  /// Exact variables are given every value that the compiler can hold, but only where an operator
  /// has no meaning in arithmetic. Elsewhere a few bits serve to find counterexamples.
  bool bits(unsigned work) {
    constexpr int all_bits = 128;
    constexpr int few_bits = 12;
    const bool is_complete = !has_.unbounded || has_.floats || (has_.bitwise && !has_.products);
    if (!is_complete && work > usual) return false;
    const auto encode = [&](z3::context& z3) {
      return encode_bits(z3, problem_, is_complete ? all_bits : few_bits);
    };
    const Answer answer = ask(encode, has_.floats ? FloatBlasting : BitBlasting, work);
    if (answer.result == z3::sat) return conclude(search_.replay(answer.model));
    return answer.result == z3::unsat && is_complete && conclude({Soundness::Proved});
  }

  Verdict decide_part(const Problem& part, Effort effort) {
    if (part.is_trivial()) return {Soundness::Proved};
    shared_.work_left_ -= work_of_a_case;
    return shared_.work_left_ > 0 ? Attempt(shared_, part).run(effort) : Verdict{};
  }

  /// Every method is tried on each case, so what the cases leave open stays open.
  bool decide_cases(const Cases& cases) {
    for (const auto& [part, fixed] : cases) {
      verdict_ = decide_part(part, Effort::Full);
      if (verdict_.soundness == Soundness::Refuted) {
        verdict_.counterexample.insert(verdict_.counterexample.end(), fixed.begin(), fixed.end());
      }
      if (verdict_.soundness != Soundness::Proved) break;
    }
    return !cases.empty();
  }

  bool split(Cases (*way)(ProblemMaker&, const Problem&)) {
    return decide_cases(way(shared_.maker_, problem_));
  }

  bool split_on_few_values() {
    return decide_cases(split_on_value(shared_.maker_, problem_, [&](const Problem& coverage) {
      return decide_part(coverage, Effort::Quick).soundness == Soundness::Proved;
    }));
  }

  Strategist& shared_;
  const Problem& problem_;
  Traits has_;
  Search search_;
  Verdict verdict_;
};

Strategist::Strategist() = default;
Strategist::~Strategist() = default;

Solver& Strategist::solver() {
  if (!solver_) solver_ = std::make_unique<Solver>();
  return *solver_;
}

Verdict Strategist::decide(const Problem& problem, Effort effort) {
  if (problem.is_trivial()) return {Soundness::Proved};
  work_left_ = most_work;
  try {
    return Attempt(*this, problem).run(effort);
  } catch (const Stalled&) {
    // Whether another method would have had its turn must not depend on the machine's speed.
    solver_.reset();
    return {};
  }
}

} // namespace sylvite::verifier
