/* Halide's name for the types and functions that compiled pipelines use. This is C. */
#pragma once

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
