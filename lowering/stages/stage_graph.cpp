#include "lowering/stages/stage_graph.h"

#include "ir/core/traverse.h"

#include <fmt/core.h>

#include <algorithm>

namespace sylvite::lowering {

std::vector<Assignment> Stage::assignments() const {
  std::vector<Assignment> all{static_cast<const Assignment&>(*this)};
  all.insert(all.end(), scattered.begin(), scattered.end());
  return all;
}

const Read* read_of(std::span<const Read> reads, const Source& source) {
  for (const Read& read : reads) {
    if (read.source == &source) return &read;
  }
  return nullptr;
}

const Read* Stage::own_read() const {
  return read_of(reads, *func);
}

const Stage::Variable* Stage::pure_variable(int dimension) const {
  for (const Variable& variable : variables) {
    if (variable.dimension == dimension) return &variable;
  }
  return nullptr;
}

bool Stage::has_independent_components() const {
  if (!own_read()) return true;
  if (!scattered.empty()) return false;
  if (values.size() < 2) return true;
  for (size_t i = 0; i < values.size(); ++i) {
    const auto reads = [&](Expr e) { return ir::uses(e, func->buffers[i]); };
    if (std::any_of(args.begin(), args.end(), reads)) return false;
    for (size_t other = 0; other < values.size(); ++other) {
      if (other != i && (reads(values[other]) || reads(defined[other]))) return false;
    }
  }
  return true;
}

bool Stage::has_level(const pipeline::Level& level, const std::string& loop) const {
  return level.loop == loop && (level.stage < 0 || level.stage == number) &&
         level.function.lock().get() == func->function;
}

bool same_place(const pipeline::Level& a, const pipeline::Level& b) {
  return a.kind == b.kind && a.function.lock() == b.function.lock() && a.loop == b.loop;
}

bool Func::has_ring_buffer() const {
  return schedule().ring_buffer && schedule().async &&
         (store.kind == pipeline::Level::Kind::Inlined || same_place(store, compute));
}

bool is_unordered_reduction(const pipeline::Loop& loop) {
  return loop.is_reduction &&
         (loop.kind == ir::LoopKind::Parallel || loop.kind == ir::LoopKind::Vectorized);
}

std::string Stage::name() const {
  return number == 0 ? func->name : fmt::format("{}.update({})", func->name, number - 1);
}

} // namespace sylvite::lowering
