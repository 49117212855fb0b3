#include "rulegen/repair.h"

#include "rulegen/parse_rules.h"
#include "verifier/soundness.h"

#include <fmt/core.h>

#include <algorithm>

namespace sylvite::rulegen {

using namespace ir;
using namespace verifier;

namespace {

/// Tries many variants of a rule. Most are false, so it begins with what refutes them cheaply.
class Judge {
public:
  explicit Judge(const RuleFile& file) : file_(file) {}

  bool holds_and_fires(std::span<const Instance> instances) {
    const auto all = [&](const auto& test) { return std::ranges::all_of(instances, test); };
    return all([&](const Instance& each) {
             return verdict(each, Effort::Test) != Soundness::Refuted;
           }) &&
           !all([&](const Instance& each) { return never_fires(prover_, file_, each); }) &&
           all([&](const Instance& each) { return is_proved(each); });
  }

private:
  Soundness verdict(const Instance& instance, Effort effort) {
    return check_soundness(prover_, file_, instance, effort).soundness;
  }

  bool is_proved(const Instance& instance) {
    const Soundness found = verdict(instance, failures_left_ > 0 ? Effort::Full : Effort::Quick);
    failures_left_ -= found == Soundness::Unknown;
    return found == Soundness::Proved;
  }

  const RuleFile& file_;
  Prover prover_;
  int failures_left_ = 2; ///< A full effort that fails is slow.
};

/// Whether together they leave one value, as `0 <= c0 && c0 <= 0` does.
bool are_converses(Expr a, Expr b) {
  return a[0] == b[1] && a[1] == b[0];
}

/// Part of a guard, with its spelling.
struct Phrase {
  std::string text;
  Expr value;
};

/// Lists conditions on the wildcards of one instance, the least demanding first.
class Conditions {
public:
  Conditions(Arena& arena, const Instance& rule) : arena_(arena) {
    for (const Symbol* wildcard : rule.wildcards) {
      if (wildcard->type.is_bool()) continue;
      (wildcard->role == Symbol::Role::Constant ? constants_ : others_)
          .push_back({wildcard->name, arena.variable(wildcard)});
    }
  }

  std::vector<Phrase> list() {
    for (const Phrase& c : constants_) add_signs(widened(c));
    for (const Phrase& a : constants_) {
      for (const Phrase& b : constants_) add_relations(widened(a), widened(b));
    }
    for (const Phrase& x : others_) add_ranges(x);
    return list_;
  }

private:
  Phrase widened(const Phrase& x) {
    const Type type = x.value.type();
    return {x.text, type.is_wrapping() ? arena_.make(Op::Cast, types::exact, {x.value}) : x.value};
  }

  Phrase number(const Phrase& like, Integer value) {
    return {to_string(value), arena_.literal(like.value.type(), value)};
  }

  Phrase ask(std::string_view name, Query query, const Phrase& x) {
    return widened(
        {fmt::format("{}({})", name, x.text),
         arena_.make(Op::Query, x.value.type().element(), {x.value}, static_cast<Payload>(query))});
  }

  Phrase join(const Phrase& a, Op op, const Phrase& b) {
    return {fmt::format("{} {} {}", a.text, info(op).token, b.text),
            arena_.make(op, {a.value, b.value})};
  }

  void add(const Phrase& a, Op op, const Phrase& b) {
    if (a.value.type() == b.value.type()) list_.push_back(join(a, op, b));
  }

  void add_signs(const Phrase& c) {
    const Phrase zero = number(c, 0);
    add(c, Op::Ne, zero);
    for (const Op op : {Op::Le, Op::Lt}) {
      add(zero, op, c);
      add(c, op, zero);
    }
    if (!c.value.type().is_exact()) return;
    for (const int limit : {64, 63, 32, 31, 16, 15, 8, 7}) add(c, Op::Lt, number(c, limit));
  }

  void add_relations(const Phrase& a, const Phrase& b) {
    if (a.value == b.value || a.value.type() != b.value.type()) return;
    add(a, Op::Le, b);
    add(a, Op::Lt, b);
    if (a.value.type().is_exact()) add(join(a, Op::Mod, b), Op::Eq, number(a, 0));
  }

  void add_ranges(const Phrase& x) {
    if (!x.value.type().is_integer()) return;
    const Phrase lower = ask("lower", Query::Lower, x);
    const Phrase upper = ask("upper", Query::Upper, x);
    if (x.value.type().is_wrapping()) {
      add(ask("type_min", Query::TypeMin, x), Op::Lt, lower);
      add(upper, Op::Lt, ask("type_max", Query::TypeMax, x));
    }
    for (const Op op : {Op::Le, Op::Lt}) {
      add(number(lower, 0), op, lower);
      add(upper, op, number(upper, 0));
    }
    for (const Phrase& c : constants_) add(upper, Op::Lt, widened(c));
    for (const Phrase& y : others_) {
      if (y.value != x.value) add(upper, Op::Le, ask("lower", Query::Lower, y));
    }
  }

  Arena& arena_;
  std::vector<Phrase> constants_;
  std::vector<Phrase> others_;
  std::vector<Phrase> list_;
};

class GuardSearch {
public:
  GuardSearch(const RuleFile& file, const Rule& rule) : file_(file), rule_(rule) {
    for (const Instance& each : rule.instances)
      conditions_.push_back(Conditions(*file.arena, each).list());
  }

  std::optional<std::string> find() {
    constexpr size_t most_to_pair = 100;
    const std::vector<Phrase>& all = conditions_.back();
    for (const Phrase& one : all) {
      if (mends({one.text})) return one.text;
    }
    for (size_t second = 0; second < std::min(all.size(), most_to_pair); ++second) {
      for (const Phrase& first : std::span(all).first(second)) {
        if (are_converses(first.value, all[second].value)) continue;
        if (mends({first.text, all[second].text})) return first.text + " && " + all[second].text;
      }
    }
    return std::nullopt;
  }

private:
  bool mends(std::initializer_list<std::string> texts) {
    std::vector<Instance> guarded = rule_.instances;
    for (size_t i = 0; i < guarded.size(); ++i) {
      for (const std::string& text : texts) {
        const auto found = std::ranges::find(conditions_[i], text, &Phrase::text);
        if (found == conditions_[i].end()) return false;
        Expr& guard = guarded[i].guard;
        guard = guard ? file_.arena->make(Op::And, {guard, found->value}) : found->value;
      }
    }
    return judge_.holds_and_fires(guarded);
  }

  const RuleFile& file_;
  const Rule& rule_;
  std::vector<std::vector<Phrase>> conditions_; ///< For each instance.
  Judge judge_{file_};
};

} // namespace

std::vector<Type> types_that_hold(const RuleFile& file, const Rule& rule) {
  using namespace types;
  Judge judge(file);
  std::vector<Type> holding;
  for (const Type type :
       {exact, i8, i16, i32, i64, u8, u16, u32, u64, real, f16, bf16, f32, f64, boolean}) {
    std::vector<Instance> instances = rule.instances;
    std::erase_if(instances, [&](const Instance& each) { return each.type != type; });
    const RuleFile alone =
        parse_rules({}, fmt::format("for {} {{ {}; }}", to_string(type), rule.text));
    if (instances.empty() && !alone.rules.empty()) instances = alone.rules[0].instances;
    if (judge.holds_and_fires(instances)) holding.push_back(type);
  }
  return holding;
}

std::optional<std::string> propose_guard(const RuleFile& file, const Rule& rule) {
  return GuardSearch(file, rule).find();
}

} // namespace sylvite::rulegen
