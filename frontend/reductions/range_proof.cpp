#include "frontend/reductions/range_proof.h"

#include "frontend/definition.h"
#include "frontend/expressions/message.h"
#include "frontend/reductions/intermediate.h"
#include "ir/pipeline/term_walk.h"

#include <sylvite/maths.h>
#include <sylvite/operators.h>

#include <algorithm>
#include <cmath>

namespace sylvite::frontend {
namespace {

bool is_infinite(const TermPtr& term) {
  const auto* literal = term->as<Term::Literal>();
  return literal && term->type.is_floating() && std::isinf(literal->value.floating);
}

class Prover {
public:
  Prover(ValueRanges& ranges, const Function& function, int component, ir::Type type,
         SourceLocation site)
      : ranges_(ranges), function_(function), component_(component), type_(type), site_(site),
        growth_(ranges, function, component) {}

  RangeProof prove() {
    if (growth_.unsupported) {
      cannot(format("`{}` is not a sum, a difference, a min, a max, an and or an or, so its range "
                    "is {}",
                    stage_name(function_, *growth_.unsupported), to_string(range_of_result())),
             "if you know that the values fit");
    }
    const ValueRange start = range_of_start();
    const ValueRange range = growth_.range_from(start);
    if (!range.is_whole) {
      cannot(format("its values, in {}, may not be integers", to_string(range)),
             "round the terms to integers of a known range; or if you know that they fit");
    }
    const ir::Type old_type = function_.types[component_];
    const ValueRange old_limit = ValueRange::of(old_type);
    const ValueRange new_limit = ValueRange::of(type_);
    const bool may_round = old_type.is_floating() && !is_strict();
    const ValueRange limit = may_round ? new_limit : intersection(new_limit, old_limit);
    proof_.changes_rounding = may_round && !growth_.sums.empty() && !range.is_within(old_limit);
    if (fits(range, limit)) return proof_;

    if (!old_type.is_floating() && old_limit.is_within(new_limit)) {
      proof_.computes_at_old_type = !growth_.is_modular || !type_.is_wrapping();
      return proof_;
    }
    if (!fits(growth_.range_from(start, Growth::Extents::LeastNotEmpty), limit)) {
      cannot(format("its values may be anywhere in {}, and only {} is exact", to_string(range),
                    to_string(limit)),
             "use a wider type, or fewer terms by way of `rfactor`; or if you know that they fit");
    }
    require_few_terms(growth_.base_from(start), limit);
    return proof_;
  }

private:
  [[noreturn]] void cannot(const std::string& reason, std::string_view advice) const {
    refuse(site_,
           format("cannot change the type of `{}` to {}: {}", function_.name, type_name(), reason),
           format("{}, pass `unsafe = true`", advice));
  }

  std::string type_name() const { return to_string(public_type(type_)); }

  ValueRange range_of_result() {
    return ranges_.of(function_.definitions[*growth_.unsupported].values[component_]);
  }

  bool is_strict() const {
    return std::ranges::any_of(function_.definitions, [&](const pipeline::Definition& definition) {
      return definition.values[component_]->as<Term::StrictFloat>() != nullptr;
    });
  }

  /// A float type must also hold each step, since it cannot wrap there and back.
  bool fits(const ValueRange& range, const ValueRange& limit) const {
    if (!range.is_within(limit)) return false;
    return !type_.is_floating() ||
           (!growth_.is_bitwise && std::ranges::all_of(growth_.sums, [&](const Growth::Sum& sum) {
             return sum.step.is_within(limit);
           }));
  }

  ValueRange range_of_start() {
    const TermPtr& start = function_.definitions.front().values[component_];
    if (start->as<Term::Undefined>()) {
      cannot("it starts from `undef`", "give it a first value; or if it never keeps that one");
    }
    proof_.start = replacement_start(ranges_, function_, component_, type_);
    if (!proof_.start) return ranges_.of(start);
    if (!is_infinite(start) || !type_.is_floating()) require_term_at_every_point(start);
    return *growth_.replacements;
  }

  void require_term_at_every_point(const TermPtr& start) {
    const pipeline::Definition& update = function_.definitions[1];
    const std::string reason =
        format("that does not hold the start {}, which `{}` may leave at some points",
               quote(Access::expr(start)), stage_name(function_, 1));
    const auto leaves_points = [&] {
      cannot(reason, "start from a value that fits; or if every point has a term");
    };
    if (is_scatter(update) || !update.predicates.empty()) leaves_points();
    if (!update.domain) return;
    for (const auto& dimension : update.domain->dimensions) {
      const ValueRange extent = ranges_.of(dimension.extent);
      if (extent.max < 1) leaves_points();
      if (extent.min >= 1) continue;
      require(Access::expr(dimension.extent) > 0,
              format("it has no terms, since the extent of `{}` is ", dimension.name),
              {Access::expr(dimension.extent)});
    }
  }

  /// The check is in doubles, which cannot overflow. Past their exact range it leaves a margin.
  void require_few_terms(const ValueRange& base, const ValueRange& limit) {
    const auto number = [](ir::Integer value) { return Expr(static_cast<double>(value)); };
    const auto inside = [&](ir::Integer end) { return number(end - end / (ir::Integer{1} << 44)); };
    Expr least = number(base.min);
    Expr greatest = number(base.max);
    std::vector<Expr> extents;
    for (const Growth::Sum& sum : growth_.sums) {
      Expr count = number(1);
      for (const TermPtr& extent : sum.extents) {
        count = count * cast<double>(max(extents.emplace_back(Access::expr(extent)), 0));
      }
      least = least + count * number(sum.step.min);
      greatest = greatest + count * number(sum.step.max);
    }
    require(strict_float(inside(limit.min) <= least && greatest <= inside(limit.max)),
            "its sum may not fit, with extents of ", extents);
  }

  void require(const Expr& condition, const std::string& problem, const std::vector<Expr>& values) {
    const std::string place = site_.file ? format(" at {}:{}", site_.file, site_.line) : "";
    const std::string opening =
        format("`{}` was changed to {}{}, but {}", function_.name, type_name(), place, problem);
    proof_.requirements.push_back({Access::term(condition), message_line(opening, values, site_)});
  }

  ValueRanges& ranges_;
  const Function& function_;
  int component_;
  ir::Type type_;
  SourceLocation site_;
  Growth growth_;
  RangeProof proof_;
};

} // namespace

RangeProof prove_range(ValueRanges& ranges, const Function& function, int component, ir::Type type,
                       SourceLocation site) {
  return Prover(ranges, function, component, type, site).prove();
}

TermPtr replacement_start(ValueRanges& ranges, const Function& function, int component,
                          ir::Type type) {
  const TermPtr& start = function.definitions.front().values[component];
  if (ranges.of(start).is_within(ValueRange::of(type))) return nullptr;
  const std::optional<Fold> fold = fold_that_replaces_start(ranges, function, component);
  if (!fold) return nullptr;
  return type.is_bool() ? Access::term(literal(Bool(), fold->op != Op::Max))
                        : identity_term(*fold->op, type);
}

} // namespace sylvite::frontend
