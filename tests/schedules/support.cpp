#include "schedules/support.h"

extern "C" int count_evaluation(int value) {
  ++sylvite::testing::evaluations;
  return value;
}

namespace sylvite::testing {
namespace externs {
HalideExtern_1(int, count_evaluation, int);
}

Expr counted(const Expr& e) {
  return externs::count_evaluation(e);
}

void watch_allocations(Func& f) {
  largest_allocation = 0;
  f.jit_handlers().custom_malloc = [](JITUserContext*, size_t bytes) {
    constexpr size_t alignment = 128;
    largest_allocation = std::max<size_t>(largest_allocation, bytes);
    return std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
  };
  f.jit_handlers().custom_free = [](JITUserContext*, void* memory) { std::free(memory); };
}

} // namespace sylvite::testing
