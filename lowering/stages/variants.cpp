#include "lowering/stages/variants.h"

#include <algorithm>

namespace sylvite::lowering {
namespace {

using pipeline::Definition;

struct Leaf {
  const Definition* definition;
  Variant variant;
};

/// Nested specializations become one list, in the order in which they are tried.
void add_leaves(Builder& builder, Parameters& parameters, const Leaf& around,
                const pipeline::ScheduleTree& tree, std::vector<Leaf>& leaves) {
  for (const auto& specialization : tree.specializations) {
    const Definition* const own = specialization->definition.get();
    const Expr narrower =
        builder.both(around.variant.condition, parameters.value(specialization->condition));
    if (specialization->failure) {
      leaves.push_back({around.definition, {narrower, &tree.schedule, specialization.get()}});
    } else {
      const Leaf inner{own ? own : around.definition, {narrower, &specialization->tree.schedule}};
      add_leaves(builder, parameters, inner, specialization->tree, leaves);
    }
  }
  leaves.push_back(around);
}

Branch branch_of(Builder& builder, const Definition* definition, const std::vector<Leaf>& leaves) {
  Branch branch{definition};
  Expr no_other = builder.boolean(true);
  for (auto [owner, variant] : leaves) {
    if (owner != definition) {
      no_other = builder.both(no_other, builder.negate(variant.condition));
      continue;
    }
    variant.condition = builder.both(no_other, variant.condition);
    branch.variants.push_back(variant);
  }
  return branch;
}

} // namespace

std::vector<Branch> branches_of(Builder& builder, Parameters& parameters,
                                const Definition& definition) {
  std::vector<Leaf> leaves;
  add_leaves(builder, parameters, {&definition, {builder.boolean(true), &definition.tree.schedule}},
             definition.tree, leaves);
  std::vector<Branch> branches;
  for (const Leaf& leaf : leaves) {
    if (std::ranges::count(branches, leaf.definition, &Branch::definition) != 0) continue;
    branches.push_back(branch_of(builder, leaf.definition, leaves));
  }
  return branches;
}

} // namespace sylvite::lowering
