// Tasks that run at the same time and wait for each other through semaphores.
#include "hooks.h"
#include "sync.h"

#include <sylvite/abi.h>

namespace sylvite::runtime {
namespace {

constinit Event semaphore_changed;

/// A thread that runs one branch of a Fork at a time, and is kept for the next.
class Runner {
public:
  struct Branch {
    void* context;
    Task task; ///< Null ends the thread.
    int index;
    uint8_t* closure;
  };

  /// An idle one, or else a new one. Null if no thread can be started.
  static Runner* hire() {
    watch_process<stop_branch_threads, [] { idle = nullptr, idle_mutex = {}; }>();
    if (Runner* const runner = take_idle()) return runner;
    auto* const runner = static_cast<Runner*>(libc::calloc(1, sizeof(Runner)));
    if (runner && libc::pthread_create(&runner->thread_, nullptr, serve, runner) == 0)
      return runner;
    libc::free(runner);
    return nullptr;
  }

  static void dismiss_idle() {
    while (Runner* const runner = take_idle()) {
      runner->start({});
      libc::pthread_join(runner->thread_, nullptr);
      libc::free(runner);
    }
  }

  void start(const Branch& branch) {
    branch_ = branch;
    set_busy(true);
  }

  /// Waits for the branch's error code, and becomes idle.
  int finish() {
    changed_.wait_until([&] { return !load(is_busy_); });
    const Lock lock(idle_mutex);
    next_idle_ = exchange(idle, this);
    return status_;
  }

private:
  static Runner* take_idle() {
    const Lock lock(idle_mutex);
    return idle != nullptr ? exchange(idle, idle->next_idle_) : nullptr;
  }

  static void* serve(void* self) {
    for (Runner& runner = *static_cast<Runner*>(self);; runner.set_busy(false)) {
      runner.changed_.wait_until([&] { return load(runner.is_busy_); });
      const auto [context, task, index, closure] = runner.branch_;
      if (task == nullptr) return nullptr;
      runner.status_ = task(context, index, closure);
    }
  }

  void set_busy(bool is_busy) {
    exchange(is_busy_, is_busy);
    changed_.notify();
  }

  static inline constinit Mutex idle_mutex;
  static inline constinit Runner* idle = nullptr;

  Branch branch_;
  int status_;
  bool is_busy_;
  Event changed_;
  libc::Thread thread_;
  Runner* next_idle_;
};

/// Runs the branches from `branch.index` up to `last`, and that one on this thread.
int run_branches(Runner::Branch branch, int last, int* failure) {
  if (branch.index == last) return branch.task(branch.context, last, branch.closure);
  Runner* const runner = Runner::hire();
  if (runner == nullptr) {
    hooks::error(branch.context, "cannot start a thread for an asynchronous producer");
    abandon(failure, halide_error_code_generic_error);
    return halide_error_code_generic_error;
  }
  runner->start(branch);
  ++branch.index;
  const int later = run_branches(branch, last, failure);
  const int own = runner->finish();
  return later != 0 ? later : own;
}

bool try_acquire(int64_t& semaphore, int count) {
  for (int64_t held = load(semaphore); held >= count; held = load(semaphore)) {
    if (replace(semaphore, held, held - count)) return true;
  }
  return false;
}

} // namespace

int fork(void* context, Task task, int count, uint8_t* closure, int* failure) {
  return count > 0 ? run_branches({context, task, 0, closure}, count - 1, failure) : 0;
}

void stop_branch_threads() {
  Runner::dismiss_idle();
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
