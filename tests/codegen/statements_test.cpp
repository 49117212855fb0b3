// Errors, allocations, parallel loops, forks and calls, as a JIT caller sees them.
#include "codegen/kernel.h"

#include "codegen/jit.h"
#include "codegen/runtime/hooks.h"

#include <doctest/doctest.h>
#include <sylvite/abi.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <mutex>

namespace sylvite::testing {
namespace {

/// Runs a kernel whose `out` is also `words: i32[]`, and records what its handlers are given.
struct Run : JITUserContext {
  explicit Run(const std::string& text, const std::map<std::string, void*>& externs = {})
      : kernel("let words: i32[] = out;" + text),
        function(kernel.module, get_host_target(), externs) {
    handlers.custom_print = [](JITUserContext* self, const char* line) { log(self, line); };
    handlers.custom_error = [](JITUserContext* self, const char* message) {
      log(self, std::string("error: ") + message);
    };
    handlers.custom_malloc = [](JITUserContext* self, size_t bytes) -> void* {
      if (bytes > 1000) return nullptr;
      ++static_cast<Run*>(self)->live;
      return std::aligned_alloc(128, 1024);
    };
    handlers.custom_free = [](JITUserContext* self, void* memory) {
      --static_cast<Run*>(self)->live;
      std::free(memory);
    };
  }

  static void log(JITUserContext* context, const std::string& text) {
    Run& self = *static_cast<Run*>(context);
    const std::scoped_lock lock(self.mutex);
    self.text += text;
  }

  int operator()(uint8_t input = 0) {
    text.clear();
    const int code = function.run(*this, std::array<const void*, 2>{&input, words.data()});
    CHECK(live == 0);
    return code;
  }

  Kernel kernel;
  codegen::JitFunction function;
  std::array<int32_t, 64> words{};
  std::atomic<int> live = 0;
  std::mutex mutex;
  std::string text;
};

/// Sets the size of the thread pool while it lasts.
struct Threads {
  explicit Threads(int count) : previous(runtime::set_thread_count(count)) {}
  ~Threads() { runtime::set_thread_count(previous); }
  int previous;
};

TEST_CASE("a failed assertion reports its parts, frees what is live and returns its code") {
  Run run(R"(
    allocate a: u8[10] heap;
    allocate b: u8[20] heap;
    free a;
    for i in [0, 3] {
      allocate c: u8[30] heap;
      assert(i != exact(in[0]), -4, "100% ", i - 5, " ", u64(-1), " ", i == 2, " ", f32(i)/4.0);
      words[i] = 1;
    })");
  CHECK(run(2) == -4);
  CHECK(run.text == "error: 100% -3 18446744073709551615 true 0.500000");
  CHECK(run.words[1] - run.words[2] == 1);
  CHECK(run(9) == 0);
  CHECK(run.text.empty());
}

TEST_CASE("an allocation that is too large, or that fails, is an error") {
  Run run("allocate a: u8[8] heap; alias n = exact(in[0]); allocate b: u16[n, n, n, n, n, n, n, n, "
          "n] heap;");
  CHECK(run(0) == 0);
  CHECK(run(2) == halide_error_code_out_of_memory);
  CHECK(run.text == "error: error: `b` needs 1024 bytes: out of memory");
  CHECK(run(16) == halide_error_code_buffer_allocation_too_large);
  CHECK(run(128) == halide_error_code_buffer_allocation_too_large);
}

TEST_CASE("the default allocator aligns to 128 bytes") {
  for (const size_t bytes : {1, 24, 128, 5000}) {
    void* memory = runtime::defaults::malloc(nullptr, bytes);
    CHECK(std::bit_cast<uintptr_t>(memory) % 128 == 0);
    runtime::defaults::free(nullptr, memory);
  }
}

TEST_CASE("print and fail happen only in the chosen arm, and each time that a statement runs") {
  Run run(R"(
    alias shown = print(i32(in[0]), "saw ", in[0], ";");
    for i in [0, 1] { words[0] = shown + shown; words[1] = shown; }
    words[ramp(2, 1, 2)] = print(i32(ramp(5, 1, 2)), ramp(5, 1, 2), ";");
    words[4] = if_then_else(in[0] < 2, 7, fail<i32>("too big"));)");
  CHECK(run(1) == 0);
  CHECK(run.text == "saw 1;saw 1;saw 1;saw 1;5;6;");
  CHECK(run.words[4] == 7);
  CHECK(run(2) == halide_error_code_requirement_failed);
  CHECK(run.text.ends_with("error: too big"));
}

TEST_CASE("C functions are called lane by lane, and one that is missing is an error") {
  auto* const scale = +[](int8_t x, bool twice) { return twice ? 2 * x : int{x}; };
  Run run(R"(
    alias lanes = ramp(-2, 1, 3);
    words[ramp(0, 1, 3)] = call<i32x3>("scale", i8(lanes), lanes == -1);
    words[ramp(3, 1, 3)] = i32(call<f32x3>("expf", f32(lanes))*1000.0);)",
          {{"scale", reinterpret_cast<void*>(scale)}});
  CHECK(run() == 0);
  CHECK(std::ranges::equal(std::span(run.words).first(6), std::array{-2, -2, 0, 135, 367, 1000}));
  CHECK_THROWS_WITH_AS(Run(R"(evaluate call_impure<i32>("no_such_function");)"),
                       doctest::Contains("`no_such_function`"), CompileError);
}

TEST_CASE("nested parallel loops run each iteration once, with what they capture") {
  Run run(R"(
    let step = i32(in[0]);
    let steps = ramp(step, 1, 2);
    parallel y in [-3, 4] {
      allocate row: i32[8] heap;
      parallel x in [0, 7] { row[x] = i32(y*8 + x + 24)*reduce_min(steps); }
      parallel z in [0, 7] { words[y*8 + z + 24] = words[y*8 + z + 24] + row[z]; }
      parallel never in [1, 0] { words[0] = 99; }
    })");
  for (const int count : {1, 5, 2}) {
    const Threads threads(count);
    run.words = {};
    for (int repeat = 0; repeat < 20; ++repeat) REQUIRE(run(3) == 0);
    for (int at = 0; at < 64; ++at) CHECK(run.words[at] == 60 * at);
  }
  runtime::stop_threads();
  CHECK(run(0) == 0);
}

TEST_CASE("an error in a parallel task ends the pipeline with its code") {
  const Threads threads(4);
  Run run(R"(
    allocate outer: u8[8] heap;
    parallel y in [0, 9] {
      allocate inner: u8[8] heap;
      parallel x in [0, 9] { assert(y*10 + x != 57, -8, "at ", x); }
    }
    words[0] = 1;)");
  CHECK(run() == -8);
  CHECK(run.text == "error: at 7");
  CHECK(run.words[0] == 0);
}

TEST_CASE("the caller's handlers can run parallel loops and wrap their tasks") {
  Run run("parallel i in [2, 4] { words[i] = 1; }");
  run.handlers.custom_do_task = [](JITUserContext* self, JITHandlers::Task task, int index,
                                   uint8_t* closure) { return task(self, index + 10, closure); };
  CHECK(run() == 0);
  run.handlers.custom_do_par_for = [](JITUserContext* self, JITHandlers::Task task, int min,
                                      int extent, uint8_t* closure) {
    return task(self, min * extent, closure);
  };
  CHECK(run() == 0);
  for (int at = 0; at < 20; ++at) CHECK(run.words[at] == (at == 6 || (12 <= at && at <= 14)));
}

TEST_CASE("the tasks of a fork take turns through semaphores, and none outwaits a failure") {
  const Threads threads(1);
  Run run(R"(
    allocate turns: i64[2] stack;
    allocate slot: i32[1] heap;
    turns[0] = 1;
    turns[1] = 0;
    fork {
      for i in [0, 49] {
        alias emptied = call_impure<i32>("sylvite_semaphore_acquire", context, address(turns, 0), 1);
        assert(emptied == 0, emptied);
        assert(i != exact(in[0]), -5, "producer");
        slot[0] = i32(i*i);
        evaluate call_impure<i32>("sylvite_semaphore_release", context, address(turns, 8), 1);
      }
    } and {
      for j in [0, 49] {
        alias filled = call_impure<i32>("sylvite_semaphore_acquire", context, address(turns, 8), 1);
        assert(filled == 0, filled);
        assert(j + 100 != exact(in[0]), -6, "consumer");
        words[j] = slot[0];
        evaluate call_impure<i32>("sylvite_semaphore_release", context, address(turns, 0), 1);
      }
    })");
  CHECK(run(20) == -5);
  CHECK(run(120) == -6);
  CHECK(run.text == "error: consumer");
  CHECK(run(255) == 0);
  for (int at = 0; at < 50; ++at) CHECK(run.words[at] == at * at);
}

TEST_CASE("the cache gives back what was stored, until it is evicted or has no room") {
  Run run(R"(
    allocate result: i32[100] stack;
    if call_impure<i32>("sylvite_cache_lookup", context, "f", in, i64(1), result, i64(400)) == 0 {
      result[99] = print(i32(in[0])*3, "miss");
      evaluate call_impure<i32>("sylvite_cache_store", context, "f", in, i64(1), result, i64(400),
                                1, u64(in[0]));
    }
    words[0] = result[99];)");
  const auto hits = [&](uint8_t key) {
    CHECK(run(key) == 0);
    CHECK(run.words[0] == 3 * key);
    return run.text.empty();
  };
  runtime::set_cache_size(1000);
  CHECK(std::array{hits(1), hits(2), hits(1), hits(3), hits(1), hits(2)} ==
        std::array{false, false, true, false, true, false});
  runtime::cache_evict(1);
  CHECK(std::array{hits(2), hits(1)} == std::array{true, false});
  runtime::set_cache_size(0);
}

TEST_CASE("by default a trace event is printed as a line") {
  Run run(R"(
    words[ramp(0, 1, 6)] = i32(ramp(-4, 1, 6));
    evaluate call_impure<i32>("sylvite_prefetch", context, address(words, 4096));
    evaluate call_impure<i32>("sylvite_trace", context, "g", "", 1, 0, 32, 2, 0, 1, 4,
                              address(words, 8), words);)");
  CHECK(run() == 0);
  CHECK(run.text == "Store g.1(<-2, -1>, <0, 1>) = <-4, -3>\n");
}

TEST_CASE("a target that is not supported, or that this machine cannot run, is an error") {
  Kernel kernel;
  for (const char* target :
       {"x86-64-windows", "arm-32-linux", "x86-64-linux-cuda", "x86-64-linux-hvx"}) {
    CHECK_THROWS_WITH_AS(kernel.assembly(Target(target)), doctest::Contains("not supported"),
                         CompileError);
  }
  CHECK_THROWS_WITH_AS(codegen::JitFunction(kernel.module, runnable_targets().back()),
                       doctest::Contains("cannot run"), CompileError);
}

} // namespace
} // namespace sylvite::testing
