// Random expressions, whose values are the same however they are simplified.
#pragma once

#include "fuzz/generate.h"

#include <span>

namespace sylvite::fuzz {

Formula variable(const std::string& name);
Formula offset(Formula index, int amount);
Formula call(const FuncShape& callee, size_t component, std::vector<Formula> args);

Formula cast_to(Type type, Formula value);
/// A float is always a small whole number, so that reassociating cannot change it.
Formula converted(Type type, Formula value);

enum class Combiner : uint8_t { Sum, Min, Max };
Formula combined(Combiner combiner, Formula a, Formula b);

/// The value is `undef` elsewhere.
Formula only_if(Formula condition, Formula value);

/// Makes the expressions of one definition.
class FormulaMaker {
public:
  FormulaMaker(Dice& dice, Style style, std::span<const FuncShape> producers,
               std::vector<std::string> variables)
      : dice_(dice), style_(style), producers_(producers), variables_(std::move(variables)) {}

  Formula value(Type type, int depth);
  Formula condition(int depth);
  /// A call of the producer, mostly near the point that is being defined.
  Formula read(const FuncShape& producer);
  /// An index that depends on data, and is clamped.
  Formula gathered_index();

  /// The Funcs and the images that the expressions so far read.
  const std::set<std::string>& callees() const { return callees_; }

private:
  Formula leaf(Type type);
  Formula any_read();
  Formula index(const std::string& usual);
  Formula any_index();
  Formula unusual_index(Formula base);

  Dice& dice_;
  Style style_;
  std::span<const FuncShape> producers_;
  std::vector<std::string> variables_;
  std::set<std::string> callees_;
  int reads_ = 0;
};

} // namespace sylvite::fuzz
