#include "frontend/reductions/ranks.h"

#include "ir/algebra/reduction_laws.h"

#include <algorithm>

namespace sylvite::frontend {
namespace {

using Values = Merge::Values;

constexpr int no_rank = -1;

/// Takes the component from the run whose key is better, and breaks a tie by the ranks.
Merge by_rank(TermPtr start, const Choice& choice, size_t component, size_t rank) {
  const auto combine = [=](const Values& a, const Values& b) {
    const TermPtr& key_a = a[choice.key_component];
    const TermPtr& key_b = b[choice.key_component];
    const TermPtr is_better = Choice{.op = choice.op}.wins(key_a, key_b);
    const TermPtr is_preferred =
        Choice{.op = choice.takes_ties ? Op::Max : Op::Min}.wins(a[rank], b[rank]);
    const TermPtr wins_tie =
        operation_term(Op::And, {operation_term(Op::Eq, {key_a, key_b}), is_preferred});
    return operation_term(
        Op::Select, {operation_term(Op::Or, {is_better, wins_tie}), b[component], a[component]});
  };
  return {.start = std::move(start), .combine = combine, .commutes = true, .choice = choice};
}

} // namespace

bool Ranks::can_order(const std::vector<Merge>& merges) {
  return std::ranges::all_of(merges, [](const Merge& merge) {
    if (!merge.choice) return merge.commutes;
    const ir::Type key = law_type(merge.choice->key->type);
    return ir::laws::later_rank_loses_ties.has(key) && ir::laws::earlier_rank_wins_ties.has(key);
  });
}

Ranks::Ranks(const std::vector<Merge>& merges, const ReductionDomain& domain)
    : domain_(domain), type_(domain.dimensions.size() == 1 ? ir::types::i32 : ir::types::i64),
      first_rank_(merges.size()), merges_(merges) {
  for (size_t i = 0; i < merges.size(); ++i) {
    const std::optional<Choice>& choice = merges[i].choice;
    if (!choice) continue;
    const size_t rank = rank_for(*choice);
    if (rank == merges_.size()) {
      merges_.push_back(by_rank(literal_term(ir::Scalar::of(type_, no_rank)), *choice, rank, rank));
    }
    merges_[i] = by_rank(merges[i].start, *choice, i, rank);
  }
}

size_t Ranks::rank_for(const Choice& choice) const {
  size_t rank = first_rank_;
  for (; rank < merges_.size(); ++rank) {
    const Choice& other = *merges_[rank].choice;
    if (other.key_component == choice.key_component && other.takes_ties == choice.takes_ties) break;
  }
  return rank;
}

TermPtr Ranks::rank_of(const Values& rvars) const {
  TermPtr rank;
  for (size_t d = rvars.size(); d-- > 0;) {
    const auto& [name, min, extent] = domain_.dimensions[d];
    const TermPtr step = cast_term(type_, operation_term(Op::Sub, {rvars[d], min}));
    const TermPtr row = rank ? operation_term(Op::Mul, {rank, cast_term(type_, extent)}) : nullptr;
    rank = row ? operation_term(Op::Add, {row, step}) : step;
  }
  return rank;
}

Values Ranks::updates(const Values& old, const Values& rvars,
                      const std::function<TermPtr(const TermPtr&)>& rewrite) const {
  Values values;
  for (size_t rank = first_rank_; rank < merges_.size(); ++rank) {
    const Choice& choice = *merges_[rank].choice;
    const TermPtr wins = choice.wins(old[choice.key_component], rewrite(choice.key));
    values.push_back(operation_term(Op::Select, {wins, rank_of(rvars), old[rank]}));
  }
  return values;
}

TermPtr Ranks::has_term(const Values& run, size_t component) const {
  const size_t rank = rank_for(*merges_[component].choice);
  return operation_term(Op::Ne, {run[rank], merges_[rank].start});
}

} // namespace sylvite::frontend
