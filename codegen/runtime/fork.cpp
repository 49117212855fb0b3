// Tasks that run at the same time and wait for each other through semaphores.
#include "hooks.h"
#include "sync.h"

#include <sylvite/abi.h>

namespace sylvite::runtime {
namespace {

constinit Event semaphore_changed;

/// The branches of a Fork from `index` down to 0.
struct Branches {
  void* context;
  Task task;
  int index;
  uint8_t* closure;
  int* failure;
  int status = 0;

  /// Hands the earlier branches to a new thread, and runs the last one on this thread.
  static void* run(void* self) {
    Branches& last = *static_cast<Branches*>(self);
    Branches earlier = last;
    --earlier.index;
    libc::Thread thread = 0;
    if (last.index > 0 && libc::pthread_create(&thread, nullptr, run, &earlier) != 0) {
      hooks::error(last.context, "cannot start a thread for an asynchronous producer");
      last.status = halide_error_code_generic_error;
      abandon(last.failure, last.status);
      return nullptr;
    }
    last.status = last.task(last.context, last.index, last.closure);
    if (last.index > 0) libc::pthread_join(thread, nullptr);
    if (last.status == 0) last.status = earlier.status;
    return nullptr;
  }
};

bool try_acquire(int64_t& semaphore, int count) {
  for (int64_t held = load(semaphore); held >= count; held = load(semaphore)) {
    if (replace(semaphore, held, held - count)) return true;
  }
  return false;
}

} // namespace

int fork(void* context, Task task, int count, uint8_t* closure, int* failure) {
  Branches all{context, task, count - 1, closure, failure};
  if (count > 0) Branches::run(&all);
  return all.status;
}

void abandon(int* failure, int code) {
  replace(*failure, 0, code);
  semaphore_changed.notify();
}

int semaphore_release(void* /*context*/, int64_t* semaphore, int count) {
  fetch_add(*semaphore, int64_t{count});
  semaphore_changed.notify();
  return 0;
}

int semaphore_acquire(void* /*context*/, int64_t* semaphore, int count, int* failure) {
  semaphore_changed.wait_until(
      [&] { return load(*failure) != 0 || try_acquire(*semaphore, count); });
  return load(*failure);
}

} // namespace sylvite::runtime
