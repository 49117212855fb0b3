#include "codegen/selection.h"

#include "codegen/explain/rule_trail.h"
#include "codegen/factor_ranges.h"
#include "codegen/selection_rules.h"
#include "ir/algebra/facts.h"
#include "ir/algebra/laws.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

namespace sylvite::codegen {
namespace {

using ir::Expr;
using ir::InstructionInfo;
using ir::Op;
using ir::Type;

/// Makes a node with its facts, but keeps the simplifier from undoing what the rules have found.
Expr intern(ir::RuleContext& context, Op op, Type type, std::span<const Expr> operands) {
  if (op == Op::Cast && (operands[0].type() == type || operands[0].is(Op::Literal))) {
    return context.builder().cast(type, operands[0]);
  }
  ir::Arena& arena = context.builder().arena();
  const uint32_t old_count = arena.node_count();
  const Expr e = arena.intern(op, type, operands);
  if (e.id() >= old_count) arena.learn(e, infer_facts(context, e));
  return e;
}

/// Applies `rewrite` once to each node. What replaces a node is equal to it, so it has its facts.
template <typename Rewrite>
Expr memoized(ir::Arena& arena, ir::ExprMap<Expr>& memo, Expr e, const Rewrite& rewrite) {
  if (e.operands().empty()) return e;
  if (const Expr* known = memo.find(e)) return *known;
  const Expr result = rewrite();
  if (result.id() > e.id()) arena.learn(result, e.facts());
  memo.set(e, result);
  return result;
}

bool is_vector_product(Expr e) {
  return (e.is(Op::Mul) || e.is(Op::WideningMul)) && e.type().is_vector() &&
         e.type().is_wrapping() && !e[1].is(Op::Literal);
}

Expr uncast(Expr e) {
  return e.is(Op::Cast) ? uncast(e[0]) : e;
}

/// Works from the leaves up. LLVM does well enough with scalars.
class Lifter final : public ir::RuleContext {
public:
  Lifter(ir::Builder& builder, const ir::Block& body, RuleTrail* trail)
      : RuleContext(builder), trail_(trail) {
    ir::Visited visited;
    const auto count_factors = [&](Expr e) {
      if (is_vector_product(e)) {
        for (const Expr factor : e.operands()) ++products_[uncast(factor)];
      }
      return true;
    };
    for_each_stmt(body, [&](const ir::Stmt& stmt) {
      for_each_expr(stmt, [&](Expr e) { walk(e, visited, count_factors); });
    });
  }

  Expr lift(Expr e) {
    return memoized(arena(), lifted_, e, [&] {
      const auto lift_operand = [&](Expr operand) { return lift(operand); };
      return lift_root(map_operands(arena(), with_shared_factor_last(e), lift_operand));
    });
  }

private:
  ir::Arena& arena() const { return builder().arena(); }

  /// A rule that has to prepare one factor picks the second, so products share that work.
  Expr with_shared_factor_last(Expr e) {
    if (!is_vector_product(e) || products_[uncast(e[0])] <= products_[uncast(e[1])]) return e;
    return intern(*this, e.op(), e.type(), std::array{e[1], e[0]});
  }

  Expr build(Op op, Type type, std::span<const Expr> operands) override {
    const Expr e = intern(*this, op, type, operands);
    if (trail_ && e.is(op)) trail_->made(e);
    return lift_root(e);
  }

  Expr lift_root(Expr e) {
    if (!e.type().is_vector()) return e;
    e = with_plain_amount(e);
    const auto match = [&] { return ir::generated::lift(*this, e); };
    const Expr lifted = trail_ ? trail_->match(match) : match();
    return lifted ? lifted : e;
  }

  /// A constant amount may come with either sign, but in a rule it has the type of the value.
  Expr with_plain_amount(Expr e) {
    constexpr std::array shifts{Op::Shl, Op::Shr, Op::RoundingShiftRight, Op::MulShiftRight,
                                Op::RoundingMulShiftRight};
    if (std::ranges::count(shifts, e.op()) == 0) return e;
    std::vector operands(e.operands().begin(), e.operands().end());
    Expr& amount = operands.back();
    if (!amount.is(Op::Literal) || !e.type().can_store(amount.integer())) return e;
    amount = arena().literal(e.type(), amount.integer());
    const Expr plain = intern(*this, e.op(), e.type(), operands);
    if (trail_) trail_->copy(e, plain);
    return plain;
  }

  RuleTrail* trail_;
  ir::ExprMap<Expr> lifted_;
  std::unordered_map<Expr, int> products_; ///< How many each node is a factor of.
};

std::vector<const InstructionInfo*> instructions_of(const Target& target) {
  std::vector<const InstructionInfo*> present;
  for (const InstructionInfo& instruction : ir::generated::instructions()) {
    const Target needed(std::string(instruction.features) + "-64-linux");
    const auto missing = needed.get_features_bitset() & ~target.get_features_bitset();
    if (needed.arch == target.arch && missing.none()) present.push_back(&instruction);
  }
  return present;
}

/// Works from the root down, so that an instruction covers as much as it can.
class Selector final : public ir::SelectContext {
public:
  Selector(ir::Builder& builder, const Target& target, RuleTrail* trail)
      : SelectContext(builder), trail_(trail), present_(instructions_of(target)) {}

  Expr select(Expr e) {
    return memoized(arena(), selected_, e, [&] {
      ir::Visited made;
      made_ = &made;
      Expr result = e.type().is_vector() ? select_root(e) : Expr{};
      if (!result) result = select_in_smaller_groups(e);
      if (!result) return with_operands(e, [&](Expr operand) { return select(operand); });
      ir::ExprMap<Expr> finished;
      return select_below(result, made, finished);
    });
  }

private:
  ir::Arena& arena() const { return builder().arena(); }

  Expr select_root(Expr e) {
    const auto match = [&] { return ir::generated::select(*this, e); };
    return trail_ ? trail_->match(match) : match();
  }

  Expr with_operands(Expr e, const auto& change) {
    const Expr result = map_operands(arena(), e, change);
    if (trail_) trail_->copy(e, result);
    return result;
  }

  /// No rule applies to what a rule has made, so selection ends.
  Expr select_below(Expr e, const ir::Visited& made, ir::ExprMap<Expr>& finished) {
    if (made.find(e) == nullptr) return select(e);
    return memoized(arena(), finished, e, [&] {
      return with_operands(e, [&](Expr x) { return select_below(x, made, finished); });
    });
  }

  /// A sum of long groups is a sum of shorter ones, which an instruction may be able to add.
  Expr select_in_smaller_groups(Expr e) {
    if (!e.is(Op::ReduceAdd) || !e.type().is_wrapping() || !ir::is_associative(Op::Add, e.type()))
      return {};
    const int lanes = e[0].type().lanes;
    const int group = lanes / e.type().lanes;
    for (const int smaller : {8, 4, 2}) {
      if (group <= smaller || group % smaller != 0) continue;
      const Expr sums = arena().make(Op::ReduceAdd, e.type().with_lanes(lanes / smaller), {e[0]});
      if (const Expr selected = select_root(sums)) {
        return make(Op::ReduceAdd, e.type(), {selected});
      }
    }
    return {};
  }

  Expr record(Expr e) {
    made_->set(e, true);
    if (trail_) trail_->made(e);
    return e;
  }

  Expr build(Op op, Type type, std::span<const Expr> operands) override {
    return record(intern(*this, op, type, operands));
  }

  /// The widest of the family that these lanes fill more than half of, or else the narrowest.
  const InstructionInfo* choose(std::string_view name, int lanes) const {
    const auto rank = [&](const InstructionInfo& x) {
      return x.lanes < 2 * lanes ? x.lanes : -x.lanes;
    };
    const std::string_view family =
        std::ranges::find(ir::generated::instructions(), name, &InstructionInfo::name)->family;
    const InstructionInfo* best = nullptr;
    for (const InstructionInfo* candidate : present_) {
      if (candidate->family != family) continue;
      if (best == nullptr || rank(*candidate) > rank(*best)) best = candidate;
    }
    return best;
  }

  bool offers(std::string_view name, int lanes) const override {
    const InstructionInfo* instruction = choose(name, lanes);
    return instruction != nullptr && instruction->lanes <= 2 * lanes;
  }

  /// Lanes past the end of the parts are -1, which the back end leaves undefined.
  Expr slice(std::span<const Expr> parts, int first, int count) {
    const Type type = parts[0].type();
    if (first == 0 && count == type.lanes) return parts[0];
    std::vector<int> lanes(count, -1);
    const int present = std::min(count, type.lanes * static_cast<int>(parts.size()) - first);
    std::iota(lanes.begin(), lanes.begin() + present, first);
    return record(arena().intern(Op::Shuffle, type.with_lanes(count), parts,
                                 arena().lanes_payload(std::move(lanes))));
  }

  Expr shuffle(Type type, std::initializer_list<Expr> operands,
               std::initializer_list<int> lanes) override {
    const Expr result = shuffle_slices(arena(), type, operands, lanes);
    return result ? record(result) : result;
  }

  Expr call(std::string_view name, Type type, std::initializer_list<Expr> operands) override {
    std::vector<Expr> results;
    const InstructionInfo& instruction = *choose(name, type.lanes);
    const ir::Callee*& callee = callees_[instruction.intrinsic];
    if (callee == nullptr) {
      callee = arena().declare(
          ir::Callee{std::string(instruction.intrinsic), ir::Callee::Linkage::Instruction});
    }
    for (int first = 0; first < type.lanes; first += instruction.lanes) {
      std::vector<Expr> slices;
      for (const Expr& operand : operands) {
        const int ratio = operand.type().lanes / type.lanes;
        slices.push_back(slice({&operand, 1}, first * ratio, instruction.lanes * ratio));
      }
      results.push_back(record(arena().intern(Op::Call, type.with_lanes(instruction.lanes), slices,
                                              ir::payload_of(callee))));
    }
    return slice(results, 0, type.lanes);
  }

  RuleTrail* trail_;
  std::vector<const InstructionInfo*> present_;
  ir::ExprMap<Expr> selected_;
  ir::Visited* made_ = nullptr; ///< The nodes of the result that is being made.
  std::map<std::string_view, const ir::Callee*> callees_;
};

} // namespace

void select_instructions(ir::Builder& builder, ir::Block& body, const Target& target,
                         RuleTrail* trail) {
  learn_factor_ranges(builder.arena(), body);
  Lifter lifter(builder, body, trail);
  Selector selector(builder, target, trail);
  for_each_stmt(body, [&](ir::Stmt& stmt) {
    // An atomic store keeps the shape in which the back end finds its operation.
    const auto* store = stmt.as<ir::Store>();
    if (store != nullptr && store->atomic) return;
    for_each_expr(stmt, [&](Expr& e) { e = selector.select(lifter.lift(e)); });
  });
}

} // namespace sylvite::codegen
