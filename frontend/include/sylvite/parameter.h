// A Param or an ImageParam whose kind and type are known only at run time.
#pragma once

#include <sylvite/param.h>

#include <memory>
#include <string>

namespace sylvite {

/// Copies are the same parameter.
class Internal::AnyParameter {
public:
  AnyParameter() = default;
  AnyParameter(Type type, bool is_buffer, int dimensions, const std::string& name = "",
               CallSite site = {});

  bool defined() const { return parameter_ != nullptr; }
  bool same_as(const AnyParameter& other) const { return parameter_ == other.parameter_; }
  const std::string& name(CallSite site = {}) const;
  Type type(CallSite site = {}) const;
  int dimensions(CallSite site = {}) const;
  bool is_buffer(CallSite site = {}) const;

  // What JIT calls pass.

  void set_buffer(const Buffer<>& buffer, CallSite site = {});
  Buffer<> buffer(CallSite site = {}) const;
  bool has_scalar_value(CallSite site = {}) const;
  template <typename T>
  void set_scalar(T value, CallSite site = {}) {
    as_param(site).set(value, site);
  }
  template <typename T>
  T scalar(CallSite site = {}) const {
    return as_param(site).get<T>(site);
  }

  /// The same parameter, with all the methods of its kind.
  Param<> as_param(CallSite site = {}) const;
  OutputImageParam as_image(CallSite site = {}) const;
  operator OutputImageParam() const { return as_image(SourceLocation{}); }
  operator Argument() const;

private:
  friend struct Access;
  std::shared_ptr<void> parameter_;
};

using Parameter = Internal::AnyParameter;

} // namespace sylvite
