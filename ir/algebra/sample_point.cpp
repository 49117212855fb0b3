#include "ir/algebra/sample_point.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace sylvite::ir {
namespace {

/// How a point draws its values. Small ones meet by chance, and positive ones make loops run.
struct Style {
  int least;
  int greatest;
  // How many of every eight values are at the bottom of their range, at its top, and of any size.
  int bottom = 0;
  int top = 0;
  int huge = 0;
};

constexpr auto styles = std::to_array<Style>({
    {-2, 2},
    {0, 9},
    {-9, 9},
    {0, 70},
    {-70, 70},
    {0, 600},
    {-2, 2, 2, 2, 2},
    {0, 9, 0, 6, 0},
    {0, 9, 6, 0, 0},
    {0, 9, 0, 0, 4},
});

/// Beyond this many values, the ends of a range count as extremes.
constexpr Integer widest_narrow_range = 1 << 16;

/// How many values of one variable are tried against the conditions on it.
constexpr int most_attempts = 24;

/// The finalizer of SplitMix64.
uint64_t mix(uint64_t a, uint64_t b) {
  uint64_t x = (a ^ b) + 0x9E3779B97F4A7C15 * (b + 1);
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

Integer excess(Integer value, const Facts& facts) {
  const Integer rest = facts.modulus > 1 ? (value - facts.remainder) % facts.modulus : 0;
  return rest < 0 ? rest + facts.modulus : rest;
}

/// The random choices for one value of one point.
class Dice {
public:
  Dice(uint64_t seed, uint64_t key)
      : style_(styles[seed % styles.size()]), state_(mix(mix(seed, 0), key)) {}

  Integer below(Integer count) { return Integer{bits()} % count; }

  /// Null ends are infinite. Empty if no value fits.
  std::optional<Scalar> value(Type type, const Facts& facts, const Scalar* min, const Scalar* max) {
    if (type.is_floating()) {
      const double x = floating(type);
      if (min && max && max->floating < min->floating) return std::nullopt;
      if (min && !(min->floating <= x)) return *min;
      return max && !(x <= max->floating) ? *max : Scalar::of_float(type, x);
    }
    Integer low = min ? min->integer : type.min();
    Integer high = max ? max->integer : type.max();
    if (facts.has_min()) low = std::max<Integer>(low, facts.min);
    if (facts.has_max()) high = std::min<Integer>(high, facts.max);
    high -= excess(high, facts);
    if (high < low) return std::nullopt;
    const bool is_narrow = high - low < widest_narrow_range;
    Integer x = integer(low, high, min || is_narrow, max || is_narrow);
    if (const Integer rest = excess(x, facts)) x += facts.modulus - rest;
    return Scalar{type, x};
  }

private:
  uint64_t bits() { return state_ = mix(state_, 1); }
  Integer usual() { return style_.least + below(style_.greatest - style_.least + 1); }

  Integer integer(Integer low, Integer high, bool low_matters, bool high_matters) {
    const Integer count = high - low + 1;
    const int bottom = std::max<int>(style_.bottom, low_matters);
    const int top = bottom + std::max<int>(style_.top, high_matters);
    const Integer choice = below(8);
    const Integer inset = below(4) == 0 && count > 1 ? 1 : 0;
    if (choice < top) return choice < bottom ? low + inset : high - inset;
    Integer x = usual();
    if (choice < top + style_.huge) {
      const auto huge = static_cast<int64_t>(bits());
      x = huge >> below(64);
    }
    const Integer offset = (x < 0 ? -x : x) % count;
    return x < low ? low + offset : high < x ? high - offset : x;
  }

  double floating(Type type) {
    const double x = static_cast<double>(usual()) / 4;
    const Integer choice = below(8);
    if (choice >= style_.bottom + style_.top + style_.huge) return x;
    if (type.kind == Kind::Real) return std::ldexp(x, static_cast<int>(below(24)) - 12);
    const bool is_infinite = below(3) == 0;
    if (choice < style_.bottom) return is_infinite ? -INFINITY : -0.0;
    if (choice < style_.bottom + style_.top) return is_infinite ? INFINITY : NAN;
    return Scalar::of_bits(type, bits()).floating;
  }

  Style style_;
  uint64_t state_;
};

bool at_most(const Scalar& a, const Scalar& b) {
  return a.type.is_floating() ? a.floating <= b.floating : a.integer <= b.integer;
}

/// How far apart the two sides of a comparison of integers are, or else 0.
Integer gap_of(Expr condition, Evaluator& point) {
  if (info(condition.op()).typing != Typing::Comparison) return 0;
  const std::optional<Value> a = point(condition[0]);
  const std::optional<Value> b = point(condition[1]);
  return a && b ? a->front().integer - b->front().integer : 0;
}

} // namespace

bool has_facts(const Value& value, const Facts& facts) {
  return std::ranges::all_of(value, [&](const Scalar& lane) {
    const Integer x = lane.integer;
    return (!facts.has_min() || facts.min <= x) && (!facts.has_max() || x <= facts.max) &&
           (facts.modulus == 0 ? x == facts.remainder : excess(x, facts) == 0);
  });
}

bool SamplePoint::satisfies(Expr condition) {
  const std::optional<Scalar>& truth = value_of(condition).front();
  return truth && truth->integer != 0;
}

std::optional<Value> SamplePoint::pick(Expr variable, const Interval& range, uint64_t salt) {
  const std::optional<Value> min = range.min ? (*this)(range.min) : std::nullopt;
  const std::optional<Value> max = range.max ? (*this)(range.max) : std::nullopt;
  if ((range.min && !min) || (range.max && !max)) return std::nullopt;
  if (range.is_point()) return has_facts(*min, variable.facts()) ? min : std::nullopt;

  Dice dice(seed_, mix(variable.symbol()->id, salt));
  Value value;
  for (size_t lane = 0; lane < variable.type().lanes; ++lane) {
    const std::optional<Scalar> x =
        dice.value(variable.type().element(), variable.facts(), min ? &(*min)[lane] : nullptr,
                   max ? &(*max)[lane] : nullptr);
    if (!x) return std::nullopt;
    value.push_back(*x);
  }
  return value;
}

std::optional<Value> SamplePoint::pick_in_context(Expr variable) {
  if (!begun_.insert(variable.symbol()).second) return std::nullopt;
  const Expr* const equal = equals_.find(variable);
  Interval range = equal ? Interval::point(*equal) : Interval{};
  std::vector<Expr> conditions;
  std::vector<Expr> equations;
  for (const Context::Fact& fact : context_->facts_about(variable.symbol())) {
    if (fact.condition) {
      (open_side(fact.condition) ? equations : conditions).push_back(fact.condition);
    } else if (range == Interval{}) {
      range = fact.interval.value();
    }
  }
  std::optional<Value> value = search(variable, range, conditions);
  if (!value) return std::nullopt;

  pin(variable, *value);
  for (const Expr equation : equations) {
    if (const Expr open = open_side(equation)) equals_.set(open, equation[open == equation[0]]);
    if (!satisfies(equation)) return std::nullopt;
  }
  return value;
}

/// A side of an equation that is a variable still free to take the other side's value, or null.
Expr SamplePoint::open_side(Expr condition) const {
  if (!condition.is(Op::Eq)) return {};
  const auto side = std::ranges::find_if(condition.operands(), [&](Expr e) {
    return e.is(Op::Variable) && !begun_.contains(e.symbol()) &&
           context_->definition_of(e.symbol()) == Context::none;
  });
  return side != condition.operands().end() ? *side : Expr();
}

/// Every other attempt moves the last value by as much as a comparison failed by, which finds the
/// edge of most conditions.
std::optional<Value> SamplePoint::search(Expr variable, const Interval& range,
                                         std::span<const Expr> conditions) {
  std::optional<Value> value = pick(variable, range, 0);
  for (int attempt = 1; value && attempt <= (range.is_point() ? 1 : most_attempts); ++attempt) {
    SamplePoint trial(seed_, promises_);
    trial.parent_ = this;
    trial.pin(variable, *value);
    const auto failed =
        std::ranges::find_if_not(conditions, [&](Expr each) { return trial.satisfies(each); });
    if (failed == conditions.end()) return value;

    Dice dice(seed_, mix(variable.id(), attempt));
    const Integer gap =
        attempt % 2 == 1 && variable.type().is_integer() ? gap_of(*failed, trial) : 0;
    const Integer step = gap + (failed->is(Op::Lt) ? 1 : 0);
    Integer& x = value->front().integer;
    x += dice.below(2) == 0 ? step : -step;
    const bool fits = variable.type().can_store(x) && has_facts(*value, variable.facts()) &&
                      is_within(*value, range);
    if (gap == 0 || !fits) value = pick(variable, range, attempt);
  }
  return std::nullopt;
}

bool SamplePoint::is_within(const Value& value, const Interval& range) {
  for (size_t lane = 0; lane < value.size(); ++lane) {
    const std::optional<Scalar> min = range.min ? value_of(range.min)[lane] : value[lane];
    const std::optional<Scalar> max = range.max ? value_of(range.max)[lane] : value[lane];
    if (!min || !max || !at_most(*min, value[lane]) || !at_most(value[lane], *max)) return false;
  }
  return true;
}

/// A load or a call is some function of its operands, lane by lane.
Value SamplePoint::opaque_value(Expr e, std::span<const Value> operands) const {
  const Type type = e.type().element();
  const uint64_t source = e.has_symbol()   ? e.symbol()->id
                          : e.is(Op::Call) ? ~uint64_t{e.callee().id}
                                           : e.node().hash;
  const bool is_masked = e.is(Op::MaskedLoad);
  Value value;
  for (size_t lane = 0; lane < e.type().lanes; ++lane) {
    uint64_t key = source;
    for (const Value& operand : operands.first(operands.size() - is_masked)) {
      key = mix(key, operand[lane % operand.size()].bits());
    }
    const bool is_read = !is_masked || operands.back()[lane].integer != 0;
    value.push_back(is_read ? Dice(seed_, key).value(type, {}, nullptr, nullptr).value()
                            : Scalar::of(type, 0));
  }
  return value;
}

std::optional<Value> SamplePoint::look_up(Expr e, std::span<const Value> operands) {
  if (!e.is(Op::Variable)) return opaque_value(e, operands);
  if (const Value* value = pinned_.find(e)) return *value;
  if (parent_) return (*parent_)(e);
  if (!context_) return pick(e, {}, 0);
  const std::optional<Value> value = pick_in_context(e);
  keeps_to_context_ = keeps_to_context_ && value;
  return value;
}

SamplePoint::Lanes SamplePoint::compute(Expr e) {
  if (e.is(Op::PromiseClamped) && promises_ == Promises::Trusted) {
    const std::optional<Value> value = (*this)(e[0]);
    if (!value || !is_within(*value, {e[1], e[2]})) return Lanes(e.type().lanes);
  }
  Lanes lanes = Evaluator::compute(e);
  for (std::optional<Scalar>& lane : lanes) {
    if (lane && e.type().kind == Kind::Real && !std::isfinite(lane->floating)) lane.reset();
  }
  return lanes;
}

} // namespace sylvite::ir
