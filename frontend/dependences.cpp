#include "frontend/dependences.h"

#include "frontend/terms.h"
#include "frontend/uses.h"
#include "ir/algebra/laws.h"
#include "ir/core/large_stack.h"
#include "ir/pipeline/import.h"
#include "ir/pipeline/term_walk.h"

#include <algorithm>

namespace sylvite::frontend {
namespace {

using pipeline::Definition;
using Terms = std::vector<TermPtr>;

bool calls(const Term& term, const Function& function) {
  const auto* call = term.as<Term::FuncCall>();
  return call && call->function.get() == &function;
}

Terms calls_in(const Terms& roots, const Function& function) {
  Terms found = Uses(roots).func_calls;
  std::erase_if(found, [&](const TermPtr& call) { return !calls(*call, function); });
  return found;
}

/// Two iterations of an update, the second of which is further along one dimension.
class IterationPair {
public:
  IterationPair(const ReductionDomain& domain, int dimension) {
    for (int d = 0; d < std::ssize(domain.dimensions); ++d) {
      const ir::Facts min = first_.coordinate(domain.dimensions[d].min).facts();
      const ir::Facts extent = first_.coordinate(domain.dimensions[d].extent).facts();
      const int64_t last_step =
          extent.has_max() ? std::max<int64_t>(extent.max - 1, 1) : extent.max;
      const ir::Facts range{min.min, min.has_max() && extent.has_max() ? min.max + last_step
                                                                       : ir::Facts::no_max};
      first_point_.push_back(unknown(range));
      second_point_.push_back(
          d == dimension ? builder_.add(first_point_[d], unknown({1, last_step})) : unknown(range));
    }
  }

  /// Whether the first iteration's `a` is never the second's `b`.
  bool differ(const Terms& a, const Terms& b) {
    ir::Expr same = builder_.boolean(true);
    for (size_t d = 0; d < a.size(); ++d) {
      same = builder_.both(same, builder_.eq(first_.coordinate(a[d]), second_.coordinate(b[d])));
    }
    return same.is_false();
  }

private:
  ir::Expr unknown(const ir::Facts& facts) {
    return builder_.variable(arena_.declare(ir::Symbol{.type = ir::types::exact, .facts = facts}));
  }

  /// Everything but an RVar is the same in both iterations.
  ir::Expr resolve(const Term& term, std::span<const ir::Expr> operands,
                   const std::vector<ir::Expr>& point) {
    if (const auto* rvar = term.as<Term::ReductionVariable>()) return point[rvar->dimension];
    const bool is_call = term.as<Term::FuncCall>() || term.as<Term::ImageCall>();
    const ir::Type type = term.type == ir::types::i32 && !is_call ? ir::types::exact : term.type;
    auto known = std::find_if(symbols_.begin(), symbols_.end(), [&](const auto& entry) {
      return entry.first->node == term.node && entry.first->type == term.type;
    });
    if (known == symbols_.end()) {
      const auto role = is_call ? ir::Symbol::Role::ReadOnlyBuffer : ir::Symbol::Role::Value;
      known =
          symbols_.emplace(known, &term, arena_.declare(ir::Symbol{.type = type, .role = role}));
    }
    return is_call ? builder_.build(Op::Load, type, operands, ir::payload_of(known->second))
                   : builder_.variable(known->second);
  }

  pipeline::Importer importer_at(const std::vector<ir::Expr>& point) {
    return {builder_, [this, &point](const Term& term, std::span<const ir::Expr> operands) {
              return resolve(term, operands, point);
            }};
  }

  ir::Arena arena_;
  ir::Builder builder_{arena_};
  std::vector<std::pair<const Term*, const ir::Symbol*>> symbols_;
  std::vector<ir::Expr> first_point_;
  std::vector<ir::Expr> second_point_;
  pipeline::Importer first_ = importer_at(first_point_);
  pipeline::Importer second_ = importer_at(second_point_);
};

/// Finds whether one value of an update is the old value combined with terms that do not read it.
class Accumulation {
public:
  Accumulation(const Function& function, const Definition& update, int component)
      : function_(function), update_(update), component_(component) {}

  bool commutes() {
    const TermPtr& value = update_.values[component_];
    pipeline::TermWalk([&](const TermPtr& term) { roles_[term.get()] = role_of(*term); })(value);
    const Role role = roles_[value.get()];
    // Every order stores the same value, if it varies with no RVar.
    return role == Role::Term ? Uses({value}).rvars.empty() : role == Role::Accumulator;
  }

private:
  enum class Role : uint8_t { Term, Accumulator, Other };

  Role role_of(const Term& term) {
    if (calls(term, function_)) {
      const bool is_old_value = term.as<Term::FuncCall>()->component == component_ &&
                                std::equal(update_.args.begin(), update_.args.end(),
                                           term.operands.begin(), pipeline::same_structure);
      return is_old_value ? Role::Accumulator : Role::Other;
    }
    std::vector<Role> roles;
    for (const TermPtr& operand : term.operands) roles.push_back(roles_[operand.get()]);
    if (std::count(roles.begin(), roles.end(), Role::Term) == std::ssize(roles)) return Role::Term;
    const auto* step = term.as<Term::Operation>();
    return step && accumulates(step->op, term.type, roles) ? Role::Accumulator : Role::Other;
  }

  bool accumulates(Op op, ir::Type type, const std::vector<Role>& operands) {
    using enum Role;
    if (op == Op::Select) return operands == std::vector{Term, Accumulator, Accumulator};
    if (operands == std::vector{Accumulator, Term}) {
      if (op == Op::Sub) op = Op::Add;
    } else if (operands != std::vector{Term, Accumulator}) {
      return false;
    }
    const ir::Type working = pipeline::working_type(type, false);
    if (!operator_) operator_ = op;
    return op == operator_ && ir::is_associative(op, working) && ir::is_commutative(op, working);
  }

  const Function& function_;
  const Definition& update_;
  int component_;
  std::optional<Op> operator_;
  std::unordered_map<const Term*, Role> roles_;
};

Terms joined(Terms a, const Terms& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

} // namespace

bool iterations_are_independent(const Function& function, const Definition& update, int dimension) {
  const Terms reads =
      calls_in(joined(joined(update.args, update.predicates), update.values), function);
  bool independent = false;
  ir::run_on_large_stack([&] {
    IterationPair pair(*update.domain, dimension);
    const auto misses_the_write = [&](const TermPtr& read) {
      return pair.differ(update.args, read->operands) && pair.differ(read->operands, update.args);
    };
    independent = pair.differ(update.args, update.args) &&
                  std::all_of(reads.begin(), reads.end(), misses_the_write);
  });
  return independent;
}

bool is_commutative_reduction(const Function& function, const Definition& update) {
  if (!calls_in(joined(update.args, update.predicates), function).empty()) return false;
  for (int component = 0; component < std::ssize(update.values); ++component) {
    if (!Accumulation(function, update, component).commutes()) return false;
  }
  return true;
}

} // namespace sylvite::frontend
