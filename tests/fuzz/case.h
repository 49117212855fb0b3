// One trial of the fuzzer: a program that can be built through the public API, printed and shrunk.
#pragma once

#include <sylvite/sylvite.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace sylvite::fuzz {

/// What the names in a program stand for, while it is built.
struct Objects {
  Objects();

  /// `r1.x` is of a domain, any other name that starts with `r` is an RVar, and the rest are Vars.
  VarOrRVar loop(const std::string& name) const;
  Expr variable(const std::string& name) const;
  Func& func(const std::string& name);

  ImageParam input{UInt(8), 2, "input"}; ///< Bound to just the region that the pipeline asks for.
  ImageParam tile{Int(16), 2, "tile"};   ///< Small, and read through a boundary condition.
  Param<int> p{"p"};                     ///< From 1 to 5.
  Param<int> q{"q"};                     ///< From -6 to 6.
  std::map<std::string, Func> funcs;
  std::map<std::string, RDom> domains;
};

/// An expression of a program.
struct Formula {
  enum class Sort : uint8_t { Value, Index, Condition };
  using Make = std::function<Expr(Objects&, const std::vector<Expr>& operands)>;

  Sort sort = Sort::Value;
  Type type;
  std::string pattern; ///< Its C++, with `{0}` for the first operand.
  Make make;
  std::vector<Formula> operands;
};

Formula constant(Formula::Sort sort, Type type, int value);
/// `uint8_t` for UInt(8).
std::string c_name(Type type);

struct Domain {
  std::string name;
  std::vector<Formula> bounds; ///< A min and an extent for each dimension.
  std::optional<Formula> where;
};

struct ExternStage {
  std::string producer;
  int axis = 0;
  int steps = 0;
};

struct Definition {
  std::string func;
  std::vector<Formula> args;
  std::vector<Formula> values;
  std::optional<Domain> domain;
  std::optional<ExternStage> external; ///< If set, the values are only for the interpreter.
};

/// One call that schedules.
struct Directive {
  std::string text;
  std::function<void(Objects&)> apply;
  /// It makes a promise that the generator does not check, so a run may rightly end in an error.
  bool may_fail = false;
};

/// One call of the compiled pipeline.
struct Run {
  std::vector<int> mins;
  std::vector<int> extents;
  int p = 1;
  int q = 0;
};

struct Case {
  std::vector<Definition> definitions;
  std::vector<std::string> outputs;
  std::vector<Directive> directives;
  std::vector<Run> runs;
};

enum class Purpose : uint8_t { Interpreting, Compiling };

/// Makes the definitions, but applies no directive.
void define(const Case& trial, Objects& objects, Purpose purpose);

/// As C++.
std::string to_string(const Case& trial);

} // namespace sylvite::fuzz
