// The variables that definitions and loops range over: pure Vars, and the RVars of an RDom.
#pragma once

#include <sylvite/buffer.h>
#include <sylvite/expr.h>

#include <iosfwd>
#include <memory>
#include <string>
#include <utility>

namespace sylvite {

class OutputImageParam;

/// A coordinate that takes every value needed. Vars of one name are the same Var.
class Var {
public:
  Var();
  Var(const std::string& name);

  const std::string& name() const;
  bool same_as(const Var& other) const { return name() == other.name(); }

  /// The variable `_n`, one of those that the placeholder `_` stands for.
  static Var implicit(int n);
  /// The `n` of `_n`, or -1 for any other name.
  static int implicit_index(const std::string& name);
  static bool is_implicit(const std::string& name) { return implicit_index(name) >= 0; }
  static bool is_placeholder(const std::string& name) { return name == "_"; }
  int implicit_index() const { return implicit_index(name()); }
  bool is_implicit() const { return is_implicit(name()); }
  bool is_placeholder() const { return is_placeholder(name()); }

  /// The loop of one iteration that encloses all the others of a definition.
  static Var outermost();

private:
  friend class Expr;
  Expr value_;
};

template <int N = -1>
struct ImplicitVar {
  Var to_var() const { return N < 0 ? Var("_") : Var::implicit(N); }
  operator Var() const { return to_var(); }
};

/// Stands for as many of `_0`, `_1` and so on as a call needs.
inline constexpr ImplicitVar<> _;
inline constexpr ImplicitVar<0> _0;
inline constexpr ImplicitVar<1> _1;
inline constexpr ImplicitVar<2> _2;
inline constexpr ImplicitVar<3> _3;
inline constexpr ImplicitVar<4> _4;
inline constexpr ImplicitVar<5> _5;
inline constexpr ImplicitVar<6> _6;
inline constexpr ImplicitVar<7> _7;
inline constexpr ImplicitVar<8> _8;
inline constexpr ImplicitVar<9> _9;

/// One dimension of an RDom. One that is made by itself only names a loop in a schedule.
class RVar {
public:
  RVar();
  explicit RVar(std::string name) : name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  /// Undefined if it is of no RDom.
  Expr min() const;
  Expr extent() const;

private:
  friend class Expr;
  friend struct Internal::Access;
  RVar(std::string name, Expr value) : name_(std::move(name)), value_(std::move(value)) {}

  std::string name_;
  Expr value_;
};

/// The points that an update visits, in order, with the first dimension innermost.
class RDom {
public:
  RDom() = default;
  RDom(const Region& region, const std::string& name = "", Internal::CallSite site = {});
  /// A min and an extent for each dimension, then perhaps a name.
  template <typename... More>
  RDom(Expr min, const Expr& extent, const More&... more) {
    Region region{{min, extent}};
    const std::string name = collect(region, more...);
    define(region, name, Internal::site_of(min));
  }
  /// Every point of an image.
  RDom(const OutputImageParam& image, Internal::CallSite site = {});
  template <typename T, int Dims>
  RDom(const Buffer<T, Dims>& buffer, Internal::CallSite site = {})
      : RDom(region_of(Buffer<>::sharing(buffer.contents()), site), "", site) {}

  bool defined() const { return domain_ != nullptr; }
  bool same_as(const RDom& other) const { return domain_ == other.domain_; }
  int dimensions() const;
  RVar operator[](int dimension) const;
  /// The variable of a domain that has one dimension.
  operator RVar() const;

  /// Leaves out the points where the predicate is false. It must come before the domain is used.
  void where(Expr predicate);

  RVar x, y, z, w;

private:
  friend struct Internal::Access;

  static Region region_of(const Buffer<>& buffer, SourceLocation site);
  static std::string collect(Region&, const std::string& name = "") { return name; }
  template <typename... More>
  static std::string collect(Region& region, const Expr& min, const Expr& extent,
                             const More&... more) {
    region.emplace_back(min, extent);
    return collect(region, more...);
  }
  void define(const Region& region, const std::string& name, SourceLocation site);

  std::shared_ptr<void> domain_;
};

std::ostream& operator<<(std::ostream& stream, const RVar& var);
std::ostream& operator<<(std::ostream& stream, const RDom& domain);

/// The name of a loop in a directive, and the line of that directive.
struct VarOrRVar {
  VarOrRVar(const std::string& name, bool is_rvar, Internal::CallSite site = {})
      : var(name), rvar(name), is_rvar(is_rvar), site(site) {}
  VarOrRVar(const Var& var, Internal::CallSite site = {})
      : var(var), rvar(var.name()), is_rvar(false), site(site) {}
  VarOrRVar(const RVar& rvar, Internal::CallSite site = {})
      : var(rvar.name()), rvar(rvar), is_rvar(true), site(site) {}
  VarOrRVar(const RDom& domain, Internal::CallSite site = {});
  template <int N>
  VarOrRVar(const ImplicitVar<N>& var, Internal::CallSite site = {})
      : VarOrRVar(var.to_var(), site) {}

  const std::string& name() const { return is_rvar ? rvar.name() : var.name(); }

  Var var;
  RVar rvar;
  bool is_rvar;
  SourceLocation site;
};

} // namespace sylvite
