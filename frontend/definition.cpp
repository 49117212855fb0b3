#include "frontend/definition.h"

#include "frontend/definition_checks.h"
#include "frontend/expressions/random.h"
#include "frontend/terms.h"
#include "frontend/uses.h"
#include "ir/pipeline/ownership.h"
#include "ir/pipeline/term_walk.h"

#include <algorithm>
#include <atomic>

namespace sylvite::frontend {
namespace {

using pipeline::Definition;
using Terms = std::vector<TermPtr>;
using Names = std::vector<std::string>;

std::vector<ir::Type> types_of(const Terms& values) {
  std::vector<ir::Type> types;
  for (const TermPtr& value : values) types.push_back(value->type);
  return types;
}

/// Gives a definition a domain of its own, and makes its links to that and to its Func borrowed.
/// Its calls of `source` become calls of `function`. It also binds its random variables.
void adopt(Definition& definition, const Function& source,
           const std::shared_ptr<Function>& function) {
  Terms variables;
  if (definition.domain) {
    definition.domain = std::make_shared<ReductionDomain>(*definition.domain);
    for (int d = 0; d < std::ssize(definition.domain->dimensions); ++d) {
      const Term::ReductionVariable variable{pipeline::borrowed(definition.domain), d};
      variables.push_back(make_term(variable, ir::types::i32));
    }
  }
  for (const std::string& name : pure_variables(*function, definition.args)) {
    variables.push_back(variable_named(name));
  }

  RandomBinder randoms(*function, variables);
  pipeline::TermRewrite rewrite([&](const TermPtr& term) {
    if (const auto* rvar = term->as<Term::ReductionVariable>()) return variables[rvar->dimension];
    const auto* call = term->as<Term::FuncCall>();
    if (call && call->function.get() == &source) {
      return make_term(Term::FuncCall{pipeline::borrowed(function), call->component}, term->type,
                       term->operands);
    }
    return is_random(*term) ? randoms.bind(*term) : term;
  });
  const Definition written = definition;
  definition.values = rewrite(written.values);
  definition.args = rewrite(written.args);
  definition.predicates = rewrite(written.predicates);
  if (definition.domain) definition.domain->predicates = definition.predicates;
}

void set_default_loops(Definition& definition, const Names& pure) {
  std::vector<pipeline::Loop>& loops = definition.tree.schedule.loops;
  if (definition.domain) {
    for (const auto& dimension : definition.domain->dimensions) {
      loops.push_back({.name = dimension.name, .is_reduction = true});
    }
  }
  for (const std::string& name : pure) loops.push_back({.name = name});
  loops.push_back({.name = pipeline::outermost_loop});
  for (pipeline::Loop& loop : loops) loop.location = definition.location;
}

void freeze_callees(const Function& function, const Uses& uses) {
  for (const TermPtr& call : uses.func_calls) {
    Function& callee = *call->as<Term::FuncCall>()->function;
    if (&callee != &function) freeze(callee);
  }
}

void append(Function& function, Definition definition, const Uses& uses) {
  freeze_callees(function, uses);
  function.definitions.push_back(std::move(definition));
  ++function.revision;
}

void set_signature(Function& function, const std::vector<ir::Type>& types, const Names& args) {
  if (function.types.empty()) declare(function, types, args.size());
  function.args = args;
}

void define_pure(const std::shared_ptr<Function>& function, Definition definition) {
  const SourceLocation site = definition.location;
  const Names names = distinct_variables(*function, definition.args, site);
  check_signature(*function, types_of(definition.values), names.size(), site);
  const Uses uses(definition.values);
  check_bound(*function, uses, names, site);
  check_scatters(*function, definition, uses);
  if (!uses.rvars.empty()) {
    refuse(site,
           format("the first definition of `{}` uses the RVar {}", function->name,
                  quote(Access::expr(uses.rvars[0]))),
           "reduce over it with `sum`, or use it in an update, as in `f(x) += e`");
  }

  set_signature(*function, types_of(definition.values), names);
  if (uses.has_random) adopt(definition, *function, function);
  set_default_loops(definition, names);
  append(*function, std::move(definition), uses);
}

void define_update(const std::shared_ptr<Function>& function, Definition definition) {
  const SourceLocation site = definition.location;
  check_updatable(*function, site);
  check_signature(*function, types_of(definition.values), definition.args.size(), site);
  Uses uses(terms_in(definition));
  if (!uses.domains.empty()) definition.domain = uses.domains[0];
  if (definition.domain && !definition.domain->predicates.empty()) {
    for (const TermPtr& predicate : definition.domain->predicates) {
      definition.predicates.push_back(pipeline::lend(predicate, definition.domain));
    }
    uses = Uses(terms_in(definition));
  }
  const Names pure = pure_variables(*function, definition.args);
  check_one_domain(*function, uses, site);
  check_bound(*function, uses, pure, site);
  check_self_calls(*function, definition.args, uses, site);
  check_scatters(*function, definition, uses);

  // A Var out of its own place is not a loop of that dimension, so it must not look like one.
  for (size_t d = 0; d < definition.args.size(); ++d) {
    TermPtr& arg = definition.args[d];
    if (!arg->as<Term::Variable>() || is_variable(arg, function->args[d])) continue;
    arg = make_term(Term::Operation{Op::Add}, arg->type, {arg, coordinate_literal(0)});
  }
  if (definition.domain) definition.domain->is_used = true;
  adopt(definition, *function, function);
  set_default_loops(definition, pure);
  append(*function, std::move(definition), uses);
}

void copy_specializations(pipeline::ScheduleTree& tree, const Function& original,
                          const std::shared_ptr<Function>& copy) {
  for (auto& specialization : tree.specializations) {
    specialization = std::make_shared<pipeline::Specialization>(*specialization);
    if (auto& own = specialization->definition) {
      own = std::make_shared<Definition>(*own);
      adopt(*own, original, copy);
    }
    copy_specializations(specialization->tree, original, copy);
  }
}

/// The specializations within `root` that hold `tree`, innermost first.
std::vector<pipeline::Specialization*> path_to(const pipeline::ScheduleTree& tree,
                                               const pipeline::ScheduleTree& root) {
  for (const auto& specialization : root.specializations) {
    std::vector path = path_to(tree, specialization->tree);
    if (path.empty() && &specialization->tree != &tree) continue;
    path.push_back(specialization.get());
    return path;
  }
  return {};
}

} // namespace

std::shared_ptr<Function> make_function(const std::string& name, SourceLocation site) {
  const auto owner = pipeline::make_function_owner();
  std::shared_ptr<Function> function(owner, &owner->emplace_back());
  function->serial = unique_number();
  function->name = name.empty() ? format("f{}", function->serial) : name;
  function->location = site;
  return function;
}

size_t dimension_count(int dimensions, SourceLocation site) {
  if (dimensions >= 0 && dimensions <= max_dimensions) return dimensions;
  refuse(site,
         format("the number of dimensions is {}, and must be 0 to {}", dimensions, max_dimensions));
}

void declare(Function& function, const std::vector<ir::Type>& types, size_t dimensions) {
  function.types = types;
  function.args.resize(dimensions);
  function.schedule.dimensions.resize(dimensions);
  for (size_t d = 0; d < dimensions; ++d) {
    function.args[d] = Var::implicit(static_cast<int>(d)).name();
    function.schedule.storage_order.push_back(static_cast<int>(d));
  }
  for (size_t i = 0; i < types.size(); ++i) {
    Parameter buffer{.name = types.size() == 1 ? function.name : format("{}.{}", function.name, i),
                     .kind = Parameter::Kind::Output,
                     .type = types[i],
                     .location = function.location};
    buffer.dimensions.resize(dimensions);
    if (dimensions > 0) buffer.dimensions[0].stride = coordinate_literal(1);
    function.output_buffers.push_back(make_parameter(std::move(buffer)));
  }
}

void require_definition(const Function& function, std::string_view action, SourceLocation site) {
  if (!function.definitions.empty()) return;
  refuse(site.file ? site : function.location,
         format("cannot {} `{}`: it has no definition yet", action, function.name),
         format("define it first, as in `{}(x, y) = ...`", function.name));
}

void define(const std::shared_ptr<Function>& function, const Terms& args, const Terms& values,
            SourceLocation site) {
  Definition definition{.args = args, .values = values, .location = site};
  if (function->definitions.empty()) {
    define_pure(function, std::move(definition));
  } else {
    define_update(function, std::move(definition));
  }
}

void define_extern(Function& function, pipeline::ExternDefinition external,
                   const std::vector<ir::Type>& types, const Terms& args, SourceLocation site) {
  if (!function.definitions.empty()) {
    refuse(site, format("cannot give `{}` an extern definition: it already has one", function.name),
           "use a new Func");
  }
  const Names names = distinct_variables(function, args, site);
  check_signature(function, types, names.size(), site);
  for (const auto& argument : external.arguments) {
    if (const auto* input = std::get_if<std::shared_ptr<Function>>(&argument)) {
      require_definition(**input, "pass", site);
      freeze(**input);
    } else if (const auto* scalar = std::get_if<TermPtr>(&argument)) {
      require_uniform(term_of(Access::expr(*scalar), "an argument of `define_extern`", site),
                      "an argument of `define_extern`", site);
    }
  }

  set_signature(function, types, names);
  function.external = std::move(external);
  Definition definition{.args = args, .location = site};
  set_default_loops(definition, names);
  append(function, std::move(definition), Uses({}));
}

void append_update(const std::shared_ptr<Function>& function, Definition update) {
  adopt(update, *function, function);
  if (update.tree.schedule.loops.empty()) {
    set_default_loops(update, pure_variables(*function, update.args));
  }
  const Uses uses(terms_in(update));
  append(*function, std::move(update), uses);
}

void replace_update(const StageParts& stage, Definition update) {
  Function& function = *stage.function;
  Definition old = stage.definition();
  old.tree = {};
  function.retired_domains.push_back(old.domain);
  for (const auto& inner : stage.tree->specializations) {
    if (!inner->definition && !inner->failure)
      inner->definition = std::make_shared<Definition>(old);
  }

  adopt(update, function, stage.function);
  freeze_callees(function, Uses(terms_in(update)));
  stage.tree->schedule = std::exchange(update.tree, {}).schedule;
  Definition& whole = function.definitions[stage.index];
  if (const auto path = path_to(*stage.tree, whole.tree); !path.empty()) {
    path.front()->definition = std::make_shared<Definition>(std::move(update));
  } else {
    update.tree = std::move(whole.tree);
    whole = std::move(update);
  }
  ++function.revision;
}

Definition& StageParts::definition() const {
  Definition& whole = function->definitions[index];
  for (const pipeline::Specialization* around : path_to(*tree, whole.tree)) {
    if (around->definition) return *around->definition;
  }
  return whole;
}

Terms terms_in(const Definition& definition) {
  Terms all = definition.values;
  all.insert(all.end(), definition.args.begin(), definition.args.end());
  all.insert(all.end(), definition.predicates.begin(), definition.predicates.end());
  return all;
}

void freeze(Function& function) {
  // Threads may share a Func, and once it is frozen they may also read it as plain data.
  const std::atomic_ref is_frozen(function.is_frozen);
  if (!is_frozen) is_frozen = true;
}

void copy_definitions(const Function& original, const std::shared_ptr<Function>& copy) {
  set_signature(*copy, original.types, original.args);
  copy->external = original.external;
  copy->schedule = original.schedule;
  copy->requirements = original.requirements;
  copy->changed_rounding = original.changed_rounding;
  for (Definition definition : original.definitions) {
    if (!copy->definitions.empty()) adopt(definition, original, copy);
    copy_specializations(definition.tree, original, copy);
    copy->definitions.push_back(std::move(definition));
  }
}

std::string stage_name(const Function& function, size_t index) {
  return index == 0 ? function.name : format("{}.update({})", function.name, index - 1);
}

StageParts stage_of(const std::shared_ptr<Function>& function, size_t index) {
  return {function, static_cast<int>(index), &function->definitions[index].tree};
}

StageParts stage_of(const Stage& stage, SourceLocation site) {
  StageParts parts = Access::parts(stage);
  if (std::cmp_less(parts.index, parts.function->definitions.size())) return parts;
  refuse(site, format("`{}` has moved to another Func", stage_name(*parts.function, parts.index)),
         "use the update of the Func that `change_type` returned");
}

TermPtr variable_named(const std::string& name) {
  return make_term(Term::Variable{name}, ir::types::i32);
}

} // namespace sylvite::frontend
