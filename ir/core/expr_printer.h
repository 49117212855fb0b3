// Writes expressions with few parentheses, and with just the types that the parser cannot infer.
#pragma once

#include "ir/core/expr.h"
#include "ir/core/traverse.h"

#include <climits>
#include <map>
#include <string>
#include <unordered_map>

namespace sylvite::ir {

/// One printer serves one text, in which distinct symbols get distinct names.
class ExprPrinter {
public:
  /// What a reader knows of an expression's type from what surrounds it.
  enum class Expectation : uint8_t {
    Known,
    None,       ///< So a bare number is `exact` or `real`.
    Misleading, ///< A bare number would be given another type.
  };

  struct Style {
    bool shows_types = true;
    int max_depth = INT_MAX; ///< Deeper operations are written `...`.
  };

  ExprPrinter() = default;
  explicit ExprPrinter(Style style) : style_(style) {}

  std::string print(Expr e, Expectation expectation = Expectation::None);

  /// The symbol's name in this text. From here on, its type is taken to be known.
  const std::string& name(const Symbol* symbol);
  /// A name unlike any other in this text.
  std::string fresh_name(const std::string& wanted);
  /// From here on, writes the name in place of the node.
  void abbreviate(Expr e, std::string name) { abbreviations_.set(e, std::move(name)); }

private:
  void write(Expr e, Expectation expectation, int least_precedence = 0);
  void write_literal(Expr e, Expectation expectation);
  void write_symbol(const Symbol* symbol, Expectation expectation);
  void write_operator(Expr e, Expectation expectation, int least_precedence);
  void write_function(Expr e, Expectation expectation);
  void write_operands(Expr e, Expectation expectation);
  std::string function_name(Expr e) const;

  Style style_;
  std::string text_;
  int depth_ = 0;
  std::unordered_map<const Symbol*, std::string> names_;
  std::map<std::string, int> uses_of_name_;
  ExprMap<std::string> abbreviations_;
};

} // namespace sylvite::ir
