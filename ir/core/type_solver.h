// Finds the types that a text leaves out, by unification.
#pragma once

#include "ir/core/syntax.h"

#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace sylvite::ir {

/// The element type and the lane count of a value are separate unknowns, since a cast keeps one
/// and a broadcast the other. A contradiction raises a TextError.
class TypeSolver {
public:
  enum class Element : uint32_t {};
  enum class Lanes : uint32_t {};

  /// A choice for an element that nothing else decides.
  struct Default {
    Element element;
    Type type;
    /// Whether a companion's type wins even where `type` has the same width.
    bool follows_companion = false;
  };

  Element element(std::optional<Type> known = {});
  Lanes lanes(std::optional<int> known = {});

  void unify(Element a, Element b, TextPosition position);
  void unify(Lanes a, Lanes b, TextPosition position);

  /// An element that is a function of two others. It is worked out by `settle`.
  Element derive(Element a, Element b, TextPosition position, std::function<Type(Type, Type)> rule);
  /// Says whose width an element should have, as a shift's amount has that of its value.
  void accompany(Element element, Element companion);

  /// Works out what can be derived, making these choices one at a time where it is stuck.
  void settle(std::span<const Default> defaults);
  /// Gives an unknown lane count this value, and leaves a known one alone.
  void suggest(Lanes lanes, int count);

  std::optional<Type> find(Element element);
  std::optional<int> find(Lanes lanes);

private:
  struct Derivation {
    Element result;
    Element a;
    Element b;
    TextPosition position;
    std::function<Type(Type, Type)> rule;
  };

  /// Only the root of a set of equal unknowns has a meaningful value.
  struct ElementSet {
    Element parent;
    std::optional<Type> type;
    std::optional<Element> companion;
    bool is_derived = false;
    std::vector<size_t> waiting; ///< The derivations that read it.
  };

  struct LanesSet {
    Lanes parent;
    std::optional<int> count;
  };

  ElementSet& root(Element element);
  LanesSet& root(Lanes lanes);
  void propagate();
  void choose(const Default& choice);

  std::vector<ElementSet> elements_;
  std::vector<LanesSet> lanes_;
  std::vector<Derivation> derivations_;
  std::vector<size_t> ready_;
};

} // namespace sylvite::ir
