// The functions of <sylvite/runtime.h> that only a program calls, never generated code.
#include "../halves.h"
#include "../sync.h"

#include <sylvite/runtime.h>

using namespace sylvite::runtime;

struct halide_thread {
  void (*run)(void*);
  void* closure;
  libc::Thread handle;
};

namespace {

libc::Opaque* native(auto* object) {
  static_assert(sizeof *object == sizeof(libc::Opaque));
  return reinterpret_cast<libc::Opaque*>(object);
}

void* start(void* thread) {
  const auto& self = *static_cast<halide_thread*>(thread);
  self.run(self.closure);
  return nullptr;
}

int fail(void* context, int code, const char* message) {
  halide_error(context, message);
  return code;
}

int fail_for_lack_of_device(void* context) {
  return fail(context, halide_error_code_no_device_interface, "device memory is not supported");
}

bool holds(const halide_dimension_t& whole, const halide_dimension_t& part) {
  return part.min >= whole.min &&
         int64_t{part.min} + part.extent <= int64_t{whole.min} + whole.extent;
}

/// Copies the first `count` dimensions.
void copy(const halide_buffer_t& from, const uint8_t* source, const halide_buffer_t& to,
          uint8_t* target, int count) {
  const ptrdiff_t bytes = to.type.bytes();
  const bool is_dense_row = count == 1 && from.dim[0].stride == 1 && to.dim[0].stride == 1;
  if (count > 0) {
    const halide_dimension_t& given = from.dim[count - 1];
    source += (ptrdiff_t{to.dim[count - 1].min} - given.min) * given.stride * bytes;
  }
  if (count == 0 || is_dense_row) {
    libc::memmove(target, source, is_dense_row ? to.dim[0].extent * bytes : bytes);
    return;
  }
  for (ptrdiff_t n = 0; n < to.dim[count - 1].extent; ++n) {
    copy(from, source + n * from.dim[count - 1].stride * bytes, to,
         target + n * to.dim[count - 1].stride * bytes, count - 1);
  }
}

} // namespace

#pragma clang attribute push(__attribute__((weak)), apply_to = function)

halide_thread* halide_spawn_thread(void (*run)(void*), void* closure) {
  auto* thread = static_cast<halide_thread*>(libc::malloc(sizeof(halide_thread)));
  if (thread == nullptr) return nullptr;
  *thread = {run, closure, 0};
  if (libc::pthread_create(&thread->handle, nullptr, start, thread) == 0) return thread;
  libc::free(thread);
  return nullptr;
}

void halide_join_thread(halide_thread* thread) {
  libc::pthread_join(thread->handle, nullptr);
  libc::free(thread);
}

void halide_mutex_lock(halide_mutex* mutex) {
  libc::pthread_mutex_lock(native(mutex));
}

void halide_mutex_unlock(halide_mutex* mutex) {
  libc::pthread_mutex_unlock(native(mutex));
}

void halide_cond_wait(halide_cond* condition, halide_mutex* mutex) {
  libc::pthread_cond_wait(native(condition), native(mutex));
}

/// Any waiter may wake without cause, so waking them all is right too.
void halide_cond_signal(halide_cond* condition) {
  halide_cond_broadcast(condition);
}

void halide_cond_broadcast(halide_cond* condition) {
  libc::pthread_cond_broadcast(native(condition));
}

int halide_buffer_copy(void* context, halide_buffer_t* from,
                       const halide_device_interface_t* device, halide_buffer_t* to) {
  if (device != nullptr) return fail_for_lack_of_device(context);
  if (from->host == nullptr || to->host == nullptr) {
    return fail(context, halide_error_code_host_is_null, "cannot copy a buffer that has no memory");
  }
  bool fits = from->dimensions == to->dimensions && from->type.bytes() == to->type.bytes();
  for (int d = 0; fits && d < to->dimensions; ++d) fits = holds(from->dim[d], to->dim[d]);
  if (!fits) {
    return fail(context, halide_error_code_device_buffer_copy_failed,
                "the source of a copy lacks the type or some points of its destination");
  }
  copy(*from, from->host, *to, to->host, to->dimensions);
  return 0;
}

int halide_copy_to_device(void* context, halide_buffer_t*, const halide_device_interface_t*) {
  return fail_for_lack_of_device(context);
}

// clang-format off
int halide_copy_to_host(void*, halide_buffer_t*) { return 0; }
int halide_device_sync(void*, halide_buffer_t*) { return 0; }
int halide_device_free(void*, halide_buffer_t*) { return 0; }
void halide_device_release(void*, const halide_device_interface_t*) {}
int halide_reuse_device_allocations(void*, bool) { return 0; }

float halide_float16_bits_to_float(uint16_t bits) { return half_to_float(bits); }
double halide_float16_bits_to_double(uint16_t bits) { return half_to_float(bits); }
// clang-format on

#pragma clang attribute pop
