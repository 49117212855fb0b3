#include "ir/algebra/auditor.h"

#include "ir/algebra/sample_point.h"
#include "ir/core/diagnostic.h"
#include "ir/core/expr_printer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace sylvite::ir {
namespace {

using Promises = SamplePoint::Promises;

/// A claim is tried until so many points have satisfied its premises, or the points run out.
constexpr int enough_samples = 50;
constexpr size_t most_points = 500;
/// The shared points give way to new ones after claims about so many lanes, which limits memory.
constexpr int most_lanes_held = 4096;
constexpr size_t most_unsampled_shown = 3;

/// Empty if the point does not satisfy the claim's premises, or a value there is unspecified.
using Verdict = std::optional<bool>;

/// Writes the expressions of one message, in which distinct symbols get distinct names.
class Wording {
public:
  std::string operator()(Expr e) { return printer_.print(e, ExprPrinter::Expectation::Known); }
  std::string operator()(const Interval& interval) {
    const std::string min = interval.min ? (*this)(interval.min) : "-inf";
    return fmt::format("[{}, {}]", min, interval.max ? (*this)(interval.max) : "inf");
  }

private:
  ExprPrinter printer_{{.max_depth = 12}};
};

std::string to_text(const Value& value) {
  std::vector<std::string> lanes;
  for (const Scalar& lane : value) lanes.push_back(to_string(lane));
  return lanes.size() == 1 ? lanes.front() : fmt::format("[{}]", fmt::join(lanes, ", "));
}

std::string to_text(const Facts& facts) {
  const auto end = [](bool has, int64_t n, const char* none) {
    return has ? std::to_string(n) : none;
  };
  std::string range = fmt::format("lies in [{}, {}]", end(facts.has_min(), facts.min, "-inf"),
                                  end(facts.has_max(), facts.max, "inf"));
  if (facts.modulus <= 1) return range;
  return fmt::format("{} and is {} modulo {}", range, facts.remainder, facts.modulus);
}

bool implies(const Facts& known, const Facts& claimed) {
  return claimed.min <= known.min && known.max <= claimed.max &&
         (claimed.modulus == 1 ||
          (claimed.modulus == known.modulus && claimed.remainder == known.remainder));
}

/// Identities of the real numbers hold up to rounding, which grows with the largest part.
double rounding_error(SamplePoint& point, Expr e) {
  double largest = 0;
  walk(e, [&](Expr part) {
    if (part.type().kind != Kind::Real) return false;
    for (const Scalar& lane : point(part).value_or(Value())) {
      largest = std::max(largest, std::abs(lane.floating));
    }
    return true;
  });
  const int bits = e.type().bits;
  return std::ldexp(largest, bits == 16 ? -7 : bits == 32 ? -19 : -48);
}

/// Values of a variable at each end of an interval and beside it, inside it, and anywhere.
std::vector<Value> telling_values(SamplePoint& point, Expr variable, const Interval& interval) {
  std::vector<Value> values;
  for (const Expr end : {interval.min, interval.max}) {
    const std::optional<Value> at = end ? point(end) : std::nullopt;
    if (!at) continue;
    for (const int offset : {-1, 0, 1}) {
      const Value near{Scalar::of(variable.type(), at->front().integer + offset)};
      if (has_facts(near, variable.facts())) values.push_back(near);
    }
  }
  for (const Interval& range : {interval, Interval{}}) {
    if (const std::optional<Value> value = point.pick(variable, range)) values.push_back(*value);
  }
  return values;
}

} // namespace

/// One claim at one point. It keeps what was evaluated, for the counterexample.
class Auditor::Trial {
public:
  /// An expression's value before or after the variables have moved.
  struct Reading {
    Expr e;
    SamplePoint* point;
    Value value;
  };

  explicit Trial(SamplePoint& point) : point_(point) {}

  SamplePoint& point() const { return point_; }

  /// Starts a second point, which is like the first but for the variables that are then pinned.
  SamplePoint& move() {
    std::erase_if(readings_, [&](const Reading& old) { return old.point != &point_; });
    return moved_.emplace(point_.seed(), Promises::Trusted);
  }

  bool move_within(std::span<const Range> ranges) {
    SamplePoint& moved = move();
    return std::ranges::all_of(ranges, [&](const Range& range) {
      const std::optional<Value> value = point_.pick(range.variable, range.interval);
      if (value) moved.pin(range.variable, *value);
      return value.has_value();
    });
  }

  std::optional<Reading> before(Expr e) { return read(point_, e); }
  std::optional<Reading> after(Expr e) { return read(moved_ ? *moved_ : point_, e); }

  static Verdict are_equal(const std::optional<Reading>& a, const std::optional<Reading>& b) {
    if (!a || !b) return std::nullopt;
    if (a->e.type().kind != Kind::Real) return a->value == b->value;
    return are_in_order(a, b) == true && are_in_order(b, a) == true;
  }

  static Verdict are_in_order(const std::optional<Reading>& a, const std::optional<Reading>& b) {
    if (!a || !b) return std::nullopt;
    return std::ranges::equal(a->value, b->value, [&](const Scalar& x, const Scalar& y) {
      if (!x.type.is_floating()) return x.integer <= y.integer;
      return !(y.floating < x.floating) ||
             x.floating - y.floating <=
                 rounding_error(*a->point, a->e) + rounding_error(*b->point, b->e);
    });
  }

  Verdict lies_in(Expr e, const Interval& interval) {
    const std::optional<Reading> value = after(e);
    if (!value) return std::nullopt;
    const Verdict above = interval.min ? are_in_order(before(interval.min), value) : true;
    const Verdict below = interval.max ? are_in_order(value, before(interval.max)) : true;
    return above == false || below == true ? above : below;
  }

  /// The premises that bear on the claim, the values of its unknowns, and what those give.
  std::string counterexample(const Premises& premises, Wording& say) {
    std::string text;
    if (premises.given && !premises.given.is_true()) text = "\n  given: " + say(premises.given);
    std::vector<Expr> pending;
    std::vector<std::string> results;
    for (const Reading& reading : readings_) {
      pending.push_back(reading.e);
      if (reading.e.is(Op::Literal)) continue;
      results.push_back(fmt::format("`{}` = {}", say(reading.e), to_text(reading.value)));
    }
    if (premises.given) pending.push_back(premises.given);

    std::vector<std::string> unknowns;
    Visited visited;
    for (size_t next = 0; next < pending.size(); ++next) {
      walk(pending[next], visited, [&](Expr e) {
        if (e.has_symbol() || e.is(Op::Call)) unknowns.push_back(describe_unknown(e, say));
        if (!e.is(Op::Variable) || !premises.context) return true;
        for (const Context::Fact& fact : premises.context->facts_about(e.symbol())) {
          text += "\n  given: " + describe_fact(e, fact, say, pending);
        }
        return true;
      });
    }
    return fmt::format("{}\n  counterexample: {}\n  gives: {}", text, fmt::join(unknowns, ", "),
                       fmt::join(results, ", "));
  }

private:
  std::optional<Reading> read(SamplePoint& point, Expr e) {
    std::optional<Value> value = point(e);
    if (!value) return std::nullopt;
    return readings_.emplace_back(e, &point, std::move(*value));
  }

  std::string describe_unknown(Expr e, Wording& say) {
    const std::optional<Value> first = point_(e);
    const std::optional<Value> second = moved_ ? (*moved_)(e) : first;
    return fmt::format("{} = {}{}", say(e), first ? to_text(*first) : "?",
                       second && second != first ? " and then " + to_text(*second) : "");
  }

  /// Adds the expressions that it mentions to `parts`.
  static std::string describe_fact(Expr variable, const Context::Fact& fact, Wording& say,
                                   std::vector<Expr>& parts) {
    if (fact.condition) return say(parts.emplace_back(fact.condition));
    const Interval range = fact.interval.value();
    for (const Expr end : {range.min, range.max}) {
      if (end) parts.push_back(end);
    }
    return say(variable) + (range.is_point() ? " = " + say(range.min) : " in " + say(range));
  }

  SamplePoint& point_;
  std::optional<SamplePoint> moved_;
  std::vector<Reading> readings_;
};

struct Auditor::Claim {
  Topic topic;
  Expr subject;
  Premises premises;
  std::function<std::string(Wording&)> predicate; ///< What it says of the subject.
  std::function<Verdict(Trial&)> test;

  std::string text(Wording& say) const {
    const std::string start = say(subject);
    return fmt::format("`{}` {}", start, predicate(say));
  }
};

Auditor::Auditor(Builder& builder) : builder_(builder) {
  builder_.set_auditor(this);
}

Auditor::~Auditor() {
  builder_.set_auditor(nullptr);
}

SamplePoint& Auditor::shared_point(size_t index) {
  if (index == shared_points_.size()) {
    shared_points_.push_back(std::make_unique<SamplePoint>(first_seed_ + index, Promises::Ignored));
  }
  return *shared_points_[index];
}

void Auditor::check(const Claim& claim) {
  lanes_held_ += claim.subject.type().lanes;
  if (lanes_held_ > most_lanes_held) {
    shared_points_.clear();
    first_seed_ += most_points;
    lanes_held_ = 0;
  }
  Tally& tally = tallies_[static_cast<size_t>(claim.topic)];
  ++tally.claims;

  const auto [context, given] = claim.premises;
  int samples = 0;
  for (size_t index = 0; index < most_points && samples < enough_samples; ++index) {
    std::optional<SamplePoint> own;
    if (context) own.emplace(tally.claims * most_points + index, Promises::Trusted, context);
    Trial trial(own ? *own : shared_point(index));
    if (given && !trial.point().satisfies(given)) continue;
    const Verdict verdict = claim.test(trial);
    if (!verdict || !trial.point().keeps_to_context()) continue;
    ++samples;
    if (*verdict) continue;
    Wording say;
    const std::string text = claim.text(say);
    throw InternalError(fmt::format("internal error: `{}` made a false claim: {}{}", pass_, text,
                                    trial.counterexample(claim.premises, say)));
  }
  if (samples > 0) return;
  ++tally.unsampled;
  if (unsampled_.size() == most_unsampled_shown) return;
  Wording say;
  unsampled_.push_back(fmt::format("no sample in `{}`: {}", pass_, claim.text(say)));
}

void Auditor::check_equal(Expr e, Expr result, const Premises& premises) {
  if (e == result) return;
  check({Topic::Simplification, e, premises,
         [&](Wording& say) { return fmt::format("equals `{}`", say(result)); },
         [&](Trial& trial) {
           const auto value = trial.before(e);
           return Trial::are_equal(value, trial.before(result));
         }});
}

/// What a node's own facts imply needs no second look under a context.
void Auditor::check_facts(Expr e, const Facts& facts, const Premises& premises) {
  const bool is_whole = e.type().is_integer() || e.type().is_bool();
  if (!is_whole || implies(premises.context ? e.facts() : Facts{}, facts)) return;
  check({Topic::Range, e, premises, [&](Wording&) { return to_text(facts); },
         [&](Trial& trial) -> Verdict {
           const auto reading = trial.before(e);
           return reading ? Verdict(has_facts(reading->value, facts)) : std::nullopt;
         }});
}

void Auditor::check_true(Expr condition, const Premises& premises) {
  if (condition.is_true() || condition == premises.given) return;
  check({Topic::Proof, condition, premises, [](Wording&) { return "is true"; },
         [&](Trial& trial) -> Verdict {
           const auto reading = trial.before(condition);
           return reading ? Verdict(has_facts(reading->value, {.min = 1})) : std::nullopt;
         }});
}

void Auditor::check_interval(Expr e, const Interval& interval, std::span<const Range> ranges,
                             const Premises& premises) {
  if (ranges.empty() && interval == Interval::point(e)) return;
  check_bounds(Topic::Interval, e, interval, ranges, premises);
}

/// A rising value is a lower bound of what it becomes when the variable grows.
void Auditor::check_direction(Expr e, const Symbol* variable, Direction way) {
  if (way == Direction::Unknown || !uses(e, variable)) return;
  const Expr x = builder_.variable(variable);
  const Interval later{way == Direction::Falling ? Expr() : e,
                       way == Direction::Rising ? Expr() : e};
  check_bounds(Topic::Direction, e, later, std::array{Range{x, {x, {}}}}, {});
}

void Auditor::check_bounds(Topic topic, Expr e, const Interval& interval,
                           std::span<const Range> ranges, const Premises& premises) {
  if (interval == Interval{}) return;
  const auto predicate = [&](Wording& say) {
    if (topic == Topic::Direction) {
      const char* const verb = interval.is_point() ? "changes" : interval.min ? "falls" : "rises";
      return fmt::format("never {} as {} grows", verb, say(ranges.front().variable));
    }
    std::string text = "lies in " + say(interval);
    for (const auto& [variable, range] : ranges) {
      text += fmt::format(", for {} in {}", say(variable), say(range));
    }
    return text;
  };
  check({topic, e, premises, predicate, [&](Trial& trial) -> Verdict {
           if (!premises.context && !trial.move_within(ranges)) return std::nullopt;
           return trial.lies_in(e, interval);
         }});
}

void Auditor::check_inner(Expr condition, const Symbol* variable, const Solution& solution) {
  if (!solution.holds.is_false()) check_solution(condition, variable, solution, true);
}

void Auditor::check_outer(Expr condition, const Symbol* variable, const Solution& solution) {
  if (solution.holds.is_true() && solution.interval == Interval{}) return;
  check_solution(condition, variable, solution, false);
}

void Auditor::check_solution(Expr condition, const Symbol* variable, const Solution& solution,
                             bool inner) {
  const Expr x = builder_.variable(variable);
  const auto predicate = [&](Wording& say) {
    return fmt::format("is {} {} is in {} and `{}`", inner ? "true if" : "false unless", say(x),
                       say(solution.interval), say(solution.holds));
  };
  const auto test = [&](Trial& trial) {
    Verdict verdict;
    const auto holds = trial.before(solution.holds);
    if (!holds) return verdict;
    for (const Value& value : telling_values(trial.point(), x, solution.interval)) {
      trial.move().pin(x, value);
      const Verdict is_inside =
          holds->value.front().integer != 0 ? trial.lies_in(x, solution.interval) : false;
      const auto truth = is_inside == inner ? trial.after(condition) : std::nullopt;
      if (truth) verdict = (truth->value.front().integer != 0) == inner;
      if (verdict == false) break;
    }
    return verdict;
  };
  check({Topic::Solution, condition, {}, predicate, test});
}

std::string Auditor::report() const {
  constexpr std::array names{"simplifications", "ranges",    "intervals",
                             "directions",      "solutions", "proofs"};
  std::string text = fmt::format("{:<16}{:>10}{:>12}\n", "", "claims", "no sample");
  for (size_t i = 0; i < names.size(); ++i) {
    text +=
        fmt::format("{:<16}{:>10}{:>12}\n", names[i], tallies_[i].claims, tallies_[i].unsampled);
  }
  for (const std::string& line : unsampled_) text += line + '\n';
  return text;
}

} // namespace sylvite::ir
