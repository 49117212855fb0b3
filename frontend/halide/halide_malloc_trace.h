// Prints each allocation that pipelines make, for programs that are compiled ahead of time.
#pragma once

#include "HalideRuntime.h"

#include <cstdio>

namespace sylvite::Tools {

inline void halide_enable_malloc_trace() {
  halide_set_custom_malloc([](void* context, size_t bytes) {
    void* const memory = halide_default_malloc(context, bytes);
    std::printf("halide_malloc => %p, %zu bytes\n", memory, bytes);
    return memory;
  });
  halide_set_custom_free([](void* context, void* memory) {
    std::printf("halide_free => %p\n", memory);
    halide_default_free(context, memory);
  });
}

} // namespace sylvite::Tools

namespace Halide {
namespace Tools = sylvite::Tools;
} // namespace Halide
