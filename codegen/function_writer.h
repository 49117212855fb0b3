// Writes statements and their expressions into one LLVM function.
#pragma once

#include "codegen/access.h"
#include "codegen/scopes.h"
#include "codegen/unit.h"
#include "ir/core/stmt.h"

#include <functional>

namespace sylvite::codegen {

/// The members are defined by topic, in the files that the comments below name.
class FunctionWriter {
public:
  /// The function returns an error code. A task has the `parent` that starts it, from which it
  /// captures the symbols that it does not bind.
  FunctionWriter(Unit& unit, LLVMValueRef function, FunctionWriter* parent = nullptr);

  Value parameter(int index) const { return unit_.value(LLVMGetParam(function_, index)); }
  void bind(const ir::Symbol* symbol, Value value);

  /// Writes the whole of a pipeline's function, once its arguments are bound.
  void write_pipeline(const ir::Block& body, const ir::Symbol* context, Value context_value);

private:
  using BasicBlock = LLVMBasicBlockRef;
  using Action = std::function<void()>;

  // function_writer.cpp: blocks, branches and errors.
  BasicBlock new_block(const char* name) const;
  BasicBlock current_block() const { return LLVMGetInsertBlock(unit_.builder()); }
  void move_to(BasicBlock block) const { LLVMPositionBuilderAtEnd(unit_.builder(), block); }
  void jump(BasicBlock target) const { LLVMBuildBr(unit_.builder(), target); }
  void branch(Value condition, BasicBlock if_true, BasicBlock if_false) const;
  Value phi(Value first, BasicBlock from) const;
  static void add_incoming(Value phi, Value value, BasicBlock from);
  /// Appends to a block that already has its terminator, and comes back.
  Value append_to(BasicBlock block, const std::function<Value()>& emit) const;
  void if_else(Value condition, const Action& then_part, const Action& else_part = {});
  void hide_induction(Value index) const;
  void loop(Value min, Value max, const std::function<void(Value)>& body);
  /// Unless the condition holds, ends the function with the code that `failure` emits.
  void require(Value condition, const std::function<Value()>& failure);
  void require_success(Value code);
  /// Memory that lasts as long as the function.
  Value stack_memory(uint64_t bytes, int alignment) const;
  /// Stack memory for at least this many words, all of the function's uses of which share `array`.
  Value grow_words(Value& array, size_t count) const;
  void end_profile_on_failure(Value run);
  void finish();

  // expressions.cpp
  Value value(ir::Expr e) { return place(e).value; }
  Placed place(ir::Expr e);
  Placed place_pure(ir::Expr e);
  Value lazy_select(ir::Expr e);

  // calls.cpp
  Value call(ir::Expr e);
  Value call_once(ir::Expr e, std::span<const Value> operands, int lane);
  /// Gives a runtime function the text of these parts: of one lane, or of all if it is negative.
  void send_message(const std::string& function, std::span<const ir::Expr> parts, int lane = -1);
  Value print(ir::Expr e);
  Value fail(ir::Expr e);

  // memory.cpp
  Value advance(Value pointer, LLVMTypeRef element, ir::Expr count);
  Access access(const ir::Symbol* buffer, ir::Expr index, ir::Type type);
  Value load(ir::Expr e);
  void write(const ir::Store& store);
  void write_atomic(const ir::Store& store);
  void compare_and_swap(const ir::Store& store, Value address, Value lane);

  // statements.cpp
  void write(const ir::Block& block);
  void write(const ir::Let& let);
  void write(const ir::For& loop);
  void write(const ir::If& branch);
  void write(const ir::Assert& assertion);
  void write(const ir::Allocate& allocation);
  void write(const ir::Free& free);
  void write(const ir::Evaluate& evaluation) { value(evaluation.value); }
  void write(const ir::Produce& production) { write(production.body); }
  Value heap_slot(size_t index);

  // tasks.cpp
  /// A function for the runtime to call, and the closure that holds what it captures.
  struct Task {
    Value function;
    Value closure;
  };
  Task write_task(const std::string& name, const std::function<void(FunctionWriter&, Value)>& body);
  Placed capture(const ir::Symbol* symbol);
  void write_parallel(const ir::For& loop);
  void write(const ir::Fork& fork);

  struct Capture {
    Value value; ///< In the parent.
    uint64_t offset;
  };

  Unit& unit_;
  LLVMValueRef function_;
  FunctionWriter* parent_;
  Scopes scopes_;
  BasicBlock entry_; ///< Holds the stack memory and the captured values.
  BasicBlock failed_ = nullptr;
  Value error_code_; ///< The phi of `failed_`.

  /// How many computed addresses have been written. A whole loop counts as many.
  int addresses_ = 0;

  Value context_;
  const ir::Symbol* context_symbol_ = nullptr;
  /// If the pipeline has a Fork, the address of its first error code.
  const ir::Symbol* failure_symbol_ = nullptr;

  std::vector<const ir::Symbol*> allocations_; ///< Those that are live, the oldest first.
  /// The buffer whose address each of `heap_slots_` holds, or null. An error frees them all.
  std::vector<const ir::Symbol*> slot_owners_;
  Value heap_slots_;
  Value profile_slot_; ///< Holds the run that is being profiled, or null until it begins.
  Value message_values_;
  Value closure_; ///< Of whichever task this function is waiting for.
  std::vector<Capture> captures_;
  uint64_t closure_bytes_ = 0;
};

} // namespace sylvite::codegen
