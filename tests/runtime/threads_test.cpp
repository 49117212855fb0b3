// The thread pool, the threads of Forks, and the state that their tasks share.
#include "codegen/runtime/hooks.h"

#include <doctest/doctest.h>
#include <sylvite/jit_handlers.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <climits>
#include <cstdio>
#include <functional>
#include <memory>
#include <random>
#include <string>
#include <thread>
#include <vector>

namespace sylvite::runtime {
namespace {

using Body = std::function<int(int)>;

int call(void* /*context*/, int index, uint8_t* body) {
  return (*reinterpret_cast<Body*>(body))(index);
}

int parallel(int min, int extent, Body body) {
  return parallel_for(nullptr, call, min, extent, reinterpret_cast<uint8_t*>(&body));
}

int branches(int count, Body body) {
  int failure = 0;
  return fork(nullptr, call, count, reinterpret_cast<uint8_t*>(&body), &failure);
}

/// A task that returns only when `count` threads are in it at once.
Body meeting_of(int count) {
  return [count, arrived = std::make_shared<std::atomic<int>>()](int) {
    for (++*arrived; *arrived < count;) std::this_thread::yield();
    return 0;
  };
}

bool nested_loops_visit_each_point_once(unsigned seed) {
  std::mt19937 random(seed);
  const int width = random() % 40, height = random() % 9, left = int(random() % 100) - 50;
  std::vector<std::atomic<int>> visits(size_t(width) * height);
  parallel(0, height, [&](int y) {
    return parallel(left, width, [&](int x) { return visits[y * width + x - left]++; });
  });
  return std::ranges::all_of(visits, [](const auto& count) { return count == 1; });
}

TEST_CASE("nested loops of several callers visit each point once, while the pool changes size") {
  std::atomic<int> faults = 0;
  branches(3, [&](int caller) {
    for (unsigned round = 0; round < 2000; ++round) {
      if (round % 100 == 0) set_thread_count(1 + (round / 100 + caller) % 5);
      faults += !nested_loops_visit_each_point_once(3 * round + caller);
    }
    return 0;
  });
  CHECK(faults == 0);
}

TEST_CASE("every thread of the pool takes part, even after it has slept or was stopped") {
  set_thread_count(4);
  CHECK(parallel(0, 4, meeting_of(4)) == 0);
  usleep(20'000);
  CHECK(parallel(INT_MAX - 3, 4, meeting_of(4)) == 0);
  stop_threads();
  CHECK(parallel(INT_MIN, 4, meeting_of(4)) == 0);
}

TEST_CASE("the owner of a loop helps with the loops inside it") {
  set_thread_count(2);
  const auto owner = std::this_thread::get_id();
  const Body both_have_started = meeting_of(2);
  CHECK(parallel(0, 2, [&](int) {
          both_have_started(0);
          return std::this_thread::get_id() == owner ? 0 : parallel(0, 2, meeting_of(2));
        }) == 0);
}

TEST_CASE("loops may nest more deeply than the pool has slots") {
  set_thread_count(2);
  const std::function<int(int)> descend = [&](int depth) {
    return depth == 100 ? -7
                        : parallel(0, 2, [&](int i) { return i == 0 ? descend(depth + 1) : 0; });
  };
  CHECK(descend(0) == -7);
}

TEST_CASE("a failure ends a loop, and is the result of a Fork") {
  set_thread_count(3);
  std::atomic<int> calls = 0;
  CHECK(parallel(0, INT_MAX, [&](int /*index*/) { return ++calls == 5 ? -4 : 0; }) == -4);
  CHECK(calls < INT_MAX);
  CHECK(branches(3, [](int index) { return index == 1 ? -9 : 0; }) == -9);
}

TEST_CASE("a Fork's threads are used again") {
  const auto thread_of_last_branch = [] {
    const Body meet = meeting_of(2);
    return branches(2, [&](int index) { return meet(index) + index * gettid(); });
  };
  CHECK(thread_of_last_branch() == thread_of_last_branch());
}

TEST_CASE("semaphores hand a ring's slots from a producer to a consumer and back") {
  constexpr int count = 500;
  std::array<int, 2> ring{};
  int64_t empty = ring.size(), full = 0;
  int failure = 0, in_order = 0;
  branches(2, [&](int is_consumer) {
    for (int i = 0; i < count; ++i) {
      semaphore_acquire(nullptr, is_consumer ? &full : &empty, 1, &failure);
      int& slot = ring[i % ring.size()];
      is_consumer ? in_order += slot == i : slot = i;
      semaphore_release(nullptr, is_consumer ? &empty : &full, 1);
    }
    return 0;
  });
  CHECK(in_order == count);
}

TEST_CASE("the cache of results gives each key its own, while other threads fill and evict it") {
  static const char site = 0;
  std::atomic<int> hits = 0, faults = 0;
  set_cache_size(2000);
  const Body meet = meeting_of(4);
  branches(4, [&](int thread) {
    std::mt19937 random(thread);
    meet(thread);
    for (int round = 0; round < 1000; ++round) {
      const int key = random() % 40, square = key * key;
      int found = square;
      hits += cache_lookup(nullptr, &site, &key, sizeof key, &found, sizeof found);
      faults += found != square;
      cache_store(nullptr, &site, &key, sizeof key, &square, sizeof square, 1, key % 4);
      if (round % 50 == 0) cache_evict(thread);
    }
    return 0;
  });
  cache_clear();
  set_cache_size(0);
  CHECK(hits > 0);
  CHECK(faults == 0);
}

TEST_CASE("runs that are profiled at once each count their own allocations") {
  struct Log : JITUserContext {
    std::string text;
  };
  std::array<Log, 3> logs;
  set_thread_count(3);
  branches(logs.size(), [&](int index) {
    logs[index].handlers.custom_print = [](JITUserContext* log, const char* text) {
      static_cast<Log*>(log)->text += text;
    };
    ProfileRun* const run = profile_begin(&logs[index], "pipeline", 1);
    profile_describe(run, 0, "func", 0);
    parallel(0, 20 + index, [&](int) {
      ProfileCell* const cell = profile_enter(run);
      profile_memory(run, 0, 8);
      usleep(100);
      profile_memory(run, 0, -8);
      return profile_leave(cell);
    });
    return profile_end(run, 1);
  });
  for (int count = 20; const Log& log : logs) {
    CHECK(log.text.c_str() ==
          doctest::Contains(("allocations: " + std::to_string(count++)).c_str()));
  }
}

TEST_CASE("the child of a fork starts threads of its own, and exits") {
  set_thread_count(2);
  const auto use_threads = [] {
    return parallel(0, 2, meeting_of(2)) + branches(3, meeting_of(3));
  };
  use_threads();
  std::fflush(nullptr);
  const pid_t child = ::fork();
  if (child == 0) std::exit(use_threads());
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
}

TEST_CASE("the child of a fork finds the allocator and the cache unlocked") {
  static const char site = 0;
  const auto use_locks = [] {
    int result = 0;
    defaults::free(nullptr, defaults::malloc(nullptr, 1 << 20));
    cache_lookup(nullptr, &site, &site, 1, &result, sizeof result);
  };
  use_locks();
  const std::jthread other([&](const std::stop_token& token) {
    while (!token.stop_requested()) use_locks();
  });
  for (int round = 0; round < 100; ++round) {
    const pid_t child = ::fork();
    if (child == 0) {
      alarm(30);
      use_locks();
      _exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    REQUIRE(status == 0);
  }
}

} // namespace
} // namespace sylvite::runtime
