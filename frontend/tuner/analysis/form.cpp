#include "frontend/tuner/analysis/form.h"

#include <bit>
#include <optional>

namespace sylvite::tuner {
namespace {

using ir::Op;

Span between(std::initializer_list<double> ends) {
  return {std::max(std::min(ends), -Span::far), std::min(std::max(ends), Span::far)};
}

Span sum(Span a, Span b) {
  return between({a.min + b.min, a.max + b.max});
}

Span product(Span a, Span b) {
  return between({a.min * b.min, a.min * b.max, a.max * b.min, a.max * b.max});
}

Span quotient(Span a, Span b) {
  if (b.min > 0 || b.max < 0) {
    return between({a.min / b.min, a.min / b.max, a.max / b.min, a.max / b.max});
  }
  return product(a, {-1, 1});
}

Span powers_of_two(Span a) {
  return between({std::exp2(std::min(a.min, 64.0)), std::exp2(std::min(a.max, 64.0))});
}

Span span_of(Op op, Span a, Span b, Span c) {
  switch (op) {
  case Op::Add:
  case Op::WideningAdd: return sum(a, b);
  case Op::Sub:
  case Op::WideningSub: return sum(a, product(b, {-1, -1}));
  case Op::Neg: return product(a, {-1, -1});
  case Op::Mul:
  case Op::WideningMul: return product(a, b);
  case Op::Div: return quotient(a, b);
  case Op::Shl: return product(a, powers_of_two(b));
  case Op::Shr: return quotient(a, powers_of_two(b));
  case Op::Mod: return {0, std::max({b.max - 1, -b.min - 1, 0.0})};
  case Op::BitAnd: return b.min >= 0 ? Span{0, b.max} : Span::everything();
  case Op::Min: return {std::min(a.min, b.min), std::min(a.max, b.max)};
  case Op::Max: return {std::max(a.min, b.min), std::max(a.max, b.max)};
  case Op::PromiseClamped:
    return {std::clamp(a.min, b.min, std::max(b.min, c.max)),
            std::clamp(a.max, b.min, std::max(b.min, c.max))};
  case Op::Abs: return {0, std::max(a.max, -a.min)};
  case Op::Absd: return {0, std::max(a.max - b.min, b.max - a.min)};
  case Op::If:
  case Op::Select: return hull(b, c);
  case Op::Ceil: return {std::ceil(a.min), std::ceil(a.max)};
  case Op::Round: return {std::round(a.min), std::round(a.max)};
  case Op::Floor:
  case Op::Trunc: return {std::floor(a.min), std::floor(a.max)};
  case Op::Cast:
  case Op::SaturatingCast:
  case Op::Data:
  case Op::Likely:
  case Op::Print: return a;
  default: return Span::everything();
  }
}

Span as_type(Span span, ir::Type type) {
  if (type.is_floating()) return span;
  span = {std::floor(span.min), std::floor(span.max)};
  return type.bits >= 32 || Span::of(type).holds(span) ? span : Span::of(type);
}

Form scaled(Form form, double factor) {
  for (float& slope : form.slopes) slope *= static_cast<float>(factor);
  form.offset = product(form.offset, {factor, factor});
  if (factor != 1) form.saws = 0;
  return form;
}

/// What wraps round follows no slope once it is part of something else.
Form unwrapped(const Form& form) {
  if (form.period == 0) return form;
  Form result = Form::unknown(form.uses, form.range, form.limit);
  result.tooth = form.period;
  for (int d = 0; d < max_dims && form.is_regular() && form.stairs == 0; ++d) {
    if (form.slopes[d] == 1) result.saws |= dim_bit(d);
  }
  return result;
}

/// Dividing a variable itself, or a quotient of it, gives stairs.
Form divided(const Form& form, double divisor) {
  Form result = scaled(form, 1 / divisor);
  const bool is_whole =
      std::has_single_bit(form.uses) && form.offset == Span{} &&
      form.slopes[std::countr_zero(form.uses)] * static_cast<float>(form.stair) == 1;
  if (!is_whole || divisor < 2 || divisor * form.stair > 1 << 20) return result;
  result.stairs = form.uses;
  result.stair = static_cast<int>(divisor) * form.stair;
  return result;
}

Form added(Form a, const Form& b) {
  const bool stairs_agree = a.stairs == 0 || b.stairs == 0 || a.stair == b.stair;
  const Dims ramps = (a.uses & ~a.stairs) | (b.uses & ~b.stairs);
  a.stairs = stairs_agree ? (a.stairs | b.stairs) & ~ramps : 0;
  a.stair = a.stairs == 0 ? 1 : std::max(a.stair, b.stair);
  for (int d = 0; d < max_dims; ++d) a.slopes[d] += b.slopes[d];
  a.saws = (a.saws & ~b.scrambles) | (b.saws & ~a.scrambles);
  a.tooth = std::max(a.tooth, b.tooth);
  a.offset = sum(a.offset, b.offset);
  a.scrambles |= b.scrambles;
  a.is_clamped |= b.is_clamped;
  return a;
}

/// One of two forms that run side by side.
std::optional<Form> either(Form a, const Form& b, Dims chooser) {
  if (a.slopes != b.slopes || a.period != b.period) return std::nullopt;
  a.scrambles |= b.scrambles | (a.offset == b.offset ? 0 : chooser);
  a.offset = hull(a.offset, b.offset);
  return a;
}

/// Leaves the range, the limit and the uses to the caller.
std::optional<Form> slopes_of(Op op, const Form& a, const Form& b, const Form& c) {
  const double constant = b.range.min;
  switch (op) {
  case Op::Add: return added(unwrapped(a), unwrapped(b));
  case Op::Sub: return added(unwrapped(a), scaled(unwrapped(b), -1));
  case Op::Neg: return scaled(unwrapped(a), -1);
  case Op::Mul:
    if (a.is_constant()) return scaled(unwrapped(b), a.range.min);
    return b.is_constant() ? std::optional(scaled(unwrapped(a), constant)) : std::nullopt;
  case Op::Div:
  case Op::Shl:
  case Op::Shr:
    if (!b.is_constant() || (op == Op::Div && constant == 0)) return std::nullopt;
    if (op == Op::Shl) return scaled(unwrapped(a), powers_of_two(b.range).max);
    return divided(unwrapped(a), op == Op::Div ? constant : powers_of_two(b.range).max);
  case Op::Mod: {
    if (!b.is_constant() || constant < 1 || constant > 1 << 30) return std::nullopt;
    Form form = unwrapped(a);
    form.period = static_cast<int>(constant);
    return form;
  }
  case Op::Min:
  case Op::Max: {
    if (a.uses != 0 && b.uses != 0) return either(a, b, a.uses | b.uses);
    Form form = a.uses != 0 ? a : b;
    form.is_clamped = true;
    return form;
  }
  case Op::If:
  case Op::Select: return either(b, c, a.uses);
  case Op::Cast:
  case Op::Ceil:
  case Op::Data:
  case Op::Floor:
  case Op::Likely:
  case Op::PromiseClamped:
  case Op::Round:
  case Op::Trunc: return a;
  default: return std::nullopt;
  }
}

} // namespace

Span Span::of(ir::Type type) {
  if (type.is_floating() || type.bits >= 32) return everything();
  return {static_cast<double>(type.min()), static_cast<double>(type.max())};
}

Form Form::constant(double value) {
  const Span point =
      std::isnan(value) ? Span{} : between({std::clamp(value, -Span::far, Span::far)});
  return {.offset = point, .range = point, .limit = point};
}

Form Form::variable(int dim, Span range, Span limit) {
  Form form{.range = range, .limit = limit, .uses = dim_bit(dim)};
  form.slopes[dim] = 1;
  return form;
}

Form Form::unknown(Dims uses, Span range, Span limit) {
  return {.offset = range, .range = range, .limit = limit, .uses = uses, .scrambles = uses};
}

Span Form::over(const Box& box, int count) const {
  Span span = offset;
  for (int d = 0; d < count; ++d) {
    const double slope = slopes[d];
    Span along = box[d];
    if (has(stairs, d))
      along = {std::floor(along.min / stair) * stair, std::floor(along.max / stair) * stair};
    span.min += slope * (slope < 0 ? along.max : along.min);
    span.max += slope * (slope < 0 ? along.min : along.max);
  }
  return span;
}

Form form_of(Op op, ir::Type type, std::span<const Form* const> operands) {
  static const Form absent;
  const auto operand = [&](size_t i) -> const Form& {
    return i < operands.size() ? *operands[i] : absent;
  };
  const Form &a = operand(0), &b = operand(1), &c = operand(2);
  const Span range = as_type(span_of(op, a.range, b.range, c.range), type);
  const Span limit = as_type(span_of(op, a.limit, b.limit, c.limit), type);
  Dims uses = 0;
  for (const Form* form : operands) uses |= form->uses;

  std::optional<Form> form = uses == 0 ? std::nullopt : slopes_of(op, a, b, c);
  if (!form || form->slopes == absent.slopes || form->offset.extent() > range.extent()) {
    Form other = Form::unknown(uses, range, limit);
    other.is_estimated = uses == 0 && (a.is_estimated || b.is_estimated || c.is_estimated);
    return other;
  }
  const bool scales =
      op == Op::Mul || op == Op::Div || op == Op::Mod || op == Op::Shl || op == Op::Shr;
  const bool is_hidden = type.is_floating() || (scales && (a.is_estimated || b.is_estimated));
  form->wobbles = is_hidden ? uses : a.wobbles | b.wobbles | c.wobbles;
  if (is_hidden) {
    form->stairs = 0;
    form->stair = 1;
  }
  form->range = range;
  form->limit = limit;
  form->uses = uses;
  return *form;
}

} // namespace sylvite::tuner
