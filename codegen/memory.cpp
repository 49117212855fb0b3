// Loads and stores, plain and atomic.
#include "codegen/function_writer.h"

#include <optional>

namespace sylvite::codegen {
namespace {

using namespace ir::types;
using ir::Expr;
using ir::Op;

/// An index as a sum of scalars, which move the base address, and at most one vector.
struct Terms {
  std::vector<Expr> scalars;
  ir::Integer constant = 0; ///< Added last, so that neighbouring accesses share an address.
  Expr vector;

  void add(Expr e) {
    if (e.is(Op::Literal)) {
      constant += e.integer();
    } else if (e.is(Op::Broadcast)) {
      add(e[0]);
    } else if (e.is(Op::Add) && (is_uniform(e[0], e) || is_uniform(e[1], e))) {
      add(e[0]);
      add(e[1]);
    } else if (e.type().is_vector()) {
      if (e.is(Op::Ramp)) add(e[0]);
      vector = e;
    } else {
      scalars.push_back(e);
    }
  }

  static bool is_uniform(Expr term, Expr sum) {
    return sum.type().is_exact() && (term.is(Op::Literal) || term.is(Op::Broadcast));
  }
};

/// Whether `e` loads the place that the store writes.
bool is_old_value(Expr e, const ir::Store& store) {
  return (e.is(Op::Load) || e.is(Op::MaskedLoad)) && e.symbol() == store.buffer &&
         e[0] == store.indices[0];
}

std::optional<LLVMAtomicRMWBinOp> atomic_operation(Expr e) {
  if (!e.type().is_wrapping()) return std::nullopt;
  const bool is_signed = e.type().is_signed_integer();
  switch (e.op()) {
  case Op::Add: return LLVMAtomicRMWBinOpAdd;
  case Op::Sub: return LLVMAtomicRMWBinOpSub;
  case Op::BitAnd: return LLVMAtomicRMWBinOpAnd;
  case Op::BitOr: return LLVMAtomicRMWBinOpOr;
  case Op::BitXor: return LLVMAtomicRMWBinOpXor;
  case Op::Min: return is_signed ? LLVMAtomicRMWBinOpMin : LLVMAtomicRMWBinOpUMin;
  case Op::Max: return is_signed ? LLVMAtomicRMWBinOpMax : LLVMAtomicRMWBinOpUMax;
  default: return std::nullopt;
  }
}

/// What one instruction can combine with the old value to do the store, or null.
Expr atomic_operand(const ir::Store& store) {
  const Expr e = store.value;
  if (!atomic_operation(e)) return {};
  if (is_old_value(e[0], store) && !uses(e[1], store.buffer)) return e[1];
  if (is_old_value(e[1], store) && !uses(e[0], store.buffer) && info(e.op()).commutative)
    return e[0];
  return {};
}

} // namespace

/// A sum has its outermost terms first. Adding those to the pointer on their own lets that part of
/// the address leave the loop, even if the rest is not linear in the loop's variable.
Value FunctionWriter::advance(Value pointer, LLVMTypeRef element, Expr count) {
  if (count.is(Op::Add) && !scopes_.hoisting_place(place(count[1]).depth)) {
    return advance(pointer, element, count[0]).advance(element, value(count[1]));
  }
  return pointer.advance(element, value(count));
}

Access FunctionWriter::access(const ir::Symbol* buffer, Expr index, ir::Type type) {
  Terms terms;
  terms.add(index);
  LLVMTypeRef element = unit_.memory_type(type.element());
  Value base = value(unit_.arena().variable(buffer));
  for (Expr term : terms.scalars) base = advance(base, element, term);
  if (terms.constant != 0) base = base.advance(element, unit_.integer(i64, terms.constant));

  const bool is_strided =
      terms.vector && terms.vector.is(Op::Ramp) && !terms.vector[1].is_integer(1);
  if (!terms.scalars.empty()) addresses_ += is_strided ? type.lanes : 1;

  if (!terms.vector)
    return {unit_, buffer, type, base, unit_.integer(i64, type.is_vector() ? 0 : 1)};
  if (terms.vector.is(Op::Ramp)) return {unit_, buffer, type, base, value(terms.vector[1])};
  return {unit_, buffer, type, base, {}, value(terms.vector)};
}

Value FunctionWriter::load(Expr e) {
  const Access from = access(e.symbol(), e[0], e.type());
  return unit_.from_memory(from.load(e.is(Op::MaskedLoad) ? value(e[1]) : Value{}), e.type());
}

void FunctionWriter::write(const ir::Store& store) {
  ir::ensure(store.indices.size() == 1, "a store is flattened");
  if (store.atomic) return write_atomic(store);
  const ir::Type type = store.value.type();
  const Value stored = unit_.to_memory(value(store.value), type);
  const Access to = access(store.buffer, store.indices[0], type);
  to.store(stored, store.mask ? value(store.mask) : Value{});
}

/// The lanes go one at a time, since several may have the same place.
void FunctionWriter::write_atomic(const ir::Store& store) {
  const ir::Type type = store.value.type();
  const Access to = access(store.buffer, store.indices[0], type);
  const Value mask = store.mask ? value(store.mask) : unit_.integer(boolean, 1);
  const Expr operand = atomic_operand(store);
  const Value operands = operand ? value(operand) : Value{};
  const auto update = [&](Value lane) {
    if_else(mask.lane(lane), [&] {
      const Value address = to.address_of(lane);
      if (!operand) return compare_and_swap(store, address, lane);
      LLVMBuildAtomicRMW(unit_.builder(), *atomic_operation(store.value), address.ref(),
                         operands.lane(lane).ref(), LLVMAtomicOrderingMonotonic, 0);
    });
  };
  if (!type.is_vector()) return update(unit_.zero(i64));
  loop(unit_.zero(i64), unit_.integer(i64, type.lanes - 1), update);
}

void FunctionWriter::compare_and_swap(const ir::Store& store, Value address, Value lane) {
  const ir::Type type = store.value.type();
  LLVMTypeRef word = unit_.memory_type(u8.with_bits(8 * type.bytes()));
  const Value first_seen = unit_.load(word, address, type.bytes());
  LLVMSetOrdering(first_seen.ref(), LLVMAtomicOrderingMonotonic);
  BasicBlock before = current_block();
  BasicBlock attempt = new_block("attempt");
  jump(attempt);
  move_to(attempt);

  const Value seen = phi(first_seen, before);
  scopes_.start_statement();
  walk(store.value, [&](Expr e) {
    if (is_old_value(e, store)) {
      const Value old = seen.bitcast(unit_.memory_type(e.type().element())).broadcast(type.lanes);
      scopes_.remember(e, {unit_.from_memory(old, e.type()), scopes_.depth()});
    }
    return e.may_use(store.buffer);
  });
  const Value wanted = unit_.to_memory(value(store.value), type).lane(lane).bitcast(word);
  LLVMValueRef outcome =
      LLVMBuildAtomicCmpXchg(unit_.builder(), address.ref(), seen.ref(), wanted.ref(),
                             LLVMAtomicOrderingMonotonic, LLVMAtomicOrderingMonotonic, 0);
  const auto field = [&](unsigned index) {
    return unit_.value(LLVMBuildExtractValue(unit_.builder(), outcome, index, ""));
  };
  add_incoming(seen, field(0), current_block());
  BasicBlock done = new_block("swapped");
  branch(field(1), done, attempt);
  move_to(done);
}

} // namespace sylvite::codegen
