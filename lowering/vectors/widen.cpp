#include "lowering/vectors/widen.h"

#include "lowering/statements.h"

#include <algorithm>
#include <numeric>

namespace sylvite::lowering {
namespace {

constexpr int longest_period = 16;

bool is_linear(Widener& widener, Expr index) {
  return !widener.varies(index) || widener(index).is(Op::Ramp);
}

bool is_decided(Widener& /*widener*/, Expr condition) {
  return condition.is(Op::Literal);
}

} // namespace

int lane_count(const LaneVariables& variables) {
  int count = 1;
  for (const LaneVariable& variable : variables) count *= variable.count;
  return count;
}

std::vector<int> position_of(const LaneVariables& variables, int lane) {
  std::vector<int> position(variables.size());
  for (size_t i = variables.size(); i-- > 0; lane /= variables[i].count) {
    position[i] = lane % variables[i].count;
  }
  return position;
}

Expr shuffle(Builder& builder, std::span<const Expr> vectors, std::vector<int> lanes) {
  const ir::Type type = vectors.front().type().with_lanes(static_cast<int>(lanes.size()));
  int next = 0;
  const bool is_identity =
      std::all_of(lanes.begin(), lanes.end(), [&](int lane) { return lane == next++; });
  if (is_identity && vectors.front().type() == type) return vectors.front();
  return builder.build(Op::Shuffle, type, vectors, builder.arena().lanes_payload(std::move(lanes)));
}

Widener::Widener(Builder& builder, LaneVariables variables, Expr mask)
    : builder_(builder), variables_(std::move(variables)), mask_(mask),
      lanes_(lane_count(variables_)) {
  for (const LaneVariable& variable : variables_) symbols_ |= variable.symbol->mask();
}

uint64_t Widener::support(Expr e) {
  if ((e.node().symbols & symbols_) == 0) return 0;
  if (const uint64_t* known = supports_.find(e)) return *known;
  uint64_t used = 0;
  for (size_t i = 0; e.is(Op::Variable) && i < variables_.size(); ++i) {
    if (variables_[i].symbol == e.symbol()) used = uint64_t{1} << i;
  }
  for (const Expr operand : e.operands()) used |= support(operand);
  supports_.set(e, used);
  return used;
}

Widener& Widener::over(uint64_t subset) {
  if (!mask_ && subset + 1 == uint64_t{1} << variables_.size()) return *this;
  std::unique_ptr<Widener>& widener = subsets_[subset];
  if (!widener) {
    LaneVariables some;
    for (size_t i = 0; i < variables_.size(); ++i) {
      if (subset >> i & 1) some.push_back(variables_[i]);
    }
    widener = std::make_unique<Widener>(builder_, std::move(some));
  }
  return *widener;
}

Widener& Widener::under(Expr condition) {
  std::unique_ptr<Widener>& widener = guarded_[condition.id()];
  if (!widener) {
    const Expr widened = (*this)(condition);
    widener = std::make_unique<Widener>(builder_, variables_,
                                        mask_ ? builder_.both(mask_, widened) : widened);
  }
  return *widener;
}

Expr Widener::broadcast(Expr scalar) {
  if (lanes_ == 1) return scalar;
  return builder_.make(Op::Broadcast, scalar.type().with_lanes(lanes_), {scalar});
}

/// A vector over some of the variables, repeated along the others.
Expr Widener::spread(Expr vector, uint64_t subset) {
  std::vector<int> lanes;
  for (int lane = 0; lane < lanes_; ++lane) {
    const std::vector<int> position = position_of(variables_, lane);
    int source = 0;
    for (size_t i = 0; i < variables_.size(); ++i) {
      if (subset >> i & 1) source = source * variables_[i].count + position[i];
    }
    lanes.push_back(source);
  }
  return shuffle(builder_, {&vector, 1}, std::move(lanes));
}

Expr Widener::operator()(Expr e) {
  const bool needs_mask = mask_ && e.has(ir::ReadsMemory);
  if (!needs_mask && !varies(e)) return broadcast(e);
  if (const Expr* known = widened_.find(e)) return *known;
  const Expr result = widen(e);
  widened_.set(e, result);
  return result;
}

Expr Widener::widen(Expr e) {
  const ir::Type type = e.type().with_lanes(lanes_);
  switch (e.op()) {
  case Op::Variable:
    if (variables_.size() > 1) return spread(over(support(e))(e), support(e));
    return dense_ramp(builder_, builder_.coordinate(0), lanes_);
  case Op::Likely: return (*this)(e[0]);
  case Op::Load: return widen_load(e);
  case Op::If:
    if (!varies(e[0]) && !(mask_ && e[0].has(ir::ReadsMemory))) {
      return builder_.make(Op::If, {e[0], (*this)(e[1]), (*this)(e[2])});
    }
    return builder_.select((*this)(e[0]), under(e[0])(e[1]), under(builder_.negate(e[0]))(e[2]));
  case Op::Select:
    if (const Expr interleaved = by_phases(e, e[0], is_decided)) return interleaved;
    break;
  default: break;
  }
  std::vector<Expr> operands;
  for (const Expr operand : e.operands()) operands.push_back((*this)(operand));
  return builder_.build(e.op(), type, operands, e.node().payload);
}

Expr Widener::widen_load(Expr load) {
  const Expr index = load[0];
  const ir::Type type = load.type().with_lanes(lanes_);
  const ir::Payload buffer = ir::payload_of(load.symbol());
  if (mask_) {
    if (varies(index) || index.has(ir::ReadsMemory)) {
      return builder_.make(Op::MaskedLoad, type, {(*this)(index), mask_}, buffer);
    }
    const Expr any = builder_.make(Op::ReduceOr, types::boolean, {mask_});
    return broadcast(builder_.make(Op::If, {any, load, builder_.literal(load.type(), 0)}));
  }

  if (variables_.size() > 1) {
    if (Widener& fewer = over(support(load)); &fewer != this)
      return spread(fewer(load), support(load));
    const std::optional<Pattern> pattern = find_pattern(index);
    const Expr dense = pattern ? load_pattern(load, *pattern) : Expr();
    return dense ? dense : join_outer_slices(load);
  }
  if (!is_linear(*this, index)) {
    if (const Expr interleaved = by_phases(load, index, is_linear)) return interleaved;
  }
  return builder_.make(Op::Load, type, {(*this)(index)}, buffer);
}

std::optional<Widener::Pattern> Widener::find_pattern(Expr index) {
  // Peeling off one variable at a time leaves the base.
  std::vector<int64_t> strides(variables_.size());
  for (size_t i = 0; i < variables_.size(); ++i) {
    if (!varies_with(index, i)) continue;
    const Expr ramp = over(uint64_t{1} << i)(index);
    if (!ramp.is(Op::Ramp) || !ramp[1].is(Op::Literal)) return std::nullopt;
    strides[i] = static_cast<int64_t>(ramp[1].integer());
    index = ramp[0];
  }
  Pattern pattern{index};
  for (int lane = 0; lane < lanes_; ++lane) {
    const std::vector<int> position = position_of(variables_, lane);
    pattern.offsets.push_back(
        std::inner_product(position.begin(), position.end(), strides.begin(), int64_t{0}));
  }
  return pattern;
}

/// One dense load and a shuffle, unless most of what that reads would be thrown away.
Expr Widener::load_pattern(Expr load, const Pattern& pattern) {
  const auto [least, greatest] =
      std::minmax_element(pattern.offsets.begin(), pattern.offsets.end());
  const int64_t span = *greatest - *least + 1;
  if (span > std::min(2 * lanes_, ir::Type::max_lanes)) return {};
  const int count = static_cast<int>(span);
  const Expr dense =
      lowering::load(builder_, load.type().with_lanes(count), load.symbol(),
                     dense_ramp(builder_, builder_.add(pattern.base, *least), count));
  std::vector<int> lanes;
  for (const int64_t offset : pattern.offsets) lanes.push_back(static_cast<int>(offset - *least));
  return shuffle(builder_, {&dense, 1}, std::move(lanes));
}

/// A vector for each value of the outermost variable, end to end.
Expr Widener::join_outer_slices(Expr e) {
  Widener& inner = over((uint64_t{1} << variables_.size()) - 2);
  std::vector<Expr> slices;
  for (int i = 0; i < variables_.front().count; ++i) {
    slices.push_back(
        inner(ir::substitute(builder_, e, variables_.front().symbol, builder_.coordinate(i))));
  }
  std::vector<int> lanes(lanes_);
  std::iota(lanes.begin(), lanes.end(), 0);
  return shuffle(builder_, slices, std::move(lanes));
}

/// The least common multiple of the constants that the variable is divided by.
int Widener::find_period(Expr e) {
  int64_t period = 1;
  ir::walk(e, [&](Expr node) {
    if (!varies(node) || node.is(Op::Load)) return false;
    if ((node.is(Op::Div) || node.is(Op::Mod)) && node.type().is_exact() &&
        node[1].is(Op::Literal) && node[1].integer() > 1 && period <= longest_period) {
      period = std::lcm(period, static_cast<int64_t>(node[1].integer()));
    }
    return true;
  });
  return period <= std::min(longest_period, lanes_) ? static_cast<int>(period) : 1;
}

std::vector<Widener::Phase>& Widener::phases(int period) {
  std::vector<Phase>& list = phases_[period];
  const Symbol* const variable = variables_.front().symbol;
  for (int phase = static_cast<int>(list.size()); phase < period; ++phase) {
    const int count = (lanes_ - phase + period - 1) / period;
    LaneVariables cycles;
    Expr lane = builder_.coordinate(phase);
    if (count > 1) {
      const Interval range{builder_.coordinate(0), builder_.coordinate(count - 1)};
      cycles.push_back(
          {declare_loop_variable(builder_, variable->name, range, variable->depth), count});
      lane = builder_.add(
          builder_.mul(builder_.variable(cycles.front().symbol), builder_.coordinate(period)),
          lane);
    }
    list.push_back({ir::Substitution(builder_), std::make_unique<Widener>(builder_, cycles)});
    list.back().substitution.bind(variable, lane);
  }
  return list;
}

/// Computes every `period`-th lane together and interleaves the results, if that makes `key`, a
/// part of `e`, simple. So `select(x % 2 == 0, a, b)` loses its select, and `f(x / 2)` its gather.
Expr Widener::by_phases(Expr e, Expr key, bool (*is_simple)(Widener&, Expr)) {
  const int period = variables_.size() == 1 && !mask_ ? find_period(key) : 1;
  if (period == 1) return {};
  std::vector<Phase>& list = phases(period);
  for (Phase& phase : list) {
    if (!is_simple(*phase.widener, phase.substitution(key))) return {};
  }
  std::vector<Expr> parts;
  std::vector<int> starts{0};
  for (Phase& phase : list) {
    parts.push_back((*phase.widener)(phase.substitution(e)));
    starts.push_back(starts.back() + parts.back().type().lanes);
  }
  std::vector<int> lanes;
  for (int lane = 0; lane < lanes_; ++lane) lanes.push_back(starts[lane % period] + lane / period);
  return shuffle(builder_, parts, std::move(lanes));
}

} // namespace sylvite::lowering
