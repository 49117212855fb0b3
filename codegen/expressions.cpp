// Emits each node once in each scope that needs it, and outside the loops that it does not vary in.
#include "codegen/explain/line_table.h"
#include "codegen/function_writer.h"
#include "codegen/operators.h"
#include "codegen/selection.h"

#include <algorithm>

namespace sylvite::codegen {

using ir::Expr;
using ir::Op;

namespace {

/// Whether it adds what a selected instruction gives, such as a dot product, to stored integers.
bool is_accumulation(Expr e) {
  const auto is_term = [&](int i) {
    return is_instruction(e[i]) && e[1 - i].is(Op::Load) && e[1 - i].has(ir::ReadsMutableMemory);
  };
  return e.is(Op::Add) && e.type().is_wrapping() && (is_term(0) || is_term(1));
}

/// Whether it takes four adjacent bytes of memory as a word.
bool is_loaded_word(Expr e) {
  return e.type() == ir::types::u32 && e[0].is(Op::Load) && e[0].type().lanes == 4 &&
         e[0][0].is(Op::Ramp) && e[0][0][1].is_integer(1);
}

/// ARM has no vector of four bytes, and LLVM would widen each byte and narrow it again.
Value load_word(const Access& bytes) {
  Unit& unit = bytes.unit;
  return unit.tag(unit.load(unit.memory_type(ir::types::u32), bytes.base, 1), bytes.buffer);
}

/// LLVM turns a chain of sums into a tree, which gains nothing for integers, and doubles the
/// registers that a tile of them needs. It stops at a fence, but has those only for floats.
Value fenced(const Unit& unit, Value sum) {
  using ir::types::f32;
  LLVMTypeRef floats = unit.memory_type(f32.with_lanes(sum.lanes() * sum.bits() / f32.bits));
  return sum.bitcast(floats).intrinsic("llvm.arithmetic.fence").bitcast(sum.type());
}

} // namespace

Placed FunctionWriter::place(Expr e) {
  if (const std::optional<Placed> known = scopes_.find(e)) return *known;
  // What reads memory or has an effect stays where it is, under the conditions that guard it.
  const auto here = [&](Value value) { return Placed{value, scopes_.depth()}; };
  Placed placed;
  switch (e.op()) {
  case Op::Literal: placed = {unit_.literal(e)}; break;
  case Op::String: placed = {unit_.string(e.string())}; break;
  case Op::Variable: placed = capture(e.symbol()); break;
  case Op::Load:
  case Op::MaskedLoad: placed = here(load(e)); break;
  case Op::Reinterpret:
    placed = is_loaded_word(e) ? here(load_word(access(e[0].symbol(), e[0][0], e[0].type())))
                               : place_pure(e);
    break;
  case Op::If: placed = here(lazy_select(e)); break;
  case Op::Print: placed = here(print(e)); break;
  case Op::Fail: placed = here(fail(e)); break;
  case Op::Call: placed = is_instruction(e) ? place_pure(e) : here(call(e)); break;
  default: placed = place_pure(e);
  }
  if (is_accumulation(e)) placed = here(fenced(unit_, placed.value));
  scopes_.remember(e, placed);
  return placed;
}

Placed FunctionWriter::place_pure(Expr e) {
  if (const Expr expansion = expansion_of(unit_.arena(), e)) {
    if (unit_.lines()) unit_.lines()->trail().expand(e, expansion);
    return place(expansion);
  }

  std::vector<Value> operands;
  uint32_t depth = 0;
  const auto use = [&](Expr operand) {
    const Placed placed = place(operand);
    operands.push_back(placed.value);
    depth = std::max(depth, placed.depth);
  };
  if (e.is(Op::Address)) use(unit_.arena().variable(e.symbol()));
  std::ranges::for_each(e.operands(), use);

  const auto emit = [&] {
    const LineTable::Mark mark(unit_.lines(), e);
    if (e.is(Op::Address))
      return operands[0].advance(unit_.memory_type(ir::types::u8), operands[1]);
    return e.is(Op::Call) ? unit_.call(e.callee().name, unit_.register_type(e.type()), operands)
                          : emit_operator(unit_, e, operands);
  };
  const auto preheader = scopes_.hoisting_place(depth);
  if (!preheader) return {emit(), scopes_.depth()};
  return {append_to(preheader->block, emit), preheader->depth};
}

Value FunctionWriter::lazy_select(Expr e) {
  struct Arm {
    Value value;
    BasicBlock end = nullptr;
  };
  Arm if_true;
  Arm if_false;
  if_else(
      value(e[0]), [&] { if_true = {value(e[1]), current_block()}; },
      [&] { if_false = {value(e[2]), current_block()}; });
  const Value result = phi(if_true.value, if_true.end);
  add_incoming(result, if_false.value, if_false.end);
  return result;
}

} // namespace sylvite::codegen
