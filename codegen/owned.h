// Ownership of the objects and messages that LLVM's C interface hands out.
#pragma once

#include "ir/core/diagnostic.h"

#include <llvm-c/Core.h>
#include <llvm-c/Error.h>

#include <memory>
#include <string>
#include <type_traits>

namespace sylvite::codegen {

template <auto Dispose>
struct Disposer {
  void operator()(auto* object) const { Dispose(object); }
};

template <typename Ref, auto Dispose>
using Owned = std::unique_ptr<std::remove_pointer_t<Ref>, Disposer<Dispose>>;

using OwnedBuffer = Owned<LLVMMemoryBufferRef, LLVMDisposeMemoryBuffer>;

inline std::string bytes_of(const OwnedBuffer& buffer) {
  return {LLVMGetBufferStart(buffer.get()), LLVMGetBufferSize(buffer.get())};
}

/// Frees the message, which may be null.
inline std::string take_message(char* message) {
  const Owned<char*, LLVMDisposeMessage> owned(message);
  return message != nullptr ? message : "";
}

/// Throws an InternalError unless the call succeeded.
inline void check(LLVMErrorRef error, SourceLocation where = SourceLocation::current()) {
  if (error == nullptr) return;
  const Owned<char*, LLVMDisposeErrorMessage> message(LLVMGetErrorMessage(error));
  ir::internal_error(message.get(), where);
}

} // namespace sylvite::codegen
