#include "workspace.h"

#include "scale.h"

#include <algorithm>
#include <cmath>

namespace sylvite::testing {

using namespace types;

int trials(int usual) {
  return usual * scale();
}

std::optional<Value> value_at(Expr e, const Point& point) {
  return evaluate(
      e, [&](Expr variable, std::span<const Value>) { return Value{point.at(variable.symbol())}; });
}

Integer integer_at(Expr e, const Point& point) {
  const std::optional<Value> value = value_at(e, point);
  if (!value) throw std::runtime_error(to_string(e) + " has no value");
  return value->front().integer;
}

const Symbol* Workspace::declare(const std::string& name, Type type, Facts facts, int depth) {
  return names[name] = arena.declare({.name = name, .type = type, .facts = facts, .depth = depth});
}

Expr RandomExpressions::any(Type type, int depth) {
  only_coordinates_ = false;
  return make(type, depth);
}

Expr RandomExpressions::coordinates(Type type, int depth) {
  only_coordinates_ = true;
  return make(type, depth);
}

Type RandomExpressions::any_type() {
  return one_of(
      {exact, exact, exact, exact64, boolean, i8, u8, i16, u16, i32, i32, u32, i64, u64, f32});
}

const Symbol* RandomExpressions::variable(Type type, int index) {
  const std::string name = static_cast<char>('w' + index) + ("_" + to_string(type));
  if (names.contains(name)) return names[name];
  Facts facts;
  if (type.is_integer() && index == 2) facts = {.min = between(0, 2), .max = between(2, 9)};
  if (type.is_integer() && index == 3)
    facts = {.modulus = one_of({4, 6, 8}), .remainder = between(0, 3)};
  return variables_.emplace_back(declare(name, type, facts));
}

Point RandomExpressions::point() {
  Point point;
  for (const Symbol* symbol : variables_) {
    const Facts& facts = symbol->facts;
    Scalar& scalar = point[symbol] = value(symbol->type);
    if (facts.has_min())
      scalar.integer = between(static_cast<int>(facts.min), static_cast<int>(facts.max));
    if (facts.modulus > 1) {
      scalar.integer =
          facts.remainder + facts.modulus * between(symbol->type.min() < 0 ? -9 : 0, 9);
    }
  }
  return point;
}

Scalar RandomExpressions::value(Type type) {
  if (type.is_floating())
    return Scalar::of_float(type, one_of<double>({0, -0.0, 1, -2.5, 300, NAN}));
  if (type.is_exact()) return Scalar::of(type, one_of({between(-3, 3), between(-40, 40)}));
  return Scalar::of(type, one_of<Integer>({between(-4, 4), random_(), type.min(), type.max()}));
}

Expr RandomExpressions::make(Type type, int depth) {
  if (depth <= 0 || between(0, 9) == 0) return leaf(type);
  Expr e;
  const int kind = between(0, 11);
  if (kind == 0) {
    e = arena.make(Op::Select, {make(boolean.with_lanes(type.lanes), depth - 1),
                                make(type, depth - 1), make(type, depth - 1)});
  } else if (kind <= 2 && !only_coordinates_) {
    e = kind == 1 ? conversion(type, depth - 1) : across_lanes(type, depth - 1);
  } else {
    e = type.is_bool() ? condition(type, depth - 1) : arithmetic(type, depth - 1);
  }
  return parts_.emplace_back(e);
}

Expr RandomExpressions::leaf(Type type) {
  if (!parts_.empty() && between(0, 1) == 0) {
    const Expr part = parts_[between(0, static_cast<int>(parts_.size()) - 1)];
    if (part.type() == type && part.size() < 16) return part;
  }
  if (between(0, 3) == 0) return literal(type);
  if (type.is_vector()) return across_lanes(type, 0);
  return arena.variable(variable(type, one_of({0, 0, 1, 1, 2, 3})));
}

Expr RandomExpressions::literal(Type type) {
  if (type.is_wrapping() && between(0, 7) == 0) return arena.literal(type, value(type).integer);
  return arena.literal(type, one_of({0, 1, -1, 2, 2, -2, 3, 4, 4, -4, 7, 8}));
}

Expr RandomExpressions::condition(Type type, int depth) {
  const Op op = one_of({Op::And, Op::Or, Op::Not, Op::Lt, Op::Lt, Op::Le, Op::Le, Op::Eq, Op::Ne});
  if (op == Op::Not) return arena.make(op, {make(type, depth)});
  Type operands = only_coordinates_ ? exact : any_type();
  if (op == Op::And || op == Op::Or) operands = boolean;
  if ((op == Op::Lt || op == Op::Le) && operands.is_bool()) operands = exact;
  operands.lanes = type.lanes;
  return arena.make(op, {make(operands, depth), make(operands, depth)});
}

Expr RandomExpressions::arithmetic(Type type, int depth) {
  Op op = one_of({Op::Add, Op::Add, Op::Add, Op::Sub, Op::Sub, Op::Mul, Op::Mul, Op::Div, Op::Div,
                  Op::Mod, Op::Min, Op::Min, Op::Max, Op::Max});
  if (type.is_wrapping() && between(0, 2) == 0) {
    op = one_of({Op::BitAnd, Op::BitOr, Op::BitXor, Op::Shr, Op::Shl, Op::SaturatingAdd,
                 Op::SaturatingSub, Op::HalvingAdd, Op::RoundingHalvingAdd});
  }
  const bool likes_constants =
      op == Op::Mul || op == Op::Div || op == Op::Mod || op == Op::Shr || op == Op::Shl;
  const bool has_constant = between(0, 4) < (likes_constants ? 4 : 1);
  const Expr e =
      arena.make(op, {make(type, depth), has_constant ? literal(type) : make(type, depth)});
  return between(0, 30) == 0 ? arena.make(Op::Likely, {e}) : e;
}

Expr RandomExpressions::conversion(Type type, int depth) {
  if (type.is_bool()) return condition(type, depth);
  if (type.kind == Kind::Int && type.bits >= 32 && between(0, 1) == 0) {
    return arena.make(Op::Data, type, {make(type.with_kind(Kind::Exact), depth)});
  }
  if (type.kind == Kind::UInt && between(0, 3) == 0) {
    const Type from = type.with_kind(Kind::Int);
    return one_of({arena.make(Op::Abs, {make(from, depth)}),
                   arena.make(Op::Absd, {make(from, depth), make(from, depth)})});
  }
  const Type from = type.is_exact() ? one_of({i8, u8, i16, i32, i32}) : any_type();
  return arena.make(Op::Cast, type, {make(from.with_lanes(type.lanes), depth)});
}

Expr RandomExpressions::across_lanes(Type type, int depth) {
  const Type element = type.element();
  if (!type.is_vector()) {
    const Op op = type.is_bool() ? one_of({Op::ReduceAnd, Op::ReduceOr})
                                 : one_of({Op::ReduceMin, Op::ReduceMax, Op::ReduceAdd});
    return arena.make(op, type, {make(type.with_lanes(one_of({2, 4, 4})), depth)});
  }
  if (!type.is_integer() || between(0, 1) == 0) {
    return arena.make(Op::Broadcast, type, {make(element, depth)});
  }
  return arena.make(Op::Ramp, type,
                    {make(element, depth), between(0, 3) == 0 ? leaf(element) : literal(element)});
}

} // namespace sylvite::testing
