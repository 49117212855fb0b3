#include "verifier/prover.h"

#include "ir/core/traverse.h"
#include "verifier/search.h"
#include "verifier/solver.h"

#include <algorithm>
#include <optional>
#include <set>

namespace sylvite::verifier {

using namespace ir;

namespace {

// Limits on Z3's work in one query.
constexpr unsigned brief = 60'000;
constexpr unsigned usual = 1'000'000;
constexpr unsigned lengthy = 20'000'000;

/// The most cases that one claim is split into.
constexpr int most_cases = 5000;

bool is_settled(const Verdict& verdict) {
  return verdict.soundness != Soundness::Unknown;
}

bool is_division(Expr e) {
  return (e.is(Op::Div) || e.is(Op::Mod)) && e.type().is_integer();
}

bool is_bitwise(Expr e) {
  const bool counts =
      e.is(Op::Popcount) || e.is(Op::CountLeadingZeros) || e.is(Op::CountTrailingZeros);
  return counts || e.is(Op::BitAnd) || e.is(Op::BitOr) || e.is(Op::BitXor);
}

/// What decides which methods suit a problem.
struct Traits {
  explicit Traits(const Problem& problem)
      : floats(problem.has([](Expr e) { return is_ieee(e.type()); })),
        reals(problem.has([](Expr e) { return is_real(e.type()); })),
        bitwise(problem.has(is_bitwise)),
        unbounded(problem.has([](Expr e) { return e.is(Op::Variable) && e.type().is_exact(); })),
        products(problem.has([](Expr e) {
          if (e.is(Op::Mul) && e[0].is(Op::Literal)) return false;
          return (e.is(Op::Mul) || is_division(e) || is_shift(e)) && !e[1].is(Op::Literal);
        })),
        equations(std::ranges::any_of(problem.assumptions, [](Expr e) { return e.is(Op::Eq); })) {}

  bool floats;
  bool reals;
  bool bitwise;
  bool unbounded;
  bool products;
  bool equations;
};

/// Small numbers and those next to a power of two: all that a guard usually allows, if it allows
/// few.
std::set<Integer> notable_values(Type type) {
  constexpr int radius = 257;
  std::set<Integer> values;
  for (int small = -radius; small <= radius; ++small) values.insert(small);
  for (int place = 0; place <= 64; ++place) {
    const Integer power = Integer{1} << place;
    values.insert({power - 1, power, power + 1, -power});
  }
  if (!type.is_exact())
    std::erase_if(values, [&](Integer value) { return !type.can_store(value); });
  return values;
}

} // namespace

class Prover::Strategies {
public:
  Verdict decide(const Claim& claim, bool thoroughly) {
    std::vector<const Symbol*> originals;
    const Problem problem = maker_.make(claim, originals);
    std::vector<uint32_t> key{problem.goal.id()};
    for (const Expr e : problem.assumptions) key.push_back(e.id());
    if (proved_.contains(key)) return {Soundness::Proved};

    Verdict verdict;
    try {
      cases_left_ = most_cases;
      verdict = Attempt(*this, problem).run(thoroughly ? Effort::Full : Effort::Test);
    } catch (const Stalled&) {
      solver_.reset();
    }
    if (verdict.soundness == Soundness::Proved) proved_.insert(key);
    for (auto& [symbol, value] : verdict.counterexample) {
      symbol = originals[std::ranges::find(problem.variables, symbol) - problem.variables.begin()];
    }
    return verdict;
  }

private:
  enum class Effort : uint8_t { Test, Quick, Full };

  Solver& solver() {
    if (!solver_) solver_ = std::make_unique<Solver>();
    return *solver_;
  }

  /// The methods for one problem, cheapest first. Each returns whether it settled the matter.
  class Attempt {
  public:
    Attempt(Strategies& shared, const Problem& problem)
        : shared_(shared), logic_(shared.maker_.logic()), problem_(problem), has_(problem),
          search_(problem) {}

    Verdict run(Effort effort) {
      if (problem_.is_trivial()) return {Soundness::Proved};
      if (exhaust(8) || sample(effort == Effort::Test ? 400 : 60) || effort == Effort::Test) {
        return verdict_;
      }
      if (has_.floats) {
        decide_floats();
      } else if (has_.reals) {
        decide_reals();
      } else if (!decide_quickly() && effort == Effort::Full) {
        decide_slowly();
      }
      return verdict_;
    }

  private:
    bool decide_floats() {
      return sample(3000) || bits(usual) || exhaust(17) || sample(100'000) || bits(10 * lengthy);
    }

    bool decide_reals() {
      return arithmetic({}, Procedure::NewSimplex, brief) || sample(2000) ||
             arithmetic({}, Procedure::RealAlgebra, usual) ||
             arithmetic({}, Procedure::NewSimplex, usual) || sample(20'000);
    }

    bool decide_quickly() {
      const Substitution substitution =
          has_.products ? Substitution::Multiples : Substitution::None;
      return arithmetic({substitution}, Procedure::Simplex, brief) || sample(2000) ||
             (has_.bitwise && bits(usual));
    }

    bool decide_slowly() {
      using enum Substitution;
      const auto simplex = [&](Substitution substitution, Lemmas lemmas) {
        return arithmetic({substitution, lemmas}, Procedure::Simplex, usual);
      };
      if (!has_.products) {
        return arithmetic({}, Procedure::NewSimplex, brief) || exhaust(16) || bits(usual) ||
               simplex(None, Lemmas::None) || arithmetic({}, Procedure::NewSimplex, usual) ||
               split_on_values() || bits(lengthy) || exhaust(24);
      }
      const bool shifts = problem_.has([](Expr e) { return is_shift(e) && !e[1].is(Op::Literal); });
      return (has_.equations && split_on_divisor()) || exhaust(16) ||
             (shifts && (bits(usual) || split_on_values())) || simplex(Multiples, Lemmas::Usual) ||
             sample(20'000) || simplex(Multiples, Lemmas::Many) ||
             (has_.equations && (simplex(All, Lemmas::Usual) || simplex(None, Lemmas::Usual) ||
                                 simplex(All, Lemmas::Many))) ||
             split_on_divisor() || bits(usual) ||
             arithmetic({Multiples}, Procedure::NewSimplex, usual) || split_on_values() ||
             sample(200'000) || bits(lengthy) || exhaust(24);
    }

    bool conclude(Verdict verdict) {
      verdict_ = std::move(verdict);
      return is_settled(verdict_);
    }

    bool sample(int count) { return conclude(search_.sample(count)); }
    bool exhaust(int bits) { return search_.space_bits() <= bits && conclude(search_.exhaust()); }

    template <typename Encode>
    Answer ask(const Encode& encode, Procedure procedure, unsigned work) {
      try {
        Solver& solver = shared_.solver();
        return solver.solve(problem_, encode(solver.context()), procedure, work);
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
      if (!has_.reals || sample(2000)) return is_settled(verdict_);
      search_.allow_rounding();
      return conclude(search_.replay(answer.model));
    }

    /// Exact variables are given every value that the compiler can hold, but only where an
    /// operator has no meaning in arithmetic. Elsewhere a few bits serve to find counterexamples.
    bool bits(unsigned work) {
      constexpr int all_bits = 128;
      constexpr int few_bits = 12;
      const bool is_complete = !has_.unbounded || has_.bitwise || has_.floats;
      if (!is_complete && work > usual) return false;
      const auto encode = [&](z3::context& z3) {
        return encode_bits(z3, problem_, is_complete ? all_bits : few_bits);
      };
      const Answer answer =
          ask(encode, has_.floats ? Procedure::FloatBlasting : Procedure::BitBlasting, work);
      if (answer.result == z3::sat) return conclude(search_.replay(answer.model));
      return answer.result == z3::unsat && is_complete && conclude({Soundness::Proved});
    }

    Verdict decide_case(const Problem& part, Effort effort = Effort::Full) {
      return shared_.cases_left_-- > 0 ? Attempt(shared_, part).run(effort) : Verdict{};
    }

    Problem assuming(Expr condition) const {
      Problem part = problem_;
      part.assumptions.push_back(condition);
      return part;
    }

    /// A divisor that is not zero has much simpler laws. What the cases leave open stays open.
    bool split_on_divisor() {
      for (const Expr division : problem_.find(is_division)) {
        const Expr zero = logic_.like(division[1], 0);
        const Expr is_zero = logic_.eq(division[1], zero);
        const Expr is_not = logic_.ne(division[1], zero);
        const auto is_assumed = [&](Expr e) { return std::ranges::count(problem_.assumptions, e); };
        if (is_zero.is(Op::Literal) || is_assumed(is_zero) || is_assumed(is_not)) continue;
        conclude(decide_case(assuming(is_zero)));
        if (verdict_.soundness == Soundness::Proved) conclude(decide_case(assuming(is_not)));
        return true;
      }
      return false;
    }

    /// The values that the assumptions leave to a variable, if they are few.
    std::optional<std::vector<Integer>> values_of(const Symbol* variable) {
      constexpr size_t most_values = 256;
      Problem cover{problem_.variables, problem_.assumptions, logic_.truth(false)};
      const Expr e = logic_.arena().variable(variable);
      std::erase_if(cover.assumptions,
                    [&](Expr assumption) { return !uses(assumption, variable); });
      std::vector<Integer> values;
      for (const Integer value : notable_values(variable->type)) {
        if (!shared_.maker_.with_value(cover, variable, value).is_trivial())
          values.push_back(value);
      }
      if (values.size() > most_values) return std::nullopt;
      cover.assumptions = problem_.assumptions;
      for (const Integer value : values) {
        cover.goal = logic_.either(cover.goal, logic_.eq(e, logic_.like(e, value)));
      }
      if (decide_case(cover, Effort::Quick).soundness != Soundness::Proved) return std::nullopt;
      return values;
    }

    /// Gives each of its values to a condition, or to a variable that scales another term.
    bool split_on_values() {
      if (std::exchange(has_split_on_values_, true)) return false;
      const Symbol* best = nullptr;
      std::vector<Integer> fewest;
      for (const Symbol* variable : problem_.variables) {
        const auto is_scaled = [&](Expr e) {
          if (e.is(Op::Select)) return e[0].is(Op::Variable) && e[0].symbol() == variable;
          return (e.is(Op::Mul) || is_division(e) || is_shift(e)) && uses(e[1], variable);
        };
        const auto values = problem_.has(is_scaled) ? values_of(variable) : std::nullopt;
        if (!values || (best && fewest.size() <= values->size())) continue;
        best = variable;
        fewest = *values;
      }
      if (!best) return false;
      for (const Integer value : fewest) {
        if (!conclude(decide_case(shared_.maker_.with_value(problem_, best, value)))) return false;
        if (verdict_.soundness == Soundness::Proved) continue;
        verdict_.counterexample.emplace_back(best, Scalar::of(best->type, value));
        return true;
      }
      return conclude({Soundness::Proved});
    }

    Strategies& shared_;
    Logic& logic_;
    const Problem& problem_;
    Traits has_;
    Search search_;
    Verdict verdict_;
    bool has_split_on_values_ = false;
  };

  ProblemMaker maker_;
  std::unique_ptr<Solver> solver_;
  std::set<std::vector<uint32_t>> proved_; ///< The node ids of each problem.
  int cases_left_ = 0;
};

Prover::Prover() : strategies_(std::make_unique<Strategies>()) {}
Prover::~Prover() = default;

Verdict Prover::prove(const Claim& claim) {
  return strategies_->decide(claim, true);
}

Verdict Prover::test(const Claim& claim) {
  return strategies_->decide(claim, false);
}

Verdict prove(const Claim& claim) {
  return Prover().prove(claim);
}

} // namespace sylvite::verifier
