// The skeleton of a function: its blocks, its branches and its way out on an error.
#include "codegen/function_writer.h"

namespace sylvite::codegen {
namespace {

using namespace ir::types;

/// LLVM's strength reduction saves a few instructions an iteration, and only in innermost loops.
/// Its time grows steeply with their count of addresses, so larger and outer loops go without it.
constexpr int most_reduced_addresses = 40;

/// Whether tasks may wait for each other, and so must learn when one of them fails.
bool has_waits(const ir::Block& block) {
  bool found = false;
  ir::for_each_stmt(block, [&](const ir::Stmt& stmt) {
    found = found || stmt.as<ir::Fork>() != nullptr;
    ir::for_each_expr(stmt, [&](ir::Expr e) {
      found = found || (e.is(ir::Op::Call) && e.callee().name == "sylvite_semaphore_acquire");
    });
  });
  return found;
}

} // namespace

FunctionWriter::FunctionWriter(Unit& unit, LLVMValueRef function, FunctionWriter* parent)
    : unit_(unit), function_(function), parent_(parent), entry_(new_block("entry")) {
  BasicBlock body = new_block("body");
  move_to(entry_);
  jump(body);
  move_to(body);
}

void FunctionWriter::bind(const ir::Symbol* symbol, Value value) {
  if (symbol == nullptr) return;
  const ir::Expr variable = unit_.arena().variable(symbol);
  if (scopes_.find(variable)) ir::internal_error("`" + symbol->name + "` is bound twice");
  scopes_.remember(variable, {value, scopes_.depth()});
}

void FunctionWriter::write_pipeline(const ir::Block& body, const ir::Symbol* context,
                                    Value context_value) {
  context_ = context_value;
  context_symbol_ = context;
  bind(context, context_value);
  if (has_waits(body)) {
    failure_symbol_ = unit_.arena().declare(ir::Symbol{.name = "failure", .type = handle});
    const Value failure = stack_memory(i32.bytes(), i32.bytes());
    unit_.store(unit_.zero(i32), failure, i32.bytes());
    bind(failure_symbol_, failure);
  }
  write(body);
  finish();
}

FunctionWriter::BasicBlock FunctionWriter::new_block(const char* name) const {
  return LLVMAppendBasicBlockInContext(unit_.context(), function_, name);
}

void FunctionWriter::branch(Value condition, BasicBlock if_true, BasicBlock if_false) const {
  LLVMBuildCondBr(unit_.builder(), condition.ref(), if_true, if_false);
}

Value FunctionWriter::phi(Value first, BasicBlock from) const {
  const Value phi = unit_.value(LLVMBuildPhi(unit_.builder(), first.type(), ""));
  add_incoming(phi, first, from);
  return phi;
}

void FunctionWriter::add_incoming(Value phi, Value value, BasicBlock from) {
  LLVMValueRef incoming = value.ref();
  LLVMAddIncoming(phi.ref(), &incoming, &from, 1);
}

Value FunctionWriter::append_to(BasicBlock block, const std::function<Value()>& emit) const {
  BasicBlock here = current_block();
  // Moving before an instruction takes its location.
  LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(unit_.builder());
  LLVMPositionBuilderBefore(unit_.builder(), LLVMGetBasicBlockTerminator(block));
  LLVMSetCurrentDebugLocation2(unit_.builder(), location);
  const Value result = emit();
  move_to(here);
  return result;
}

void FunctionWriter::if_else(Value condition, const Action& then_part, const Action& else_part) {
  BasicBlock then_block = new_block("then");
  BasicBlock else_block = else_part ? new_block("else") : nullptr;
  BasicBlock after = new_block("after");
  branch(condition, then_block, else_part ? else_block : after);
  const auto write_arm = [&](BasicBlock block, const Action& part) {
    LLVMMoveBasicBlockAfter(block, current_block());
    move_to(block);
    scopes_.open();
    part();
    scopes_.close();
    jump(after);
  };
  write_arm(then_block, then_part);
  if (else_part) write_arm(else_block, else_part);
  LLVMMoveBasicBlockAfter(after, current_block());
  move_to(after);
}

/// Passes the index through an intrinsic that costs nothing, and that analyses do not see through.
void FunctionWriter::hide_induction(Value index) const {
  BasicBlock here = current_block();
  LLVMPositionBuilder(unit_.builder(), LLVMGetInstructionParent(index.ref()),
                      LLVMGetNextInstruction(index.ref()));
  const Value hidden = index.poison().intrinsic("llvm.expect", {index.constant(0)});
  LLVMReplaceAllUsesWith(index.ref(), hidden.ref());
  LLVMSetOperand(hidden.ref(), 0, index.ref());
  move_to(here);
}

/// The test is at the bottom, under a guard, which is the form that LLVM hoists loads from.
void FunctionWriter::loop(Value min, Value max, const std::function<void(Value)>& body) {
  if_else(min.is(LLVMIntSLE, max), [&] {
    const Value end = (max + 1).without_signed_wrap();
    BasicBlock preheader = current_block();
    BasicBlock header = new_block("loop");
    jump(header);
    move_to(header);
    const Value index = phi(min, preheader);
    scopes_.open_loop(preheader);
    const int earlier_addresses = addresses_;
    body(index);
    if (addresses_ - earlier_addresses > most_reduced_addresses) hide_induction(index);
    addresses_ += most_reduced_addresses + 1;
    scopes_.close();
    const Value next = (index + 1).without_signed_wrap();
    add_incoming(index, next, current_block());
    BasicBlock done = new_block("done");
    branch(next.is(LLVMIntNE, end), header, done);
    move_to(done);
  });
}

void FunctionWriter::require(Value condition, const std::function<Value()>& failure) {
  BasicBlock bad = new_block("error");
  BasicBlock good = new_block("checked");
  branch(condition, good, bad);
  unit_.expect_taken(LLVMGetBasicBlockTerminator(current_block()));

  move_to(bad);
  scopes_.open_cold();
  const Value code = failure();
  scopes_.close();
  BasicBlock from = current_block();
  if (failed_ == nullptr) {
    failed_ = new_block("failed");
    move_to(failed_);
    error_code_ = phi(code, from);
    move_to(from);
  } else {
    add_incoming(error_code_, code, from);
  }
  jump(failed_);
  move_to(good);
}

void FunctionWriter::require_success(Value code) {
  require(code.is(LLVMIntEQ, 0), [&] { return code; });
}

Value FunctionWriter::stack_memory(uint64_t bytes, int alignment) const {
  return append_to(entry_, [&] {
    LLVMValueRef memory =
        LLVMBuildAlloca(unit_.builder(), LLVMArrayType2(unit_.memory_type(u8), bytes), "");
    LLVMSetAlignment(memory, alignment);
    return unit_.value(memory);
  });
}

Value FunctionWriter::grow_words(Value& array, size_t count) const {
  if (!array) array = stack_memory(u64.bytes(), u64.bytes());
  if (LLVMConstIntGetZExtValue(LLVMGetOperand(array.ref(), 0)) < count) {
    LLVMSetOperand(array.ref(), 0, unit_.integer(u32, count).ref());
  }
  return array;
}

void FunctionWriter::end_profile_on_failure(Value run) {
  profile_slot_ = stack_memory(handle.bytes(), handle.bytes());
  append_to(entry_, [&] { return unit_.store(unit_.zero(handle), profile_slot_, handle.bytes()); });
  unit_.store(run, profile_slot_, handle.bytes());
}

void FunctionWriter::finish() {
  LLVMBuildRet(unit_.builder(), unit_.zero(i32).ref());
  if (failed_ == nullptr) return;
  LLVMMoveBasicBlockAfter(failed_, LLVMGetLastBasicBlock(function_));
  move_to(failed_);
  if (parent_ != nullptr && failure_symbol_ != nullptr) {
    unit_.call_runtime("abandon", {value(unit_.arena().variable(failure_symbol_)), error_code_});
  }
  if (heap_slots_) {
    append_to(entry_, [&] {
      const Value bytes = unit_.integer(u64, slot_owners_.size() * handle.bytes());
      return unit_.value(LLVMBuildMemSet(unit_.builder(), heap_slots_.ref(), unit_.zero(u8).ref(),
                                         bytes.ref(), handle.bytes()));
    });
    unit_.call_runtime("release", {context_, heap_slots_, unit_.integer(i32, slot_owners_.size())});
  }
  if (profile_slot_) {
    const Value run = unit_.load(profile_slot_.type(), profile_slot_, handle.bytes());
    unit_.call_runtime("profile_end", {run, unit_.zero(i32)}, unit_.memory_type(i32));
  }
  LLVMBuildRet(unit_.builder(), error_code_.ref());
}

} // namespace sylvite::codegen
