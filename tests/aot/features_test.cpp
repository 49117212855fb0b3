// Target features that change what a library does.
#include "aot/support.h"

namespace sylvite::testing {
namespace {

const Var x("x"), y("y");

/// `heavy` has nearly all the work, inside the parallel loop of `stored`, which is on the heap.
struct Workload {
  Workload() {
    heavy(x, y) = cast<uint32_t>(x + y);
    heavy(x, y) = heavy(x, y) * heavy(x, y) + cast<uint32_t>(RDom(0, 2000));
    hidden(x, y) = heavy(x, y) + 1;
    stored(x, y) = hidden(x, y) + require(is_allowed, cast<uint32_t>(1));
    out(x, y) = stored(x, y) + stored(x + 1, y);
    stored.compute_root().parallel(y);
    hidden.compute_at(stored, x).no_profiling();
    heavy.compute_at(stored, x);
  }

  Param<bool> is_allowed{"is_allowed", true};
  Func heavy{"heavy"}, hidden{"hidden"}, stored{"stored"}, out{"out"};
};

struct Printed : JITUserContext {
  Printed() {
    handlers.custom_print = [](JITUserContext* self, const char* text) {
      static_cast<Printed*>(self)->text += text;
    };
  }

  std::string text;
};

TEST_CASE("`profile` prints each Func's time and memory after a JIT run") {
  const Target target = get_host_target().with_feature(Target::Profile);
  Workload workload;
  Printed printed;
  workload.is_allowed.set(false);
  CHECK_THROWS_AS(workload.out.realize(&printed, {99, 50}, target), RuntimeError);
  CHECK(printed.text.empty());

  workload.is_allowed.set(true);
  workload.out.realize(&printed, {99, 50}, target);
  CHECK(printed.text == Mentions{"runs: 1 "});
  CHECK(printed.text == Mentions{"peak: 20000  num: 1  avg: 20000\n    out:"});
  CHECK(printed.text == Mentions{"stack: 4\n    stored:"});
  CHECK(printed.text.find("hidden") == std::string::npos);
  CHECK(printed.text.find("total time") == printed.text.rfind("total time"));
}

TEST_CASE("`profile` totals the runs of a library, and reports them at the exit") {
  const Workshop shop;
  Workload workload;
  workload.stored.async();
  workload.out.compile_to_static_library(shop / "f", {workload.is_allowed}, "f",
                                         Target("host-profile"));
  CHECK(shop.run_c(R"(
    #include "f.h"
    #include <stdio.h>
    #include <unistd.h>
    int main(void) {
      static uint32_t values[50][99];
      halide_dimension_t dims[] = {{0, 99, 1, 0}, {0, 50, 99, 0}};
      halide_buffer_t out = {0, 0, (uint8_t*)values, 0, {halide_type_uint, 32, 1}, 2, dims, 0};
      const halide_profiler_pipeline_stats* all;
      alarm(300); /* In case no sample ever comes. */
      /* On a busy machine, waiting for a processor can be most of any one run. */
      for (int tries = 0; tries < 200; ++tries) {
        halide_profiler_reset();
        f(true, &out);
        do f(true, &out); while (halide_profiler_get_state()->pipelines->samples < 20);
        all = halide_profiler_get_pipeline_state("f");
        if (2 * all->funcs[1].time > all->time) break;
      }
      const halide_profiler_func_stats *heavy = &all->funcs[1], *stored = &all->funcs[2];
      printf("%s %d %d %lu", heavy->name, 2 * heavy->time > all->time,
             stored->num_allocs == all->runs, stored->memory_peak);
    })",
                   "f.a") == "heavy 1 1 20000");
  CHECK(shop.errors() == Mentions{"    heavy:"});
}

TEST_CASE("a library that runs out of memory returns the code, and reports the Func's line") {
  const Workshop shop;
  Workload workload;
  workload.stored.async();
  workload.heavy.store_in(MemoryType::Heap);
  workload.out.compile_to_static_library(shop / "f", {workload.is_allowed}, "f");
  CHECK(shop.run_c(R"(
    #include "f.h"
    #include <stdio.h>
    static int live = 0;
    static void* only_large(void* context, size_t bytes) {
      return bytes < 1000 ? NULL : (++live, halide_default_malloc(context, bytes));
    }
    static void counted_free(void* context, void* memory) {
      --live, halide_default_free(context, memory);
    }
    int main(void) {
      static uint32_t values[50][99];
      halide_dimension_t dims[] = {{0, 99, 1, 0}, {0, 50, 99, 0}};
      halide_buffer_t out = {0, 0, (uint8_t*)values, 0, {halide_type_uint, 32, 1}, 2, dims, 0};
      halide_set_custom_malloc(only_large);
      halide_set_custom_free(counted_free);
      const int code = f(true, &out);
      printf("%d %d", code == halide_error_code_out_of_memory, live);
    })",
                   "f.a") == "1 0");
  CHECK(shop.errors() == Mentions{__FILE__ ":"});
  CHECK(shop.errors() == Mentions{"error: `heavy` needs 4 bytes: out of memory"});
}

TEST_CASE(
    "`strict_float` keeps the order of a sum, and `large_buffers` lifts the limit on strides") {
  const Workshop shop;
  Param<float> big("big");
  Func f;
  f(x, y) = (cast<float>(x + y) + big) - big;
  f.compile_to_static_library(shop / "plain", {big}, "plain", get_host_target());
  f.compile_to_static_library(shop / "both", {big}, "both",
                              Target("host-strict_float-large_buffers"));
  CHECK(shop.run_c(R"(
    #define _DEFAULT_SOURCE
    #include "plain.h"
    #include "both.h"
    #include <stdio.h>
    #include <sys/mman.h>
    int main(void) {
      const int stride = 1 << 30;
      float* values = mmap(NULL, 9L * stride, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
      halide_dimension_t dims[] = {{7, 1, 1, 0}, {0, 3, stride, 0}};
      halide_buffer_t out = {0, 0, (uint8_t*)values, 0, {halide_type_float, 32, 1}, 2, dims, 0};
      printf("%d %d ", plain(0, &out), both(1 << 24, &out));
      printf("%g", values[2L * stride]);
    })",
                   "plain.a both.a") == "-5 0 8");
}

TEST_CASE("the usual maths needs no maths library, even on the plainest processor") {
  const Workshop shop;
  ImageParam in(Float(32), 1);
  const Expr v = in(x);
  const Expr wide = cast<double>(v);
  Func f;
  f(x) = floor(v) + ceil(v) + round(v) + trunc(v) + sqrt(v) + exp(v) + log(v) + pow(v, v) + sin(v) +
         cos(v) + tanh(v) + v % 3 + floor(wide) + round(wide) + sqrt(wide);
  for (const auto& [arch, target] :
       {std::pair{"x86_64", "x86-64-linux"}, {"aarch64", "arm-64-linux"}}) {
    f.compile_to_object(shop / "f.o", {in}, "f", Target(target));
    shop.output_of(arch + std::string("-linux-gnu-gcc -shared -Wl,--no-undefined f.o -o f.so"));
  }
}

} // namespace
} // namespace sylvite::testing
