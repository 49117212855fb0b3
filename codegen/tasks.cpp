// Parallel loops and forks. Their bodies become functions, which the runtime calls with a closure.
#include "codegen/function_writer.h"

#include <llvm-c/Target.h>

#include <algorithm>
#include <cctype>

namespace sylvite::codegen {
namespace {

using namespace ir::types;

constexpr int closure_alignment = 8;

Value field(const Unit& unit, Value closure, uint64_t offset) {
  return closure.advance(unit.memory_type(u8), unit.integer(u64, offset));
}

} // namespace

/// A task loads a symbol from its closure when it first needs it, so no pass looks for free names.
Placed FunctionWriter::capture(const ir::Symbol* symbol) {
  if (parent_ == nullptr)
    ir::internal_error("`" + symbol->name + "` is used where it is not bound");
  const Value outer = parent_->value(unit_.arena().variable(symbol));
  if (LLVMIsConstant(outer.ref()) != 0) return {outer};

  const uint64_t offset = closure_bytes_;
  const uint64_t bytes = LLVMABISizeOfType(LLVMGetModuleDataLayout(unit_.module()), outer.type());
  closure_bytes_ += (bytes + closure_alignment - 1) / closure_alignment * closure_alignment;
  captures_.push_back({outer, offset});
  return {append_to(entry_, [&] {
    return unit_.load(outer.type(), field(unit_, parameter(2), offset), closure_alignment);
  })};
}

FunctionWriter::Task
FunctionWriter::write_task(const std::string& name,
                           const std::function<void(FunctionWriter&, Value)>& body) {
  BasicBlock here = current_block();
  LLVMTypeRef pointer = unit_.memory_type(handle);
  // The dot keeps the name apart from those of C functions. Not every assembler can quote a symbol.
  std::string symbol = "task." + name;
  std::ranges::replace_if(symbol, [](unsigned char c) { return std::isalnum(c) == 0; }, '.');
  LLVMValueRef function = unit_.define(symbol, {pointer, unit_.memory_type(i32), pointer});
  LLVMSetLinkage(function, LLVMInternalLinkage);

  FunctionWriter task(unit_, function, this);
  task.context_ = task.parameter(0);
  task.context_symbol_ = context_symbol_;
  task.failure_symbol_ = failure_symbol_;
  task.bind(context_symbol_, task.context_);
  body(task, unit_.from_memory(task.parameter(1), exact));
  task.finish();

  move_to(here);
  const Value closure = grow_words(closure_, task.closure_bytes_ / closure_alignment);
  for (const auto& [value, offset] : task.captures_) {
    unit_.store(value, field(unit_, closure, offset), closure_alignment);
  }
  return {unit_.value(function), closure};
}

void FunctionWriter::write_parallel(const ir::For& loop) {
  const Value min = value(loop.min);
  const Value extent = value(loop.max) - min + 1;
  const auto [function, closure] =
      write_task(loop.variable->name, [&](FunctionWriter& task, Value index) {
        // The runtime counts in 32 bits, and a Func that is read at an offset may lie beyond them.
        if (!loop.min.is(ir::Op::Literal) && !loop.min.has(ir::ReadsMemory)) {
          const Value first = task.value(loop.min);
          index = first + (index - first).resize(32, false).resize(64, false);
        }
        task.bind(loop.variable, index);
        task.write(loop.body);
      });
  require_success(unit_.call_runtime(
      "parallel_for", {context_, function, min.resize(32, true), extent.resize(32, true), closure},
      unit_.memory_type(i32)));
}

void FunctionWriter::write(const ir::Fork& fork) {
  const auto [function, closure] = write_task("fork", [&](FunctionWriter& task, Value index) {
    for (int number = 0; const ir::Block& block : fork.tasks) {
      task.if_else(index.is(LLVMIntEQ, number++), [&] { task.write(block); });
    }
  });
  const Value count = unit_.integer(i32, fork.tasks.size());
  const Value failure = value(unit_.arena().variable(failure_symbol_));
  require_success(unit_.call_runtime("fork", {context_, function, count, closure, failure},
                                     unit_.memory_type(i32)));
}

} // namespace sylvite::codegen
