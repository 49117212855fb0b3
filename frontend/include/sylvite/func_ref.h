// A Func with its arguments: a value to read, or the left side of a definition.
#pragma once

#include <sylvite/expr.h>
#include <sylvite/stage.h>

#include <memory>
#include <utility>
#include <vector>

namespace sylvite {

class FuncTupleElementRef;

class FuncRef {
public:
  FuncRef(const FuncRef&) = default;
  ~FuncRef() = default;

  /// The first definition is pure: its arguments are distinct Vars. Later ones are updates.
  Stage operator=(const Expr& value);
  Stage operator=(const Tuple& values);
  Stage operator=(const FuncRef& values);

  /// These first define an undefined Func as 0 or 1 everywhere.
  Stage operator+=(const Expr& value);
  Stage operator+=(const Tuple& values);
  Stage operator+=(const FuncRef& values);
  Stage operator-=(const Expr& value);
  Stage operator-=(const Tuple& values);
  Stage operator-=(const FuncRef& values);
  Stage operator*=(const Expr& value);
  Stage operator*=(const Tuple& values);
  Stage operator*=(const FuncRef& values);
  Stage operator/=(const Expr& value);
  Stage operator/=(const Tuple& values);
  Stage operator/=(const FuncRef& values);

  operator Expr() const;
  FuncTupleElementRef operator[](int component) const;
  /// How many values the Func has at each point.
  size_t size() const;
  /// Whether both call one Func with arguments that are written alike.
  bool equivalent_to(const FuncRef& other) const;

private:
  friend struct Internal::Access;
  FuncRef(std::shared_ptr<void> function, std::vector<Expr> args, SourceLocation site)
      : function_(std::move(function)), args_(std::move(args)), site_(site) {}

  std::shared_ptr<void> function_;
  std::vector<Expr> args_;
  SourceLocation site_;
};

/// One value of a Func that has several. An update of it leaves the others as they are.
class FuncTupleElementRef {
public:
  FuncTupleElementRef(const FuncTupleElementRef&) = default;
  ~FuncTupleElementRef() = default;

  Stage operator=(const Expr& value);
  Stage operator=(const FuncRef& value);
  Stage operator=(const FuncTupleElementRef& value);
  Stage operator+=(const Expr& value);
  Stage operator-=(const Expr& value);
  Stage operator*=(const Expr& value);
  Stage operator/=(const Expr& value);

  operator Expr() const;
  int index() const { return component_; }

private:
  friend class FuncRef;
  FuncTupleElementRef(const FuncRef& call, int component) : call_(call), component_(component) {}

  FuncRef call_;
  int component_;
};

} // namespace sylvite
