// The fixed costs of calling a pipeline. It compiles against either compiler's Halide.h.
//
//   calls emit OBJECT     compiles the tiny pipeline ahead of time
//   calls time LIBRARY    prints a line of seconds and a description for each case
#include "Halide.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <stdexcept>

namespace {

using namespace Halide;

const Var x("x"), y("y");

/// Adds a number to four others.
struct Tiny {
  Tiny() { out(x) = in(x) + offset; }

  ImageParam in{Int(32), 1, "in"};
  Param<int> offset{"offset"};
  Func out{"out"};
};

/// The median of some batches, since a thread pool can be lucky.
template <typename Call>
void report(const char* description, const Call& call) {
  using Clock = std::chrono::steady_clock;
  constexpr auto batch_time = std::chrono::milliseconds(2);
  constexpr int calls_per_reading = 100;
  std::array<double, 15> batches;
  for (double& seconds : batches) {
    const auto start = Clock::now();
    int count = 0;
    for (; Clock::now() - start < batch_time; count += calls_per_reading) {
      for (int i = 0; i < calls_per_reading; ++i) call();
    }
    seconds = std::chrono::duration<double>(Clock::now() - start).count() / count;
  }
  std::sort(batches.begin(), batches.end());
  std::printf("%g %s\n", batches[batches.size() / 2], description);
}

void require(bool is_right) {
  if (!is_right) throw std::runtime_error("a pipeline computed the wrong value");
}

void time_tiny(const char* library) {
  Tiny tiny;
  Buffer<int> in(4), out(4);
  in.fill([](int i) { return 10 * i; });
  tiny.in.set(in);
  tiny.offset.set(1);
  tiny.out.realize(out);
  report("realize into a buffer", [&] { tiny.out.realize(out); });
  require(out(3) == 31);
  report("realize a new buffer", [&] { out = tiny.out.realize({4}); });
  require(out(3) == 31);

  const Callable callable = tiny.out.compile_to_callable({tiny.in, tiny.offset});
  report("a Callable", [&] { (void)callable(in, 2, out); });
  require(out(3) == 32);

  using Function = int (*)(halide_buffer_t*, int, halide_buffer_t*);
  const auto function = reinterpret_cast<Function>(dlsym(dlopen(library, RTLD_NOW), "tiny"));
  halide_buffer_t *raw_in = in.raw_buffer(), *raw_out = out.raw_buffer();
  report("ahead of time", [&] { function(raw_in, 3, raw_out); });
  require(out(3) == 33);
}

void time_callable(const char* description, Func f, int rows, uint32_t last) {
  Buffer<uint32_t> out(1, rows);
  const Callable callable = f.compile_to_callable({});
  report(description, [&] { (void)callable(out); });
  require(out(0, rows - 1) == last);
}

/// Each row is a chain of dependent steps, so that its time is the same for both compilers.
void time_loop(const char* description, int rows, int steps, bool is_parallel) {
  Func chain, f;
  chain(x, y) = cast<uint32_t>(x + y);
  chain(x, y) = chain(x, y) * chain(x, y) + cast<uint32_t>(RDom(0, steps));
  f(x, y) = chain(x, y);
  if (is_parallel) f.parallel(y);
  uint32_t last = rows - 1;
  for (int step = 0; step < steps; ++step) last = last * last + step;
  time_callable(description, f, rows, last);
}

void time_async() {
  Func producer, f;
  producer(x, y) = cast<uint32_t>(x + y);
  f(x, y) = producer(x, y) + 1;
  producer.compute_root().async();
  time_callable("an asynchronous producer", f, 4, 4);
}

} // namespace

int main(int count, char** words) {
  if (count != 3) return 2;
  if (std::string(words[1]) == "emit") {
    Tiny tiny;
    tiny.out.compile_to_object(words[2], {tiny.in, tiny.offset}, "tiny");
    return 0;
  }
  time_tiny(words[2]);
  time_loop("2 empty parallel iterations", 2, 1, true);
  time_loop("64 empty parallel iterations", 64, 1, true);
  time_loop("32 short iterations, serial", 32, 256, false);
  time_loop("32 short iterations, parallel", 32, 256, true);
  time_async();
}
