#include "verifier/lanes.h"

#include <algorithm>
#include <array>
#include <set>

namespace sylvite::verifier {

using namespace ir;

namespace {

/// Whether every lane plainly has the same value.
bool is_uniform(Expr e) {
  if (!e.type().is_vector() || e.is(Op::Broadcast) || e.is(Op::Literal)) return true;
  if (e.is(Op::Variable)) return e.symbol()->role == Symbol::Role::Constant;
  return info(e.op()).category != Category::Vector && !e.is(Op::Reinterpret) &&
         std::ranges::all_of(e.operands(), is_uniform);
}

/// Builds one claim. What holds of every lane is assumed of just those lanes that the claim uses.
class Scalarizer {
public:
  Scalarizer(Logic& logic, const Obligation& obligation) : logic_(logic), obligation_(obligation) {
    for (const Expr e : obligation.assumptions) {
      in_every_lane(e.type(), [this, e](Expr index) { assume(lane(e, index)); });
    }
    for (const Expr e : obligation.axioms) {
      in_every_lane(e.type(), [this, e](Expr index) { assume_if_specified(lane(e, index)); });
    }
  }

  /// The vectors whose sums were replaced by a closed form, which is yet to be proved.
  const std::vector<Expr>& summed() const { return summed_; }

  LaneClaim claim_of(Expr goal, int index) {
    const bool is_symbolic = goal.type().has_symbolic_lanes();
    return finish(lane(goal, is_symbolic ? some_lane(goal.type()) : logic_.number(index)));
  }

  /// By induction, `prefix_sum` is right about this vector.
  LaneClaim claim_of_induction(Expr e) {
    const Expr index = some_lane(e.type());
    const Expr next = logic_.add(index, logic_.number(1));
    compares_sums_ = false;
    const Expr none = prefix_sum(e, zero_);
    const Expr before = prefix_sum(e, index);
    for (const Expr term : std::vector(opaque_terms_)) {
      if (term.type().lanes != e.type().lanes) continue;
      const Expr so_far = prefix_sum(term, index);
      const Expr after = logic_.add(so_far, lane(term, index));
      sums_[term.id()].push_back({next, after});
    }
    const Expr expected = logic_.add(before, lane(e, index));
    const Expr step = logic_.eq(prefix_sum(e, next), expected);
    return finish(logic_.both(logic_.eq(none, logic_.like(none, 0)), where_specified(step)));
  }

private:
  /// The values of an unknown function at the indices used so far.
  using Table = std::vector<std::pair<Expr, Expr>>;

  struct Universal {
    int lanes;
    std::function<void(Expr index)> instantiate;
    size_t indices_done = 0;
  };

  void assume(Expr condition) { result_.claim.assumptions.push_back(condition); }
  Expr where_specified(Expr e) { return logic_.select(logic_.specified(e), e, logic_.truth(true)); }
  void assume_if_specified(Expr condition) { assume(where_specified(condition)); }

  void in_every_lane(Type type, std::function<void(Expr)> instantiate) {
    universals_.push_back({type.lanes, std::move(instantiate)});
  }

  LaneClaim finish(Expr goal) {
    // An instance may use further lanes, without end where reductions are nested.
    constexpr int rounds = 3;
    for (int round = 0; round < rounds; ++round) {
      for (size_t i = 0, count = universals_.size(); i < count; ++i) {
        if (indices_[universals_[i].lanes].empty()) use(universals_[i].lanes, zero_);
        const Universal universal = universals_[i];
        const std::vector<Expr> indices = indices_[universal.lanes];
        universals_[i].indices_done = indices.size();
        for (const Expr index : std::span(indices).subspan(universal.indices_done)) {
          universal.instantiate(index);
        }
      }
    }
    result_.claim.goal = goal;
    return result_;
  }

  Expr count_of(Type type) {
    return type.has_symbolic_lanes() ? obligation_.lane_counts.at(type.lanes)
                                     : logic_.number(type.lanes);
  }

  Expr some_index(Expr count) {
    const Expr index = logic_.fresh("lane", types::exact);
    assume(logic_.both(logic_.le(zero_, index), logic_.lt(index, count)));
    return index;
  }

  Expr some_lane(Type type) { return some_index(count_of(type)); }

  void use(int lanes, Expr index) {
    if (used_.insert({lanes, index.id()}).second) indices_[lanes].push_back(index);
  }

  /// Equal indices must give equal values, so a new value is used only at a new index.
  Expr look_up(Table& table, Expr index, Expr otherwise) {
    for (const auto& [known, value] : table) {
      if (known.is(Op::Literal) && index.is(Op::Literal) && known != index) continue;
      otherwise = logic_.select(logic_.eq(index, known), value, otherwise);
    }
    table.push_back({index, otherwise});
    return otherwise;
  }

  Expr lane(Expr e, Expr index) {
    if (!e.type().is_vector()) index = zero_;
    use(e.type().lanes, index);
    const std::pair key(e.id(), index.id());
    if (const auto known = lanes_.find(key); known != lanes_.end()) return known->second;
    return lanes_[key] = compute_lane(e, index);
  }

  Expr compute_lane(Expr e, Expr index) {
    const Type type = e.type().element();
    Arena& arena = logic_.arena();
    switch (e.op()) {
    case Op::Literal: return arena.intern(Op::Literal, type, {}, e.node().payload);
    case Op::Variable: return e.type().is_vector() ? variable_lane(e, index) : e;
    case Op::Broadcast: return lane(e[0], zero_);
    case Op::Ramp: {
      const Expr base = lane(e[0], zero_);
      return logic_.add(base, logic_.mul(lane(e[1], zero_), logic_.convert(type, index)));
    }
    case Op::Shuffle: return shuffled_lane(e, index);
    default: break;
    }
    if (const auto step = reduced_op(e.op())) return reduced_lane(e, *step, index);
    if (e.is(Op::Reinterpret) && type.bits != e[0].type().bits) return regrouped_lane(e, index);
    std::vector<Expr> operands;
    for (const Expr operand : e.operands()) operands.push_back(lane(operand, index));
    return arena.intern(e.op(), type, operands);
  }

  Expr variable_lane(Expr e, Expr index) {
    const Symbol* symbol = e.symbol();
    if (symbol->role == Symbol::Role::Constant && index != zero_) return lane(e, zero_);
    const Expr value = logic_.fresh(symbol->name, e.type().element(), symbol->role);
    result_.origins[value.symbol()] = {symbol, index.is(Op::Literal) ? number_of(index) : -1};
    return look_up(variables_[e.id()], index, value);
  }

  static int number_of(Expr index) {
    if (!index.is(Op::Literal)) throw Unsupported{};
    return static_cast<int>(index.integer());
  }

  Expr shuffled_lane(Expr e, Expr index) {
    int source = e.shuffled_lanes().at(number_of(index));
    for (const Expr operand : e.operands()) {
      const int count = number_of(count_of(operand.type()));
      if (source < count) return lane(operand, logic_.number(source));
      source -= count;
    }
    throw Unsupported{};
  }

  /// Of a reinterpretation between lanes of different widths. Lane 0 holds the lowest bits.
  Expr regrouped_lane(Expr e, Expr index) {
    const auto reinterpret = [&](Type type, Expr x) {
      return type == x.type() ? x : logic_.arena().make(Op::Reinterpret, type, {x});
    };
    const int from = e[0].type().bits;
    const int to = e.type().bits;
    const Type bits{Kind::UInt, e.type().bits};
    const int first = number_of(index) * to;
    Expr sum = logic_.arena().literal(bits, 0);
    for (int at = first; at < first + to; at += from) {
      const Expr part =
          reinterpret({Kind::UInt, e[0].type().bits}, lane(e[0], logic_.number(at / from)));
      const Expr lowered = logic_.make(Op::Shr, {part, logic_.like(part, at % from)});
      const Expr raised =
          logic_.make(Op::Shl, {logic_.convert(bits, lowered), logic_.like(sum, at - first)});
      sum = logic_.add(sum, raised);
    }
    return reinterpret(e.type().element(), sum);
  }

  Expr group_size(Expr reduction) {
    const Expr all = count_of(reduction[0].type());
    return reduction.type().is_vector() ? logic_.div(all, count_of(reduction.type())) : all;
  }

  Expr reduced_lane(Expr e, Op step, Expr index) {
    const Expr size = group_size(e);
    const Expr first = index == zero_ ? zero_ : logic_.mul(index, size);
    const auto member = [&](Expr offset) {
      return lane(e[0], first == zero_ ? offset : logic_.add(first, offset));
    };
    if (size.is(Op::Literal)) {
      Expr total = member(zero_);
      for (int i = 1; i < number_of(size); ++i) {
        total = logic_.arena().make(step, {total, member(logic_.number(i))});
      }
      return total;
    }

    const Expr end = first == zero_ ? size : logic_.add(first, size);
    const bool is_extreme = step != Op::Add && step != Op::Mul;
    const Expr total = is_extreme ? extreme(e[0], step, member(some_index(size)), first, end)
                       : step == Op::Add && !is_ieee(e.type())
                           ? sum_between(e[0], first, end)
                           : logic_.fresh("total", e.type().element());

    if (!may_be_unspecified(e[0])) return total;
    const Expr any_member = member(some_index(size));
    return logic_.select(logic_.specified(any_member), total, any_member);
  }

  static bool may_be_unspecified(Expr e) {
    const bool is_partial =
        is_shift(e) || e.is(Op::Data) || info(e.op()).category == Category::Derived;
    return is_partial || std::ranges::any_of(e.operands(), may_be_unspecified);
  }

  /// The result of `min`, `max`, `&&` or `||` is one of the lanes, and no other lies beyond it.
  Expr extreme(Expr vector, Op step, Expr witness, Expr first, Expr end) {
    if (is_ieee(vector.type())) return witness; // NaN has no place in the order.
    use(vector.type().lanes, first);
    use(vector.type().lanes, logic_.sub(end, logic_.number(1)));
    in_every_lane(vector.type(), [=, this](Expr index) {
      const Expr other = lane(vector, index);
      const bool is_least = step == Op::Min || step == Op::And;
      const Expr within = is_least ? logic_.le(witness, other) : logic_.le(other, witness);
      const Expr is_member = logic_.both(logic_.le(first, index), logic_.lt(index, end));
      assume_if_specified(logic_.implies(is_member, within));
    });
    return witness;
  }

  Expr sum_between(Expr e, Expr first, Expr end) {
    if (std::ranges::count(summed_, e) == 0) summed_.push_back(e);
    const Expr to_end = prefix_sum(e, end);
    return first == zero_ ? to_end : logic_.sub(to_end, prefix_sum(e, first));
  }

  /// A guess at the sum of the first `count` lanes, in terms of the sums of what it cannot open.
  Expr prefix_sum(Expr e, Expr count) {
    const auto times = [&](Expr uniform, Expr factor) {
      return logic_.mul(lane(uniform, zero_), logic_.convert(e.type().element(), factor));
    };
    if (is_uniform(e)) return times(e, count);
    if (e.is(Op::Add) || e.is(Op::Sub)) {
      return logic_.make(e.op(), {prefix_sum(e[0], count), prefix_sum(e[1], count)});
    }
    if (e.is(Op::Neg)) return logic_.make(Op::Neg, {prefix_sum(e[0], count)});
    if (e.is(Op::Mul) && is_uniform(e[0])) return times(e[0], prefix_sum(e[1], count));
    if (e.is(Op::Mul) && is_uniform(e[1])) return times(e[1], prefix_sum(e[0], count));
    if (e.is(Op::ReduceAdd)) return sum_between(e[0], zero_, logic_.mul(count, group_size(e)));
    if (!e.is(Op::Ramp)) return opaque_sum(e, count);
    const Expr pairs = logic_.mul(count, logic_.sub(count, logic_.number(1)));
    const Expr of_bases = times(e[0], count);
    return logic_.add(of_bases, times(e[1], logic_.div(pairs, logic_.number(2))));
  }

  Expr opaque_sum(Expr e, Expr count) {
    Expr sum = logic_.fresh("sum", e.type().element());
    if (!sums_.contains(e.id())) {
      sums_[e.id()] = {{zero_, logic_.like(sum, 0)}};
      opaque_terms_.push_back(e);
    }
    for (const auto& [known, value] : sums_[e.id()]) {
      if (known == count) return value;
    }
    // Two vectors have the same sums unless they differ in some lane.
    for (size_t i = 0; compares_sums_ && opaque_terms_[i] != e; ++i) {
      const Expr other = opaque_terms_[i];
      if (other.type() != e.type()) continue;
      const Expr index = some_lane(e.type());
      const Expr agree = logic_.make(Op::Eq, {lane(e, index), lane(other, index)});
      sum = logic_.select(where_specified(agree), opaque_sum(other, count), sum);
    }
    return look_up(sums_[e.id()], count, sum);
  }

  Logic& logic_;
  const Obligation& obligation_;
  const Expr zero_ = logic_.number(0);
  LaneClaim result_;
  std::vector<Universal> universals_;
  std::map<int, std::vector<Expr>> indices_; ///< Those in use, by lane count.
  std::set<std::pair<int, uint32_t>> used_;
  std::map<std::pair<uint32_t, uint32_t>, Expr> lanes_; ///< By the ids of the vector and the index.
  std::map<uint32_t, Table> variables_;
  std::map<uint32_t, Table> sums_;
  std::vector<Expr> opaque_terms_;
  std::vector<Expr> summed_;

  bool compares_sums_ = true;
};

} // namespace

bool for_each_claim(Logic& logic, const Obligation& obligation,
                    const std::function<bool(const LaneClaim&)>& visit) {
  std::vector<Expr> summed;
  const auto check = [&](const Scalarizer& scalarizer, const LaneClaim& claim) {
    for (const Expr e : scalarizer.summed()) {
      if (std::ranges::count(summed, e) == 0) summed.push_back(e);
    }
    return visit(claim);
  };
  for (const Expr goal : obligation.goals) {
    const int count = goal.type().has_symbolic_lanes() ? 1 : goal.type().lanes;
    for (int index = 0; index < count; ++index) {
      Scalarizer scalarizer(logic, obligation);
      if (!check(scalarizer, scalarizer.claim_of(goal, index))) return false;
    }
  }
  for (size_t i = 0; i < summed.size(); ++i) {
    Scalarizer scalarizer(logic, obligation);
    if (!check(scalarizer, scalarizer.claim_of_induction(summed[i]))) return false;
  }
  return true;
}

} // namespace sylvite::verifier
