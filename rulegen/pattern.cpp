#include "rulegen/pattern.h"

#include "ir/core/traverse.h"
#include "rulegen/instruction_writer.h"
#include "rulegen/spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

namespace sylvite::rulegen {
namespace {

using namespace ir;
using Form = Place::Form;

bool is_constant(Expr e) {
  return e.is(Op::Literal) || is_constant_wildcard(e);
}

/// Sums go by the name of Add.
std::optional<Op> chain_of(Expr e) {
  if (e.is(Op::And) || e.is(Op::Or)) return e.op();
  if (!e.type().is_exact()) return std::nullopt;
  if (e.is(Op::Add) || e.is(Op::Sub)) return Op::Add;
  return e.is(Op::Min) || e.is(Op::Max) ? std::optional(e.op()) : std::nullopt;
}

int occurrences(Expr wildcard, Expr e) {
  int count = e == wildcard ? 1 : 0;
  for (const Expr operand : e.operands()) count += occurrences(wildcard, operand);
  return count;
}

bool mentions_vectors(const verifier::Instance& rule) {
  bool found = false;
  for (const Expr side : {rule.pattern, rule.result}) {
    walk(side, [&](Expr e) {
      found = found || e.type().is_vector() || info(e.op()).category == Category::Vector;
      return true;
    });
  }
  return found;
}

bool type_follows(Expr parent, size_t index) {
  const OpInfo& op = info(parent.op());
  if (op.category == Category::Vector || op.typing == Typing::Choice) return true;
  if (op.typing == Typing::Comparison) return index == 1;
  return op.category == Category::Primitive && op.typing == Typing::Same && !parent.is(Op::Shl) &&
         !parent.is(Op::Shr);
}

/// The text of `e` with two wildcards exchanged, in which the order of commuting operands is lost.
std::string unordered_text(Expr e, Expr a, Expr b) {
  if (!e) return {};
  if (e.operands().empty()) return std::to_string((e == a ? b : e == b ? a : e).id());
  std::vector<std::string> operands;
  for (const Expr operand : e.operands()) operands.push_back(unordered_text(operand, a, b));
  if (info(e.op()).commutative || (e.is(Op::Query) && e.query() == Query::Gcd)) {
    std::ranges::sort(operands);
  }
  std::string text = fmt::format("({} {} {}", info(e.op()).name, to_string(e.type()),
                                 static_cast<int64_t>(e.node().payload));
  for (const std::string& operand : operands) text += " " + operand;
  return text + ")";
}

/// Matches level by level, so that rules share the tests that are nearest the root.
class PatternCompiler {
public:
  PatternCompiler(const Variant& variant, Matching matching)
      : variant_(variant), rule_(*variant.instance), matching_(matching),
        has_vectors_(mentions_vectors(rule_)) {}

  Match compile(Expr pattern) && {
    const std::string subject = info(pattern.op()).typing == Typing::Comparison ? "e[0]" : "e";
    const bool is_exact = (subject == "e" ? pattern : pattern[0]).type().is_exact();
    test(fmt::format("{}{}.type().is_exact()", is_exact ? "" : "!", subject), "exactness");
    match_.is_whole_chain = matching_ == Matching::Chains && spans_chain(pattern);
    return std::move(*this).finish(pattern, "e");
  }

  Match compile_inequality() && {
    const Expr goal = rule_.pattern[0];
    const bool has_shape = goal.is(Op::Le) && goal[1].is_integer(0) && goal[0].is(Op::Add) &&
                           goal[0][0].is(Op::Mul) && is_constant_wildcard(goal[0][0][1]) &&
                           goal[0][1].is(Op::Variable) && occurrences(goal[0][1], goal) == 1;
    if (!has_shape) throw Unsupported{"the pattern must be `known(term*c0 + z <= 0)`"};
    const Expr atom = goal[0][0][0];
    match_.steps.push_back({"for (const Inequality::Term& term : goal.terms())", {}, true});
    match_.steps.push_back({"if (const Expr e = term.atom(); true)"});
    test(fmt::format("e.is({})", op_code(atom.op())), "e");
    match_.places.push_back({goal[0][0][1], "Number(term.factor)", Form::Number});
    match_.places.push_back({goal[0][1], "goal.without(term)", Form::Rest});
    return std::move(*this).finish(atom, "e");
  }

private:
  Match finish(Expr root, const std::string& code) && {
    if (root.operands().empty()) throw Unsupported{"the root of a pattern must be an operator"};
    if (!has_vectors_) match_.lanes[1] = code + ".type().lanes";
    match_.is_sliced = has_vectors_ && matching_ == Matching::Slices;
    if (match_.is_sliced) match_.lanes = scaled_lanes(rule_);
    match_.types.emplace_back(code, variant_.type_of(root).element());
    match_lanes(root, code);
    match_.places.push_back({root, code});
    for (pending_.emplace_back(root, code); !pending_.empty(); pending_.pop_front()) {
      match_operands(pending_.front().first, pending_.front().second);
    }
    bind_lane_wildcards();
    return std::move(match_);
  }

  void test(const std::string& condition, const std::string& examines = {}) {
    match_.steps.push_back({fmt::format("if ({})", condition), examines});
  }

  void match_operands(Expr e, const std::string& code) {
    if (e.is(Op::Shuffle) && matching_ == Matching::Slices) return match_shuffled(e, code);
    if (e.is(Op::Shuffle) || e.is(Op::Query) ||
        (info(e.op()).category == Category::Effect && !e.is(Op::If))) {
      throw Unsupported{fmt::format("`{}` cannot be matched", info(e.op()).name)};
    }
    if (e.is(Op::Broadcast)) return match_operand(e, 0, fmt::format("m.lane_of({})", code));
    if (matching_ == Matching::Chains && chain_of(e)) return match_chain(e, code);
    // The Builder puts a literal second wherever operands commute.
    if (info(e.op()).commutative && !is_constant(e[1]) && !is_symmetric(e)) {
      const std::string split = loop("OperandOrders", code);
      match_operand(e, 1, split + ".term");
      return match_operand(e, 0, split + ".rest");
    }
    for (size_t i = e.operands().size(); i-- > 0;) {
      match_operand(e, i, fmt::format("{}[{}]", code, i));
    }
  }

  /// It matches any vector whose lanes repeat as those of the shuffle do.
  void match_shuffled(Expr e, const std::string& code) {
    const std::set<int> used(e.shuffled_lanes().begin(), e.shuffled_lanes().end());
    if (e.operands().size() != 1 || used.contains(-1) || std::ssize(used) != e[0].type().lanes) {
      throw Unsupported{"a shuffle in a pattern must use every lane of one vector"};
    }
    const std::string source = fmt::format("s{}", loops_++);
    test(fmt::format("const Expr {} = m.unshuffle({}, {{{}}})", source, code,
                     fmt::join(e.shuffled_lanes(), ", ")));
    match_operand(e, 0, source);
  }

  bool is_symmetric(Expr e) const {
    const auto is_plain = [](Expr x) { return x.is(Op::Variable) && !is_constant(x); };
    return is_plain(e[0]) && is_plain(e[1]) &&
           std::ranges::all_of(std::array{rule_.pattern, rule_.result, rule_.guard}, [&](Expr x) {
             return unordered_text(x, e[0], e[1]) == unordered_text(x, {}, {});
           });
  }

  std::string loop(std::string_view range, const std::string& code) {
    std::string name = fmt::format("s{}", loops_++);
    match_.steps.push_back(
        {fmt::format("for (const Split {} : {}({}))", name, range, code), {}, true});
    return name;
  }

  /// The more a part says about what it matches, the better it picks one term out of a chain.
  int selectivity(Expr part, Expr chain) const {
    if (chain_of(part) == chain_of(chain)) return 0;
    if (is_constant(part)) return 4;
    if (!part.is(Op::Variable)) return 3;
    return occurrences(part, rule_.pattern) > 1 ? 2 : 1;
  }

  void match_chain(Expr e, const std::string& code) {
    const size_t term = selectivity(e[0], e) > selectivity(e[1], e) ? 0 : 1;
    const std::string split = loop(!e.is(Op::Sub) ? "Terms"
                                   : term == 1    ? "Subtrahends"
                                                  : "Minuends",
                                   code);
    match_operand(e, term, split + ".term");

    const Expr rest = e[1 - term];
    if (selectivity(rest, e) == 1) {
      match_.places.push_back({rest, fmt::format("m.rest({})", split), Form::Unmade});
    } else if (selectivity(rest, e) == 0) {
      test(fmt::format("const Expr {0}_rest = m.rest({0})", split));
      match_operand(e, 1 - term, split + "_rest");
    } else {
      test(split + ".rest");
      match_operand(e, 1 - term, split + ".rest");
    }
  }

  void match_operand(Expr parent, size_t index, const std::string& code) {
    const Expr e = parent[index];
    if (!type_follows(parent, index)) {
      match_.types.emplace_back(code, variant_.type_of(e).element());
    }
    if (const Place* earlier = e.is(Op::Literal) ? nullptr : match_.find(e)) {
      const bool is_number = earlier->form == Form::Number;
      if (earlier->form == Form::Node || is_number) {
        return test(fmt::format(fmt::runtime(is_number ? "value_of({}) == {}" : "{} == {}"), code,
                                earlier->code));
      }
    }
    match_operator(e, code);
    if (parent.type().lanes != e.type().lanes || reduced_op(parent.op())) match_lanes(e, code);
    match_.places.push_back({e, code});
    if (!e.operands().empty()) pending_.emplace_back(e, code);
  }

  void match_operator(Expr e, const std::string& code) {
    if (is_constant(e)) {
      test(code + ".is(Op::Literal)", code);
      if (e.is(Op::Literal)) {
        test(fmt::format("{}.node().payload == {}", code, integer_code(e.node().payload)),
             code + ".payload");
      }
    } else if (e.is(Op::Broadcast)) {
      test(fmt::format("is_broadcast({})", code));
    } else if (matching_ == Matching::Chains && chain_of(e) == Op::Add) {
      test(fmt::format("is_sum({})", code));
    } else if (!e.is(Op::Variable) && !e.is(Op::Shuffle)) {
      test(fmt::format("{}.is({})", code, op_code(e.op())), code);
    }
  }

  void match_lanes(Expr e, const std::string& code) {
    if (!has_vectors_) return;
    const std::string lanes = code + ".type().lanes";
    if (!e.type().has_symbolic_lanes() && !match_.lanes.contains(e.type().lanes))
      return test(fmt::format("{} == {}", lanes, e.type().lanes));
    const auto [known, is_new] = match_.lanes.emplace(e.type().lanes, lanes);
    if (!is_new) test(fmt::format("{} == {}", lanes, known->second));
    // The reduction order tells vectors from scalars.
    if (is_new && matching_ == Matching::Chains) test(code + ".type().is_vector()");
  }

  void bind_lane_wildcards() {
    for (const auto& [count, code] : match_.lanes) {
      const std::string name = fmt::format("c{}", count - Type::first_symbolic_lanes);
      for (const Place& place : match_.places) {
        if (place.part.is(Op::Variable) && place.part.symbol()->name == name) {
          test(fmt::format("value_of({}) == {}", place.code, code));
        }
      }
    }
  }

  const Variant& variant_;
  const verifier::Instance& rule_;
  Matching matching_;
  bool has_vectors_;
  int loops_ = 0;
  std::deque<std::pair<Expr, std::string>> pending_;
  Match match_;
};

} // namespace

const Place* Match::find(Expr part) const {
  const auto at = std::ranges::find(places, part, &Place::part);
  return at == places.end() ? nullptr : &*at;
}

Match match_pattern(const Variant& variant, Expr pattern, Matching matching) {
  return PatternCompiler(variant, matching).compile(pattern);
}

Match match_inequality(const Variant& variant) {
  return PatternCompiler(variant, Matching::Commutative).compile_inequality();
}

bool is_constant_wildcard(Expr e) {
  return e.is(Op::Variable) && e.symbol()->role == Symbol::Role::Constant;
}

bool spans_chain(Expr pattern) {
  const std::optional<Op> chain = chain_of(pattern);
  return chain && (chain_of(pattern[0]) == chain || chain_of(pattern[1]) == chain);
}

} // namespace sylvite::rulegen
