// Turns syntax into typed expressions: one type checker for IR text and for rules.
#pragma once

#include "ir/core/spelling.h"
#include "ir/core/text.h"
#include "ir/core/type_solver.h"

#include <deque>
#include <map>
#include <unordered_map>

namespace sylvite::ir {

/// A function that a rule file declares.
struct Signature {
  const Callee* callee = nullptr;
  std::vector<Type> parameters;
  Type result;
};

/// What differs between IR text and one instance of a rule.
struct Dialect {
  /// Rules have constant wildcards, queries and symbolic lane counts, and no effects.
  bool is_rule = false;
  /// The type of a name that nothing else decides.
  Type default_type = types::exact;
  /// Whether a name needs an annotation to share the type of a cast or of an annotated name.
  bool needs_annotations = false;
  /// The choice from an operator list: `op` stands for `min`.
  std::map<std::string, std::string, std::less<>> aliases;
  std::span<const Signature> instructions;
};

/// Expressions that share names are first all read, then solved together, and then each is built.
/// A mistake at any step raises a TextError.
class Elaborator {
public:
  /// In guards and inside `fold`, operands are constants and integer arithmetic is exact.
  enum class Context : uint8_t { Ordinary, Unbounded };

  struct Unknown {
    TypeSolver::Element element;
    TypeSolver::Lanes lanes;
  };

  /// A name, at its first use.
  struct Binding {
    const Syntax* syntax = nullptr;
    Unknown type;
    Symbol::Role role = Symbol::Role::Value;
    bool is_annotated = false;
    bool counts_lanes = false;
    const Symbol* symbol = nullptr; ///< For a new name, set by `solve`.
  };

  /// A node whose type may not be known yet. It refers to its syntax.
  struct Draft {
    const Syntax* syntax = nullptr;
    Op op = Op::Literal;
    Unknown type;
    std::vector<Draft> operands;
    Payload payload = 0;
    const Binding* binding = nullptr;
    bool is_implicit = false; ///< A cast or broadcast that is left out if it changes nothing.
  };

  /// New names are added to `names`.
  Elaborator(Arena& arena, Names& names, Dialect dialect = {});

  Draft read(const Syntax& syntax, Context context = Context::Ordinary);
  /// The draft has this type, lanes and all.
  void require(const Draft& draft, Type type);
  void require_element(const Draft& draft, Type element);
  /// The drafts have one type, though no name takes its type from that.
  void match(const Draft& draft, const Draft& other);
  /// Where nothing else decides, each draft has the element type of the other.
  void suggest_element(const Draft& a, const Draft& b);
  /// Where nothing read so far decides, the draft has this many lanes.
  void suggest_lanes(const Draft& draft, int count) { solver_.suggest(draft.type.lanes, count); }

  void solve();
  Expr build(const Draft& draft);

  /// Forgets the drafts so far, and is ready for others of the same text.
  void restart();
  /// From here on, the symbol's name stands for the expression.
  void abbreviate(const Symbol* symbol, Expr e) { abbreviations_[symbol] = e; }

  /// In order of first use.
  const std::deque<Binding>& bindings() const { return bindings_; }

private:
  // Reading: elaborate_read.cpp.
  Draft read_literal(const Syntax& syntax, Context context, Unknown type);
  Draft read_name(const Syntax& syntax, Context context);
  Draft read_call(const Syntax& syntax, Context context);
  Draft read_operator(const Syntax& syntax, Op op, Context context);
  Draft read_cast(const Syntax& syntax, Op op, std::optional<Type> target, Context context);
  Draft read_relative_cast(const Syntax& syntax, Operator cast, Context context);
  Draft read_vector(const Syntax& syntax, Op op);
  Draft read_shuffle(const Syntax& syntax);
  Draft read_query(const Syntax& syntax, Query query, Context context);
  Draft read_instruction(const Syntax& syntax, const Signature& signature);
  Draft read_access(const Syntax& syntax, Op op);
  Draft read_effect(const Syntax& syntax, Operator effect);
  Draft with_operands(const Syntax& syntax, Op op, std::span<const Syntax> operands,
                      Context context = Context::Ordinary);
  void relate_operands(Draft& draft);
  TypeSolver::Element result_element(const Draft& draft);
  TypeSolver::Lanes read_lane_count(const Syntax& syntax);
  Binding& bind(const Syntax& name, Symbol::Role role);
  Draft in_context(Draft scalar, Context context);
  Draft promoted(Draft draft, Context context);

  // Solving and building: elaborate.cpp.
  Unknown unknown() { return {solver_.element(), solver_.lanes()}; }
  Unknown known(Type type) { return {solver_.element(type), solver_.lanes(type.lanes)}; }
  void unify(Unknown a, Unknown b, TextPosition position);
  Type type_of(Unknown type);
  void check_annotations();
  void solve_elements();
  void solve_lanes();
  Expr build_literal(const Syntax& syntax, Type type);

  struct Pair {
    Unknown first;
    Unknown second;
    TextPosition position;
  };

  Arena& arena_;
  Names& names_;
  Dialect dialect_;
  std::map<std::pair<std::string, Callee::Linkage>, const Callee*> callees_;
  std::unordered_map<const Symbol*, Expr> abbreviations_;

  TypeSolver solver_;
  std::deque<Binding> bindings_;
  std::map<std::string_view, Binding*> binding_named_;

  /// Choices for what takes its type from its context. The first list has priority.
  std::vector<TypeSolver::Default> strong_defaults_;
  std::vector<TypeSolver::Default> weak_defaults_;
  std::vector<Pair> matches_;
  std::vector<Pair> reinterpretations_;
  std::vector<Pair> conditions_;
  std::vector<TypeSolver::Lanes> vector_operands_;
};

} // namespace sylvite::ir
