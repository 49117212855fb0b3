// A Func as plain data: its definitions and its schedule.
#pragma once

#include "ir/pipeline/parameter.h"
#include "ir/pipeline/schedule.h"
#include "ir/pipeline/term.h"

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace sylvite::pipeline {

struct Definition;
struct Specialization;

/// A schedule, and others to use in its place where a condition holds. The first that holds wins.
struct ScheduleTree {
  StageSchedule schedule;
  std::vector<std::shared_ptr<Specialization>> specializations;
};

struct Specialization {
  TermPtr condition; ///< Of parameters only.
  ScheduleTree tree;
  std::optional<std::string> failure; ///< From `specialize_fail`: report this and compute nothing.
  SourceLocation location;
  /// Null unless `rfactor` or its kin rewrote the update here, or only around here. It then gives
  /// the same values in another way, under `tree`, and its own tree is empty.
  std::shared_ptr<Definition> definition;
};

/// `f(args) = values`, at each point of the domain where every predicate holds.
///
/// An argument that is just a Variable is pure: it is a loop, and has the name of the Func's own
/// argument in that position. Every call of the Func itself has the same Variable there.
struct Definition {
  std::vector<TermPtr> args;
  std::vector<TermPtr> values;
  std::shared_ptr<ReductionDomain> domain; ///< Null if it uses no RVar.
  std::vector<TermPtr> predicates;
  ScheduleTree tree;
  SourceLocation location;
};

/// A C function that fills the Func's buffers, and answers bounds queries.
struct ExternDefinition {
  using Argument = std::variant<TermPtr, std::shared_ptr<Function>, std::shared_ptr<Parameter>>;

  std::string name;
  std::vector<Argument> arguments;
  std::optional<bool> is_mangled; ///< Whether it is a C++ function. Empty if the target decides.
};

/// A condition on the parameters that the pipeline checks before it starts.
struct Requirement {
  TermPtr condition;
  std::vector<TermPtr> message;
};

struct Function {
  /// From `in` and `clone_in`: calls of this Func go to `replacement` instead.
  struct Wrapper {
    /// Whose calls. Empty for those of every Func that has no wrapper of its own.
    std::optional<std::weak_ptr<Function>> consumer;
    std::shared_ptr<Function> replacement;
    SourceLocation location;
  };

  std::string name;
  SourceLocation location;
  std::vector<std::string> args;
  std::vector<ir::Type> types; ///< One for each component.
  /// What the user required of it, if that was too little to settle both `args` and `types`.
  std::vector<ir::Type> required_types;
  std::optional<size_t> required_dimensions;

  /// The pure definition, then the updates. An extern Func has one, with no values.
  std::deque<Definition> definitions;
  std::optional<ExternDefinition> external;

  FuncSchedule schedule;
  std::vector<Wrapper> wrappers;
  std::vector<std::shared_ptr<Parameter>> output_buffers; ///< One for each component.

  std::vector<Requirement> requirements; ///< What its directives rely on.
  /// A directive that changed how its floats round, which a strict target must refuse.
  std::optional<SourceLocation> changed_rounding;
  /// Those of definitions that a directive replaced. Terms that were lent out still borrow them.
  std::vector<std::shared_ptr<ReductionDomain>> retired_domains;

  uint32_t serial = 0;    ///< Tells its random numbers from those of other Funcs.
  uint64_t revision = 0;  ///< Grows with each change, so that stale code can be noticed.
  bool is_frozen = false; ///< Something relies on its values, so it takes no more updates.
};

/// Everything that is compiled together: the outputs, and whatever they reach.
struct Program {
  std::vector<std::shared_ptr<Function>> outputs;
  std::vector<Requirement> requirements;
  bool trace_pipeline = false;
};

} // namespace sylvite::pipeline
