// What JIT code calls under a name of the caller's choosing: a C function, or another pipeline.
#pragma once

#include <sylvite/func.h>

#include <type_traits>
#include <utility>
#include <vector>

namespace sylvite {

/// The types of a C function. Calls are typed by their callers, so this is only a record.
class ExternSignature {
public:
  ExternSignature() = default;
  ExternSignature(const Type& result, bool returns_void, std::vector<Type> parameters)
      : result_(result), returns_void_(returns_void), parameters_(std::move(parameters)) {}
  template <typename Result, typename... Parameters>
  explicit ExternSignature(Result (*)(Parameters...))
      : returns_void_(std::is_void_v<Result>), parameters_{type_of<Parameters>()...} {
    if constexpr (!std::is_void_v<Result>) result_ = type_of<Result>();
  }

  const Type& ret_type() const { return result_; }
  bool is_void_return() const { return returns_void_; }
  const std::vector<Type>& arg_types() const { return parameters_; }

private:
  Type result_;
  bool returns_void_ = false;
  std::vector<Type> parameters_;
};

class ExternCFunction {
public:
  ExternCFunction() = default;
  ExternCFunction(void* address, ExternSignature signature)
      : address_(address), signature_(std::move(signature)) {}
  template <typename Result, typename... Parameters>
  ExternCFunction(Result (*function)(Parameters...))
      : address_(reinterpret_cast<void*>(function)), signature_(function) {}

  void* address() const { return address_; }
  const ExternSignature& signature() const { return signature_; }

private:
  void* address_ = nullptr;
  ExternSignature signature_;
};

class JITExtern {
public:
  explicit JITExtern(ExternCFunction function) : function_(std::move(function)) {}
  template <typename Result, typename... Parameters>
  explicit JITExtern(Result (*function)(Parameters...)) : function_(function) {}
  /// For `define_extern`, which passes what `infer_arguments` lists, and then may pass
  /// `user_context_value()`.
  explicit JITExtern(Pipeline pipeline) : pipeline_(std::move(pipeline)) {}
  explicit JITExtern(const Func& func) : pipeline_(func) {}

  /// Not defined if it is a C function.
  const Pipeline& pipeline() const { return pipeline_; }
  const ExternCFunction& extern_c_function() const { return function_; }

private:
  Pipeline pipeline_;
  ExternCFunction function_;
};

} // namespace sylvite
