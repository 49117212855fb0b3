#include "fuzz/formulas.h"

#include <fmt/core.h>

#include <algorithm>

namespace sylvite::fuzz {
namespace {

using Sort = Formula::Sort;
using Operands = const std::vector<Expr>&;

/// Inlining multiplies the reads along a chain of Funcs, so each definition has few.
constexpr int most_reads = 3;

/// In the pattern, `K` stands for a small positive constant.
struct Operator {
  std::string pattern;
  Expr (*make)(Operands x, int k);

  size_t arity() const { return pattern.find("{1}") == std::string::npos ? 1 : 2; }
};

const std::vector<Operator> float_operators{
    {"({0} + {1})", [](Operands x, int) { return x[0] + x[1]; }},
    {"min({0}, {1})", [](Operands x, int) { return min(x[0], x[1]); }},
    {"max({0}, {1})", [](Operands x, int) { return max(x[0], x[1]); }},
    {"({0} - {1})", [](Operands x, int) { return x[0] - x[1]; }},
    {"({0}*K)", [](Operands x, int k) { return x[0] * k; }},
};

const std::vector<Operator> integer_operators{
    {"({0}*K + {1})", [](Operands x, int k) { return x[0] * k + x[1]; }},
    {"({0}*{1})", [](Operands x, int) { return x[0] * x[1]; }},
    {"({0}/K)", [](Operands x, int k) { return x[0] / k; }},
    {"({0} % K)", [](Operands x, int k) { return x[0] % k; }},
    {"({0}/{1})", [](Operands x, int) { return x[0] / x[1]; }},
    {"({0} % {1})", [](Operands x, int) { return x[0] % x[1]; }},
    {"({0} ^ {1})", [](Operands x, int) { return x[0] ^ x[1]; }},
    {"({0} & {1})", [](Operands x, int) { return x[0] & x[1]; }},
    {"({0} >> K)", [](Operands x, int k) { return x[0] >> k; }},
    {"({0} << K)", [](Operands x, int k) { return x[0] << k; }},
    {"saturating_add({0}, {1})", [](Operands x, int) { return saturating_add(x[0], x[1]); }},
    {"saturating_sub({0}, {1})", [](Operands x, int) { return saturating_sub(x[0], x[1]); }},
    {"rounding_halving_add({0}, {1})",
     [](Operands x, int) { return rounding_halving_add(x[0], x[1]); }},
};

/// Each of these changes the type.
const std::vector<Operator> converting_operators{
    {"absd({0}, {1})", [](Operands x, int) { return absd(x[0], x[1]); }},
    {"widening_mul({0}, {1})", [](Operands x, int) { return widening_mul(x[0], x[1]); }},
    {"(widening_add({0}, {1})/2)", [](Operands x, int) { return widening_add(x[0], x[1]) / 2; }},
    {"saturating_cast<int8_t>({0})", [](Operands x, int) { return saturating_cast<int8_t>(x[0]); }},
};

const std::vector<Operator> index_operators{
    {"({0}*2)", [](Operands x, int) { return x[0] * 2; }},
    {"({0}/2)", [](Operands x, int) { return x[0] / 2; }},
    {"({0}/K)", [](Operands x, int k) { return x[0] / k; }},
    {"({0}/K*K)", [](Operands x, int k) { return x[0] / k * k; }},
    {"({0} % K)", [](Operands x, int k) { return x[0] % k; }},
    {"(K - {0})", [](Operands x, int k) { return k - x[0]; }},
    {"clamp({0}, 0, K)", [](Operands x, int k) { return clamp(x[0], 0, k); }},
    {"max(likely({0}), K)", [](Operands x, int k) { return max(likely(x[0]), k); }},
    {"({0} + {1})", [](Operands x, int) { return x[0] + x[1]; }},
    {"({0} - {1})", [](Operands x, int) { return x[0] - x[1]; }},
    {"min({0}, {1})", [](Operands x, int) { return min(x[0], x[1]); }},
    {"select({0} < K, {0}, {1})", [](Operands x, int k) { return select(x[0] < k, x[0], x[1]); }},
};

const std::vector<Operator> index_tests{
    {"({0} < {1})", [](Operands x, int) { return x[0] < x[1]; }},
    {"({0} >= K)", [](Operands x, int k) { return x[0] >= k; }},
    {"({0} != {1})", [](Operands x, int) { return x[0] != x[1]; }},
    {"({0} % 2 == 0)", [](Operands x, int) { return x[0] % 2 == 0; }},
    {"({0} % K == 1)", [](Operands x, int k) { return x[0] % k == 1; }},
    {"({0} + {1} <= K)", [](Operands x, int k) { return x[0] + x[1] <= k; }},
    {"likely({0} > K)", [](Operands x, int k) { return likely(x[0] > k); }},
};

/// Specializations test the same, so that some arms are never chosen and their Funcs are skipped.
const std::vector<Operator> parameter_tests{
    {"({0} > K)", [](Operands x, int k) { return x[0] > k; }},
    {"({0} == K)", [](Operands x, int k) { return x[0] == k; }},
};

const std::vector<Operator> connectives{
    {"({0} && {1})", [](Operands x, int) { return x[0] && x[1]; }},
    {"({0} || {1})", [](Operands x, int) { return x[0] || x[1]; }},
    {"!{0}", [](Operands x, int) { return !x[0]; }},
};

Formula applied(const Operator& op, int k, Sort sort, Type type, std::vector<Formula> operands) {
  std::string pattern = op.pattern;
  std::replace(pattern.begin(), pattern.end(), 'K', static_cast<char>('0' + k));
  return {sort, type, pattern, [make = op.make, k](Objects&, Operands x) { return make(x, k); },
          std::move(operands)};
}

/// One of the operators, on what `operand` makes for each position.
Formula any_of(const std::vector<Operator>& operators, Dice& dice, Sort sort, Type type,
               const std::function<Formula(size_t)>& operand) {
  const Operator& op = dice.pick(operators);
  std::vector<Formula> operands;
  for (size_t at = 0; at < op.arity(); ++at) operands.push_back(operand(at));
  return applied(op, dice.between(2, 7), sort, type, std::move(operands));
}

} // namespace

Formula variable(const std::string& name) {
  return {Sort::Index, Int(32), name,
          [name](Objects& objects, Operands) { return objects.variable(name); }};
}

Formula offset(Formula index, int amount) {
  if (amount == 0) return index;
  return {Sort::Index,
          Int(32),
          fmt::format("({{0}} {} {})", amount < 0 ? '-' : '+', std::abs(amount)),
          [amount](Objects&, Operands x) { return x[0] + amount; },
          {std::move(index)}};
}

Formula call(const FuncShape& callee, size_t component, std::vector<Formula> args) {
  const bool is_tuple = callee.types.size() > 1;
  std::string pattern = callee.name + "({0}";
  for (size_t at = 1; at < args.size(); ++at) pattern += fmt::format(", {{{}}}", at);
  pattern += is_tuple ? fmt::format(")[{}]", component) : ")";
  const auto make = [=, name = callee.name](Objects& objects, Operands x) -> Expr {
    if (name == "input") return objects.input(x);
    const FuncRef point = objects.func(name)(x);
    return is_tuple ? Expr(point[static_cast<int>(component)]) : Expr(point);
  };
  return {Sort::Value, callee.types[component], pattern, make, std::move(args)};
}

Formula cast_to(Type type, Formula value) {
  return {Sort::Value,
          type,
          fmt::format("cast<{}>({{0}})", c_name(type)),
          [type](Objects&, Operands x) { return cast(type, x[0]); },
          {std::move(value)}};
}

Formula converted(Type type, Formula value) {
  if (value.type.is_float()) value = cast_to(Int(32), std::move(value));
  if (type.is_float() && value.type.bits() > 8) value = cast_to(UInt(8), std::move(value));
  return value.type == type ? value : cast_to(type, std::move(value));
}

Formula combined(Combiner combiner, Formula a, Formula b) {
  const Type type = a.type;
  return applied(float_operators[static_cast<size_t>(combiner)], 0, Sort::Value, type,
                 {std::move(a), std::move(b)});
}

Formula only_if(Formula condition, Formula value) {
  const Type type = value.type;
  return {Sort::Value,
          type,
          fmt::format("select({{0}}, {{1}}, undef<{}>())", c_name(type)),
          [type](Objects&, Operands x) { return select(x[0], x[1], undef(type)); },
          {std::move(condition), std::move(value)}};
}

Formula FormulaMaker::value(Type type, int depth) {
  if (depth == 0 || dice_.chance(15)) return leaf(type);
  const auto operand = [&](size_t) { return value(type, depth - 1); };
  if (dice_.chance(16)) {
    return {Sort::Value,
            type,
            "select({0}, {1}, {2})",
            [](Objects&, Operands x) { return select(x[0], x[1], x[2]); },
            {condition(1), operand(1), operand(2)}};
  }
  if (type.is_float() || dice_.chance(50)) {
    return any_of(float_operators, dice_, Sort::Value, type, operand);
  }
  if (type.bits() == 64 || dice_.chance(80)) {
    return any_of(integer_operators, dice_, Sort::Value, type, operand);
  }
  return cast_to(type, any_of(converting_operators, dice_, Sort::Value, Type(), operand));
}

Formula FormulaMaker::condition(int depth) {
  if (depth > 0 && dice_.chance(25)) {
    return any_of(connectives, dice_, Sort::Condition, Bool(),
                  [&](size_t) { return condition(depth - 1); });
  }
  if (dice_.chance(25)) {
    const Operator& test = dice_.pick(parameter_tests);
    return applied(test, dice_.between(2, 3), Sort::Condition, Bool(), {variable("p")});
  }
  if (reads_ < most_reads && dice_.chance(15)) {
    return applied(index_tests[3], 0, Sort::Condition, Bool(), {converted(UInt(8), any_read())});
  }
  return any_of(index_tests, dice_, Sort::Condition, Bool(), [&](size_t at) {
    return at == 0 ? variable(dice_.pick(variables_)) : any_index();
  });
}

Formula FormulaMaker::read(const FuncShape& producer) {
  ++reads_;
  callees_.insert(producer.name);
  std::vector<Formula> args;
  for (const std::string& arg : producer.args) args.push_back(index(arg));
  return call(producer, dice_.below(producer.types.size()), std::move(args));
}

Formula FormulaMaker::gathered_index() {
  return {Sort::Index,
          Int(32),
          "clamp(cast<int>({0}) % 16, 2, 11)",
          [](Objects&, Operands x) { return clamp(cast<int>(x[0]) % 16, 2, 11); },
          {any_read()}};
}

Formula FormulaMaker::leaf(Type type) {
  if (reads_ < most_reads && dice_.chance(70)) return converted(type, any_read());
  if (dice_.chance(70)) return converted(type, any_index());
  return constant(Sort::Value, type, dice_.between(0, 9));
}

/// The latest producers are the likeliest, which makes chains and stencils.
Formula FormulaMaker::any_read() {
  size_t at = producers_.size() - 1;
  while (at > 0 && dice_.chance(45)) --at;
  return read(producers_[at]);
}

Formula FormulaMaker::index(const std::string& usual) {
  const bool has_usual = std::count(variables_.begin(), variables_.end(), usual) != 0;
  if (style_ == Style::StencilChain && has_usual && dice_.chance(88)) {
    return offset(variable(usual), dice_.between(-2, 2));
  }
  if (reads_ < most_reads && dice_.chance(4)) return gathered_index();
  Formula result = variable(has_usual && dice_.chance(90) ? usual : dice_.pick(variables_));
  const std::string& innermost = variables_[dice_.below(std::min<size_t>(2, variables_.size()))];
  if (innermost.starts_with('r') && dice_.chance(55)) {
    const Operator sum{"({0} + {1})", [](Operands x, int) { return x[0] + x[1]; }};
    result = applied(sum, 0, Sort::Index, Int(32), {result, variable(innermost)});
  }
  if (dice_.chance(50)) result = offset(std::move(result), dice_.between(-2, 2));
  return dice_.chance(22) ? unusual_index(std::move(result)) : result;
}

Formula FormulaMaker::any_index() {
  const std::string name = dice_.chance(25) ? dice_.pick({"p", "q"}) : dice_.pick(variables_);
  return offset(variable(name), dice_.chance(50) ? 0 : dice_.between(-3, 3));
}

Formula FormulaMaker::unusual_index(Formula base) {
  return any_of(index_operators, dice_, Sort::Index, Int(32),
                [&](size_t at) { return at == 0 ? base : any_index(); });
}

} // namespace sylvite::fuzz
