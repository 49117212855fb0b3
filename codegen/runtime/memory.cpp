// Heap allocations.
#include "hooks.h"
#include "pool.h"
#include "text.h"

#include <sylvite/abi.h>

namespace sylvite::runtime {

int allocate(void* context, const char* subject, uint64_t bytes, uint64_t limit, void** slot) {
  // A Func that is skipped needs no memory, but a null address would mean a bounds query.
  *slot = static_cast<void*>(slot);
  if (bytes == 0) return 0;
  const bool too_large = bytes > limit;
  *slot = too_large ? nullptr : hooks::malloc(context, bytes);
  if (*slot != nullptr) return 0;

  Text text;
  if (too_large) {
    text.add("%s needs %s%lu bytes, but an allocation may have at most %lu", subject,
             bytes == UINT64_MAX ? "more than " : "", bytes, limit);
    if (limit == INT32_MAX)
      text.add("%s",
               "\n  help: compute it in smaller pieces, or use the target feature large_buffers");
  } else {
    text.add("%s needs %lu bytes: out of memory", subject, bytes);
  }
  hooks::error(context, text.finish());
  return too_large ? halide_error_code_buffer_allocation_too_large
                   : halide_error_code_out_of_memory;
}

void release(void* context, void** slots, int count) {
  for (void** slot = slots; slot != slots + count; ++slot) {
    if (*slot != nullptr && *slot != slot) hooks::free(context, *slot);
    *slot = nullptr;
  }
}

/// Aligns a plain block, since `aligned_alloc` bypasses the C library's per-thread cache. The
/// block's own address is kept just below the result.
void* defaults::malloc(void* /*context*/, size_t bytes) {
  if (void* const pooled = take_from_pool(bytes)) return pooled;
  auto* block =
      static_cast<char*>(bytes < SIZE_MAX / 2 ? libc::malloc(bytes + alignment) : nullptr);
  if (block == nullptr) return nullptr;
  void* memory = block + alignment - reinterpret_cast<uintptr_t>(block) % alignment;
  static_cast<void**>(memory)[-1] = block;
  return memory;
}

void defaults::free(void* /*context*/, void* memory) {
  if (memory != nullptr && !return_to_pool(memory)) libc::free(static_cast<void**>(memory)[-1]);
}

} // namespace sylvite::runtime
