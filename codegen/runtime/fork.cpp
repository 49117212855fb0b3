// Tasks that run at the same time and wait for each other through semaphores.
#include "hooks.h"
#include "sync.h"

#include <sylvite/abi.h>

namespace sylvite::runtime {
namespace {

constinit Event semaphore_changed;

struct Branch {
  void* context;
  Task task;
  int index;
  uint8_t* closure;

  int run() const { return task(context, index, closure); }
};

/// A thread that is offered one branch of a Fork at a time, and is kept for the next.
class Runner {
public:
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
      runner->offer({});
      libc::pthread_join(runner->thread_, nullptr);
      libc::free(runner);
    }
  }

  /// A branch with no task ends the thread.
  void offer(const Branch& branch) {
    branch_ = branch;
    offer_ = fetch_add(step_, offered) + offered;
    changed_.notify();
  }

  /// Runs the branch here if the offer still stands, and otherwise waits. Returns its error code.
  int finish() {
    const uint64_t done = offer_ - offered + cycle;
    const bool is_taken_back = replace(step_, offer_, done);
    changed_.wait_until([&] { return is_taken_back || load(step_) == done; });
    const int status = is_taken_back ? branch_.run() : status_;
    const Lock lock(idle_mutex);
    next_idle_ = exchange(idle, this);
    return status;
  }

private:
  // What `step_` goes through for each branch, from a multiple of `cycle` to the next.
  static constexpr uint64_t offered = 1, running = 2, cycle = 3;

  static Runner* take_idle() {
    const Lock lock(idle_mutex);
    return idle != nullptr ? exchange(idle, idle->next_idle_) : nullptr;
  }

  static void* serve(void* self) {
    Runner& runner = *static_cast<Runner*>(self);
    for (;;) {
      runner.changed_.wait_until([&] {
        const uint64_t step = load(runner.step_);
        return step % cycle == offered && take_up(runner.step_, step, step - offered + running);
      });
      if (runner.branch_.task == nullptr) return nullptr;
      runner.status_ = runner.branch_.run();
      fetch_add(runner.step_, cycle - running);
      runner.changed_.notify();
    }
  }

  static inline constinit Mutex idle_mutex;
  static inline constinit Runner* idle = nullptr;

  Branch branch_;
  uint64_t step_;
  uint64_t offer_;
  int status_;
  Event changed_;
  libc::Thread thread_;
  Runner* next_idle_;
};

/// Runs the branches up to this one. The first, which is a producer, stays on this thread.
int run_branches(Branch last, int* failure) {
  if (last.index == 0) return last.run();
  Runner* const runner = Runner::hire();
  if (runner == nullptr) {
    hooks::error(last.context, "cannot start a thread for an asynchronous producer");
    abandon(failure, halide_error_code_generic_error);
    return halide_error_code_generic_error;
  }
  runner->offer(last);
  --last.index;
  const int earlier = run_branches(last, failure);
  const int own = runner->finish();
  return earlier != 0 ? earlier : own;
}

bool try_acquire(int64_t& semaphore, int count) {
  for (int64_t held = load(semaphore); held >= count; held = load(semaphore)) {
    if (replace(semaphore, held, held - count)) return true;
  }
  return false;
}

} // namespace

int fork(void* context, Task task, int count, uint8_t* closure, int* failure) {
  return count > 0 ? run_branches({context, task, count - 1, closure}, failure) : 0;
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
