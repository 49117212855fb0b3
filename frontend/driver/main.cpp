// Runs and times any pipeline whose registration is linked into the program.
#include "call.h"

#include <sylvite/benchmark.h>
#include <sylvite/runtime.h>

#include <fmt/format.h>

#include <mutex>
#include <unordered_map>

namespace sylvite::driver {
namespace {

/// It is filled before `main` starts.
std::map<std::string, Registration>& registry() {
  static std::map<std::string, Registration> pipelines;
  return pipelines;
}

const Registration& choose(const std::string& name) {
  if (name.empty() && registry().size() == 1) return registry().begin()->second;
  if (registry().contains(name)) return registry().at(name);
  if (registry().empty()) {
    fail("no pipeline is linked in", "compile a library's .registration.cpp into this program");
  }
  std::vector<std::string> names;
  for (const auto& entry : registry()) names.push_back(entry.first);
  fail(name.empty() ? "several pipelines are linked in" : format("there is no pipeline `{}`", name),
       format("give --name one of: {}", fmt::join(names, ", ")));
}

/// The most heap memory that a run holds at once.
size_t peak_bytes_of(Call& call) {
  static std::mutex mutex;
  static std::unordered_map<void*, size_t> sizes;
  static size_t held = 0;
  static size_t peak = 0;
  halide_set_custom_malloc([](void* context, size_t bytes) {
    void* const memory = halide_default_malloc(context, bytes);
    const std::lock_guard lock(mutex);
    peak = std::max(peak, held += sizes[memory] = bytes);
    return memory;
  });
  halide_set_custom_free([](void* context, void* memory) {
    const std::lock_guard lock(mutex);
    held -= sizes.extract(memory).mapped();
    halide_default_free(context, memory);
  });
  call.run();
  halide_set_custom_malloc(halide_default_malloc);
  halide_set_custom_free(halide_default_free);
  return peak;
}

void benchmark(Call& call, const std::string& name, const Options& options) {
  const double seconds = options.benchmark_seconds;
  const Tools::BenchmarkResult best =
      Tools::benchmark([&] { call.run(); }, {.min_time = seconds, .max_time = 4 * seconds});
  fmt::print(fmt::runtime(options.is_parsable
                              ? "{0}  BEST_TIME_MSEC_PER_ITER  {1:.6g}\n{0}  SAMPLES  {2}\n"
                                "{0}  ITERATIONS  {3}\n{0}  THROUGHPUT_MPIX_PER_SEC  {4:.6g}\n"
                              : "{0}: {1:.4g} ms, the best of {2} samples ({3} runs); "
                                "{4:.1f} megapixels a second\n"),
             name, 1e3 * best.wall_time, best.samples, best.iterations,
             call.pixels() / 1e6 / best.wall_time);
}

void drive(const Options& options) {
  if (options.describes && options.name.empty() && registry().size() > 1) {
    for (const auto& entry : registry()) fmt::print("{}", describe(*entry.second.metadata));
    return;
  }
  const Registration& pipeline = choose(options.name);
  if (options.describes) return fmt::print("{}", describe(*pipeline.metadata));

  halide_set_error_handler([](void*, const char* message) { fmt::print(stderr, "{}\n", message); });
  halide_set_custom_print([](void*, const char* text) { std::fputs(text, stdout); });
  if (options.is_quiet) halide_set_custom_print([](void*, const char*) {});

  const std::string name = pipeline.metadata->name;
  Call call(pipeline, options);
  if (options.tracks_memory) {
    fmt::print(fmt::runtime(options.is_parsable ? "{}  PEAK_HEAP_BYTES  {}\n"
                                                : "{}: {} bytes of heap memory at the peak\n"),
               name, peak_bytes_of(call));
  } else {
    call.run();
  }
  call.save();
  if (options.benchmarks) benchmark(call, name, options);
  if (options.says_success) fmt::print("Success!\n");
}

} // namespace
} // namespace sylvite::driver

void halide_register_argv_and_metadata(int (*call)(void**),
                                       const halide_filter_metadata_t* metadata,
                                       const char* const* /*extra*/) {
  sylvite::driver::registry()[metadata->name] = {call, metadata};
}

int main(int count, char** words) try {
  using namespace sylvite::driver;
  if (const auto options = parse_options(count, words)) drive(*options);
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
