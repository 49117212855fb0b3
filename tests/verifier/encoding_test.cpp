// The search refutes most false claims before Z3 sees them, which would hide an encoding that
// proves too much. So these tests hold the encodings to the evaluator directly.
#include "ir/core/text.h"
#include "ir/core/well_typed.h"
#include "scale.h"
#include "verifier/lemmas.h"
#include "verifier/sampler.h"
#include "verifier/solver.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>

namespace {

using namespace sylvite;
using namespace sylvite::ir;
using namespace sylvite::verifier;
using namespace types;

constexpr unsigned enough_work = 100'000;

/// A random claim, with values at which the evaluator finds it false.
class FalseClaim {
public:
  FalseClaim(uint64_t seed, std::vector<Type> types) : random_({}, seed), types_(std::move(types)) {
    types_ = {pick(types_), pick(types_)};
    for (const Type type : {types_[0], types_[0], types_[1], types_[1]}) values_.push_back({type});
    for (uint64_t draws = 1 + random_.below(400); draws > 0; --draws) random_.draw(values_);
    for (const Scalar& value : values_) {
      variables_.push_back(logic_.fresh("v" + std::to_string(variables_.size()), value.type));
    }
    Claim claim;
    while (claim.assumptions.size() < 3)
      claim.assumptions.push_back(true_condition(random_.below(3)));
    claim.goal = logic_.negate(true_condition(3));
    problem_ = maker_.make(claim, originals_);
    for (const Expr e : claim.assumptions) text_ += to_string(e) + "; ";
    text_ += "so " + to_string(claim.goal) + "; at";
    for (const Scalar& value : values_) text_ += " " + to_string(value);
  }

  const Problem& problem() const { return problem_; }
  const std::string& text() const { return text_; }

  /// Adds that each variable has its value.
  Encoding at_values(Encoding encoding) const {
    for (size_t i = 0; i < originals_.size(); ++i) {
      const z3::expr variable = encoding.variables[static_cast<int>(i)];
      const Scalar& value = values_[originals_[i]->id];
      const std::string digits =
          to_string(value.type.is_floating() ? Integer{value.bits()} : value.integer);
      z3::context& context = variable.ctx();
      encoding.constraints.push_back(
          variable ==
          z3::expr(context, Z3_mk_numeral(context, digits.c_str(), variable.get_sort())));
    }
    return encoding;
  }

private:
  template <typename Choices>
  Choices::value_type pick(const Choices& choices) {
    return choices[random_.below(choices.size())];
  }

  std::optional<Value> value_of(Expr e) const {
    return evaluate(e, [&](Expr variable, std::span<const Value>) {
      return Value{values_[variable.symbol()->id]};
    });
  }

  Expr literal(const Scalar& value) {
    return value.type.is_floating() ? arena_.float_literal(value.type, value.floating)
                                    : arena_.literal(value.type, value.integer);
  }

  Expr leaf(Type type) {
    const Expr variable = pick(variables_);
    if (variable.type() == type) return variable;
    if (random_.below(2) == 0) return arena_.make(Op::Cast, type, {variable});
    return arena_.literal(type,
                          pick(std::array{0, 1, 2, 3, 4, 7, 8, 12, 127, 128, 255, -1, -2, -8}));
  }

  Expr expression(Type type, uint64_t depth) {
    if (depth == 0) return leaf(type);
    constexpr std::array unwanted{Op::And, Op::Or, Op::Not, Op::PromiseClamped};
    const auto operand = [&](Type of) { return expression(of, random_.below(depth)); };
    for (;;) {
      const OpInfo& op = pick(all_ops());
      if (op.op == Op::Select)
        return arena_.make(op.op, {comparison(depth - 1), operand(type), operand(type)});
      if (op.op == Op::Cast) return arena_.make(op.op, type, {operand(pick(types_))});
      // Favours the primitive operators, which the derived ones are made of.
      const bool is_wanted = op.category == Category::Primitive ||
                             (op.category == Category::Derived && random_.below(4) == 0);
      if (!is_wanted || op.typing != Typing::Same || std::ranges::count(unwanted, op.op) != 0)
        continue;
      std::vector<Expr> operands;
      while (std::ssize(operands) < op.arity) operands.push_back(operand(type));
      if (op.op == Op::Shl || op.op == Op::Shr) operands[1] = operand(pick(types_));
      const Expr e = arena_.intern(op.op, type, operands);
      if (!misapplication(e)) return e;
    }
  }

  Expr comparison(uint64_t depth) {
    const Type type = pick(types_);
    return arena_.make(pick(std::array{Op::Eq, Op::Ne, Op::Lt, Op::Le}),
                       {expression(type, depth), expression(type, depth)});
  }

  /// Often one that only just holds, so that a small error in a value shows.
  Expr true_condition(uint64_t depth) {
    for (;;) {
      Expr condition = comparison(depth);
      const std::optional<Value> left = value_of(condition[0]);
      if (left && random_.below(3) != 0) {
        condition = arena_.make(pick(std::array{Op::Eq, Op::Eq, Op::Le, Op::Lt}),
                                {condition[0], literal(left->front())});
      }
      if (const std::optional<Value> truth = value_of(condition)) {
        return truth->front().integer != 0 ? condition : logic_.negate(condition);
      }
    }
  }

  Sampler random_;
  std::vector<Type> types_;
  Arena arena_;
  Logic logic_{arena_};
  std::vector<Expr> variables_;
  std::vector<Scalar> values_; ///< By symbol id.
  ProblemMaker maker_;
  Problem problem_;
  std::vector<const Symbol*> originals_;
  std::string text_;
};

/// Requires that no false claim is proved, and that Z3 finds the values in many.
template <typename Encode>
void check_encoding(int trials, const std::vector<Type>& types, Procedure procedure,
                    const Encode& encode) {
  trials *= testing::scale();
  Solver solver;
  int found = 0;
  for (int seed = 0; seed < trials; ++seed) {
    const FalseClaim claim(seed, types);
    INFO("seed ", seed, ": ", claim.text());
    REQUIRE(!claim.problem().is_trivial());
    try {
      const Encoding encoding = claim.at_values(encode(solver.context(), claim.problem(), seed));
      const z3::check_result result =
          solver.solve(claim.problem(), encoding, procedure, enough_work).result;
      CHECK(result != z3::unsat);
      found += result == z3::sat;
    } catch (const Unsupported&) {
      continue;
    }
  }
  CHECK(found > trials / 5);
}

const std::vector<Type> integers{exact, exact, i8, i16, i32, i64, u8, u16, u32, u64};

Encoding in_bits(z3::context& context, const Problem& problem, int /*seed*/) {
  return encode_bits(context, problem, 128);
}

TEST_CASE("the arithmetic encoding allows whatever the evaluator computes") {
  check_encoding(250, integers, Procedure::Simplex,
                 [](z3::context& context, const Problem& problem, int seed) {
                   return encode_arithmetic(context, problem,
                                            {static_cast<Substitution>(seed % 3),
                                             seed % 4 == 0 ? Lemmas::Many : Lemmas::Usual});
                 });
}

TEST_CASE("a remainder stays below its divisor when an equation makes the dividend constant") {
  Arena arena;
  Names names;
  const Claim claim{{parse_expr(arena, "x*y == 10", names)},
                    parse_expr(arena, "x*x*x*x*(y*y*y*y) % 7 < 0", names)};
  ProblemMaker maker;
  std::vector<const Symbol*> originals;
  const Problem problem = maker.make(claim, originals);
  Solver solver;
  const Encoding encoding = encode_arithmetic(solver.context(), problem, {Substitution::All});
  CHECK(solver.solve(problem, encoding, Procedure::Simplex, enough_work).result != z3::unsat);
}

TEST_CASE("the bit-vector encoding allows whatever the evaluator computes") {
  check_encoding(150, integers, Procedure::BitBlasting, in_bits);
}

TEST_CASE("the encoding of floats allows whatever the evaluator computes") {
  check_encoding(60, {f16, bf16, f32, f64, f16, f32, i8, u32, i64}, Procedure::FloatBlasting,
                 in_bits);
}

TEST_CASE("the lemma about products is true") {
  z3::context context;
  const z3::expr a = context.int_const("a");
  const z3::expr b = context.int_const("b");
  z3::solver solver(context);
  solver.add(!product_lemma({a, {}}, {b, {}}, a * b));
  CHECK(solver.check() == z3::unsat);
}

} // namespace
