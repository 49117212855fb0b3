#include "ir/core/traverse.h"
#include "lowering/limits.h"
#include "lowering/passes.h"
#include "lowering/plan/plan.h"
#include "lowering/rewrite.h"
#include "lowering/statements.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace sylvite::lowering {
namespace {

using Symbols = std::set<const Symbol*>;

/// Whether a statement, or any inside it, uses one of the symbols.
bool mentions(const Stmt& stmt, const Symbols& symbols) {
  const auto* store = stmt.as<ir::Store>();
  bool found = store && symbols.contains(store->buffer);
  ir::for_each_expr(stmt, [&](Expr root) {
    ir::walk(root, [&](Expr e) {
      found |= e.has_symbol() && symbols.contains(e.symbol());
      return !found;
    });
  });
  ir::for_each_block(stmt, [&](const Block& block) {
    found = found || std::any_of(block.begin(), block.end(),
                                 [&](const Stmt& inner) { return mentions(inner, symbols); });
  });
  return found;
}

/// Moves the production of one `async` Func to a task of its own.
///
/// The producer signals `ready` each time that it has run, and the consumer signals `space` each
/// time that it is done with the result. `space` starts at how far the producer may get ahead.
class Forker {
public:
  Forker(Context& context, const Storage& storage, const Symbols& asynchronous)
      : context_(context), builder_(context.builder), storage_(storage),
        buffers_(storage.buffers.begin(), storage.buffers.end()), asynchronous_(asynchronous) {}

  /// Forks at the block that allocates the storage, so that the producer has a copy of the loops
  /// in between. If it needs what else those loops compute, each production forks by itself.
  void run(Block& block) {
    const auto first = std::find_if(block.begin(), block.end(),
                                    [&](const Stmt& stmt) { return holds_production(stmt); });
    if (first == block.end()) return;
    if (is_production(*first) || storage_.instances.size() > 1) return fork_each_production(block);
    Symbols unavailable;
    std::set_difference(asynchronous_.begin(), asynchronous_.end(), buffers_.begin(),
                        buffers_.end(), std::inserter(unavailable, unavailable.end()));
    Block producer = skeleton({first, block.end()}, unavailable);
    const auto is_stuck = [&](const Stmt& stmt) { return mentions(stmt, unavailable); };
    if (std::any_of(producer.begin(), producer.end(), is_stuck)) return fork_each_production(block);
    fork_at(block, first, std::move(producer));
  }

private:
  void fork_each_production(Block& block) {
    for (size_t i = block.size(); i-- > 0;) {
      if (is_production(block[i])) {
        fork_at(block, block.begin() + static_cast<ptrdiff_t>(i), {block[i]});
      } else {
        ir::for_each_block(block[i], [&](Block& inner) { fork_each_production(inner); });
      }
    }
  }

  /// Runs the producer beside what is left of the block from `first` on.
  void fork_at(Block& block, Block::iterator first, Block producer) {
    Block consumer(std::make_move_iterator(first), std::make_move_iterator(block.end()));
    block.erase(first, block.end());
    const Expr slots = storage_.func.has_ring_buffer() ? storage_.allocated_extents.back() : Expr();
    const std::string& name = storage_.func.name;
    ready_ = add_semaphore(builder_, block, name + ".ready", builder_.coordinate(0));
    space_ = add_semaphore(builder_, block, name + ".space",
                           slots ? slots : builder_.coordinate(storage_.holds_two_windows ? 2 : 1));
    Block frees = take_outer_frees(consumer);
    ir::Fork fork;
    fork.tasks.push_back(
        Copier(builder_, Copier::Symbols::Fresh)(synchronized(std::move(producer), true)));
    fork.tasks.push_back(synchronized(std::move(consumer), false));
    block.emplace_back(std::move(fork));
    append(block, std::move(frees));
  }

  bool is_production(const Stmt& stmt) const {
    const auto* produce = stmt.as<ir::Produce>();
    return produce && produce->func == storage_.func.name && writes(produce->body);
  }

  /// Names may repeat, and so a production is told from a consumer's by what it does itself.
  bool writes(const Block& block) const {
    return std::any_of(block.begin(), block.end(), [&](const Stmt& stmt) {
      if (const auto* store = stmt.as<ir::Store>()) {
        return buffers_.contains(store->buffer) ||
               (storage_.func.is_extern() && mentions(stmt, buffers_));
      }
      bool found = false;
      if (!stmt.as<ir::Produce>())
        ir::for_each_block(stmt, [&](const Block& inner) { found = found || writes(inner); });
      return found;
    });
  }

  bool holds_production(const Stmt& stmt) const {
    bool found = is_production(stmt);
    ir::for_each_block(stmt, [&](const Block& block) {
      found = found || std::any_of(block.begin(), block.end(),
                                   [&](const Stmt& inner) { return holds_production(inner); });
    });
    return found;
  }

  /// The productions with just the loops, branches and coordinates round them. What the statements
  /// that are left out bind or write is added to `unavailable`.
  Block skeleton(std::span<const Stmt> block, Symbols& unavailable) const {
    Block kept;
    for (const Stmt& stmt : block) {
      const auto* let = stmt.as<ir::Let>();
      if (is_production(stmt) ||
          (let && is_about_coordinates(let->value) && !mentions(stmt, unavailable))) {
        kept.push_back(stmt);
      } else if (holds_production(stmt)) {
        Stmt& shell = kept.emplace_back(stmt);
        ir::for_each_block(shell, [&](Block& inner) { inner = skeleton(inner, unavailable); });
      } else {
        ir::for_each_stmt(Block{stmt}, [&](const Stmt& dropped) {
          if (const auto* binding = dropped.as<ir::Let>()) unavailable.insert(binding->symbol);
          if (const auto* allocation = dropped.as<ir::Allocate>())
            unavailable.insert(allocation->buffer);
          const auto* store = dropped.as<ir::Store>();
          if (!store) return;
          unavailable.insert(store->buffer);
          // An extern stage writes through the address that is stored in a descriptor.
          if (store->value.is(Op::Address) && !buffers_.contains(store->value.symbol())) {
            unavailable.insert(store->value.symbol());
          }
        });
      }
    }
    return kept;
  }

  /// A Free belongs to the block of its Allocate, so those of earlier allocations follow the fork.
  static Block take_outer_frees(Block& block) {
    Symbols allocated;
    Block frees;
    std::erase_if(block, [&](const Stmt& stmt) {
      if (const auto* allocation = stmt.as<ir::Allocate>()) allocated.insert(allocation->buffer);
      const auto* release = stmt.as<ir::Free>();
      if (!release || allocated.contains(release->buffer)) return false;
      frees.push_back(stmt);
      return true;
    });
    return frees;
  }

  Block synchronized(Block task, bool is_producer) {
    Block block;
    if (storage_.func.has_ring_buffer()) {
      turns_ = allocate_scratch(builder_, block, storage_.func.name + ".turns", types::i64, 1);
      block.emplace_back(
          ir::Store{turns_, {builder_.coordinate(0)}, builder_.literal(types::i64, 0)});
    }
    synchronize(task, is_producer);
    append(block, std::move(task));
    return block;
  }

  void synchronize(Block& block, bool is_producer) {
    const auto production = std::find_if(block.begin(), block.end(),
                                         [&](const Stmt& stmt) { return is_production(stmt); });
    if (production == block.end()) {
      for (Stmt& stmt : block)
        ir::for_each_block(stmt, [&](Block& inner) { synchronize(inner, is_producer); });
      return;
    }
    Block rest(std::make_move_iterator(production + !is_producer),
               std::make_move_iterator(block.end()));
    block.erase(production, block.end());
    const auto first_use = std::find_if(rest.begin(), rest.end(),
                                        [&](const Stmt& stmt) { return mentions(stmt, buffers_); });
    const Block wait =
        signal(builder_, context_.module.context, Signal::Acquire, is_producer ? space_ : ready_);
    rest.insert(first_use, wait.begin(), wait.end());
    append(rest, signal(builder_, context_.module.context, Signal::Release,
                        is_producer ? ready_ : space_));
    append(block, turns_ ? in_next_slot(rest) : std::move(rest));
  }

  /// Each task counts its own turns round a ring buffer.
  Block in_next_slot(const Block& block) {
    const Expr zero = builder_.coordinate(0);
    Block out;
    const Expr turn = add_let(builder_, out, storage_.func.name + ".turn",
                              load(builder_, types::i64, turns_, zero));
    out.emplace_back(ir::Store{turns_, {zero}, builder_.add(turn, 1)});
    const Expr slots = builder_.cast(types::i64, storage_.allocated_extents.back());
    Expr offset = builder_.cast(types::exact, builder_.mod(turn, slots));
    for (size_t d = 0; d + 1 < storage_.allocated_extents.size(); ++d) {
      offset = builder_.mul(offset, storage_.allocated_extents[d]);
    }
    Copier copier(builder_, Copier::Symbols::Kept);
    for (const Symbol* ring : storage_.buffers) {
      const Symbol* const slot = declare_buffer(builder_, ring->name + ".slot", ring->type);
      out.emplace_back(
          ir::Let{slot, address_of(builder_, ring,
                                   builder_.mul(offset, builder_.coordinate(ring->type.bytes())))});
      copier.substitution().rename(ring, slot);
    }
    append(out, copier(block));
    return out;
  }

  Context& context_;
  Builder& builder_;
  const Storage& storage_;
  Symbols buffers_;
  const Symbols& asynchronous_;
  const Symbol* ready_ = nullptr;
  const Symbol* space_ = nullptr;
  const Symbol* turns_ = nullptr;
};

/// The block that allocates a buffer, if there is one.
Block* find_allocation(Block& block, const Symbol* buffer) {
  Block* found = nullptr;
  for (Stmt& stmt : block) {
    const auto* allocation = stmt.as<ir::Allocate>();
    if (allocation && allocation->buffer == buffer) return &block;
    ir::for_each_block(
        stmt, [&](Block& inner) { found = found ? found : find_allocation(inner, buffer); });
  }
  return found;
}

} // namespace

void fork_producers(Context& context) {
  Symbols asynchronous;
  for (size_t count = 0; const Storage& storage : context.plan->storages) {
    if (!storage.func.schedule().async) continue;
    asynchronous.insert(storage.buffers.begin(), storage.buffers.end());
    if (++count <= most_async_storages) continue;
    ir::fail({storage.func.function->location,
              fmt::format("with `{}`, the pipeline has more than {} asynchronous producers",
                          storage.func.name, most_async_storages)});
  }
  // Producers come first, so the storage of one that lies inside another has not been copied yet.
  const auto& storages = context.plan->storages;
  for (auto storage = storages.rbegin(); storage != storages.rend(); ++storage) {
    if (!storage->func.schedule().async) continue;
    if (Block* block = find_allocation(context.module.body, storage->buffers.front())) {
      Forker(context, *storage, asynchronous).run(*block);
    }
  }
}

} // namespace sylvite::lowering
