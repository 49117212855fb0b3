#include "ir/algebra/context.h"

#include "ir/algebra/solve.h"

#include <algorithm>

namespace sylvite::ir {

void Context::add(Fact fact) {
  fact.previous = latest(fact.symbol);
  if (fact.symbol->id >= latest_.size()) latest_.resize(2 * size_t{fact.symbol->id} + 1, none);
  latest_[fact.symbol->id] = static_cast<int>(facts_.size());
  symbols_ |= fact.symbol->mask();
  facts_.push_back(fact);
}

void Context::truncate(size_t size) {
  for (; facts_.size() > size; facts_.pop_back()) {
    latest_[facts_.back().symbol->id] = facts_.back().previous;
  }
  if (facts_.empty()) symbols_ = 0;
}

int Context::definition_of(const Symbol* symbol) const {
  int at = latest(symbol);
  while (at != none && facts_[at].kind == Fact::Kind::Condition) at = facts_[at].previous;
  return at;
}

std::vector<Context::Fact> Context::facts_about(const Symbol* symbol) const {
  std::vector<Fact> found;
  for (int at = latest(symbol); at != none; at = facts_[at].previous) found.push_back(facts_[at]);
  return found;
}

std::optional<bool> Context::truth_of(Expr condition) const {
  const Symbol* const symbol = innermost_symbol(condition);
  for (int at = symbol ? latest(symbol) : none; at != none; at = facts_[at].previous) {
    const Expr assumed = facts_[at].condition;
    if (assumed == condition) return true;
    if (assumed && builder_.negate(assumed) == condition) return false;
  }
  return std::nullopt;
}

Interval Context::interval_at(int place) {
  Fact& fact = facts_[place];
  if (fact.interval) return *fact.interval;
  const Expr condition = fact.condition;
  if (fact.symbol->is_buffer()) return fact.interval.emplace();
  if (condition.is(Op::Eq) && condition[0].is(Op::Variable) && condition[1].is(Op::Literal) &&
      condition[1].type().is_integer()) {
    return fact.interval.emplace(Interval::point(condition[1]));
  }
  if (!fact.symbol->type.is_exact()) return fact.interval.emplace();
  return fact.interval.emplace(solve_outer(builder_, condition, fact.symbol).interval);
}

const Symbol* innermost_symbol(Expr e) {
  const uint64_t rank = e.node().innermost;
  if (rank == 0) return nullptr;
  while (!e.has_symbol() || e.symbol()->rank() != rank) {
    e = *std::ranges::find(e.operands(), rank, [](Expr x) { return x.node().innermost; });
  }
  return e.symbol();
}

} // namespace sylvite::ir
