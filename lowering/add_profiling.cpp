#include "lowering/passes.h"
#include "lowering/stages/stage_graph.h"
#include "lowering/statements.h"

#include <sylvite/abi.h>

#include <algorithm>
#include <map>

namespace sylvite::lowering {
namespace {

bool produces(const Block& block) {
  bool found = false;
  ir::for_each_stmt(block, [&](const Stmt& stmt) { found = found || stmt.as<ir::Produce>(); });
  return found;
}

/// The block that holds all the work, inside the tests for a bounds query and for empty outputs.
Block& working_part(Block& block) {
  std::vector<Block*> parts;
  for (Stmt& stmt : block) {
    if (stmt.as<ir::Produce>()) return block;
    const size_t earlier = parts.size();
    ir::for_each_block(stmt, [&](Block& inner) {
      if (produces(inner)) parts.push_back(&inner);
    });
    if (parts.size() > earlier && !stmt.as<ir::If>()) return block;
  }
  return parts.size() == 1 ? working_part(*parts.front()) : block;
}

bool is_wait(const Stmt& stmt) {
  bool found = false;
  ir::for_each_expr(stmt, [&](Expr e) {
    found = found || (e.is(Op::Call) && e.callee().name == "sylvite_semaphore_acquire");
  });
  return found;
}

/// Writes the calls that runtime/calls.h describes.
class Profiler {
public:
  explicit Profiler(Context& context) : context_(context), builder_(context.builder) {
    for (const Func& func : context.graph->funcs) {
      if (func.schedule().no_profiling) continue;
      const auto [entry, is_new] = row_of_func_.try_emplace(func.name, rows_.size());
      if (is_new) rows_.push_back({func.name});
      for (const Symbol* buffer : func.buffers) row_of_buffer_[buffer->name] = entry->second;
    }
  }

  Block measured(Block body) {
    Block block;
    run_ = bind(block, "begin",
                {builder_.variable(context_.module.context), text(context_.module.name),
                 number(rows_.size())});
    check(builder_, block, builder_.make(Op::Ne, {run_, null_handle(builder_)}),
          halide_error_code_cannot_profile_pipeline, {}, {"out of memory for the profile"});
    body = task(std::move(body), overhead);
    for (int i = 0; const Row& row : rows_) {
      const Expr stack_bytes = builder_.literal(types::i64, row.stack_bytes);
      tell(block, "describe", {run_, number(i++), text(row.name), stack_bytes});
    }
    append(block, std::move(body));
    tell(block, "end", {run_, number(1)});
    return block;
  }

private:
  static constexpr int waiting = -1;
  static constexpr int overhead = 0;

  struct Row {
    std::string name;
    int64_t stack_bytes = 0;
  };

  /// What a thread is doing, and where it says so.
  struct Activity {
    Expr cell;
    int row;
  };

  /// An allocation on the heap.
  struct Held {
    const Symbol* buffer;
    int row;
    Expr bytes;
  };

  Expr number(int64_t value) { return builder_.literal(types::i32, value); }
  Expr text(const std::string& value) { return builder_.arena().string(value); }

  void tell(Block& block, const std::string& what, const std::vector<Expr>& operands) {
    block.emplace_back(ir::Evaluate{call(builder_, "sylvite_profile_" + what, operands)});
  }

  Expr bind(Block& block, const std::string& what, const std::vector<Expr>& operands) {
    const ir::Callee* const callee = builder_.arena().declare(
        ir::Callee{"sylvite_profile_" + what, ir::Callee::Linkage::Function});
    const Expr address = builder_.build(Op::Call, types::handle, operands, ir::payload_of(callee));
    return add_let(builder_, block, "profile." + what, address);
  }

  void mark(Block& block, Expr cell, int row) { tell(block, "mark", {cell, number(row)}); }

  /// Statements that a thread runs from their start to their end.
  Block task(Block body, int row) {
    Block block;
    const Expr cell = bind(block, "enter", {run_});
    mark(block, cell, row);
    append(block, instrument(std::move(body), {cell, row}));
    tell(block, "leave", {cell});
    return block;
  }

  Block instrument(Block body, Activity now) {
    Block block;
    std::vector<Held> held;
    for (Stmt& stmt : body) {
      const int row = instrument_inside(stmt, now);
      if (row != now.row) mark(block, now.cell, row);
      block.push_back(std::move(stmt));
      if (const auto* allocation = block.back().as<ir::Allocate>()) {
        count(block, ir::Allocate(*allocation), held);
      } else if (const auto* free = block.back().as<ir::Free>()) {
        const auto found = std::ranges::find(held, free->buffer, &Held::buffer);
        if (found == held.end()) continue;
        release(block, *found);
        held.erase(found);
      }
      if (row != now.row) mark(block, now.cell, now.row);
    }
    for (const Held& allocation : held) release(block, allocation);
    return block;
  }

  /// Returns the row that this thread's time in the statement belongs to.
  int instrument_inside(Stmt& stmt, Activity now) {
    const auto* loop = stmt.as<ir::For>();
    if (stmt.as<ir::Fork>() || (loop && loop->kind == ir::LoopKind::Parallel)) {
      ir::for_each_block(stmt, [&](Block& inner) { inner = task(std::move(inner), now.row); });
      return waiting;
    }
    if (const auto* produce = stmt.as<ir::Produce>();
        produce && row_of_func_.contains(produce->func)) {
      now.row = row_of_func_.at(produce->func);
    }
    ir::for_each_block(stmt, [&](Block& inner) { inner = instrument(std::move(inner), now); });
    return is_wait(stmt) ? waiting : now.row;
  }

  void count(Block& block, const ir::Allocate& allocation, std::vector<Held>& held) {
    const auto owner = row_of_buffer_.find(allocation.buffer->name);
    if (owner == row_of_buffer_.end()) return;
    const int row = owner->second;
    Expr bytes = builder_.literal(types::i64, allocation.buffer->type.bytes());
    for (const Expr extent : allocation.extents) {
      bytes = builder_.mul(bytes, builder_.cast(types::i64, extent));
    }
    if (allocation.memory == ir::Memory::Stack && bytes.is(Op::Literal)) {
      int64_t& largest = stack_bytes_[owner->first];
      const int64_t growth = std::max<int64_t>(bytes.integer() - largest, 0);
      largest += growth;
      rows_[row].stack_bytes += growth;
      return;
    }
    held.push_back({allocation.buffer, row, add_let(builder_, block, "profile.bytes", bytes)});
    tell(block, "memory", {run_, number(row), held.back().bytes});
  }

  void release(Block& block, const Held& allocation) {
    const Expr change = builder_.sub(builder_.literal(types::i64, 0), allocation.bytes);
    tell(block, "memory", {run_, number(allocation.row), change});
  }

  Context& context_;
  Builder& builder_;
  Expr run_;
  std::vector<Row> rows_{{"overhead"}};
  // These go by name, since passes that copy a loop give its buffers new symbols.
  std::map<std::string, int> row_of_func_;
  std::map<std::string, int> row_of_buffer_;
  std::map<std::string, int64_t> stack_bytes_;
};

} // namespace

void add_profiling(Context& context) {
  if (!context.options.profile) return;
  Block& work = working_part(context.module.body);
  work = Profiler(context).measured(std::move(work));
}

} // namespace sylvite::lowering
