// Expressions as the user wrote them: reference counted, never simplified, and in no arena.
#pragma once

#include "ir/core/evaluate.h"

#include <sylvite/error.h>

#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace sylvite::pipeline {

struct Function;
struct Parameter;
struct ReductionDomain;
struct Term;

/// Null where an expression is optional. A link that would close a cycle of ownership, such as an
/// update's call of its own Func, is a shared_ptr that owns nothing.
using TermPtr = std::shared_ptr<const Term>;

/// Its type is never exact or real: lowering decides that when it imports a definition.
struct Term {
  /// A primitive or derived operator, or If, Print or Fail. Terms are scalar. Data marks an i32
  /// that was the result of a call before it was inlined, so that arithmetic on it still wraps.
  struct Operation {
    ir::Op op;
    bool is_strict = false; ///< This one operation is IEEE, whatever its operands are.
    bool operator==(const Operation&) const = default;
  };
  struct Literal {
    ir::Scalar value;
    bool operator==(const Literal&) const = default;
  };
  struct String {
    std::string text;
    bool operator==(const String&) const = default;
  };
  /// A pure Var. Vars of one name are the same Var.
  struct Variable {
    std::string name;
    bool operator==(const Variable&) const = default;
  };
  struct ReductionVariable {
    std::shared_ptr<ReductionDomain> domain;
    int dimension = 0;
    bool operator==(const ReductionVariable&) const = default;
  };
  /// The value of a scalar parameter, or the address of a buffer parameter's halide_buffer_t.
  struct ParameterValue {
    std::shared_ptr<Parameter> parameter;
    bool operator==(const ParameterValue&) const = default;
  };
  struct BufferField {
    enum class Field : uint8_t { Min, Extent, Stride };
    std::shared_ptr<Parameter> buffer;
    Field field = Field::Min;
    int dimension = 0;
    bool operator==(const BufferField&) const = default;
  };
  /// The operands are the i32 coordinates.
  struct ImageCall {
    std::shared_ptr<Parameter> buffer;
    bool operator==(const ImageCall&) const = default;
  };
  /// The operands are the i32 coordinates.
  struct FuncCall {
    std::shared_ptr<Function> function;
    int component = 0; ///< Of a Tuple.
    bool operator==(const FuncCall&) const = default;
  };
  /// A C function, those of libm included. Each impure term is a call of its own.
  struct ExternCall {
    std::string name;
    bool is_pure = false;
    bool operator==(const ExternCall&) const = default;
  };
  /// Its operand, with IEEE arithmetic throughout.
  struct StrictFloat {
    bool operator==(const StrictFloat&) const = default;
  };
  /// Its first operand. The cache key of a memoized Func has the others in place of that one.
  struct MemoizeTag {
    bool operator==(const MemoizeTag&) const = default;
  };
  /// A store of a value that needs this does not happen.
  struct Undefined {
    bool operator==(const Undefined&) const = default;
  };
  /// The context pointer that the pipeline was called with.
  struct UserContext {
    bool operator==(const UserContext&) const = default;
  };

  /// In an update, each operand in turn: see scatter.h. All of one update have as many operands.
  struct Scatter {
    bool operator==(const Scatter&) const = default;
  };
  /// A constant that depends on the target.
  struct TargetQuery {
    enum class Kind : uint8_t { Arch, System, Feature, Bits, VectorSize };
    Kind kind = Kind::Bits;
    int subject = 0; ///< An enumerator of Target, or the bits of a halide_type_t.
    bool operator==(const TargetQuery&) const = default;
  };

  using Node = std::variant<Operation, Literal, String, Variable, ReductionVariable, ParameterValue,
                            BufferField, ImageCall, FuncCall, ExternCall, StrictFloat, MemoizeTag,
                            Undefined, UserContext, Scatter, TargetQuery>;

  Node node;
  ir::Type type;
  uint32_t height = 0; ///< A leaf has none. The Func that a term calls does not count.
  std::vector<TermPtr> operands;

  template <typename T>
  const T* as() const {
    return std::get_if<T>(&node);
  }
};

/// The only way to make a term. Freeing a deep one does not recurse, and one that is too deep for
/// the compiler's stack is refused at `site`.
TermPtr make_term(Term::Node node, ir::Type type, std::vector<TermPtr> operands = {},
                  SourceLocation site = {});

/// The points that an update visits, with the first dimension innermost.
struct ReductionDomain {
  struct Dimension {
    std::string name; ///< The name of its loop, such as `r.x`.
    TermPtr min;
    TermPtr extent;
  };

  std::vector<Dimension> dimensions;
  std::vector<TermPtr> predicates; ///< From `where`. A definition copies those that it sees.
  SourceLocation location;
  bool is_used = false; ///< By a definition, so it takes no more predicates.
};

} // namespace sylvite::pipeline
