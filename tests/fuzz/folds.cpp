#include "fuzz/folds.h"

#include "fuzz/formulas.h"

#include <fmt/core.h>

namespace sylvite::fuzz {
namespace {

using fmt::format;
using Sort = Formula::Sort;
using Formulas = std::vector<Formula>;

struct Binary {
  const char* pattern;
  Expr (*apply)(Expr, Expr);
  bool compares = false;

  Formula operator()(const Formula& a, const Formula& b) const {
    const auto make = [join = apply](Objects&, const std::vector<Expr>& x) {
      return join(x[0], x[1]);
    };
    return {compares ? Sort::Condition : a.sort, compares ? Bool() : a.type, pattern, make, {a, b}};
  }
};

constexpr Binary plus{"({0} + {1})", operator+ };
constexpr Binary minus{"({0} - {1})", operator- };
constexpr Binary times{"({0} * {1})", operator* };
constexpr Binary modulo{"({0} % {1})", operator% };
constexpr Binary less{"({0} < {1})", operator<, true};
constexpr Binary at_most{"({0} <= {1})", operator<=, true};
constexpr Binary least{"min({0}, {1})", [](Expr a, Expr b) { return min(a, b); }};
constexpr Binary greatest{"max({0}, {1})", [](Expr a, Expr b) { return max(a, b); }};
constexpr Binary saturating{"saturating_add({0}, {1})",
                            [](Expr a, Expr b) { return saturating_add(a, b); }};

Formula index(int value) {
  return constant(Sort::Index, Int(32), value);
}

Formula chosen(const Formula& condition, const Formula& a, const Formula& b) {
  const auto make = [](Objects&, const std::vector<Expr>& x) { return select(x[0], x[1], x[2]); };
  return {a.sort, a.type, "select({0}, {1}, {2})", make, {condition, a, b}};
}

/// A negative component stands for a Func that is no Tuple.
Formula read(const std::string& func, Type type, Formulas args, int component = -1) {
  const auto make = [=](Objects& objects, const std::vector<Expr>& at) -> Expr {
    if (component < 0) return objects.func(func)(at);
    return objects.func(func)(at)[component];
  };
  const std::string call = func + (args.size() == 1 ? "({0})" : "({0}, {1})");
  return {Sort::Value, type, component < 0 ? call : format("{}[{}]", call, component), make,
          std::move(args)};
}

/// From 0 to `top`, and nearly always `top`, so that sums come close to their bounds.
Formula sample(int top, Formula x, Formula y) {
  const auto make = [=](Objects& objects, const std::vector<Expr>& at) {
    return cast<int>(min(objects.input(at[0], at[1]), top));
  };
  return {Sort::Value,
          Int(32),
          format("cast<int>(min(input({{0}}, {{1}}), {}))", top),
          make,
          {std::move(x), std::move(y)}};
}

Formula shifted_sample(Type type, Formula x, Formula y, Dice& dice) {
  const int top = dice.pick({1, 3, 7, 15, 63});
  const Formula shift = constant(Sort::Value, Int(32), dice.pick({0, 0, top, top / 2, 2 * top}));
  return cast_to(type, minus(sample(top, std::move(x), std::move(y)), shift));
}

/// The values of `f` at a point.
Formulas values_at(const Formula& at, const Formulas& like) {
  Formulas values;
  for (int i = 0; i < std::ssize(like); ++i) {
    values.push_back(read("f", like[i].type, {at}, like.size() == 1 ? -1 : i));
  }
  return values;
}

void add_definitions(Case& trial, Formula term, const Formulas& starts, Definition update) {
  const Formula x = variable("x");
  trial.definitions = {{"g", {x, variable("y")}, {std::move(term)}},
                       {"f", {x}, starts},
                       std::move(update),
                       {"out", {x}, values_at(x, starts)}};
  trial.outputs = {"out"};
}

class FoldMaker {
public:
  explicit FoldMaker(Dice& dice)
      : dice_(dice), type_(dice.pick({Int(32), Int(32), Float(32), Int(16), UInt(8)})),
        is_sum_(dice.chance(55)), scatters_(dice.chance(20)), row_(variable(scatters_ ? "p" : "x")),
        at_(scatters_ ? modulo(point_, index(5)) : row_) {}

  bool add_to(Case& trial) {
    const int shape = dice_.below(10);
    const bool chooses = shape < 2 && !is_sum_;
    const bool is_complex = shape < 2 && is_sum_ && !type_.is_float();
    Formulas starts{start()};
    if (shape < 5) starts.push_back(chooses ? constant(Sort::Value, Int(32), -99) : start());
    const Formulas old = values_at(at_, starts);
    const Formulas values = chooses ? choice(old) : is_complex ? complex_product(old) : folds(old);
    const Formula term = scaled_sample();
    add_definitions(trial, term, starts, {"f", {at_}, values, domain()});
    return !chooses;
  }

private:
  Formula start() { return constant(Sort::Value, type_, dice_.pick({0, 0, 100, -100})); }
  Formula term(int shift) const { return read("g", type_, {offset(point_, shift), row_}); }

  /// It has a factor to hoist, and perhaps an offset to multiply out.
  Formula scaled_sample() {
    const Formula x = variable("x");
    const Formula y = variable("y");
    const Formula scale = shifted_sample(type_, y, index(-40), dice_);
    const Formula varying = shifted_sample(type_, x, y, dice_);
    if (!is_sum_) return plus(scale, varying);
    if (dice_.chance(70)) return times(scale, varying);
    const Formula shift = shifted_sample(type_, y, index(-41), dice_);
    const Formula shared = cast_to(type_, sample(3, x, index(-42)));
    return times(plus(times(scale, varying), shift), shared);
  }

  Formulas folds(const Formulas& old) {
    Formulas values;
    for (const Formula& value : old) {
      const Binary other = type_.is_uint() ? saturating : plus;
      const Binary fold =
          is_sum_ ? dice_.pick({plus, plus, minus, other}) : dice_.pick({least, greatest});
      values.push_back(fold(value, term(static_cast<int>(values.size()))));
    }
    return values;
  }

  Formulas choice(const Formulas& old) {
    const Binary compare = dice_.pick({less, at_most});
    const bool seeks_least = dice_.chance(50);
    const Formula key = term(0);
    const Formula wins = seeks_least ? compare(key, old[0]) : compare(old[0], key);
    const Formula position = plus(variable("r1.x"), times(variable("r1.y"), index(100)));
    return {(seeks_least ? least : greatest)(old[0], key), chosen(wins, position, old[1])};
  }

  /// One part of each factor is odd, so that the product does not wrap to zero.
  Formulas complex_product(const Formulas& old) const {
    const Formula real = plus(plus(term(0), term(0)), constant(Sort::Value, type_, 1));
    const Formula imaginary = plus(term(1), term(1));
    return {minus(times(old[0], real), times(old[1], imaginary)),
            plus(times(old[0], imaginary), times(old[1], real))};
  }

  Domain domain() {
    Domain domain{"r1", {index(dice_.between(-4, 4)), index(dice_.between(1, 19)), variable("q")}};
    domain.bounds.push_back(dice_.chance(50) ? offset(variable("p"), -1)
                                             : index(dice_.between(1, 4)));
    if (dice_.chance(30)) domain.where = less(point_, row_);
    return domain;
  }

  Dice& dice_;
  Type type_;
  bool is_sum_;
  bool scatters_;
  Formula point_ = plus(variable("r1.x"), variable("r1.y"));
  Formula row_;
  Formula at_;
};

/// The greatest integer that the type holds with all those before it, or the least.
int64_t limit_of(Type type, bool is_greatest) {
  if (type.is_float()) return int64_t{is_greatest ? 1 : -1} << (type.bits() == 16 ? 11 : 24);
  const int64_t size = int64_t{1} << (type.bits() - type.is_int());
  return is_greatest ? size - 1 : type.is_int() ? -size : 0;
}

} // namespace

bool add_random_fold(Case& trial, Dice& dice) {
  return FoldMaker(dice).add_to(trial);
}

void add_sum_at_limit(Case& trial, Type type, Dice& dice) {
  // The terms are bytes or their products, at the ends of their ranges.
  const Type wide = dice.pick({Int(64), Float(64)});
  const int top = dice.pick({1, type.bits() == 8 ? 2 : 255});
  const int scale = type.bits() == 32 ? dice.pick({1, -128, 127}) : dice.pick({1, -1});
  const Formula term = times(cast_to(wide, times(sample(1, variable("x"), variable("y")),
                                                 constant(Sort::Value, Int(32), top))),
                             constant(Sort::Value, wide, scale));

  const int width = dice.between(1, 4);
  const bool subtracts = dice.chance(30);
  const int64_t total = int64_t{2} * width * top * (subtracts ? -scale : scale);
  const int64_t start = limit_of(type, total > 0) - total + dice.between(-1, 1);
  const Formulas starts{constant(Sort::Value, wide, static_cast<int>(start))};

  const Formula x = variable("x");
  const Formula height = dice.chance(50) ? offset(variable("p"), -1) : index(2);
  const Formula step = read("g", wide, {plus(variable("r1.x"), variable("r1.y")), x});
  add_definitions(trial, term, starts,
                  {"f",
                   {x},
                   {(subtracts ? minus : plus)(read("f", wide, {x}), step)},
                   Domain{"r1", {index(0), index(width), variable("q"), height}}});
}

} // namespace sylvite::fuzz
