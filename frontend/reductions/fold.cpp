#include "frontend/reductions/fold.h"

#include "frontend/definition.h"
#include "frontend/reductions/disguised_folds.h"
#include "ir/algebra/laws.h"
#include "ir/algebra/reduction_laws.h"
#include "ir/pipeline/term_walk.h"

#include <algorithm>
#include <cmath>

namespace sylvite::frontend {

using pipeline::same_structure;
namespace laws = ir::laws;

ir::Type law_type(ir::Type type) {
  return type.is_floating() ? ir::types::real : type;
}

bool regroups(Op op, ir::Type type) {
  return ir::is_associative(op, law_type(type)) && ir::is_commutative(op, law_type(type));
}

bool signs_regroup(ir::Type type) {
  return std::ranges::all_of(std::array{laws::gather_added, laws::gather_subtracted,
                                        laws::subtract_twice, laws::sign_of_factor},
                             [&](ir::TypeSet proved) { return proved.has(law_type(type)); });
}

TermPtr identity_term(Op op, ir::Type type) {
  const auto of_float = [&](double value) {
    return literal_term(ir::Scalar::of_float(type, value));
  };
  if (op == Op::Min && laws::min_starts_at_infinity.has(type)) return of_float(INFINITY);
  if (op == Op::Max && laws::max_starts_at_infinity.has(type)) return of_float(-INFINITY);
  ir::Arena arena;
  const ir::Expr identity = ir::identity_of(arena, op, law_type(type));
  if (!identity) return nullptr;
  return type.is_floating() ? of_float(identity.floating())
                            : literal_term(ir::Scalar::of_literal(identity));
}

TermPtr Choice::wins(const TermPtr& earlier, const TermPtr& later) const {
  const Op test = takes_ties ? Op::Le : Op::Lt;
  return op == Op::Min ? operation_term(test, {later, earlier})
                       : operation_term(test, {earlier, later});
}

FoldFinder::FoldFinder(const Function& function, const pipeline::Definition& update)
    : function_(function), update_(update), folds_(update.values.size()) {
  pipeline::TermWalk([&](const TermPtr& term) {
    if (is_call_of(term, function) || term->as<Term::Undefined>() ||
        std::ranges::any_of(term->operands,
                            [&](const TermPtr& part) { return reads_func(part); })) {
      readers_.insert(term.get());
    }
  })(terms_in(update));
}

bool FoldFinder::steers_itself() const {
  const auto reads = [&](const TermPtr& term) { return reads_func(term); };
  return std::ranges::any_of(update_.args, reads) || std::ranges::any_of(update_.predicates, reads);
}

std::optional<int> FoldFinder::old_component(const TermPtr& term) const {
  if (!is_call_of(term, function_) ||
      !std::ranges::equal(update_.args, term->operands, same_structure)) {
    return std::nullopt;
  }
  return term->as<Term::FuncCall>()->component;
}

std::optional<Fold> FoldFinder::fold(const TermPtr& value, int component) {
  const std::optional<Fold> plain = as_written(value, component);
  return plain ? plain : find_disguised_fold(*this, function_, value, component);
}

std::optional<Fold> FoldFinder::as_written(const TermPtr& value, int component) {
  auto& known = folds_[component];
  if (const auto found = known.find(value.get()); found != known.end()) return found->second;
  const std::optional<Fold> result = find(value, component);
  known.emplace(value.get(), result);
  return result;
}

std::optional<Fold> FoldFinder::fold_in_place(int component) {
  const TermPtr& value = update_.values[component];
  if (value->as<Term::Undefined>()) return Fold{};
  const std::optional<Fold> found = fold(value, component);
  return found && old_component(found->old) ? found : std::nullopt;
}

std::optional<Fold> FoldFinder::find(const TermPtr& value, int component) {
  if (is_call_of(value, function_)) {
    if (value->as<Term::FuncCall>()->component != component) return std::nullopt;
    return Fold{.old = value};
  }
  if (const auto best = choice(value, component)) {
    if (best->key_component != component || !same_structure(best->key, best->value)) {
      return std::nullopt;
    }
    return Fold{best->op, best->old, best->value};
  }
  if (op_of(value) == Op::Select) return find_conditional(value, component);
  if (op_of(value) && value->operands.size() == 2) return find_step(value, component);
  return std::nullopt;
}

/// One more link of a chain, as in `f(x) + a(r) - b(r)`.
std::optional<Fold> FoldFinder::find_step(const TermPtr& value, int component) {
  const bool is_on_right = reads_func(value->operands[1]);
  if (is_on_right == reads_func(value->operands[0])) return std::nullopt;
  Op op = *op_of(value);
  if (is_on_right && !ir::is_commutative(op, law_type(value->type))) return std::nullopt;
  const bool subtracts = op == Op::Sub && signs_regroup(value->type);
  if (subtracts) op = Op::Add;

  std::optional<Fold> result = as_written(value->operands[is_on_right], component);
  if (!result || result->old->type != value->type) return std::nullopt;
  if (result->op && (result->op != op || !regroups(op, value->type))) return std::nullopt;
  result->op = op;
  const TermPtr& link = value->operands[!is_on_right];
  TermPtr& gathered = subtracts ? result->subtracted : result->term;
  gathered = gathered ? operation_term(op, {gathered, link}) : link;
  return result;
}

/// `select(c, f(x) + a(r), f(x))` adds `select(c, a(r), 0)`.
std::optional<Fold> FoldFinder::find_conditional(const TermPtr& value, int component) {
  const TermPtr& condition = value->operands[0];
  if (reads_func(condition)) return std::nullopt;
  std::optional<Fold> yes = as_written(value->operands[1], component);
  const std::optional<Fold> no = as_written(value->operands[2], component);
  if (!yes || !no || !same_structure(yes->old, no->old)) return std::nullopt;
  if (!yes->op && !no->op) return yes;
  const Op op = yes->op ? *yes->op : *no->op;
  const TermPtr identity = identity_term(op, value->type);
  if (!identity || no->op.value_or(op) != op) return std::nullopt;

  const auto either = [&](const TermPtr& a, const TermPtr& b) {
    if (a == b) return a;
    return operation_term(Op::Select, {condition, a ? a : identity, b ? b : identity});
  };
  return Fold{op, yes->old, either(yes->term, no->term), either(yes->subtracted, no->subtracted)};
}

std::optional<Choice> FoldFinder::choice(const TermPtr& value, int component) const {
  if (op_of(value) != Op::Select) return std::nullopt;
  const bool keeps_if_true = old_component(value->operands[1]) == component;
  const TermPtr& kept = value->operands[keeps_if_true ? 1 : 2];
  const TermPtr& taken = value->operands[keeps_if_true ? 2 : 1];
  if (old_component(kept) != component || reads_func(taken)) return std::nullopt;

  bool is_negated = keeps_if_true;
  TermPtr test = value->operands[0];
  for (; op_of(test) == Op::Not; test = test->operands[0]) is_negated = !is_negated;
  if (op_of(test) != Op::Lt && op_of(test) != Op::Le) return std::nullopt;
  const bool is_key_on_left = !reads_func(test->operands[0]);
  const TermPtr& key = test->operands[!is_key_on_left];
  const std::optional<int> key_component = old_component(test->operands[is_key_on_left]);
  if (!key_component || reads_func(key)) return std::nullopt;
  return Choice{.key_component = *key_component,
                .key = key,
                .op = is_key_on_left != is_negated ? Op::Min : Op::Max,
                .takes_ties = (op_of(test) == Op::Le) != is_negated,
                .old = kept,
                .value = taken};
}

} // namespace sylvite::frontend
