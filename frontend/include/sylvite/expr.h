// Expressions and tuples of them: the values that a pipeline computes with.
#pragma once

#include <sylvite/error.h>
#include <sylvite/float16.h>
#include <sylvite/type.h>

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace sylvite {

class Expr;
class FuncRef;
class RDom;
class RVar;
class Var;
template <int N>
struct ImplicitVar;

/// What the public headers need. Only what public classes inherit or the manual names is promised.
namespace Internal {

struct Access;
class ScalarParam;

/// As a last parameter that defaults to `{}`, the line of the call.
struct CallSite : SourceLocation {
  constexpr CallSite(SourceLocation where = SourceLocation::current()) : SourceLocation(where) {}
};

inline SourceLocation site_of(const Expr& e);

} // namespace Internal

/// An immutable expression, cheap to copy. A default one is undefined.
///
/// An operator cannot have a default argument, so it learns the caller's line from its operands:
/// each Expr remembers where it was made or copied, and operators take theirs by value.
class Expr {
  using CallSite = Internal::CallSite;

public:
  Expr() = default;
  Expr(const Expr& other, CallSite site = {}) noexcept : term_(other.term_), site_(site) {}
  Expr(Expr&& other, CallSite site = {}) noexcept : term_(std::move(other.term_)), site_(site) {}
  Expr& operator=(const Expr&) = default;
  Expr& operator=(Expr&&) = default;
  ~Expr() = default;

  Expr(int32_t value, CallSite site = {});
  Expr(float value, CallSite site = {});
  Expr(float16_t value, CallSite site = {});
  Expr(bfloat16_t value, CallSite site = {});
  Expr(const std::string& text, CallSite site = {});
  explicit Expr(int8_t value, CallSite site = {});
  explicit Expr(int16_t value, CallSite site = {});
  explicit Expr(int64_t value, CallSite site = {});
  explicit Expr(uint8_t value, CallSite site = {});
  explicit Expr(uint16_t value, CallSite site = {});
  explicit Expr(uint32_t value, CallSite site = {});
  explicit Expr(uint64_t value, CallSite site = {});
  explicit Expr(double value, CallSite site = {});
#ifdef HALIDE_CPP_COMPILER_HAS_FLOAT16
  explicit Expr(_Float16 value, CallSite site = {}) : Expr(float16_t(value), site) {}
#endif

  Expr(const Var& var, CallSite site = {});
  Expr(const RVar& var, CallSite site = {});
  /// The variable of a domain that has one dimension.
  Expr(const RDom& domain, CallSite site = {});
  Expr(const Internal::ScalarParam& param, CallSite site = {});
  template <int N>
  Expr(const ImplicitVar<N>& var, CallSite site = {}) : Expr(var.to_var(), site) {}

  bool defined() const { return term_ != nullptr; }
  Type type(CallSite site = {}) const;
  /// Whether one is a copy of the other.
  bool same_as(const Expr& other) const { return term_ == other.term_; }

private:
  friend struct Internal::Access;
  friend struct ExprCompare;
  friend SourceLocation Internal::site_of(const Expr& e);
  Expr(const std::shared_ptr<const void>& term, SourceLocation site) : term_(term), site_(site) {}

  std::shared_ptr<const void> term_;
  SourceLocation site_;
};

std::ostream& operator<<(std::ostream& stream, const Expr& e);

/// An order for the keys of a map, in which only copies of one Expr are equivalent.
struct ExprCompare {
  bool operator()(const Expr& a, const Expr& b) const { return a.term_ < b.term_; }
};

namespace Internal {

inline SourceLocation site_of(const Expr& e) {
  return e.site_;
}

/// A copy to hand to another function, which still names the caller's line.
inline Expr relayed(const Expr& e) {
  return {e, site_of(e)};
}

template <typename T>
concept ExprLike = std::is_convertible_v<const T&, Expr>;

/// The implicit conversion to an Expr, extended to string literals. Where it can fail, it names the
/// given line and not this one.
template <typename T>
Expr to_expr(const T& part, [[maybe_unused]] SourceLocation site = {}) {
  if constexpr (std::is_convertible_v<const T&, const char*>) {
    return std::string(part);
  } else if constexpr (std::is_same_v<T, RVar> || std::is_same_v<T, RDom>) {
    return {part, site};
  } else {
    return part;
  }
}

/// The arguments of a call, whose line is that of the first.
template <typename... More>
std::vector<Expr> list_of(const Expr& first, const More&... more) {
  return {first, to_expr(more, site_of(first))...};
}

template <typename T>
concept Printable = ExprLike<T> || std::is_convertible_v<const T&, const char*>;

} // namespace Internal

/// The coordinates from `min` to `min + extent - 1`.
struct Range {
  Range() = default;
  Range(const Expr& min, const Expr& extent);

  Expr min;
  Expr extent;
};

/// A range for each dimension.
using Region = std::vector<Range>;

/// The several values that a Func can have at each point.
class Tuple {
public:
  template <Internal::ExprLike... More>
  Tuple(const Expr& first, const Expr& second, const More&... more)
      : values_{first, second, Internal::to_expr(more)...} {}
  explicit Tuple(const Expr& only) : values_{only} {}
  explicit Tuple(std::vector<Expr> values, Internal::CallSite site = {});
  Tuple(const FuncRef& call);

  size_t size() const { return values_.size(); }
  Expr& operator[](size_t index);
  const Expr& operator[](size_t index) const;
  const std::vector<Expr>& as_vector() const { return values_; }

  friend std::ostream& operator<<(std::ostream& stream, const Tuple& tuple) {
    return tuple.print(stream);
  }

private:
  std::ostream& print(std::ostream& stream) const;

  std::vector<Expr> values_;
};

} // namespace sylvite
