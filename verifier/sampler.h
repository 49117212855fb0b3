// Seeded values for variables, chosen to be where rules go wrong.
#pragma once

#include "ir/core/evaluate.h"

#include <random>
#include <span>
#include <vector>

namespace sylvite::verifier {

class Sampler {
public:
  /// Values near the `landmarks`, which are the literals of a rule, come up often.
  explicit Sampler(std::vector<ir::Scalar> landmarks = {}, uint64_t seed = 0);

  /// Gives each value a new one of its type. The first few hundred calls give only small ones.
  void draw(std::span<ir::Scalar> values);

  /// From 0 up to, but not including, `count`. It is the same with every standard library.
  uint64_t below(uint64_t count) { return random_() % count; }

private:
  ir::Integer around_zero(int radius) { return ir::Integer{below(2 * radius + 1)} - radius; }
  ir::Scalar small(ir::Type type, int radius);
  ir::Scalar any(ir::Type type, std::span<const ir::Scalar> earlier);
  ir::Scalar near(ir::Type type, const ir::Scalar& other);
  ir::Scalar integer_edge(ir::Type type);
  ir::Scalar float_edge(ir::Type type);

  std::vector<ir::Scalar> landmarks_;
  std::mt19937_64 random_;
  int draws_ = 0;
};

} // namespace sylvite::verifier
