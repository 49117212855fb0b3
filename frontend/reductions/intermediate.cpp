#include "frontend/reductions/intermediate.h"

#include "frontend/definition.h"
#include "frontend/reductions/fold.h"
#include "frontend/uses.h"
#include "ir/pipeline/scatter.h"

#include <algorithm>

namespace sylvite::frontend {
namespace {

using pipeline::Definition;
using Terms = std::vector<TermPtr>;
using Names = std::vector<std::string>;

bool is_pure(const TermPtr& arg) {
  return arg->as<Term::Variable>() != nullptr;
}

bool contains(const Names& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

Definition with_schedule(const StageParts& stage) {
  Definition update = stage.definition();
  update.tree = {stage.tree->schedule};
  return update;
}

TermPtr is_not_empty(const ReductionDomain& domain) {
  TermPtr all;
  for (const auto& dimension : domain.dimensions) {
    if (as_integer(dimension.extent).value_or(0) > 0) continue;
    const TermPtr one = operation_term(Op::Lt, {coordinate_literal(0), dimension.extent});
    all = all ? operation_term(Op::And, {all, one}) : one;
  }
  return all;
}

} // namespace

RewrittenUpdate::RewrittenUpdate(const Stage& handle, std::string_view directive,
                                 SourceLocation site)
    : stage(stage_of(handle, site)), function(*stage.function), update(with_schedule(stage)),
      directive(directive), site(site) {
  if (!update.domain) {
    cannot("it reduces over no RDom", "apply it to an update that does, as in `f.update(0)`");
  }
  if (pipeline::assignments_of(update).size() > 1) {
    cannot("that is not supported with `scatter` or `gather`", "write an update for each point");
  }
}

void RewrittenUpdate::cannot(const std::string& reason, const std::string& help) const {
  refuse(
      site,
      format("cannot apply `{}` to `{}`: {}", directive, stage_name(function, stage.index), reason),
      help);
}

pipeline::StageSchedule RewrittenUpdate::moved_schedule() const {
  pipeline::StageSchedule schedule = update.tree.schedule;
  schedule.compute_with = {};
  schedule.compute_with_alignment.clear();
  std::erase_if(schedule.prefetches,
                [&](const auto& one) { return is_prefetch_of(one, function); });
  return schedule;
}

void RewrittenUpdate::replace(Definition remainder) const {
  remainder.location = update.location;
  replace_update(stage, std::move(remainder));
}

bool is_prefetch_of(const pipeline::Prefetch& prefetch, const Function& function) {
  const auto* source = std::get_if<FunctionPtr>(&prefetch.source);
  return source && source->get() == &function;
}

Terms variables_named(const Names& names) {
  Terms variables;
  for (const std::string& name : names) variables.push_back(variable_named(name));
  return variables;
}

Terms calls_of(const FunctionPtr& function, const Terms& args) {
  Terms calls;
  for (int i = 0; i < std::ssize(function->types); ++i) {
    calls.push_back(make_term(Term::FuncCall{function, i}, function->types[i], args));
  }
  return calls;
}

FunctionPtr start_intermediate(const Function& source, std::string_view suffix, const Names& args,
                               const Terms& values, SourceLocation site) {
  const FunctionPtr function = make_function(format("{}_{}", source.name, suffix), site);
  define(function, variables_named(args), values, site);
  const auto depth_in_source = [&](int position) {
    const auto& order = source.schedule.storage_order;
    const auto same = std::ranges::find(source.args, args[position]) - source.args.begin();
    return std::pair(std::ranges::find(order, same) - order.begin(), position);
  };
  std::ranges::sort(function->schedule.storage_order, {}, depth_in_source);
  return function;
}

void inherit_stand_ins(const Function& source, const FunctionPtr& intermediate) {
  const auto stand_in_for = [](const Function& callee, const Function& consumer) {
    return std::ranges::find_if(callee.wrappers, [&](const Function::Wrapper& wrapper) {
      return wrapper.consumer && wrapper.consumer->lock().get() == &consumer;
    });
  };
  for (const Definition& definition : intermediate->definitions) {
    for (const TermPtr& call : Uses(terms_in(definition)).func_calls) {
      Function& callee = *call->as<Term::FuncCall>()->function;
      const auto given = stand_in_for(callee, source);
      const auto none = callee.wrappers.cend();
      if (given == none || stand_in_for(callee, *intermediate) != none) continue;
      callee.wrappers.push_back({.consumer = intermediate, .replacement = given->replacement});
    }
  }
}

FunctionPtr fold_beside(const Function& source, const Definition& update, std::string_view suffix,
                        const std::vector<Sum>& sums, const Names& dropped, SourceLocation site) {
  Definition folding{.domain = update.domain, .predicates = update.predicates, .location = site};
  Names names;
  for (size_t d = 0; d < source.args.size(); ++d) {
    if (contains(dropped, source.args[d])) continue;
    names.push_back(source.args[d]);
    folding.args.push_back(update.args[d]);
  }
  Terms identities;
  for (const auto& [op, term] : sums) identities.push_back(identity_term(op, term->type));
  const FunctionPtr function = start_intermediate(source, suffix, names, identities, site);

  const Terms old = calls_of(function, folding.args);
  for (size_t i = 0; i < sums.size(); ++i) {
    folding.values.push_back(operation_term(sums[i].op, {old[i], sums[i].term}));
  }
  append_update(function, std::move(folding));
  inherit_stand_ins(source, function);
  return function;
}

Names unused_variables(const Definition& update, const TermPtr& term) {
  Terms roots = update.predicates;
  roots.push_back(term);
  std::ranges::remove_copy_if(update.args, std::back_inserter(roots), is_pure);
  const Names used = Uses(roots).vars;
  Names unused;
  for (const TermPtr& arg : update.args) {
    const auto* variable = arg->as<Term::Variable>();
    if (variable && !contains(used, variable->name)) unused.push_back(variable->name);
  }
  return unused;
}

bool is_scatter(const Definition& update) {
  return !std::ranges::all_of(update.args, is_pure);
}

void place_by_default(const FunctionPtr& function, SourceLocation site) {
  // A Func that it calls may be computed in an inner loop. A scatter is too slow to repeat there.
  const Definition& update = function->definitions.back();
  const bool calls_no_other =
      std::ranges::all_of(Uses(terms_in(update)).func_calls,
                          [&](const TermPtr& call) { return is_call_of(call, *function); });
  if (calls_no_other || is_scatter(update)) Access::func(function).compute_root(site);
}

TermPtr has_terms(const Function& function, const Definition& update, SourceLocation site) {
  if (update.predicates.empty() && !is_scatter(update)) {
    return update.domain ? is_not_empty(*update.domain) : nullptr;
  }
  const TermPtr yes = Access::term(literal(Bool(), 1));
  const FunctionPtr flag = fold_beside(function, update, "has_terms", {{Op::Or, yes}},
                                       unused_variables(update, yes), site);
  place_by_default(flag, site);
  return calls_of(flag, variables_named(flag->args)).front();
}

} // namespace sylvite::frontend
