// Atomic operations, locks and waiting, for a runtime that has no C++ library.
#pragma once

#include "libc.h"

namespace sylvite::runtime {

template <typename T>
T load(const T& shared) {
  return __atomic_load_n(&shared, __ATOMIC_SEQ_CST);
}

template <typename T>
T exchange(T& shared, T value) {
  return __atomic_exchange_n(&shared, value, __ATOMIC_SEQ_CST);
}

template <typename T>
T fetch_add(T& shared, T amount) {
  return __atomic_fetch_add(&shared, amount, __ATOMIC_SEQ_CST);
}

/// Stores `value` if `shared` holds `expected`, and returns whether it did.
template <typename T>
bool replace(T& shared, T expected, T value) {
  return __atomic_compare_exchange_n(&shared, &expected, value, false, __ATOMIC_SEQ_CST,
                                     __ATOMIC_SEQ_CST);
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

/// Lets threads wait for a change to atomic state. A wait polls before it sleeps, because the next
/// parallel loop of a pipeline usually starts sooner than a sleeping thread can wake.
class Event {
public:
  template <typename Ready>
  void wait_until(const Ready& ready) {
    for (int round = 0; round < rounds; ++round) {
      for (int poll = 0; poll < polls_per_round; ++poll) {
        if (ready()) return;
        relax();
      }
      libc::sched_yield();
    }
    const Lock lock(mutex_);
    fetch_add(sleepers_, 1);
    while (!ready()) libc::pthread_cond_wait(&condition_, &mutex_);
    fetch_add(sleepers_, -1);
  }

  /// Follows each change that may make a waiter ready.
  void notify() {
    if (load(sleepers_) == 0) return;
    const Lock lock(mutex_);
    libc::pthread_cond_broadcast(&condition_);
  }

private:
  static constexpr int rounds = 100;
  static constexpr int polls_per_round = 32;

  static void relax() {
#ifdef __x86_64__
    __builtin_ia32_pause();
#else
    asm volatile("yield");
#endif
  }

  Mutex mutex_;
  libc::Opaque condition_;
  int sleepers_ = 0;
};

} // namespace sylvite::runtime
