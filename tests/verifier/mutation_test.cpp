// Spoils the shipped rules, and holds each verdict to the evaluator at every 8-bit value.
#include "ir/core/text.h"
#include "ir/core/traverse.h"
#include "rulegen/files.h"
#include "scale.h"
#include "verifier/sampler.h"
#include "verifier/soundness.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <filesystem>

namespace {

using namespace sylvite;
using namespace sylvite::ir;
using namespace sylvite::verifier;

bool is_fold(Expr e) {
  return e.is(Op::Query) && e.query() == Query::Fold;
}

/// The compiler may know a value exactly, and then it is its own bound.
bool is_own_answer(Expr e) {
  return e.is(Op::Query) &&
         (e.query() == Query::Lower || e.query() == Query::Upper || e.query() == Query::Known);
}

/// Runs a scalar rule on numbers. It shares nothing with the verifier.
class Runner {
public:
  explicit Runner(const Instance& rule) : rule_(rule), values_(rule.wildcards.size()) {}

  static bool can_run(const Instance& rule) {
    bool is_plain = (rule.type.bits <= 8 || rule.type.is_exact()) && !rule.pattern.is(Op::Query);
    for (const Expr side : {rule.pattern, rule.result, rule.guard ? rule.guard : rule.result}) {
      walk(side, [&](Expr e) {
        const bool is_known = e.is(Op::Query) ? is_fold(e) || is_own_answer(e)
                                              : info(e.op()).category <= Category::Derived;
        return is_plain = is_plain && is_known && !e.type().is_vector() && !e.type().is_floating();
      });
    }
    return is_plain;
  }

  bool fails_at(const Counterexample& example) {
    for (size_t i = 0; i < values_.size(); ++i) values_[i] = example.inputs.at(i).value->front();
    return fails();
  }

  /// Tries every 8-bit value of each wildcard if that comes to at most so many bits, and otherwise
  /// the values nearest to each end and to zero.
  bool fails_somewhere(int most_bits) {
    const int bits = std::min<int>(8, most_bits / std::max<size_t>(values_.size(), 1));
    for (uint64_t number = 0; number >> (bits * values_.size()) == 0; ++number) {
      for (size_t i = 0; i < values_.size(); ++i) {
        const int digit = static_cast<int>(number >> (bits * i)) % (1 << bits);
        const int centre = digit % 2 * 128;
        const auto value = static_cast<int8_t>(centre + digit / 2 - (1 << bits) / 4);
        const Type type = rule_.wildcards[i]->type;
        values_[i] = Scalar::of(type, type.is_bool() ? digit : value);
      }
      if (fails()) return true;
    }
    return false;
  }

private:
  bool fails() {
    folds_fit_ = true;
    if (rule_.guard && run(rule_.guard).value_or(Scalar{}).integer == 0) return false;
    const std::optional<Scalar> before = run(rule_.pattern);
    const std::optional<Scalar> after = run(rule_.result);
    return folds_fit_ && before && before != after;
  }

  std::optional<Scalar> run(Expr e) {
    if (e.is(Op::Literal)) return Scalar::of_literal(e);
    if (e.is(Op::Variable))
      return values_[std::ranges::find(rule_.wildcards, e.symbol()) - rule_.wildcards.begin()];
    std::array<std::optional<Scalar>, 3> found{Scalar{}, Scalar{}, Scalar{}};
    std::ranges::transform(e.operands(), found.begin(), [&](Expr operand) { return run(operand); });
    const auto& [a, b, c] = found;
    if (e.is(Op::Select) && a) return a->integer != 0 ? b : c;
    if (is_own_answer(e)) return a;
    if (is_fold(e)) {
      folds_fit_ = folds_fit_ && a && (e.type().is_exact() || e.type().can_store(a->integer));
      return Scalar::of(e.type(), a.value_or(Scalar{}).integer);
    }
    if (!a || !b || !c) return std::nullopt;
    const std::array operands{*a, *b, *c};
    return apply(e.op(), e.type(), std::span(operands).first(e.operands().size()));
  }

  const Instance& rule_;
  std::vector<Scalar> values_;
  bool folds_fit_ = true;
};

/// Each expression that differs from `e` in one operator, literal or order of operands.
std::vector<Expr> mutations_of(Arena& arena, Expr e) {
  using enum Op;
  constexpr std::array<std::pair<Op, Op>, 9> swaps{{{Add, Sub},
                                                    {Add, Mul},
                                                    {Div, Mod},
                                                    {Min, Max},
                                                    {Lt, Le},
                                                    {Eq, Ne},
                                                    {And, Or},
                                                    {BitAnd, BitOr},
                                                    {Shl, Shr}}};
  std::vector<Expr> mutants;
  for (const auto& [one, other] : swaps) {
    if (e.is(one) || e.is(other))
      mutants.push_back(arena.intern(e.is(one) ? other : one, e.type(), e.operands()));
  }
  if (e.is(Lt) || e.is(Le) || e.is(Sub)) mutants.push_back(arena.make(e.op(), {e[1], e[0]}));
  if (e.is(Literal)) mutants.push_back(arena.literal(e.type(), e.integer() + 1));
  for (size_t i = 0; i < e.operands().size(); ++i) {
    std::vector<Expr> operands(e.operands().begin(), e.operands().end());
    for (const Expr mutant : mutations_of(arena, e[i])) {
      operands[i] = mutant;
      mutants.push_back(arena.with_operands(e, operands));
    }
  }
  return mutants;
}

std::vector<Instance> mutations_of(Arena& arena, const Instance& rule) {
  std::vector<Instance> mutants;
  for (Expr Instance::* part : {&Instance::pattern, &Instance::result, &Instance::guard}) {
    if (!(rule.*part)) continue;
    for (const Expr mutant : mutations_of(arena, rule.*part))
      mutants.emplace_back(rule).*part = mutant;
  }
  if (rule.guard) mutants.emplace_back(rule).guard = {};
  return mutants;
}

std::vector<RuleFile> shipped_files() {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::directory_iterator(SYLVITE_SOURCE "/rules"))
    paths.push_back(entry.path());
  std::ranges::sort(paths);
  return rulegen::read_rule_files(paths);
}

TEST_CASE("the verdict on a mutated rule agrees with the evaluator") {
  // A scale of 4 takes every mutant, and one of 256 tries three wildcards in full.
  constexpr int usual_share = 4;
  const int most_bits = 15 + std::bit_width<unsigned>(testing::scale());
  Sampler random;
  std::array<int, 3> counts{};
  for (const RuleFile& file : shipped_files()) {
    for (const Rule& rule : file.rules) {
      Prover prover;
      for (const Instance& instance : rule.instances) {
        if (!Runner::can_run(instance)) continue;
        for (const Instance& mutant : mutations_of(*file.arena, instance)) {
          if (std::cmp_greater_equal(random.below(usual_share), testing::scale())) continue;
          INFO(file.path, ":", rule.position.line, ": ", to_string(mutant.pattern), " => ",
               to_string(mutant.result), " if ", mutant.guard ? to_string(mutant.guard) : "true");
          const Finding finding = check_soundness(prover, file, mutant, Effort::Quick);
          ++counts.at(static_cast<size_t>(finding.soundness));
          if (finding.soundness == Soundness::Proved)
            CHECK(!Runner(mutant).fails_somewhere(most_bits));
          // A counterexample that also chooses the answers to queries has been replayed with those.
          if (finding.counterexample.inputs.size() == mutant.wildcards.size() &&
              finding.soundness == Soundness::Refuted)
            CHECK(Runner(mutant).fails_at(finding.counterexample));
        }
      }
    }
  }
  const auto [proved, refuted, unknown] = counts;
  MESSAGE(proved, " mutants proved, ", refuted, " refuted, ", unknown, " unknown");
  CHECK(proved > 5);
  CHECK(refuted > 100);
  CHECK(unknown < refuted / 20);
}

} // namespace
