// A value that is chosen when a generator runs, and is a constant in the code that it makes.
#pragma once

#include <sylvite/abstract_generator.h>
#include <sylvite/operators.h>

#include <limits>
#include <map>
#include <string>
#include <type_traits>

namespace sylvite {

template <typename T>
class GeneratorParam;

namespace Internal {

struct GeneratorState;

/// A literal of that type, from the bytes of a C++ value.
Expr literal_from(Type type, const void* value);

template <typename T>
inline constexpr bool is_generator_param = false;
template <typename T>
inline constexpr bool is_generator_param<GeneratorParam<T>> = true;

template <typename A, typename B>
concept HasGeneratorParam = is_generator_param<A> || is_generator_param<B>;

/// What an operand stands for beside a GeneratorParam.
template <typename T>
const T& operand_value(const T& operand) {
  return operand;
}
template <typename T>
T operand_value(const GeneratorParam<T>& operand) {
  return operand.value();
}
inline Expr operand_value(const Expr& operand) {
  return relayed(operand);
}

/// The part of GeneratorParam that does not depend on its C++ type.
class GeneratorParamBase {
public:
  GeneratorParamBase(const GeneratorParamBase&) = delete;
  GeneratorParamBase& operator=(const GeneratorParamBase&) = delete;
  virtual ~GeneratorParamBase() = default;

  const std::string& name() const { return name_; }

  // A GeneratorParam converts both to its value and to an Expr, so without these each use in a
  // formula would be ambiguous. As friends they cost nothing to formulas that have none.
#define SYLVITE_ON_VALUES(op)                                                                      \
  template <typename A, typename B>                                                                \
    requires HasGeneratorParam<A, B>                                                               \
  friend auto operator op(const A& a, const B& b)                                                  \
      ->decltype(operand_value(a) op operand_value(b)) {                                           \
    return operand_value(a) op operand_value(b);                                                   \
  }
  // clang-format off
  SYLVITE_ON_VALUES(+); SYLVITE_ON_VALUES(-); SYLVITE_ON_VALUES(*); SYLVITE_ON_VALUES(/);
  SYLVITE_ON_VALUES(%); SYLVITE_ON_VALUES(<<); SYLVITE_ON_VALUES(>>);
  SYLVITE_ON_VALUES(&); SYLVITE_ON_VALUES(|); SYLVITE_ON_VALUES(^);
  SYLVITE_ON_VALUES(==); SYLVITE_ON_VALUES(!=); SYLVITE_ON_VALUES(<); SYLVITE_ON_VALUES(<=);
  SYLVITE_ON_VALUES(>); SYLVITE_ON_VALUES(>=); SYLVITE_ON_VALUES(&&); SYLVITE_ON_VALUES(||);
  // clang-format on
#undef SYLVITE_ON_VALUES

protected:
  /// It holds every value of every arithmetic type and of every enum.
  using Number = long double;
  using Line = GeneratorDescription::Line;

  /// The numbers that may be chosen: those that have names, or if none has, those in the range.
  struct Choices {
    Type type;
    Number min = 0;
    Number max = 0;
    std::map<std::string, Number> names;
  };

  GeneratorParamBase(std::string name, Choices choices, SourceLocation site);

  void require_readable() const;
  void require_writable(SourceLocation site) const;
  /// Refuses a number that may not be chosen.
  Number checked(Number number, SourceLocation site) const;

  void read(const std::string& text, Number& value) const;
  void read(const std::string& text, Type& value) const;
  void read(const std::string& text, Target& value) const;
  void read(const std::string& text, LoopLevel& value) const;
  void read(const std::string& text, std::string& value) const { value = text; }

  Line line_for(Number value) const;
  Line line_for(const Type& value) const;
  Line line_for(const Target& value) const;
  Line line_for(const LoopLevel& value) const;
  Line line_for(const std::string& value) const;

private:
  friend struct GeneratorState;
  virtual void set_from_text(const std::string& text) = 0;
  virtual Line description() const = 0;
  [[noreturn]] void reject(const std::string& value, SourceLocation site) const;

  enum class Phase { Constructing, Open, Closed };

  std::string name_;
  Choices choices_;
  SourceLocation site_;
  Phase phase_ = Phase::Open;
};

} // namespace Internal

/// T is a number, bool, an enum, Type, Target, LoopLevel or std::string.
template <typename T>
class GeneratorParam : public Internal::GeneratorParamBase {
  using CallSite = Internal::CallSite;
  static constexpr bool is_arithmetic = std::is_arithmetic_v<T>;
  static constexpr bool is_number = is_arithmetic || std::is_enum_v<T>;
  using Carrier = std::conditional_t<is_number, Number, T>;

public:
  using type = T;

  GeneratorParam(const std::string& name, const T& value, CallSite site = {})
    requires(!std::is_enum_v<T>)
      : GeneratorParamBase(name, every_value(), site), value_(value) {}
  GeneratorParam(const std::string& name, const T& value, const T& min, const T& max,
                 CallSite site = {})
    requires is_arithmetic
      : GeneratorParamBase(name, {type_of<T>(), carried(min), carried(max), {}}, site),
        value_(uncarried(checked(carried(value), site))) {}
  GeneratorParam(const std::string& name, const T& value, const std::map<std::string, T>& names,
                 CallSite site = {})
    requires std::is_enum_v<T>
      : GeneratorParamBase(name, named_values(names), site), value_(value) {}

  T value() const {
    require_readable();
    return value_;
  }
  operator T() const { return value(); }
  operator Expr() const
    requires is_arithmetic
  {
    const T number = value();
    return Internal::literal_from(type_of<T>(), &number);
  }
  auto operator!() const { return !value(); }
  auto operator-() const { return -value(); }

  /// Only a LoopLevel can be set once the generator has run, and the schedule then follows it.
  void set(const T& value, CallSite site = {})
    requires(!is_arithmetic)
  {
    if constexpr (std::is_same_v<T, LoopLevel>) {
      value_.set(value);
    } else {
      require_writable(site);
    }
    value_ = value;
  }
  template <typename Other>
    requires is_arithmetic && std::is_arithmetic_v<Other>
  void set(Other number, CallSite site = {}) {
    require_writable(site);
    value_ = uncarried(checked(static_cast<Number>(number), site));
  }
  void set(const GeneratorParam& other, CallSite site = {}) { set(other.value(), site); }
  /// From its spelling on the command line.
  void set(const std::string& text)
    requires(!std::is_same_v<T, std::string>)
  {
    set_from_text(text);
  }

private:
  static Carrier carried(const T& value) {
    if constexpr (std::is_enum_v<T>) {
      return static_cast<Number>(static_cast<std::underlying_type_t<T>>(value));
    } else {
      return static_cast<Carrier>(value);
    }
  }
  static T uncarried(const Carrier& value) {
    if constexpr (std::is_enum_v<T>) {
      return static_cast<T>(static_cast<std::underlying_type_t<T>>(value));
    } else {
      return static_cast<T>(value);
    }
  }

  static Choices every_value() {
    if constexpr (is_arithmetic) {
      using Limits = std::numeric_limits<T>;
      return {type_of<T>(), carried(Limits::lowest()), carried(Limits::max()), {}};
    } else {
      return {};
    }
  }
  static Choices named_values(const std::map<std::string, T>& names) {
    Choices choices;
    for (const auto& [word, value] : names) choices.names[word] = carried(value);
    return choices;
  }

  void set_from_text(const std::string& text) override {
    Carrier chosen{};
    read(text, chosen);
    set(uncarried(chosen), SourceLocation{});
  }
  Line description() const override { return line_for(carried(value_)); }

  T value_;
};

template <typename A, typename B>
  requires Internal::HasGeneratorParam<A, B>
auto min(const A& a, const B& b) {
  const auto& x = Internal::operand_value(a);
  const auto& y = Internal::operand_value(b);
  if constexpr (std::is_same_v<decltype(x < y), bool>) {
    return y < x ? y : x;
  } else {
    return min(x, y);
  }
}

template <typename A, typename B>
  requires Internal::HasGeneratorParam<A, B>
auto max(const A& a, const B& b) {
  const auto& x = Internal::operand_value(a);
  const auto& y = Internal::operand_value(b);
  if constexpr (std::is_same_v<decltype(x < y), bool>) {
    return x < y ? y : x;
  } else {
    return max(x, y);
  }
}

} // namespace sylvite
