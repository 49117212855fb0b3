#include "verifier/sampler.h"

#include "verifier/logic.h"

#include <array>
#include <cmath>

namespace sylvite::verifier {

using namespace ir;

Sampler::Sampler(std::vector<Scalar> landmarks, uint64_t seed)
    : landmarks_(std::move(landmarks)), random_(seed) {}

void Sampler::draw(std::span<Scalar> values) {
  constexpr int tiny_draws = 30;
  constexpr int small_draws = 100;
  const int radius = ++draws_ <= tiny_draws ? 2 : 9;
  const bool all_small = draws_ <= small_draws || below(4) == 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const Type type = values[i].type;
    values[i] = all_small || type.is_bool() ? small(type, radius) : any(type, values.first(i));
  }
}

Scalar Sampler::small(Type type, int radius) {
  if (type.is_bool()) return Scalar::of(type, below(2));
  if (type.kind == Kind::UInt) return Scalar::of(type, below(radius + 1));
  return Scalar::of(type, around_zero(radius));
}

Scalar Sampler::any(Type type, std::span<const Scalar> earlier) {
  const uint64_t kind = below(8);
  if (kind == 0 && !earlier.empty()) return near(type, earlier[below(earlier.size())]);
  if (kind == 1 && !landmarks_.empty()) return near(type, landmarks_[below(landmarks_.size())]);
  if (kind <= 2) return small(type, below(2) == 0 ? 4 : 70);
  if (is_real(type)) return Scalar::of_float(type, static_cast<double>(around_zero(64)) / 8);
  if (kind <= 5) return type.is_floating() ? float_edge(type) : integer_edge(type);
  const uint64_t bits = random_();
  if (type.is_floating() || kind == 6) return Scalar::of_bits(type, bits);
  return Scalar::of(type, static_cast<int64_t>(bits) >> (63 - below(type.bits)));
}

Scalar Sampler::near(Type type, const Scalar& other) {
  const int sign = below(4) == 0 ? -1 : 1;
  if (type.is_bool() || (is_real(type) && !std::isfinite(other.floating))) return small(type, 1);
  if (other.type.is_floating()) return Scalar::of_float(type, sign * other.floating);
  return Scalar::of(type, sign * (other.integer / (below(4) == 0 ? 2 : 1)) + around_zero(1));
}

Scalar Sampler::integer_edge(Type type) {
  constexpr int beyond_any_coordinate = 72;
  const int bits = type.is_exact() ? beyond_any_coordinate : type.bits;
  const auto place = below(2) == 0 ? bits - below(2) : below(bits);
  const Integer sign = below(2) == 0 ? -1 : 1;
  return Scalar::of(type, sign * (Integer{1} << place) + around_zero(below(2) == 0 ? 1 : 3));
}

Scalar Sampler::float_edge(Type type) {
  const double sign = below(2) == 0 ? -1 : 1;
  const std::array<double, 6> specials{
      0, 1, 0.5, INFINITY, NAN, std::ldexp(1.0, static_cast<int>(around_zero(65)))};
  const Scalar special = Scalar::of_float(type, sign * specials[below(specials.size())]);
  // The neighbours of zero and of infinity are the least and the greatest magnitudes.
  return below(3) == 0 ? Scalar::of_bits(type, special.bits() + around_zero(1)) : special;
}

} // namespace sylvite::verifier
