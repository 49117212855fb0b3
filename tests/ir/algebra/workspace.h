// What the tests of the algebra share: expressions from text or at random, and their values.
#pragma once

#include "ir/algebra/builder.h"
#include "ir/core/evaluate.h"
#include "ir/core/text.h"

#include <doctest/doctest.h>

#include <map>
#include <random>

namespace sylvite::testing {

using namespace ir;

/// Pairs of an expression and what it should become.
using Examples = std::initializer_list<std::pair<const char*, const char*>>;

/// The value of each variable.
using Point = std::map<const Symbol*, Scalar>;

/// `SYLVITE_TEST_SCALE=100` makes each property test that many times as long.
int trials(int usual);

std::optional<Value> value_at(Expr e, const Point& point);
/// Of a scalar integer or condition whose value is specified.
Integer integer_at(Expr e, const Point& point);

struct Workspace {
  const Symbol* declare(const std::string& name, Type type = types::exact, Facts facts = {},
                        int depth = 0);
  Expr raw(std::string_view text) { return parse_expr(arena, text, names); }
  Expr simplified(std::string_view text) { return builder.simplify(raw(text)); }

  Arena arena;
  Builder builder{arena};
  Names names;
};

/// Unsimplified expressions over a few variables of each type, some of which have facts. They
/// reuse their own parts, so that rules about repeated parts get to match.
class RandomExpressions : public Workspace {
public:
  explicit RandomExpressions(unsigned seed) : random_(seed) {}

  /// With every kind of operator and cast.
  Expr any(Type type, int depth);
  /// With only what lowering makes of coordinates. The type is exact or bool.
  Expr coordinates(Type type, int depth);

  Type any_type();
  const Symbol* variable(Type type, int index);
  /// Small values and edge values, within the facts of each variable made so far.
  Point point();
  int between(int least, int greatest) {
    return least + static_cast<int>(random_() % (greatest - least + 1));
  }

private:
  template <typename T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[between(0, static_cast<int>(choices.size()) - 1)];
  }
  Expr make(Type type, int depth);
  Expr leaf(Type type);
  Expr literal(Type type);
  Expr condition(Type type, int depth);
  Expr arithmetic(Type type, int depth);
  Expr conversion(Type type, int depth);
  Expr across_lanes(Type type, int depth);
  Scalar value(Type type);

  std::mt19937 random_;
  bool only_coordinates_ = false;
  std::vector<const Symbol*> variables_;
  std::vector<Expr> parts_;
};

} // namespace sylvite::testing
