// Times a function by its fastest run, which is the one that other work disturbed least.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <limits>

namespace sylvite::Tools {

inline std::chrono::steady_clock::time_point benchmark_now() {
  return std::chrono::steady_clock::now();
}

inline double benchmark_duration_seconds(std::chrono::steady_clock::time_point start,
                                         std::chrono::steady_clock::time_point end) {
  return std::chrono::duration<double>(end - start).count();
}

/// The seconds that one call takes, in the best of `samples` batches of `iterations` calls.
inline double benchmark(uint64_t samples, uint64_t iterations, const std::function<void()>& run) {
  double best = std::numeric_limits<double>::infinity();
  for (uint64_t sample = 0; sample < samples; ++sample) {
    const auto start = benchmark_now();
    for (uint64_t i = 0; i < iterations; ++i) run();
    best = std::min(best, benchmark_duration_seconds(start, benchmark_now()));
  }
  return best / static_cast<double>(iterations);
}

struct BenchmarkConfig {
  double min_time = 0.1; ///< Seconds to measure for.
  double max_time = 0.4; ///< Seconds after which to settle for less accuracy.
  uint64_t max_iters_per_sample = 1000000;
  double accuracy = 0.03; ///< How far the third best sample may be above the best.
};

struct BenchmarkResult {
  double wall_time = 0; ///< Seconds for one call.
  uint64_t samples = 0;
  uint64_t iterations = 0; ///< In all the samples.
  double accuracy = 0;

  operator double() const { return wall_time; }
};

/// Takes samples until the best three agree, or the time is up.
inline BenchmarkResult benchmark(const std::function<void()>& run,
                                 const BenchmarkConfig& config = {}) {
  constexpr double samples_in_min_time = 10;
  uint64_t batch = 1;
  while (2 * batch <= config.max_iters_per_sample &&
         benchmark(1, batch, run) * static_cast<double>(batch) * samples_in_min_time <
             config.min_time)
    batch *= 2;

  std::array<double, 3> best;
  best.fill(std::numeric_limits<double>::infinity());
  BenchmarkResult result;
  for (double spent = 0; result.samples < best.size() || spent < config.min_time ||
                         (spent < config.max_time && result.accuracy > config.accuracy);) {
    const double time = benchmark(1, batch, run);
    spent += time * static_cast<double>(batch);
    best.back() = std::min(best.back(), time);
    std::sort(best.begin(), best.end());
    result = {best.front(), result.samples + 1, result.iterations + batch,
              best.back() / best.front() - 1};
  }
  return result;
}

} // namespace sylvite::Tools
