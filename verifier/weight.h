// The measures of the reduction order, for a side of a rule. docs/algebra.md defines them.
#pragma once

#include "verifier/rule.h"

#include <map>
#include <string>

namespace sylvite::verifier {

/// One choice of what a rule's wildcards stand for. Each of them is a bit, by its place in the
/// rule.
struct Choice {
  const Instance* rule = nullptr;
  uint32_t literals = 0;
  uint32_t varying = 0;

  /// Whether it is a literal by the time that it is made.
  bool is_literal(ir::Expr e) const;
  bool varies(ir::Expr e) const;
  /// False if the guard forbids the choice, or if part of the pattern would have been folded.
  bool is_possible() const;
};

/// Each measure is a constant plus a multiple of that measure of each wildcard.
struct Weight {
  struct Part {
    ir::Expr e;
    int count = 0;
    double scale = 0; ///< Its multiple in `size`. These are integers, held without overflow.
    int literal_ancestors = 0;
  };

  std::map<uint32_t, Part> wildcards; ///< Those that are not literals, by node id.
  std::map<uint32_t, Part> literals;
  int leaves = 0;
  int products = 0;
  double size = 0;
  int subtractions = 0;
};

/// What is weighed.
enum class View : uint8_t {
  Whole,
  Vectors,   ///< The vector nodes, with each ramp and broadcast as a leaf.
  Condition, ///< A condition without those sides of its comparisons that do not vary.
};

Weight weigh(ir::Expr e, const Choice& choice, View view);

struct Descent {
  enum class Kind : uint8_t {
    Falls,
    Rearranges, ///< It falls, but only by a measure that differs between arrangements of a chain.
    Level,
    Grows,
  } kind;
  std::string reason; ///< Unless it falls: which measure is at fault.
};

Descent compare(const Weight& before, const Weight& after, const Instance& rule);

} // namespace sylvite::verifier
