#include "fuzz/case.h"

#include "fuzz/extern_stage.h"

#include <fmt/args.h>
#include <fmt/format.h>

namespace sylvite::fuzz {
namespace {

Expr build(const Formula& formula, Objects& objects);

std::vector<Expr> build(const std::vector<Formula>& formulas, Objects& objects) {
  std::vector<Expr> exprs;
  for (const Formula& formula : formulas) exprs.push_back(build(formula, objects));
  return exprs;
}

Expr build(const Formula& formula, Objects& objects) {
  return formula.make(objects, build(formula.operands, objects));
}

RDom build(const Domain& domain, Objects& objects) {
  const std::vector<Expr> bounds = build(domain.bounds, objects);
  Region region;
  for (size_t at = 0; at < bounds.size(); at += 2) region.emplace_back(bounds[at], bounds[at + 1]);
  return {region, domain.name};
}

std::string spell(const Formula& formula) {
  fmt::dynamic_format_arg_store<fmt::format_context> operands;
  for (const Formula& operand : formula.operands) operands.push_back(spell(operand));
  return fmt::vformat(formula.pattern, operands);
}

std::string spell(const std::vector<Formula>& formulas) {
  std::string text;
  for (const Formula& formula : formulas) text += (text.empty() ? "" : ", ") + spell(formula);
  return text;
}

std::string spell(const Definition& definition) {
  std::string text = definition.external ? "// An extern stage computes this:\n" : "";
  if (const std::optional<Domain>& domain = definition.domain) {
    text += fmt::format("RDom {}({});\n", domain->name, spell(domain->bounds));
    if (domain->where) text += fmt::format("{}.where({});\n", domain->name, spell(*domain->where));
  }
  const std::string values = spell(definition.values);
  return text + fmt::format("{}({}) = {};\n", definition.func, spell(definition.args),
                            definition.values.size() == 1 ? values : "Tuple(" + values + ")");
}

} // namespace

Objects::Objects() {
  funcs["edge"] = BoundaryConditions::repeat_edge(tile);
  funcs["mirror"] = BoundaryConditions::mirror_interior(tile);
  funcs["repeat"] = BoundaryConditions::repeat_image(tile);
  funcs["padded"] = BoundaryConditions::constant_exterior(tile, cast<int16_t>(7));
}

VarOrRVar Objects::loop(const std::string& name) const {
  if (name.find('.') == std::string::npos) return {name, name.starts_with('r')};
  return domains.at(name.substr(0, name.size() - 2))[name.back() - 'x'];
}

Expr Objects::variable(const std::string& name) const {
  if (name == "p") return p;
  if (name == "q") return q;
  const VarOrRVar named = loop(name);
  return named.is_rvar ? Expr(named.rvar) : Expr(named.var);
}

Func& Objects::func(const std::string& name) {
  if (!funcs.contains(name)) funcs.emplace(name, Func(name));
  return funcs.at(name);
}

Formula constant(Formula::Sort sort, Type type, int value) {
  if (sort == Formula::Sort::Index) {
    return {sort, type, std::to_string(value), [=](Objects&, const auto&) { return Expr(value); }};
  }
  return {sort, type, fmt::format("cast<{}>({})", c_name(type), value),
          [=](Objects&, const auto&) { return cast(type, value); }};
}

std::string c_name(Type type) {
  if (type.is_bool()) return "bool";
  if (type == Float(16)) return "float16_t";
  if (type.is_float()) return type.bits() == 64 ? "double" : "float";
  return fmt::format("{}int{}_t", type.is_uint() ? "u" : "", type.bits());
}

void define(const Case& trial, Objects& objects, Purpose purpose) {
  for (const Definition& definition : trial.definitions) {
    if (definition.external && purpose == Purpose::Compiling) {
      define_extern(definition, objects);
      continue;
    }
    if (const std::optional<Domain>& domain = definition.domain) {
      RDom& made = objects.domains[domain->name] = build(*domain, objects);
      if (domain->where) made.where(build(*domain->where, objects));
    }
    const std::vector<Expr> args = build(definition.args, objects);
    const std::vector<Expr> values = build(definition.values, objects);
    objects.func(definition.func)(args) = Tuple(values);
  }
}

std::string to_string(const Case& trial) {
  std::string text;
  for (const Definition& definition : trial.definitions) text += spell(definition);
  for (const Directive& directive : trial.directives) text += directive.text + ";\n";
  for (const Run& run : trial.runs) {
    text += fmt::format("// Realize {} with mins {{{}}}, extents {{{}}}, p = {} and q = {}.\n",
                        fmt::join(trial.outputs, " and "), fmt::join(run.mins, ", "),
                        fmt::join(run.extents, ", "), run.p, run.q);
  }
  return text;
}

} // namespace sylvite::fuzz
