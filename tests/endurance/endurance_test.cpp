// What a server asks of the library: to compile without end, and on many threads.
#include "frontend/support.h"
#include "scale.h"

#include <malloc.h>
#include <unistd.h>

#include <barrier>
#include <fstream>
#include <future>
#include <numeric>
#include <thread>

namespace sylvite::testing {
namespace {

constexpr int width = 24, height = 12, thread_count = 8;

/// A blur of its image, plus a sum of the first row. The number changes its names, its arithmetic
/// and its schedule, so that nothing that is kept for one of them serves another.
struct Example {
  explicit Example(int number, const ImageParam& image = ImageParam(Int(32), 2))
      : number(number), image(image), output("output_" + std::to_string(number)) {
    const Var x, y, inner;
    const RDom r(0, width);
    Func scaled, total;
    scaled(x, y) = image(x, y) * number;
    total() += image(r, 0);
    output(x, y) = scaled(x, y) + scaled(x, y + 1) + total();

    switch (number % 5) {
    case 0: scaled.store_root().compute_at(output.vectorize(x, 4), y); break;
    case 1: scaled.compute_at(output.parallel(y), y).store_in(MemoryType::Heap); break;
    case 2: scaled.store_root().compute_at(output, y).async(); break;
    case 3: scaled.in(output).compute_root().parallel(y); break;
    default: total.update().split(r, RVar("outer"), RVar("lane"), 4).rfactor(RVar("lane"), inner);
    }
    total.compute_root();
  }

  bool is_right(const Buffer<int>& data, const Buffer<int>& result) const {
    const int total = std::accumulate(data.begin(), data.begin() + width, 0);
    bool is_right = true;
    result.for_each_element([&](int x, int y) {
      is_right = is_right && result(x, y) == (data(x, y) + data(x, y + 1)) * number + total;
    });
    return is_right;
  }

  bool runs(const Callable& callable, unsigned seed) const {
    const Buffer<int> data = data_for(seed), result(width, height);
    return callable(data, result) == 0 && is_right(data, result);
  }

  bool compiles_and_runs() { return runs(output.compile_to_callable({image}), number); }

  /// Takes the other paths that allocate: saving and loading, and an error from lowering.
  bool loads_and_fails() {
    std::vector<uint8_t> bytes;
    serialize_pipeline(output, bytes);
    Pipeline loaded = deserialize_pipeline(bytes);
    loaded.outputs()[0].unroll(loaded.outputs()[0].args()[1]);
    return !message_of([&] { loaded.compile_jit(); }).empty();
  }

  static Buffer<int> data_for(unsigned seed) {
    return uniform_buffer<int>({width, height + 1}, -99, 99, seed);
  }

  int number;
  ImageParam image;
  Func output;
};

/// Starts the threads together, and returns how many of them returned true.
int successes_of(const std::function<bool(int thread)>& work) {
  std::barrier start(thread_count);
  std::vector<std::future<bool>> results;
  for (int thread = 0; thread < thread_count; ++thread) {
    results.push_back(std::async(std::launch::async, [&, thread] {
      start.arrive_and_wait();
      return work(thread);
    }));
  }
  return std::ranges::count_if(results, [](auto& result) { return result.get(); });
}

// It comes first, so that the threads also race to set up whatever the library sets up once.
TEST_CASE("eight threads define, compile and run pipelines at once") {
  CHECK(successes_of([](int thread) {
          bool is_right = true;
          for (int round = 0; round < 2 * scale(); ++round) {
            Example example(round * thread_count + thread);
            is_right = is_right && example.compiles_and_runs() && example.loads_and_fails();
          }
          return is_right;
        }) == thread_count);
}

TEST_CASE("eight threads compile one pipeline at once") {
  Example example(3);
  CHECK(successes_of([&](int) { return example.compiles_and_runs(); }) == thread_count);
}

TEST_CASE("eight threads realize one pipeline, which the first of them compiles") {
  Example example(1);
  const Buffer<int> data = Example::data_for(1);
  example.image.set(data);
  CHECK(successes_of([&](int) {
          return example.is_right(data, example.output.realize({width, height}));
        }) == thread_count);
}

TEST_CASE("eight threads call one Callable") {
  for (const int number : {1, 2}) {
    Example example(number);
    const Callable callable = example.output.compile_to_callable({example.image});
    CHECK(successes_of([&](int thread) {
            bool is_right = true;
            for (int call = 0; call < 20 * scale(); ++call) {
              is_right = is_right && example.runs(callable, call * thread_count + thread);
            }
            return is_right;
          }) == thread_count);
  }
}

TEST_CASE("threads pass the context of a running pipeline on to further calls") {
  struct Nesting : JITUserContext {
    std::function<void()> on_print;
  };
  Example inner(1);
  const Callable callable = inner.output.compile_to_callable({inner.image});
  int successes = 0;
  Nesting context;
  context.handlers.custom_print = [](JITUserContext* self, const char*) {
    static_cast<Nesting*>(self)->on_print();
  };
  JITUserContext* const shared = &context;
  context.on_print = [&] {
    successes = successes_of([&](int thread) {
      const Buffer<int> data = Example::data_for(thread), result(width, height);
      return callable(shared, data, result) == 0 && inner.is_right(data, result);
    });
  };
  const Var x;
  Func outer;
  outer(x) = print(x);
  outer.realize(shared, {1});
  CHECK(successes == thread_count);
  CHECK(!context.handlers.custom_error);
  CHECK(context.error_log == nullptr);
}

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool is_sanitized = true;
#else
constexpr bool is_sanitized = false;
#endif

/// In bytes. Machine code is outside the heap.
struct Footprint {
  int64_t heap = 0;
  int64_t mapped = 0;
};

/// The work has a thread of its own, since a thread keeps some of what it frees until it ends.
Footprint footprint_after(int first, int count) {
  std::thread([&] {
    for (int number = first; number < first + count; ++number) {
      Example example(number);
      CHECK((example.compiles_and_runs() && example.loads_and_fails()));
    }
  }).join();
  int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const struct mallinfo2 usage = mallinfo2();
  return {static_cast<int64_t>(usage.uordblks + usage.hblkhd), pages * getpagesize()};
}

// A sanitizer has an allocator of its own, which holds freed memory back.
TEST_CASE("compiling and freeing pipelines leaves memory flat" * doctest::skip(is_sanitized)) {
  constexpr int warm_up = 20, kibibyte = 1024;
  const Footprint before = footprint_after(0, warm_up);
  const Footprint after = footprint_after(warm_up, 100 * scale());
  CHECK(after.heap - before.heap < 16 * kibibyte);
  CHECK(after.mapped - before.mapped < 256 * kibibyte);
}

} // namespace
} // namespace sylvite::testing
