/* Halide's name for the types and functions that compiled pipelines use. This is C. */
#ifndef HALIDE_HALIDERUNTIME_H /* Programs test for this name. */
#define HALIDE_HALIDERUNTIME_H

#include <sylvite/runtime.h>

#include <stdbool.h>
#include <string.h>

/* The release of Halide whose API this is. */
#define HALIDE_VERSION_MAJOR 21
#define HALIDE_VERSION_MINOR 0
#define HALIDE_VERSION_PATCH 0

/* Programs mark their own functions with these. */
#define HALIDE_ALWAYS_INLINE inline __attribute__((always_inline))
#define HALIDE_NEVER_INLINE __attribute__((noinline))
#define HALIDE_ATTRIBUTE_ALIGN(bytes) __attribute__((aligned(bytes)))
#ifndef HALIDE_EXPORT_SYMBOL
#define HALIDE_EXPORT_SYMBOL __attribute__((visibility("default")))
#endif
#ifndef HALIDE_MUST_USE_RESULT
#define HALIDE_MUST_USE_RESULT __attribute__((warn_unused_result))
#endif
#ifndef HALIDE_FUNCTION_ATTRS
#define HALIDE_FUNCTION_ATTRS
#endif
#ifndef HALIDE_ATTRIBUTE_DEPRECATED
#define HALIDE_ATTRIBUTE_DEPRECATED(reason) __attribute__((deprecated(reason)))
#endif

#if defined(__cplusplus) && __cplusplus >= 201703L
#include <array>
#include <string_view>

/* What a `function_info_header` says of each argument. */
namespace HalideFunctionInfo {

enum ArgumentKind { InputScalar, InputBuffer, OutputBuffer };

struct ArgumentInfo {
  std::string_view name;
  ArgumentKind kind;
  int32_t dimensions;
  halide_type_t type;
};

} // namespace HalideFunctionInfo
#endif

#endif
