#include "frontend/terms.h"

#include <cmath>

namespace sylvite {

using namespace frontend;

namespace {

template <typename T>
Expr literal_for(T value) {
  if constexpr (std::is_integral_v<T>) {
    return literal(type_of<T>(), value);
  } else {
    return float_literal(type_of<T>(), static_cast<double>(value));
  }
}

} // namespace

Expr::Expr(int8_t value, CallSite site) : Expr(literal_for(value), site) {}
Expr::Expr(int16_t value, CallSite site) : Expr(literal_for(value), site) {}
Expr::Expr(int32_t value, CallSite site) : Expr(literal_for(value), site) {}
Expr::Expr(int64_t value, CallSite site) : Expr(literal_for(value), site) {}
Expr::Expr(uint8_t value, CallSite site) : Expr(literal_for(value), site) {}
Expr::Expr(uint16_t value, CallSite site) : Expr(literal_for(value), site) {}
Expr::Expr(uint32_t value, CallSite site) : Expr(literal_for(value), site) {}
Expr::Expr(uint64_t value, CallSite site) : Expr(literal_for(value), site) {}
Expr::Expr(float16_t value, CallSite site) : Expr(literal_for(value), site) {}
Expr::Expr(bfloat16_t value, CallSite site) : Expr(literal_for(value), site) {}
Expr::Expr(float value, CallSite site) : Expr(literal_for(value), site) {}
Expr::Expr(double value, CallSite site) : Expr(literal_for(value), site) {}

Expr::Expr(const std::string& text, CallSite site)
    : Expr(node(Term::String{text}, Handle(), {}, site), site) {}

Type Expr::type(CallSite site) const {
  if (!term_) refuse(site, "an undefined Expr has no type", "assign a value to the Expr first");
  return public_type(static_cast<const Term*>(term_.get())->type);
}

Expr Type::max() const {
  return is_float() ? float_literal(*this, INFINITY) : literal(*this, ir_type(*this, {}).max());
}

Expr Type::min() const {
  return is_float() ? float_literal(*this, -INFINITY) : literal(*this, ir_type(*this, {}).min());
}

Range::Range(const Expr& min, const Expr& extent) : min(relayed(min)), extent(relayed(extent)) {}

Tuple::Tuple(std::vector<Expr> values, Internal::CallSite site) : values_(std::move(values)) {
  if (values_.empty()) refuse(site, "a Tuple needs at least one value");
}

const Expr& Tuple::operator[](size_t index) const {
  if (index < size()) return values_[index];
  refuse({}, format("a Tuple of {} has none at index {}", count_of(size(), "value"), index));
}

Expr& Tuple::operator[](size_t index) {
  return const_cast<Expr&>(std::as_const(*this)[index]);
}

} // namespace sylvite
