#include "frontend/generator/state.h"
#include "frontend/generator/values.h"
#include "frontend/terms.h"

#include <cmath>
#include <cstring>

namespace sylvite {

using namespace frontend;
using Internal::GeneratorParamBase;

namespace {

using Number = long double;

std::optional<Number> parse_as(Type type, const std::string& text) {
  if (type.is_bool()) {
    if (text == "true" || text == "True") return 1;
    if (text == "false" || text == "False") return 0;
    return std::nullopt;
  }
  if (type == Float(32)) return parse_number<float>(text);
  if (type.is_float()) return parse_number<double>(text);
  if (type.is_uint()) return parse_number<uint64_t>(text);
  return parse_number<int64_t>(text);
}

std::string spell(Type type, Number number) {
  if (type.is_bool()) return number != 0 ? "true" : "false";
  if (type == Float(32)) return format("{}", static_cast<float>(number));
  if (type.is_float()) return format("{}", static_cast<double>(number));
  return format("{:.0f}", number);
}

bool is_whole_range(Type type, Number min, Number max) {
  if (type == Float(32)) return min == -max && max == std::numeric_limits<float>::max();
  if (type.is_float()) return min == -max && max == std::numeric_limits<double>::max();
  return max - min + 1 == std::ldexp(Number{1}, type.bits());
}

} // namespace

Expr Internal::literal_from(Type type, const void* value) {
  uint64_t bits = 0;
  std::memcpy(&bits, value, type.bytes());
  return Access::expr(literal_term(ir::Scalar::of_bits(ir_type(type, {}), bits)));
}

GeneratorParamBase::GeneratorParamBase(std::string name, Choices choices, SourceLocation site)
    : name_(std::move(name)), choices_(std::move(choices)), site_(site) {
  if (Construction::note(this)) phase_ = Phase::Constructing;
}

void GeneratorParamBase::require_readable() const {
  if (phase_ != Phase::Constructing) return;
  refuse(site_, format("`{}` is read while its generator is constructed, before it is set", name_),
         "read it in `configure`, `generate` or `schedule`");
}

void GeneratorParamBase::require_writable(SourceLocation site) const {
  if (phase_ != Phase::Closed) return;
  refuse(site, format("cannot set `{}`: its generator has already run", name_),
         "set it before `apply`");
}

void GeneratorParamBase::reject(const std::string& value, SourceLocation site) const {
  refuse(site, format("`{}` cannot be `{}`", name_, value),
         "it takes " + line_for(choices_.min).detail);
}

Number GeneratorParamBase::checked(Number number, SourceLocation site) const {
  const bool is_whole = choices_.type.is_float() || number == std::trunc(number);
  if (is_whole && choices_.min <= number && number <= choices_.max) return number;
  reject(format("{}", number), site);
}

void GeneratorParamBase::read(const std::string& text, Number& value) const {
  if (choices_.names.contains(text)) {
    value = choices_.names.at(text);
    return;
  }
  const auto number = choices_.names.empty() ? parse_as(choices_.type, text) : std::nullopt;
  if (!number || !(choices_.min <= *number && *number <= choices_.max)) reject(text, {});
  value = *number;
}

void GeneratorParamBase::read(const std::string& text, Type& value) const {
  value = parse_type(text, name_);
}

void GeneratorParamBase::read(const std::string& text, Target& value) const {
  value = Target(text, {});
}

void GeneratorParamBase::read(const std::string& text, LoopLevel& value) const {
  if (text != "root" && text != "inlined") {
    refuse({}, format("`{}` cannot be `{}`", name_, text), "it takes " + line_for(value).detail);
  }
  value = text == "root" ? LoopLevel::root() : LoopLevel::inlined();
}

GeneratorParamBase::Line GeneratorParamBase::line_for(Number value) const {
  const auto& [type, min, max, names] = choices_;
  if (!names.empty()) {
    std::string chosen;
    std::vector<std::string> all;
    for (const auto& [word, number] : names) {
      all.push_back(word);
      if (number == value) chosen = word;
    }
    return {format("{}={}", name_, chosen), "one of " + quote_all(all)};
  }
  std::string detail = type.is_bool() ? "`true` or `false`" : to_string(type);
  if (!is_whole_range(type, min, max)) {
    detail += format(" from {} to {}", spell(type, min), spell(type, max));
  }
  return {format("{}={}", name_, spell(type, value)), detail};
}

GeneratorParamBase::Line GeneratorParamBase::line_for(const Type& value) const {
  return {format("{}={}", name_, to_string(value)), "a type"};
}

GeneratorParamBase::Line GeneratorParamBase::line_for(const Target& value) const {
  return {format("{}={}", name_, value.to_string()), "a target"};
}

GeneratorParamBase::Line GeneratorParamBase::line_for(const LoopLevel& value) const {
  return {format("{}={}", name_, value.to_string()), "`root` or `inlined`"};
}

GeneratorParamBase::Line GeneratorParamBase::line_for(const std::string& value) const {
  return {format("{}={}", name_, value), "text"};
}

} // namespace sylvite
