#include "ir/core/expr_printer.h"

#include "ir/core/evaluate.h"
#include "ir/core/spelling.h"
#include "ir/core/text.h"
#include "ir/core/well_typed.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace sylvite::ir {
namespace {

using Expectation = ExprPrinter::Expectation;

std::string spell_lanes(Type type) {
  if (!type.has_symbolic_lanes()) return std::to_string(type.lanes);
  return fmt::format("c{}", type.lanes - Type::first_symbolic_lanes);
}

/// A count that is not a number cannot be part of a type's name.
std::string spell_type(Type type) {
  return to_string(type.has_symbolic_lanes() ? type.element() : type);
}

/// Whether the buffer and the indices of a load give its type.
bool has_usual_type(Expr load) {
  const auto has_its_lanes = [&](Expr index) { return index.type().lanes == load.type().lanes; };
  return load.type().element() == load.symbol()->type &&
         (!load.operands().empty() || !load.type().is_vector()) &&
         std::all_of(load.operands().begin(), load.operands().end(), has_its_lanes);
}

/// What is known of the type of operand `at`, given what is known of that of `e`.
Expectation expectation_of_operand(Expr e, size_t at, Expectation of_result) {
  const OpInfo& op = info(e.op());
  const Expr operand = e[at];
  if (e.is(Op::Cast) && operand.is(Op::Literal)) return Expectation::Misleading;
  if (e.is(Op::Print)) return at == 0 ? of_result : Expectation::None;
  if (e.is(Op::Broadcast) || e.is(Op::Ramp)) {
    return at == 1 || of_result == Expectation::Known ? Expectation::Known : of_result;
  }
  if (op.typing == Typing::Given) {
    const bool inherits_element = e.is(Op::Shuffle) || reduced_op(e.op());
    return inherits_element ? Expectation::Misleading : Expectation::None;
  }
  if (e.is(Op::WideningMul)) return Expectation::Misleading;
  if (has_own_sign(e.op(), at)) {
    return operand.is(Op::Literal) && operand.type() == e[0].type() ? Expectation::Known
                                                                    : Expectation::Misleading;
  }
  const size_t first = op.typing == Typing::Choice ? 1 : 0;
  const bool is_logical = e.is(Op::And) || e.is(Op::Or) || e.is(Op::Not) || at < first;
  if (is_logical) return operand.type().is_vector() ? Expectation::None : Expectation::Known;

  // Of the operands that share a type, one states it: if possible, one that is not a literal.
  size_t anchor = first;
  while (anchor + 1 < e.operands().size() && e[anchor].is(Op::Literal) &&
         !has_own_sign(e.op(), anchor + 1)) {
    ++anchor;
  }
  if (at != anchor) return Expectation::Known;
  return op.typing == Typing::Same || op.typing == Typing::Choice ? of_result : Expectation::None;
}

} // namespace

std::string ExprPrinter::print(Expr e, Expectation expectation) {
  write(e, expectation);
  return std::exchange(text_, {});
}

const std::string& ExprPrinter::name(const Symbol* symbol) {
  std::string& name = names_[symbol];
  if (name.empty()) name = style_.shows_types ? fresh_name(symbol->name) : symbol->name;
  return name;
}

std::string ExprPrinter::fresh_name(const std::string& wanted) {
  int& uses = uses_of_name_[wanted];
  if (++uses == 1) return spell_name(wanted);
  while (!uses_of_name_.emplace(fmt::format("{}${}", wanted, uses), 1).second) ++uses;
  return spell_name(fmt::format("{}${}", wanted, uses));
}

void ExprPrinter::write(Expr e, Expectation expectation, int least_precedence) {
  if (e.is(Op::Literal)) {
    write_literal(e, expectation);
  } else if (e.is(Op::Variable)) {
    write_symbol(e.symbol(), expectation);
  } else if (e.is(Op::String)) {
    text_ += quote(e.string());
  } else if (const std::string* abbreviation = abbreviations_.find(e)) {
    text_ += *abbreviation;
  } else if (depth_ >= style_.max_depth) {
    text_ += "...";
  } else {
    ++depth_;
    if (info(e.op()).token.empty()) {
      write_function(e, expectation);
    } else {
      write_operator(e, expectation, least_precedence);
    }
    --depth_;
  }
}

void ExprPrinter::write_literal(Expr e, Expectation expectation) {
  const Type type = e.type();
  const bool is_usual = type == types::exact || type == types::real;
  const bool is_plain = !style_.shows_types || expectation == Expectation::Known ||
                        (expectation == Expectation::None && (is_usual || type == types::boolean));
  const std::string value = to_string(Scalar::of_literal(e));
  text_ += is_plain ? value : fmt::format("{}({})", spell_type(type), value);
}

void ExprPrinter::write_symbol(const Symbol* symbol, Expectation expectation) {
  const bool is_new = !names_.contains(symbol);
  const Type type = symbol->type;
  const bool is_plain = (type == types::exact && !symbol->is_buffer()) ||
                        (type == types::boolean && expectation == Expectation::Known);
  text_ += name(symbol);
  if (is_new && style_.shows_types && !is_plain) text_ += ":" + spell_type(type);
}

void ExprPrinter::write_operator(Expr e, Expectation expectation, int least_precedence) {
  const OpInfo& op = info(e.op());
  if (op.arity == 1) {
    // `-3.0` would be a literal.
    const bool needs_brackets = e.is(Op::Neg) && (e[0].is(Op::Literal) || e[0].is(Op::Neg));
    text_ += fmt::format("{}{}", op.token, needs_brackets ? "(" : "");
    write(e[0], expectation_of_operand(e, 0, expectation), op.precedence);
    if (needs_brackets) text_ += ')';
    return;
  }
  // Few readers know how shifts and bitwise operators rank, so their operands are bracketed.
  const bool is_obscure =
      e.is(Op::Shl) || e.is(Op::Shr) || e.is(Op::BitAnd) || e.is(Op::BitOr) || e.is(Op::BitXor);
  const int unary = info(Op::Neg).precedence;
  const bool is_tight = e.is(Op::Mul) || e.is(Op::Div);
  const bool needs_brackets = op.precedence < least_precedence;
  if (needs_brackets) text_ += '(';
  write(e[0], expectation_of_operand(e, 0, expectation),
        is_obscure && !e[0].is(e.op()) ? unary : op.precedence);
  text_ += fmt::format("{0}{1}{0}", is_tight ? "" : " ", op.token);
  write(e[1], expectation_of_operand(e, 1, expectation), is_obscure ? unary : op.precedence + 1);
  if (needs_brackets) text_ += ')';
}

void ExprPrinter::write_function(Expr e, Expectation expectation) {
  if (e.is(Op::Load) && (has_usual_type(e) || !style_.shows_types)) {
    write_symbol(e.symbol(), Expectation::None);
    text_ += '[';
    write_operands(e, expectation);
    text_ += ']';
    return;
  }
  text_ += function_name(e) + '(';
  const bool names_callee = e.is(Op::Call) && style_.shows_types;
  if (e.has_symbol()) write_symbol(e.symbol(), Expectation::None);
  if (names_callee) text_ += quote(e.callee().name);
  if ((e.has_symbol() || names_callee) && !e.operands().empty()) text_ += ", ";
  write_operands(e, expectation);

  if (e.is(Op::Shuffle)) {
    const char* separator = ", [";
    for (const int lane : e.shuffled_lanes()) {
      text_ += std::exchange(separator, ", ") + std::to_string(lane);
    }
    text_ += ']';
  } else if (info(e.op()).category == Category::Vector &&
             (e.type().is_vector() || !reduced_op(e.op()))) {
    text_ += ", " + spell_lanes(e.type());
  }
  text_ += ')';
}

void ExprPrinter::write_operands(Expr e, Expectation expectation) {
  for (size_t at = 0; at < e.operands().size(); ++at) {
    if (at > 0) text_ += ", ";
    write(e[at], expectation_of_operand(e, at, expectation));
  }
}

std::string ExprPrinter::function_name(Expr e) const {
  if (e.is(Op::Cast)) return to_string(e.type().element());
  if (e.is(Op::Query)) return std::string(name_of(e.query()));
  if (e.is(Op::Call) && !style_.shows_types) return e.callee().name;
  const std::string_view name = e.is(Op::Call) ? name_of(e.callee().linkage) : info(e.op()).name;
  if (!takes_type_argument(name) || (e.is(Op::MaskedLoad) && has_usual_type(e))) {
    return std::string(name);
  }
  return fmt::format("{}<{}>", name, spell_type(e.type()));
}

std::string to_string(Expr e) {
  return ExprPrinter().print(e);
}

std::string summary(Expr e) {
  constexpr uint32_t largest_shown_whole = 60;
  constexpr int depth_shown = 4;
  return ExprPrinter({false, e.size() <= largest_shown_whole ? INT_MAX : depth_shown}).print(e);
}

} // namespace sylvite::ir
