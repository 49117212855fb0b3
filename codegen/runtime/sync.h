// Atomic operations, locks and waiting, for a runtime that has no C++ library.
#pragma once

#include "libc.h"

namespace sylvite::runtime {

inline constexpr size_t cache_line = 64;

template <typename T>
T load(const T& shared) {
  return __atomic_load_n(&shared, __ATOMIC_SEQ_CST);
}

/// Later loads may pass it, so it cannot announce a change to an Event: `exchange` can.
template <typename T>
void store(T& shared, T value) {
  __atomic_store_n(&shared, value, __ATOMIC_RELEASE);
}

template <typename T>
T exchange(T& shared, T value) {
  return __atomic_exchange_n(&shared, value, __ATOMIC_SEQ_CST);
}

template <typename T>
T fetch_add(T& shared, T amount) {
  return __atomic_fetch_add(&shared, amount, __ATOMIC_SEQ_CST);
}

template <typename T>
T fetch_and(T& shared, T mask) {
  return __atomic_fetch_and(&shared, mask, __ATOMIC_SEQ_CST);
}

/// Stores `value` if `shared` holds `expected`, and returns whether it did.
template <typename T>
bool replace(T& shared, T expected, T value) {
  return __atomic_compare_exchange_n(&shared, &expected, value, false, __ATOMIC_SEQ_CST,
                                     __ATOMIC_SEQ_CST);
}

template <typename T>
void raise_to(T& shared, T value) {
  for (T old = load(shared); old < value; old = load(shared)) replace(shared, old, value);
}

inline void relax() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#else
  asm volatile("isb"); // `yield` takes no time on most cores.
#endif
}

/// Takes up an offer of work, if it still stands after about the time that moving the work to this
/// core would take. Shorter work is finished sooner by the thread that offered it.
template <typename T>
bool take_up(T& shared, T offer, T taken) {
  constexpr int pauses = 8;
  for (int count = 0; count < pauses; ++count) relax();
  return load(shared) == offer && replace(shared, offer, taken);
}

/// Sees to it that `Stop` is called when the program exits or this code is unloaded, and `Forget`
/// in the child of a fork, which has none of the other threads.
template <auto Stop, auto Forget>
void watch_process() {
  static constinit bool is_watching = false;
  if (load(is_watching) || exchange(is_watching, true)) return;
  libc::atexit(Stop);
  libc::pthread_atfork(nullptr, nullptr, Forget);
}

using Mutex = libc::Opaque;

class Lock {
public:
  explicit Lock(Mutex& mutex) : mutex_(mutex) { libc::pthread_mutex_lock(&mutex_); }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() { libc::pthread_mutex_unlock(&mutex_); }

private:
  Mutex& mutex_;
};

/// Locks data that the child of a fork goes on using, so a fork waits until it is unlocked.
template <Mutex& Shared>
Lock lock_against_forks() {
  static constinit bool is_watching = false;
  if (!load(is_watching) && !exchange(is_watching, true)) {
    constexpr auto unlock = [] { libc::pthread_mutex_unlock(&Shared); };
    libc::pthread_atfork([] { libc::pthread_mutex_lock(&Shared); }, unlock, unlock);
  }
  return Lock(Shared);
}

/// Lets threads wait for a change to atomic state. A wait polls before it sleeps, because the next
/// parallel loop of a pipeline usually starts sooner than a sleeping thread can wake.
class Event {
public:
  template <typename Ready>
  void wait_until(const Ready& ready) {
    while (!poll(ready)) {
      const uint32_t seen = __atomic_or_fetch(&epoch_, has_sleepers, __ATOMIC_SEQ_CST);
      if (ready()) return;
      libc::syscall(libc::futex, &epoch_, libc::futex_wait, long{seen}, nullptr);
    }
  }

  /// Follows each change that may make a waiter ready.
  void notify() {
    const uint32_t seen = load(epoch_);
    if ((seen & has_sleepers) == 0 || !replace(epoch_, seen, seen + 1)) return;
    libc::syscall(libc::futex, &epoch_, libc::futex_wake, long{INT32_MAX});
  }

private:
  static constexpr uint32_t has_sleepers = 1; ///< The lowest bit of the epoch.

  /// Takes some hundreds of microseconds. After the first few, other threads may have the core.
  static bool poll(const auto& ready) {
    constexpr int polls = 8192, polls_before_yielding = 512, polls_per_yield = 64;
    for (int count = 0; count < polls; ++count) {
      if (ready()) return true;
      relax();
      if (count >= polls_before_yielding && count % polls_per_yield == 0) libc::sched_yield();
    }
    return false;
  }

  uint32_t epoch_ = 0;
};

} // namespace sylvite::runtime
