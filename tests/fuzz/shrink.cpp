#include "fuzz/shrink.h"

#include <algorithm>
#include <utility>

namespace sylvite::fuzz {
namespace {

/// Errors are the same if they start alike, whatever numbers they hold.
std::string signature(const Verdict& verdict) {
  constexpr size_t length = 24;
  if (verdict.kind == Verdict::Kind::WrongValue) return {};
  std::string text = verdict.detail;
  std::erase_if(text, [](char c) { return c == '-' || ('0' <= c && c <= '9'); });
  return text.substr(0, length);
}

/// Changes the case in place, and undoes each change that loses the failure.
class Shrinker {
public:
  Shrinker(Case& trial, Verdict& verdict, const Judge& judge)
      : trial_(trial), verdict_(verdict), judge_(judge) {}

  void run() {
    do {
      has_shrunk_ = false;
      remove_each(trial_.runs);
      remove_each(trial_.outputs);
      remove_schedules();
      remove_each(trial_.directives);
      end_earlier();
      remove_each(trial_.definitions);
      for (size_t at = trial_.definitions.size(); at-- > 0;) simplify(trial_.definitions[at]);
      for (Run& run : trial_.runs) simplify(run);
    } while (has_shrunk_);
  }

private:
  template <typename T>
  bool try_value(T& place, T value) {
    std::swap(place, value);
    if (!trial_.outputs.empty() && !trial_.runs.empty()) {
      const Verdict verdict = judge_(trial_);
      if (verdict.kind == verdict_.kind && signature(verdict) == signature(verdict_)) {
        verdict_ = verdict;
        return has_shrunk_ = true;
      }
    }
    std::swap(place, value);
    return false;
  }

  template <typename T>
  void remove_each(std::vector<T>& items) {
    for (size_t at = items.size(); at-- > 0;) {
      std::vector<T> fewer = items;
      fewer.erase(fewer.begin() + static_cast<ptrdiff_t>(at));
      try_value(items, std::move(fewer));
    }
  }

  /// Removes all of one Func's directives at once, which saves many trials.
  void remove_schedules() {
    std::string last;
    for (const Definition& definition : trial_.definitions) {
      if (std::exchange(last, definition.func) == definition.func) continue;
      std::vector<Directive> fewer = trial_.directives;
      const auto schedules_it = [&](const Directive& step) { return step.text.starts_with(last); };
      if (std::erase_if(fewer, schedules_it) > 1) try_value(trial_.directives, std::move(fewer));
    }
  }

  /// Makes a producer the output.
  void end_earlier() {
    for (const Definition& definition : trial_.definitions) {
      if (definition.func == trial_.outputs[0]) return;
      if (definition.args.size() != trial_.runs[0].mins.size()) continue;
      if (verdict_.kind != Verdict::Kind::UnexpectedError &&
          try_value(trial_.outputs, {definition.func})) {
        return;
      }
    }
  }

  void simplify(Definition& definition) {
    if (definition.external && !try_value(definition.external, {})) return;
    if (definition.domain && definition.domain->where && !try_value(definition.domain->where, {})) {
      simplify(*definition.domain->where);
    }
    for (Formula& value : definition.values) simplify(value);
  }

  /// The nearest parts of the formula that could stand in for one of this sort and type.
  static void find_stand_ins(const Formula& within, const Formula& like,
                             std::vector<Formula>& found) {
    for (const Formula& operand : within.operands) {
      if (operand.sort == like.sort && operand.type == like.type) {
        found.push_back(operand);
      } else {
        find_stand_ins(operand, like, found);
      }
    }
  }

  void simplify(Formula& formula) {
    if (formula.operands.empty()) return;
    std::vector<Formula> simpler;
    if (formula.sort != Formula::Sort::Condition && formula.type.bits() != 0) {
      simpler.push_back(constant(formula.sort, formula.type, 1));
    }
    find_stand_ins(formula, formula, simpler);
    for (Formula& stand_in : simpler) {
      if (try_value(formula, std::move(stand_in))) return simplify(formula);
    }
    for (Formula& operand : formula.operands) simplify(operand);
  }

  void simplify(Run& run) {
    for (int& min : run.mins) {
      if (min != 0) try_value(min, 0);
    }
    for (int& extent : run.extents) {
      while (extent > 1 && try_value(extent, extent / 2)) {
      }
    }
  }

  Case& trial_;
  Verdict& verdict_;
  const Judge& judge_;
  bool has_shrunk_ = false;
};

} // namespace

void shrink(Case& trial, Verdict& verdict, const Judge& judge) {
  Shrinker(trial, verdict, judge).run();
}

} // namespace sylvite::fuzz
