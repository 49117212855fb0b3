#include "frontend/definition_checks.h"

#include "frontend/terms.h"

#include <algorithm>

namespace sylvite::frontend {
namespace {

using pipeline::Definition;
using Terms = std::vector<TermPtr>;
using Names = std::vector<std::string>;

bool contains(const Names& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

std::string text_of(const std::vector<ir::Type>& types) {
  std::string text;
  for (const ir::Type type : types)
    text += (text.empty() ? "" : ", ") + to_string(public_type(type));
  return types.size() == 1 ? text : "{" + text + "}";
}

} // namespace

bool is_variable(const TermPtr& term, const std::string& name) {
  const auto* variable = term->as<Term::Variable>();
  return variable && variable->name == name;
}

void check_signature(const Function& function, const std::vector<ir::Type>& types,
                     size_t dimensions, SourceLocation site) {
  const bool is_declared = !function.types.empty();
  const size_t rank =
      is_declared ? function.args.size() : function.required_dimensions.value_or(dimensions);
  if (dimensions != rank) {
    refuse(site, format("`{}` has {}, but this definition has {}", function.name,
                        count_of(rank, "dimension"), dimensions));
  }
  const std::vector<ir::Type>& wanted = is_declared ? function.types : function.required_types;
  if (!wanted.empty() && types != wanted) {
    refuse(site,
           format("`{}` has type {}, but this definition has type {}", function.name,
                  text_of(wanted), text_of(types)),
           "cast the value, or give the first definition the type that you want");
  }
}

Names distinct_variables(const Function& function, const Terms& args, SourceLocation site) {
  if (std::ssize(args) > max_dimensions) {
    refuse(site, format("`{}` has more than {} dimensions", function.name, max_dimensions));
  }
  Names names;
  for (const TermPtr& arg : args) {
    const auto* variable = arg->as<Term::Variable>();
    if (!variable) {
      refuse(site,
             format("the first definition of `{}` has the argument {}, which is not a Var",
                    function.name, quote(Access::expr(arg))),
             "define it everywhere first, as in `f(x) = 0`, and then update it");
    }
    if (contains(names, variable->name)) {
      refuse(site, format("`{}` has `{}` as an argument twice", function.name, variable->name),
             "use a different Var for each dimension");
    }
    names.push_back(variable->name);
  }
  return names;
}

Names pure_variables(const Function& function, const Terms& args) {
  Names names;
  for (size_t d = 0; d < args.size(); ++d) {
    if (is_variable(args[d], function.args[d])) names.push_back(function.args[d]);
  }
  return names;
}

void check_bound(const Function& function, const Uses& uses, const Names& pure,
                 SourceLocation site) {
  for (const std::string& name : uses.vars) {
    if (contains(pure, name)) continue;
    refuse(site,
           format("the Var `{}` has no meaning in this definition of `{}`", name, function.name),
           function.definitions.empty()
               ? "make it an argument on the left, or use an RDom in an update"
               : format("an update can use a Var only if it stands alone on the left, where the "
                        "first definition has it: that is ({})",
                        quote_all(function.args)));
  }
}

void check_self_calls(const Function& function, const Terms& args, const Uses& uses,
                      SourceLocation site) {
  for (const TermPtr& call : uses.func_calls) {
    if (!is_call_of(call, function)) continue;
    for (size_t d = 0; d < args.size(); ++d) {
      const std::string& name = function.args[d];
      if (!is_variable(args[d], name) || is_variable(call->operands[d], name)) continue;
      refuse(site,
             format("an update of `{}` over `{}` reads {}, which has another argument there",
                    function.name, name, quote(Access::expr(call))),
             format("use an RVar in place of `{}`, so that the points have an order", name));
    }
  }
}

void check_one_domain(const Function& function, const Uses& uses, SourceLocation site) {
  if (uses.domains.size() < 2) return;
  refuse(site,
         format("an update of `{}` uses two RDoms: those of `{}` and `{}`", function.name,
                uses.domains[0]->dimensions[0].name, uses.domains[1]->dimensions[0].name),
         "make one RDom with all the dimensions, or reduce over one of them with `sum(r, e)`");
}

void check_scatters(const Function& function, const Definition& definition, const Uses& uses) {
  if (uses.scatters.empty()) return;
  const Terms places = Uses(definition.args).scatters;
  const auto refuse_it = [&](const TermPtr& scatter, std::string_view problem) {
    refuse(definition.location,
           format("{} in a definition of `{}` {}", quote(Access::expr(scatter)), function.name,
                  problem),
           "write an update such as `f(scatter(a, b)) = gather(c, d)`");
  };
  if (places.empty()) refuse_it(uses.scatters[0], "has no `scatter` on the left to go with");
  for (const TermPtr& scatter : Uses(definition.predicates).scatters) {
    refuse_it(scatter, "stands in a predicate");
  }
  for (const TermPtr& scatter : uses.scatters) {
    if (scatter->operands.size() == places[0]->operands.size()) continue;
    refuse_it(scatter, "differs in length from " + quote(Access::expr(places[0])));
  }
}

void check_updatable(const Function& function, SourceLocation site) {
  if (function.external) {
    refuse(site, format("cannot update `{}`, which has an extern definition", function.name),
           "define another Func that calls it, and update that");
  }
  if (function.is_frozen) {
    refuse(
        site,
        format("cannot update `{}`: another Func uses it, or it has been compiled", function.name),
        "give it all its definitions first, or use a new Func");
  }
}

} // namespace sylvite::frontend
