// `Stage::hoist_invariants`: reduces the terms without their invariant factors, and scales the
// result.
#include "frontend/definition.h"
#include "frontend/reductions/factors.h"
#include "frontend/reductions/reduction_loops.h"
#include "frontend/reductions/value_ranges.h"
#include "frontend/uses.h"
#include "ir/algebra/reduction_laws.h"
#include "ir/core/large_stack.h"
#include "ir/pipeline/term_walk.h"

#include <algorithm>

namespace sylvite {

using namespace frontend;

namespace {

using Terms = std::vector<TermPtr>;
using Names = std::vector<std::string>;
using Monomials = std::vector<Monomial>;

bool has_factor(const Monomials& monomials) {
  return std::ranges::any_of(monomials, &Monomial::is_hoistable);
}

/// Whether scaling the identity of the reduction gives that identity, whatever the factor.
bool identity_absorbs(Op reduction, ir::Type type) {
  using namespace ir::laws;
  return (reduction == Op::Add && zero_absorbs.has(type)) ||
         (reduction == Op::Or && false_absorbs.has(type)) ||
         (reduction == Op::And && true_absorbs.has(type));
}

/// What becomes of one value of the update. With no monomials, it stays as it is.
struct Component {
  Op reduction = Op::Add;
  Op scaling = Op::Mul;
  Monomials monomials;
};

/// The sums that one new Func holds.
struct Group {
  Names dropped; ///< The Vars that it has no dimension for.
  std::vector<Sum> sums;
  FunctionPtr function;
};

/// Where a monomial's sum is.
struct Place {
  size_t group;
  size_t sum;
};

class Hoisting {
public:
  explicit Hoisting(const RewrittenUpdate& rewritten)
      : rewritten_(rewritten), function_(rewritten.function), update_(rewritten.update) {
    FoldFinder finder(function_, update_);
    for (int i = 0; i < std::ssize(update_.values); ++i) components_.push_back(analyse(finder, i));
    if (std::ranges::none_of(components_, has_factor, &Component::monomials)) explain_no_factor();
  }

  /// The Func of the main sums, and then those of the shared ones.
  std::vector<FunctionPtr> apply() {
    pipeline::Definition scaling{.args = variables_named(function_.args),
                                 .tree = {remaining_schedule(rewritten_, {})}};
    std::vector<std::vector<Place>> places;
    for (const Component& component : components_) places.push_back(place_sums(component));
    std::vector<FunctionPtr> functions;
    for (Group& group : groups_) functions.push_back(group.function = define_sums(group));
    functions.front()->definitions[1].tree.schedule = rewritten_.moved_schedule();

    scaling.values = calls_of(rewritten_.stage.function, scaling.args);
    for (size_t i = 0; i < components_.size(); ++i) {
      scaling.values[i] = write_back(components_[i], places[i], scaling.values[i]);
    }
    scaling.predicates = guards_of_factors();
    rewritten_.replace(std::move(scaling));
    return functions;
  }

private:
  Component analyse(FoldFinder& finder, int index) {
    const ir::Type type = function_.types[index];
    const std::optional<Fold> fold = finder.fold_in_place(index);
    if (fold && !fold->op) return {};
    if (!fold || finder.steers_itself() || !regroups(*fold->op, type)) {
      rewritten_.cannot(
          format("{} does not fold terms into the old value by an associative operator",
                 quote(Access::expr(update_.values[index]))),
          "outside `strict_float`, write each value as a sum, a min, a max, an or or "
          "an and; values that depend on each other are not supported");
    }
    const std::optional<Op> scaling = scaling_of(*fold->op, type);
    if (!scaling) return {*fold->op, *fold->op, {{.varying = fold->term}}};
    Component component{*fold->op, *scaling, expand(*fold, *scaling, type)};
    if (scaling == Op::Add && type.is_wrapping()) rule_out_wrapping(*fold, type, component);
    return component;
  }

  /// An offset is split from its term only if that gives a shared sum, or the only factor.
  Monomials expand(const Fold& fold, Op scaling, ir::Type type) const {
    const Monomials whole = Factoriser(*fold.op, scaling, {false, type}).expand(fold);
    const Monomials split = Factoriser(*fold.op, scaling, {true, type}).expand(fold);
    const bool is_better =
        has_factor(whole) ? count_shared(split) > count_shared(whole) : has_factor(split);
    return is_better ? split : whole;
  }

  /// The fewest Vars that one of the sums can do without.
  size_t fewest_unused(const Monomials& monomials) const {
    size_t fewest = function_.args.size();
    for (const Monomial& monomial : monomials) {
      fewest = std::min(fewest, unused_variables(update_, monomial.varying).size());
    }
    return fewest;
  }

  ptrdiff_t count_shared(const Monomials& monomials) const {
    const size_t fewest = fewest_unused(monomials);
    return std::ranges::count_if(monomials, [&](const Monomial& monomial) {
      return monomial.varying && unused_variables(update_, monomial.varying).size() > fewest;
    });
  }

  /// An i32 or an i64 term is assumed not to overflow as it is written, and only so.
  void rule_out_wrapping(const Fold& fold, ir::Type type, Component& component) {
    const bool is_trusted = type == ir::types::i32 || type == ir::types::i64;
    const ValueRange limit = ValueRange::of(type);
    for (const Monomial& monomial : component.monomials) {
      if (!monomial.is_hoistable()) continue;
      const ValueRange varying = ranges_.of(monomial.varying);
      const ValueRange range = ranges_.of(Op::Add, {ranges_.of(monomial.factor), varying});
      if (range.is_within(limit) || (is_trusted && (!monomial.is_regrouped || varying != limit))) {
        continue;
      }
      if (type == ir::types::i32) {
        component.monomials = expand(fold, Op::Add, ir::types::i64);
        return;
      }
      rewritten_.cannot(format("{} may wrap, since its parts add up to {}",
                               quote_typed(Access::expr(fold.term)), to_string(range)),
                        is_trusted ? "put the parts that vary in one pair of parentheses"
                                   : "compute the terms as int32, or clamp their parts");
    }
  }

  [[noreturn]] void explain_no_factor() const {
    const auto scaled = std::ranges::find_if(components_, [](const Component& component) {
      return !component.monomials.empty() && component.scaling != component.reduction;
    });
    if (scaled == components_.end()) {
      rewritten_.cannot("no operator distributes over its reduction",
                        "factors can leave a sum, a min, a max, an or or an and");
    }
    const std::string_view scaling = ir::info(scaled->scaling).token;
    rewritten_.cannot(
        format("{} has no operand of `{}` that is the same for every point of the RDom",
               quote(Access::expr(update_.values[scaled - components_.begin()])), scaling),
        "`eager_inline` the Funcs that hold the factor, or `rfactor` the RVars that it depends on");
  }

  std::vector<Place> place_sums(const Component& component) {
    const size_t fewest = fewest_unused(component.monomials);
    std::vector<Place> places;
    for (const Monomial& monomial : component.monomials) {
      const TermPtr term = monomial.varying
                               ? monomial.varying
                               : identity_term(component.scaling, monomial.factor->type);
      Names dropped = unused_variables(update_, term);
      if (dropped.size() == fewest) dropped.clear();
      auto group = std::ranges::find(groups_, dropped, &Group::dropped);
      if (group == groups_.end()) group = groups_.insert(group, {dropped});
      // Each component's first sum is its own, so that the result has the components of the Func.
      const auto first =
          places.empty() && dropped.empty() ? group->sums.end() : group->sums.begin();
      auto sum = std::find_if(first, group->sums.end(), [&](const Sum& other) {
        return other.op == component.reduction && pipeline::same_structure(other.term, term);
      });
      if (sum == group->sums.end()) sum = group->sums.insert(sum, {component.reduction, term});
      places.push_back({static_cast<size_t>(group - groups_.begin()),
                        static_cast<size_t>(sum - group->sums.begin())});
    }
    return places;
  }

  FunctionPtr define_sums(const Group& group) const {
    const bool is_shared = !group.dropped.empty();
    const FunctionPtr sums = fold_beside(function_, update_, is_shared ? "shared" : "intm",
                                         group.sums, group.dropped, rewritten_.site);
    if (is_shared) place_by_default(sums, rewritten_.site);
    if (std::ranges::any_of(sums->types, &ir::Type::is_floating)) {
      sums->changed_rounding = rewritten_.site;
    }
    return sums;
  }

  /// A `where` or a tail may be all that keeps a factor from reading outside its input.
  Terms guards_of_factors() const {
    Terms factors;
    for (const Component& component : components_) {
      for (const Monomial& monomial : component.monomials) {
        if (monomial.factor) factors.push_back(monomial.factor);
      }
    }
    const Names used = Uses(factors).vars;
    Terms guards = conditions_on_vars(update_);
    std::erase_if(guards, [&](const TermPtr& guard) {
      return std::ranges::find_first_of(used, Uses({guard}).vars) == used.end();
    });
    return guards;
  }

  TermPtr write_back(const Component& component, const std::vector<Place>& places,
                     const TermPtr& old) {
    TermPtr value = old;
    for (size_t i = 0; i < places.size(); ++i) {
      const Monomial& monomial = component.monomials[i];
      const FunctionPtr& sums = groups_[places[i].group].function;
      TermPtr term = calls_of(sums, variables_named(sums->args))[places[i].sum];
      if (monomial.factor) term = operation_term(component.scaling, {monomial.factor, term});
      value = operation_term(monomial.is_negated ? Op::Sub : component.reduction,
                             {value, cast_term(old->type, term)});
    }
    const bool is_scaled = std::ranges::any_of(
        component.monomials, [](const Monomial& monomial) { return monomial.factor != nullptr; });
    if (!is_scaled || identity_absorbs(component.reduction, old->type)) return value;
    if (!has_terms_) has_terms_ = has_terms(function_, update_, rewritten_.site);
    return *has_terms_ ? operation_term(Op::Select, {*has_terms_, value, old}) : value;
  }

  const RewrittenUpdate& rewritten_;
  const Function& function_;
  const pipeline::Definition& update_;
  ValueRanges ranges_;
  std::vector<Component> components_;
  std::vector<Group> groups_{1}; ///< The first has every dimension.
  std::optional<TermPtr> has_terms_;
};

} // namespace

Func Stage::hoist_invariants(std::vector<Func>& shared, Internal::CallSite site) {
  const RewrittenUpdate rewritten(*this, "hoist_invariants", site);
  std::vector<FunctionPtr> functions;
  ir::run_on_large_stack([&] { functions = Hoisting(rewritten).apply(); });
  for (size_t i = 1; i < functions.size(); ++i) shared.push_back(Access::func(functions[i]));
  return Access::func(functions.front());
}

Func Stage::hoist_invariants(Internal::CallSite site) {
  std::vector<Func> shared;
  return hoist_invariants(shared, site);
}

} // namespace sylvite
