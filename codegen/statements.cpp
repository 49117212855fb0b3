// Blocks, loops, branches, assertions and allocations.
#include "codegen/explain/line_table.h"
#include "codegen/function_writer.h"
#include "lowering/stack_reserve.h"

#include <algorithm>

namespace sylvite::codegen {
namespace {

using namespace ir::types;
using ir::Expr;

/// The size of an allocation that belongs on the stack, if that is a constant.
std::optional<uint64_t> stack_bytes(const ir::Allocate& allocation) {
  if (allocation.memory != ir::Memory::Stack) return std::nullopt;
  ir::Integer bytes = allocation.buffer->type.bytes();
  for (Expr extent : allocation.extents) {
    if (!extent.is(ir::Op::Literal) || !i32.can_store(bytes *= extent.integer()))
      return std::nullopt;
  }
  return bytes;
}

} // namespace

void FunctionWriter::write(const ir::Block& block) {
  const size_t outer_allocations = allocations_.size();
  for (const ir::Stmt& stmt : block) {
    const LineTable::Mark mark(unit_.lines());
    scopes_.start_statement();
    std::visit([&](const auto& alternative) { write(alternative); }, stmt);
  }
  while (allocations_.size() > outer_allocations) write(ir::Free{allocations_.back()});
}

void FunctionWriter::write(const ir::Let& let) {
  bind(let.symbol, value(let.value));
}

void FunctionWriter::write(const ir::For& statement) {
  if (statement.kind == ir::LoopKind::Parallel) return write_parallel(statement);
  ir::ensure(statement.kind == ir::LoopKind::Serial, "a lowered loop is serial or parallel");
  const Value min = value(statement.min);
  loop(min, value(statement.max), [&](Value index) {
    bind(statement.variable, index);
    write(statement.body);
  });
}

void FunctionWriter::write(const ir::If& statement) {
  const Action write_else = [&] { write(statement.else_body); };
  if_else(
      value(statement.condition), [&] { write(statement.then_body); },
      statement.else_body.empty() ? Action{} : write_else);
}

void FunctionWriter::write(const ir::Assert& assertion) {
  require(value(assertion.condition), [&] {
    if (!assertion.message.empty()) send_message("report", assertion.message);
    return value(assertion.code).resize(32, true);
  });
}

Value FunctionWriter::heap_slot(size_t index) {
  return grow_words(heap_slots_, index + 1)
      .advance(unit_.memory_type(handle), unit_.integer(i64, index));
}

void FunctionWriter::write(const ir::Allocate& allocation) {
  const ir::Symbol* buffer = allocation.buffer;
  allocations_.push_back(buffer);
  const auto alignment =
      static_cast<int>(std::max<int64_t>(unit_.machine().vector_bytes(), buffer->facts.modulus));
  if (const std::optional<uint64_t> bytes = stack_bytes(allocation)) {
    const Value memory = stack_memory(*bytes, alignment);
    memory.intrinsic("llvm.lifetime.start");
    bind(buffer, memory);
    return;
  }

  Value bytes = unit_.integer(u64, buffer->type.bytes());
  for (Expr extent : allocation.extents) {
    // Saturating, so that a size too large to count is still too large to allocate.
    bytes = bytes.intrinsic("llvm.umul.fix.sat", {value(extent).resize(64, true), unit_.zero(i32)});
  }
  auto owner = std::ranges::find(slot_owners_, nullptr);
  if (owner == slot_owners_.end()) owner = slot_owners_.insert(owner, nullptr);
  *owner = buffer;
  const Value slot = heap_slot(owner - slot_owners_.begin());
  const Value limit = unit_.integer(u64, unit_.machine().target().maximum_buffer_size());
  const auto allocate = [&] {
    const Value subject =
        unit_.string(ir::to_string(ir::Diagnostic{allocation.location, "`" + buffer->name + "`"}));
    require_success(unit_.call_runtime("allocate", {context_, subject, bytes, limit, slot},
                                       unit_.memory_type(i32)));
  };
  if (allocation.memory != ir::Memory::Stack) {
    allocate();
    return bind(buffer, unit_.load(slot.type(), slot, handle.bytes()));
  }
  const Value is_large = bytes.is(LLVMIntUGT, lowering::stack_reserve);
  if_else(is_large, allocate);
  bind(buffer, is_large.select(unit_.load(slot.type(), slot, handle.bytes()),
                               stack_memory(lowering::stack_reserve, alignment)));
}

void FunctionWriter::write(const ir::Free& free) {
  ir::ensure(std::erase(allocations_, free.buffer) == 1, "a Free ends an allocation that is live");
  const auto owner = std::ranges::find(slot_owners_, free.buffer);
  if (owner != slot_owners_.end()) {
    *owner = nullptr;
    const Value slot = heap_slot(owner - slot_owners_.begin());
    unit_.call_runtime("release", {context_, slot, unit_.integer(i32, 1)});
  } else {
    value(unit_.arena().variable(free.buffer)).intrinsic("llvm.lifetime.end");
  }
}

} // namespace sylvite::codegen
