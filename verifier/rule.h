// Rules as the parser leaves them, and as the verifier and the emitter read them.
#pragma once

#include "ir/core/arena.h"
#include "ir/core/lexer.h"

#include <memory>
#include <string>
#include <vector>

namespace sylvite::verifier {

/// What a file's rules are for. It decides what must be proved and why rewriting ends.
enum class RuleSet : uint8_t {
  Simplify,
  Solve,
  Cancel,
  Bounds,       ///< `lower(x + y) => lower(x) + lower(y)`
  Alignment,    ///< The modulus and remainder of each operator.
  Monotonicity, ///< `rising(x - y) => rising(x) && falling(y)`
  Laws,         ///< Equalities whose shape names a law: `x + y => y + x`.
  Lift,
  Select,
  Inequalities, ///< `known(min(x, y) <= z) => known(x <= z) || known(y <= z)`
};

/// A rule for one type of its block and one choice from its operator list.
///
/// Wildcards are symbols, and `c0` to `c9` have the role Constant. A rule with no vector operator
/// has scalar types and applies lane by lane. In guards and inside `fold`, integer arithmetic has
/// type `exact`, and integer constants and queries are cast to it. A wildcard that is a lane count
/// is `exact`: see `Type::first_symbolic_lanes`.
struct Instance {
  ir::Type type; ///< The block's. `exact` and `real` stand for every width.
  std::vector<ir::Op> operators;
  std::vector<const ir::Symbol*> wildcards; ///< In order of first use.
  ir::Expr pattern;
  ir::Expr result;
  ir::Expr guard; ///< Null if there is none.
};

struct Rule {
  std::string name; ///< Empty if it has none.
  ir::TextPosition position;
  std::string text; ///< Its tokens in canonical spacing, without the name.
  std::vector<Instance> instances;
};

/// `instruction sdot(sum:i32x4, a:i8x16, b:i8x16) = MEANING as "llvm.name" on feature, ...;`
/// Rules of the same file use it as a Call of `callee`.
struct Instruction {
  const ir::Callee* callee = nullptr;
  ir::TextPosition position;
  std::vector<const ir::Symbol*> parameters;
  ir::Expr meaning;
  std::string intrinsic;
  std::vector<std::string> features; ///< A target needs them all.
};

/// Something that does not parse or type-check. The parser goes on at the next rule.
struct Fault {
  ir::TextPosition position;
  std::string message;
};

struct RuleFile {
  std::string path;
  std::string source;
  RuleSet set = RuleSet::Simplify;
  std::unique_ptr<ir::Arena> arena; ///< Owns every expression below.
  std::vector<Instruction> instructions;
  std::vector<Rule> rules;
  std::vector<Fault> faults;
};

} // namespace sylvite::verifier
