// Small algorithms to tune, and a comparison of a tuned pipeline with its bare algorithm.
#pragma once

#include "frontend/support.h"

#include <cmath>
#include <functional>
#include <map>
#include <string>

namespace sylvite::testing {

using Size = std::vector<int>;
using Extra = std::map<std::string, std::string>;

inline const Var x("x"), y("y"), c("c");

/// Unless the options say otherwise, it measures nothing and prints no progress. The target is
/// fixed, so that the model chooses alike on every host.
inline std::string tune(const Pipeline& pipeline, Extra extra = {},
                        const Target& target = Target("x86-64-linux-avx2")) {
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

  void prepare(const Size& size) {
    input.set(random_buffer<uint16_t>({size[0] + 2, size[1] + 2}, 1));
  }

  ImageParam input{UInt(16), 2, "input"};
  Func across{"across"}, output{"output"};
};

/// Their sums and products are exact in any order.
inline Buffer<float> whole_numbers(const Size& size, unsigned seed) {
  Buffer<float> buffer = uniform_buffer<float>(size, -9, 9, seed);
  buffer.for_each_value([](float& value) { value = std::round(value); });
  return buffer;
}

/// Plain float arithmetic on bytes, with a scale for each row or for each block of 32.
template <int Block>
struct MatVec {
  MatVec() {
    const RDom r(0, 256);
    Func weight("weight"), input("input");
    weight(x, y) = scales(Block == 0 ? 0 : x / Block, y) * codes(x, y);
    input(x) = step * levels(x);
    output(y) += weight(r, y) * input(r);
    codes.set_estimates({{0, 256}, {0, 1024}});
    scales.set_estimates({{0, 8}, {0, 1024}});
    levels.set_estimates({{0, 256}});
    step.set(0.25f);
    output.set_estimates({{0, 1024}});
  }

  void prepare(const Size& size) {
    codes.set(random_buffer<int8_t>({256, size[0]}, 5));
    scales.set(whole_numbers({8, size[0]}, 6));
    levels.set(uniform_buffer<int8_t>({256}, -20, 20, 7));
  }

  ImageParam codes{Int(8), 2, "codes"}, scales{Float(32), 2, "scales"}, levels{Int(8), 1, "levels"};
  Param<float> step{"step"};
  Func output{"output"};
};

/// An upsampling, a table, a Tuple, a formula for a coordinate and a `where`, with no names.
struct Medley {
  Medley() {
    const Func edge = BoundaryConditions::mirror_interior(input);
    Func table, shift, large, best;
    Var u, v;
    RDom near(-1, 3, -1, 3);
    near.where(near.x != near.y);
    table(u) = u * u % 251;
    shift(v) = v * 3 / 4;
    large(u, v) = table(edge(u / 2, shift(v))) + select(u % 2 == 0, 0, edge(u / 2 + 1, v));
    best(u, v) = argmax(near, large(u + near.x, v + near.y));
    output(u, v) = best(u, v)[0] + 3 * best(u, v)[1] + 9 * best(u, v)[2];
    input.set_estimates({{0, 320}, {0, 240}});
    output.set_estimates({{0, 640}, {0, 320}});
  }

  void prepare(const Size& /*size*/) { input.set(random_buffer<uint8_t>({31, 17}, 9)); }

  ImageParam input{UInt(8), 2};
  Func output;
};

/// Tunes one copy of an algorithm, and compares it with another at each size. Before a run,
/// `prepare` is given both the algorithm and the size. Returns the source of the schedule.
template <typename T, typename Algorithm>
std::string check_tuned(const std::vector<Size>& sizes, const auto& prepare,
                        const Extra& extra = {}) {
  Algorithm bare, tuned;
  const std::string source = tune(tuned.output, extra);
  INFO(source);
  for (const Size& size : sizes) {
    std::invoke(prepare, bare, size);
    std::invoke(prepare, tuned, size);
    const Buffer<T> expected = bare.output.realize(size), actual = tuned.output.realize(size);
    int differences = 0;
    expected.for_each_element([&](const int* at) { differences += expected(at) != actual(at); });
    INFO("the first extent is ", size.empty() ? 1 : size[0]);
    CHECK(differences == 0);
  }
  return source;
}

} // namespace sylvite::testing
