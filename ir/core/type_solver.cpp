#include "ir/core/type_solver.h"

#include <fmt/core.h>

#include <utility>

namespace sylvite::ir {
namespace {

/// Halves the path on the way, so that long chains cost little.
template <typename Set, typename Id>
Set& find_root(std::vector<Set>& sets, Id id) {
  const auto at = [&](Id index) -> Set& { return sets[static_cast<size_t>(index)]; };
  while (at(id).parent != id) id = at(id).parent = at(at(id).parent).parent;
  return at(id);
}

std::string describe_lanes(int count) {
  if (count == 1) return "a scalar";
  if (count < Type::first_symbolic_lanes) return fmt::format("{} lanes", count);
  return fmt::format("`c{}` lanes", count - Type::first_symbolic_lanes);
}

} // namespace

TypeSolver::Element TypeSolver::element(std::optional<Type> known) {
  const auto id = static_cast<Element>(elements_.size());
  elements_.push_back({id, known ? std::optional(known->element()) : std::nullopt});
  return id;
}

TypeSolver::Lanes TypeSolver::lanes(std::optional<int> known) {
  const auto id = static_cast<Lanes>(lanes_.size());
  lanes_.push_back({id, known});
  return id;
}

void TypeSolver::unify(Element a, Element b, TextPosition position) {
  ElementSet& kept = root(a);
  ElementSet& merged = root(b);
  if (&kept == &merged) return;
  if (kept.type && merged.type && kept.type != merged.type) {
    throw TextError(position, fmt::format("the types `{}` and `{}` do not match",
                                          to_string(*kept.type), to_string(*merged.type)));
  }
  merged.parent = kept.parent;
  if (!kept.type) kept.type = merged.type;
  if (!kept.companion) kept.companion = merged.companion;
  kept.is_derived = kept.is_derived || merged.is_derived;
  kept.waiting.insert(kept.waiting.end(), merged.waiting.begin(), merged.waiting.end());
  if (kept.type) {
    ready_.insert(ready_.end(), kept.waiting.begin(), kept.waiting.end());
    kept.waiting.clear();
  }
}

void TypeSolver::unify(Lanes a, Lanes b, TextPosition position) {
  LanesSet& kept = root(a);
  LanesSet& merged = root(b);
  if (kept.count && merged.count && kept.count != merged.count) {
    throw TextError(position,
                    fmt::format("the lane counts do not match: {} and {}",
                                describe_lanes(*kept.count), describe_lanes(*merged.count)));
  }
  merged.parent = kept.parent;
  if (!kept.count) kept.count = merged.count;
}

TypeSolver::Element TypeSolver::derive(Element a, Element b, TextPosition position,
                                       std::function<Type(Type, Type)> rule) {
  const Element result = element();
  root(result).is_derived = true;
  for (const Element source : {a, b}) {
    (find(source) ? ready_ : root(source).waiting).push_back(derivations_.size());
  }
  derivations_.push_back({result, a, b, position, std::move(rule)});
  return result;
}

void TypeSolver::accompany(Element element, Element companion) {
  if (!root(element).companion) root(element).companion = companion;
}

void TypeSolver::settle(std::span<const Default> defaults) {
  propagate();
  const auto choose_where = [&](const auto& is_next) {
    for (const Default& choice : defaults) {
      if (!find(choice.element) && is_next(root(choice.element), choice.element)) choose(choice);
    }
  };
  // What may yet be derived is chosen last. In `narrow(y + wide(x)) + x` everything may, and the
  // circle is broken at `x`, which the first derivation reads.
  choose_where([](const ElementSet& set, Element) { return !set.is_derived && !set.companion; });
  choose_where([&](const ElementSet& set, Element) {
    return !set.is_derived && set.companion && find(*set.companion);
  });
  for (const Derivation& derivation : derivations_) {
    if (find(derivation.a)) continue;
    choose_where([&](const ElementSet&, Element element) { return element == derivation.a; });
  }
  choose_where([](const ElementSet&, Element) { return true; });
}

void TypeSolver::suggest(Lanes lanes, int count) {
  if (!find(lanes)) root(lanes).count = count;
}

std::optional<Type> TypeSolver::find(Element element) {
  return root(element).type;
}

std::optional<int> TypeSolver::find(Lanes lanes) {
  return root(lanes).count;
}

TypeSolver::ElementSet& TypeSolver::root(Element element) {
  return find_root(elements_, element);
}

TypeSolver::LanesSet& TypeSolver::root(Lanes lanes) {
  return find_root(lanes_, lanes);
}

void TypeSolver::propagate() {
  while (!ready_.empty()) {
    const Derivation& derivation = derivations_[ready_.back()];
    ready_.pop_back();
    const std::optional<Type> a = find(derivation.a);
    const std::optional<Type> b = find(derivation.b);
    if (a && b) unify(element(derivation.rule(*a, *b)), derivation.result, derivation.position);
  }
}

void TypeSolver::choose(const Default& choice) {
  const std::optional<Element> companion = root(choice.element).companion;
  const Type other = companion ? find(*companion).value_or(choice.type) : choice.type;
  const bool follows = choice.follows_companion || other.bits != choice.type.bits ||
                       other.is_floating() != choice.type.is_floating();
  unify(element(follows ? other : choice.type), choice.element, {});
  propagate();
}

} // namespace sylvite::ir
