#include "frontend/expressions/coercion.h"
#include "frontend/uses.h"
#include "ir/pipeline/ownership.h"
#include "ir/pipeline/term_walk.h"

#include <array>
#include <charconv>

namespace sylvite {

using namespace frontend;

namespace {

std::string dimension_name(const std::string& domain, size_t index) {
  constexpr std::string_view letters = "xyzw";
  return index < letters.size() ? format("{}.{}", domain, letters[index])
                                : format("{}.{}", domain, index);
}

const ReductionDomain::Dimension* dimension_of(const Expr& value) {
  if (!value.defined()) return nullptr;
  const auto* variable = Access::term(value)->as<Term::ReductionVariable>();
  return &variable->domain->dimensions[variable->dimension];
}

TermPtr bound_of(const Expr& e, std::string_view role, SourceLocation site) {
  const std::optional<Expr> whole = e.defined() ? lossless_cast(Int(32), e) : std::nullopt;
  return uniform_or_element(coordinate_of(whole.value_or(e), role, site), role, site);
}

RVar only_variable(const RDom& domain, SourceLocation site) {
  if (domain.dimensions() == 1) return domain.x;
  refuse(site,
         format("an RDom of {} cannot stand for one variable",
                count_of(domain.dimensions(), "dimension")),
         "name the dimension, as in `r.x`");
}

} // namespace

Var::Var() : Var(unique_name("v$")) {}

Var::Var(const std::string& name) : value_(node(Term::Variable{name}, Int(32), {}, {})) {}

const std::string& Var::name() const {
  return Access::term(value_)->as<Term::Variable>()->name;
}

Var Var::implicit(int n) {
  return format("_{}", n);
}

int Var::implicit_index(const std::string& name) {
  if (!name.starts_with('_')) return -1;
  int index = -1;
  const char* const end = name.data() + name.size();
  return std::from_chars(name.data() + 1, end, index).ptr == end && index >= 0 ? index : -1;
}

Var Var::outermost() {
  return {pipeline::outermost_loop};
}

Expr::Expr(const Var& var, CallSite site) : Expr(var.value_, site) {}

RVar::RVar() : name_(unique_name("r$")) {}

Expr RVar::min() const {
  const auto* dimension = dimension_of(value_);
  return Access::expr(dimension ? dimension->min : nullptr);
}

Expr RVar::extent() const {
  const auto* dimension = dimension_of(value_);
  return Access::expr(dimension ? dimension->extent : nullptr);
}

Expr::Expr(const RVar& var, CallSite site) : Expr(var.value_, site) {
  if (defined()) return;
  refuse(site, format("the RVar `{}` is not a dimension of an RDom", var.name()),
         "an expression can use only the dimensions that its RDom was given");
}

Expr::Expr(const RDom& domain, CallSite site) : Expr(only_variable(domain, site), site) {}

VarOrRVar::VarOrRVar(const RDom& domain, Internal::CallSite site)
    : VarOrRVar(only_variable(domain, site), site) {}

RDom::RDom(const Region& region, const std::string& name, Internal::CallSite site) {
  define(region, name, site);
}

RDom::RDom(const OutputImageParam& image, Internal::CallSite site) {
  Region region;
  for (int d = 0; d < image.dimensions(site); ++d) {
    region.emplace_back(image.dim(d).min(), image.dim(d).extent());
  }
  define(region, "", site);
}

Region RDom::region_of(const Buffer<>& buffer, SourceLocation site) {
  if (!buffer.defined()) refuse(site, "an RDom cannot cover an undefined Buffer");
  Region region;
  for (int d = 0; d < buffer.dimensions(); ++d) {
    region.emplace_back(buffer.dim(d).min(), buffer.dim(d).extent());
  }
  return region;
}

void RDom::define(const Region& region, const std::string& name, SourceLocation site) {
  if (std::ssize(region) > max_dimensions)
    refuse(site, format("an RDom has more than {} dimensions", max_dimensions));
  const std::string prefix = name.empty() ? unique_name("r$") : name;
  const auto domain = std::make_shared<ReductionDomain>();
  domain->location = site;
  for (const Range& range : region) {
    domain->dimensions.push_back({dimension_name(prefix, domain->dimensions.size()),
                                  bound_of(range.min, "the min of an RDom", site),
                                  bound_of(range.extent, "the extent of an RDom", site)});
  }
  domain_ = domain;
  for (int d = 0; RVar* member : {&x, &y, &z, &w}) {
    *member = d < dimensions() ? (*this)[d] : RVar(dimension_name(prefix, d));
    ++d;
  }
}

int RDom::dimensions() const {
  return defined() ? static_cast<int>(Access::domain(*this)->dimensions.size()) : 0;
}

RVar RDom::operator[](int dimension) const {
  const auto domain = Access::domain(*this);
  if (dimension < 0 || dimension >= dimensions()) {
    refuse(domain ? domain->location : SourceLocation{},
           format("an RDom of {} has none at index {}", count_of(dimensions(), "dimension"),
                  dimension));
  }
  return Access::rvar(domain->dimensions[dimension].name,
                      node(Term::ReductionVariable{domain, dimension}, Int(32), {}, {}));
}

RDom::operator RVar() const {
  return only_variable(*this, defined() ? Access::domain(*this)->location : SourceLocation{});
}

void RDom::where(Expr predicate) {
  const auto domain = Access::domain(*this);
  if (!domain) refuse(site_of(predicate), "an undefined RDom cannot have a predicate");
  if (domain->is_used) {
    refuse(site_of(predicate), "cannot add a predicate to an RDom that a definition already uses",
           "call `where` before the definition, or make another RDom");
  }
  if (const auto constant = as_integer(predicate)) predicate = literal(Bool(), *constant != 0);
  require_bool(predicate, "where");
  domain->predicates.push_back(pipeline::TermRewrite([&](const TermPtr& term) {
    const auto* variable = term->as<Term::ReductionVariable>();
    if (!variable || variable->domain != domain) return term;
    return make_term(Term::ReductionVariable{pipeline::borrowed(domain), variable->dimension},
                     term->type);
  })(Access::term(predicate)));
}

} // namespace sylvite
