// Small algorithms to tune, and a comparison of a tuned pipeline with its bare algorithm.
#pragma once

#include "frontend/support.h"

#include <functional>
#include <map>
#include <string>

namespace sylvite::testing {

using Extra = std::map<std::string, std::string>;

inline const Var x("x"), y("y"), c("c");

/// Unless the options say otherwise, it measures nothing and prints no progress.
inline std::string tune(const Pipeline& pipeline, Extra extra = {},
                        const Target& target = get_host_target()) {
  extra.insert({{"budget_seconds", "0"}, {"parallelism", "4"}, {"quiet", "1"}});
  return pipeline.apply_autoscheduler(target, {"Sylvite", extra}).schedule_source;
}

/// What the action writes to standard error.
std::string errors_of(const std::function<void()>& action);

/// A 3x3 blur with no boundary condition, so that any overrun of its input is an error.
struct Blur {
  explicit Blur(int divisor = 3) {
    across(x, y) = (input(x, y) + input(x + 1, y) + input(x + 2, y)) / divisor;
    output(x, y) = (across(x, y) + across(x, y + 1) + across(x, y + 2)) / divisor;
    input.set_estimates({{0, 1026}, {0, 514}});
    output.set_estimates({{0, 1024}, {0, 512}});
  }

  ImageParam input{UInt(16), 2, "input"};
  Func across{"across"}, output{"output"};
};

/// Tunes one copy of an algorithm, and compares it with another at each size. Before a run,
/// `prepare` is given both the algorithm and the size. Returns the source of the schedule.
template <typename T, typename Algorithm>
std::string check_tuned(const std::vector<std::vector<int>>& sizes, const auto& prepare,
                        const Extra& extra = {}) {
  Algorithm bare, tuned;
  const std::string source = tune(tuned.output, extra);
  INFO(source);
  for (const std::vector<int>& size : sizes) {
    prepare(bare, size);
    prepare(tuned, size);
    const Buffer<T> expected = bare.output.realize(size), actual = tuned.output.realize(size);
    int differences = 0;
    expected.for_each_element([&](const int* at) { differences += expected(at) != actual(at); });
    INFO("the first extent is ", size.empty() ? 1 : size[0]);
    CHECK(differences == 0);
  }
  return source;
}

} // namespace sylvite::testing
