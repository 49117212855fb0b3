#include "frontend/reductions/merge.h"

#include "frontend/uses.h"
#include "ir/algebra/reduction_laws.h"
#include "ir/pipeline/term_walk.h"

#include <algorithm>

namespace sylvite::frontend {
namespace {

using Values = Merge::Values;

TermPtr zero_of(ir::Type type) {
  return literal_term(ir::Scalar::of(type, 0));
}

Merge merge_of_fold(const Fold& fold, ir::Type type, int component) {
  if (!fold.op) {
    return {.start = zero_of(type),
            .combine = [=](const Values& earlier, const Values&) { return earlier[component]; },
            .commutes = true};
  }
  const Op op = *fold.op;
  if (!regroups(op, type)) return {};
  return {.start = identity_term(op, type),
          .combine =
              [=](const Values& earlier, const Values& later) {
                return operation_term(op, {earlier[component], later[component]});
              },
          .commutes = true,
          .changes_rounding = type.is_floating() && op != Op::Min && op != Op::Max};
}

/// The last term wins. Every order stores the same value, if it varies with no RVar.
Merge merge_of_overwrite(const TermPtr& value, int component) {
  return {.start = zero_of(value->type),
          .combine = [=](const Values&, const Values& later) { return later[component]; },
          .commutes = Uses({value}).rvars.empty(),
          .needs_a_term = true};
}

ir::TypeSet law_of(const Choice& choice) {
  using namespace ir::laws;
  if (choice.op == Op::Min) return choice.takes_ties ? last_least : first_least;
  return choice.takes_ties ? last_greatest : first_greatest;
}

/// The position in an argmin, and its kin. An empty run ties with a key that is the identity.
Merge merge_of_choice(const Choice& choice, FoldFinder& finder, int component) {
  const int key = choice.key_component;
  const std::optional<Fold> best = finder.fold_in_place(key);
  if (!best || best->op != choice.op || !pipeline::same_structure(best->term, choice.key) ||
      !law_of(choice).has(law_type(choice.key->type))) {
    return {};
  }
  return {.start = zero_of(choice.value->type),
          .combine =
              [=](const Values& earlier, const Values& later) {
                return operation_term(Op::Select, {choice.wins(earlier[key], later[key]),
                                                   later[component], earlier[component]});
              },
          .needs_a_term = choice.takes_ties,
          .choice = choice};
}

Merge merge_of(FoldFinder& finder, const TermPtr& value, int component) {
  if (!finder.reads_func(value)) return merge_of_overwrite(value, component);
  if (const auto fold = finder.fold_in_place(component)) {
    return merge_of_fold(*fold, value->type, component);
  }
  const std::optional<Choice> choice = finder.choice(value, component);
  return choice ? merge_of_choice(*choice, finder, component) : Merge{};
}

} // namespace

std::optional<std::vector<Merge>> find_merges(const Function& function,
                                              const pipeline::Definition& update) {
  FoldFinder finder(function, update);
  if (finder.steers_itself()) return std::nullopt;
  std::vector<Merge> merges;
  for (int component = 0; component < std::ssize(update.values); ++component) {
    merges.push_back(merge_of(finder, update.values[component], component));
  }
  find_tuple_products(finder, update.values, merges);
  if (std::ranges::any_of(merges, [](const Merge& merge) { return !merge.start; })) {
    return std::nullopt;
  }
  return merges;
}

} // namespace sylvite::frontend
