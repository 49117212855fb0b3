#include "frontend/expressions/random.h"
#include "frontend/serialization/damage.h"
#include "frontend/serialization/validate.h"
#include "ir/core/overloaded.h"
#include "ir/core/well_typed.h"

#include <algorithm>

namespace sylvite::frontend::serialization {
namespace {

using ir::Op;
namespace types = ir::types;

bool all_have_type(std::span<const TermPtr> terms, ir::Type type) {
  return std::ranges::all_of(terms, [&](const TermPtr& term) { return term->type == type; });
}

bool is_index(int index, size_t size) {
  return index >= 0 && std::cmp_less(index, size);
}

/// Whether the operands that must have one type do. `misapplication` checks the rest.
bool operands_agree(Op op, std::span<const TermPtr> operands) {
  if (ir::info(op).typing == ir::Typing::Choice) {
    return operands[0]->type.is_bool() && operands[1]->type == operands[2]->type;
  }
  if (op == Op::And || op == Op::Or || op == Op::Not)
    return all_have_type(operands, types::boolean);
  for (size_t i = 1; i < operands.size(); ++i) {
    if (operands[i]->type != operands[0]->type && !ir::has_own_sign(op, i)) return false;
  }
  return true;
}

bool is_well_typed(const Term& term, Op op, ir::Arena& scratch) {
  const std::vector<TermPtr>& operands = term.operands;
  if (op == Op::Fail) return true;
  if (op == Op::Print) return !operands.empty() && term.type == operands[0]->type;
  const ir::OpInfo& info = ir::info(op);
  const bool is_scalar = info.category == ir::Category::Primitive ||
                         info.category == ir::Category::Derived || op == Op::If;
  if (!is_scalar || std::ssize(operands) != info.arity || !operands_agree(op, operands))
    return false;
  if (op == Op::Data) return term.type == types::i32 && operands[0]->type == types::i32;
  if (op != Op::Reinterpret && term.type.is_handle() != operands.back()->type.is_handle() &&
      info.typing == ir::Typing::Given) {
    return false;
  }
  if (op == Op::SaturatingCast && term.type.is_bool()) return false;

  std::vector<ir::Expr> samples;
  for (const TermPtr& operand : operands) samples.push_back(scratch.literal(operand->type, 0));
  if (info.typing != ir::Typing::Given && term.type != ir::result_type(op, samples)) return false;
  return !ir::misapplication(scratch.intern(op, term.type, samples));
}

} // namespace

void validate_term(const Term& term, ir::Arena& scratch) {
  const std::vector<TermPtr>& operands = term.operands;
  const auto is_leaf = [&](ir::Type type) { return operands.empty() && term.type == type; };
  const auto is_call = [&](size_t dimensions, ir::Type type) {
    return operands.size() == dimensions && all_have_type(operands, types::i32) &&
           term.type == type;
  };
  const auto is_like_first = [&] { return !operands.empty() && term.type == operands[0]->type; };
  const auto is_scalar = [](const auto& parameter) {
    return parameter->kind == Parameter::Kind::Scalar;
  };

  const ir::Overloaded is_valid{
      [&](const Term::Operation& node) { return is_well_typed(term, node.op, scratch); },
      [&](const Term::Literal& node) { return is_leaf(node.value.type); },
      [&](const Term::String&) { return is_leaf(types::handle); },
      [&](const Term::Variable&) { return is_leaf(types::i32); },
      [&](const Term::ReductionVariable& node) {
        return is_leaf(types::i32) && node.dimension >= 0;
      },
      [&](const Term::ParameterValue& node) {
        return is_leaf(is_scalar(node.parameter) ? node.parameter->type : types::handle);
      },
      [&](const Term::BufferField& node) {
        return is_leaf(types::i32) && is_index(node.dimension, node.buffer->dimensions.size());
      },
      [&](const Term::ImageCall& node) {
        return !is_scalar(node.buffer) && node.buffer->kind != Parameter::Kind::Output &&
               is_call(node.buffer->dimensions.size(), node.buffer->type);
      },
      [&](const Term::FuncCall& node) {
        const Function& callee = *node.function;
        return is_index(node.component, callee.types.size()) &&
               is_call(callee.args.size(), callee.types[node.component]);
      },
      [&](const Term::ExternCall& node) { return !node.name.empty() && !is_random(term); },
      [&](const Term::StrictFloat&) { return is_like_first() && operands.size() == 1; },
      [&](const Term::MemoizeTag&) { return is_like_first(); },
      [&](const Term::Undefined&) { return operands.empty(); },
      [&](const Term::UserContext&) { return is_leaf(types::handle); },
      [&](const Term::Scatter&) { return is_like_first() && all_have_type(operands, term.type); },
      [&](const Term::TargetQuery& node) {
        using enum Term::TargetQuery::Kind;
        return is_leaf(node.kind == Bits || node.kind == VectorSize ? types::i32 : types::boolean);
      },
  };
  expect(std::visit(is_valid, term.node), "an expression's type and operands fit its operator");
}

} // namespace sylvite::frontend::serialization
