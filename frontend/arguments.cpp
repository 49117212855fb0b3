#include "frontend/arguments.h"

#include "frontend/definition.h"
#include "frontend/expressions/coercion.h"
#include "frontend/terms.h"
#include "frontend/uses.h"

#include <algorithm>

namespace sylvite::frontend {
namespace {

bool is_placeholder(const Expr& e) {
  const auto* variable = e.defined() ? Access::term(e)->as<Term::Variable>() : nullptr;
  return variable && Var::is_placeholder(variable->name);
}

bool has_placeholder(const std::string& func, const std::vector<Expr>& args, SourceLocation site) {
  const auto count = std::count_if(args.begin(), args.end(), is_placeholder);
  if (count > 1) refuse(site, format("a call of `{}` has the placeholder `_` twice", func));
  return count == 1;
}

std::vector<TermPtr> expand(const std::string& func, const std::vector<Expr>& args,
                            int implicit_count, SourceLocation site) {
  const std::string role = "an argument of `" + func + "`";
  std::vector<TermPtr> coordinates;
  for (const Expr& arg : args) {
    if (!is_placeholder(arg)) {
      coordinates.push_back(coordinate_of(arg, role, site));
      continue;
    }
    for (int n = 0; n < implicit_count; ++n) {
      coordinates.push_back(variable_named(Var::implicit(n).name()));
    }
  }
  return coordinates;
}

} // namespace

std::vector<TermPtr> call_coordinates(const std::string& callee, size_t dimensions,
                                      const std::vector<Expr>& args, SourceLocation site) {
  const int spare = static_cast<int>(dimensions + 1) - static_cast<int>(args.size());
  std::vector<TermPtr> coordinates =
      expand(callee, args, has_placeholder(callee, args, site) ? spare : 0, site);
  if (coordinates.size() != dimensions) {
    refuse(site,
           format("`{}` has {}, but is given {}", callee, count_of(dimensions, "dimension"),
                  count_of(coordinates.size(), "argument")),
           coordinates.size() < dimensions ? "give the others, or write `_` for them" : "");
  }
  return coordinates;
}

std::vector<TermPtr> defining_coordinates(const std::string& func, const std::vector<Expr>& args,
                                          const std::vector<TermPtr>& values, SourceLocation site) {
  std::vector<TermPtr> written = expand(func, args, 0, site);
  if (!has_placeholder(func, args, site)) return written;
  written.insert(written.end(), values.begin(), values.end());
  int count = 0;
  for (const std::string& name : Uses(written).vars) {
    // One too many is enough for the definition to be refused.
    count = std::max(count, std::min(Var::implicit_index(name), max_dimensions) + 1);
  }
  return expand(func, args, count, site);
}

} // namespace sylvite::frontend
